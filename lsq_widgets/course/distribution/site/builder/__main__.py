"""What the Pages workflow runs, in the student edition: python -m site_builder FOLDER."""

import json
import sys
from pathlib import Path

from . import OUTLINE
from .build import build_site
from .jupyterlite import files_in

names = [OUTLINE, "LICENSE", *json.loads(Path(OUTLINE).read_bytes())["files"]]
edition = {name: Path(name).read_bytes() for name in names}
for folder in ("offline", "lsq_widgets"):
    edition |= files_in(Path(folder), f"{folder}/")
for name, content in build_site(edition, None).items():
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
