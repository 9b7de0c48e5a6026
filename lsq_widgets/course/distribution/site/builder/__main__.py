"""What the Pages workflow runs, in the student edition: python -m site_builder FOLDER."""

import sys
from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from .build import build_site
from .jupyterlite import files_in

for name, content in build_site(files_in(Path()), None).items():
    write_atomically(Path(sys.argv[1], name), content)
