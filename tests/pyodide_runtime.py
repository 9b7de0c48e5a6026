"""Makes a small Pyodide for the tests, from npm and PyPI. It needs npm and pip.

    python tests/pyodide_runtime.py FOLDER

Then set LSQ_PYODIDE to FOLDER. It has NumPy, but not SciPy or Matplotlib: PyPI has no WebAssembly
wheels of those.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_LOCK, PYODIDE_VERSION
from packaging.utils import canonicalize_name, parse_wheel_filename

PACKAGES = [
    "charset-normalizer",
    "ipython",
    "jedi",
    "micropip",
    "numpy",
    "packaging",
    "python-calamine",
    "python-dateutil",
    "typing-extensions",
    "uncertainties",
]
# PyPI has WebAssembly wheels of these two only from later versions than Pyodide's own.
LATER_VERSIONS = {"numpy": "2.6.0", "python-calamine": "0.12.0"}


def fetch_core(scratch):
    """Gives the folder that holds Pyodide's own files."""
    # On Windows the program is npm.cmd, which only a search of the path finds.
    npm = shutil.which("npm") or sys.exit("npm is not on the path. Install Node.js.")
    command = [npm, "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    name = subprocess.check_output(command, cwd=scratch, text=True).strip()
    with tarfile.open(scratch / name) as archive:
        archive.extractall(scratch, filter="data")
    return scratch / "package"


def fetch_wheels(lock, folder):
    """Fetches PACKAGES and all that they need. Gives the lock file's entries for them."""
    entries, waiting = {}, list(PACKAGES)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in entries:
            entries[name] = lock["packages"][name]
            entries[name]["version"] = LATER_VERSIONS.get(name, entries[name]["version"])
            waiting += entries[name]["depends"]
    info = lock["info"]
    subprocess.run(
        [
            *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"),
            f"--platform=pyemscripten_{info['abi_version']}_wasm32",
            f"--python-version={info['python']}",
            f"--dest={folder}",
            *(f"{name}=={entry['version']}" for name, entry in entries.items()),
        ],
        check=True,
    )
    for wheel in folder.glob("*.whl"):
        entry = entries[parse_wheel_filename(wheel.name)[0]]
        entry["file_name"] = wheel.name
        entry["sha256"] = hashlib.sha256(wheel.read_bytes()).hexdigest()
    return entries


def main(folder):
    with tempfile.TemporaryDirectory() as scratch:
        runtime = fetch_core(Path(scratch))
        lock = json.loads((runtime / PYODIDE_LOCK).read_bytes())
        lock["packages"] = fetch_wheels(lock, runtime)
        (runtime / PYODIDE_LOCK).write_text(json.dumps(lock), encoding="utf-8")
        shutil.copytree(runtime, folder, dirs_exist_ok=True)
    print(f"Pyodide {PYODIDE_VERSION} is in {folder}, with {len(lock['packages'])} packages.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
