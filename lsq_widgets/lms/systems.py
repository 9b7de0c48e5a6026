"""Put a question to each LMS in turn."""

import pkgutil
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path, PurePosixPath

from .class_list import FOLDER, ClassList
from .interface import Download, Lms, Origin
from .sheets import Sheet, SheetError, read_sheets


@cache
def _all() -> list[Lms]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f".{module.name}", __package__)
    # Canvas's names are the easiest to meet by chance, and plain folders take whatever is left.
    kinds = sorted(Lms.__subclasses__(), key=lambda k: (k.system == FOLDER, not k.is_unmistakable))
    return [kind() for kind in kinds]


def system(name: str) -> Lms:
    return next((lms for lms in _all() if lms.system == name), Lms())


def origins(download: Download) -> dict[PurePosixPath, Origin]:
    """Whose each file is. The LMS's own paperwork is left out."""
    found: dict[PurePosixPath, Origin | None] = {}
    for lms in _all():
        rest = {path: file for path, file in download.files.items() if path not in found}
        found |= lms.origins(replace(download, files=rest))
    return {path: origin for path, origin in found.items() if origin}


def class_list_in(sheet: Sheet) -> ClassList | None:
    lists = (lms.class_list(sheet) for lms in _all())
    return next((found for found in lists if found and found.members), None)


def read_class_list(path: Path) -> ClassList:
    found = next(filter(None, map(class_list_in, read_sheets(path))), None)
    if found is None:
        raise SheetError(
            f"{path} lists no students that I can identify. Head one column 'Roll number' "
            "(or use your LMS's own export), with a student in each row under it."
        )
    if twice := found.listed_twice():
        raise SheetError(f"{path} lists {twice} twice, for different students. Mend it.")
    return found
