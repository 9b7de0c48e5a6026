"""What the Pages workflow runs, in the student edition: python -m site_builder FOLDER."""

import json
import sys
from pathlib import Path

from . import OUTLINE
from .build import build_site
from .jupyterlite import files_in, write_files

names = [OUTLINE, "LICENSE", *json.loads(Path(OUTLINE).read_bytes())["files"]]
edition = {name: Path(name).read_bytes() for name in names}
for folder in ("offline", "lsq_widgets"):
    edition |= files_in(Path(folder), f"{folder}/")
write_files(Path(sys.argv[1]), build_site(edition, None))
