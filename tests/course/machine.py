"""Clean copies, clean environments and real servers, for the tests that install the course."""

import json
import os
import shutil
import signal
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

from lsq_widgets.course.content.edition import edition_root
from tests.course.scratch import commit_all, git, put

RECORD = "MADE-UP-" + "STUDENT-RECORD"
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def checkout(folder):
    """The work tree as a repository of its own, with students' records lying in it, ignored."""
    root = edition_root()
    listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (root / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, folder / name)
    for name in (
        "assignments/gradebook.db",
        "assignments/grades/hw1.csv",
        "assignments/source/hw1/.ipynb_checkpoints/hw1-checkpoint.ipynb",
        "assignments/submitted/made-up-1/hw1/hw1.ipynb",
        "notebooks/.lsq_saved/entries.json",
        "roster.csv",
    ):
        put(folder / name, RECORD)
    commit_all(folder)
    return folder


def clean_environment(home, **more):
    """Only what it takes to reach the package registries from this machine."""
    passed_on = ("PIP_", "SSL_", "REQUESTS_", "NODE_", "NPM_", "HTTP_", "HTTPS_", "NO_PROXY")
    kept = {name: text for name, text in os.environ.items() if name.upper().startswith(passed_on)}
    return kept | {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"} | more


def fetch(url):
    with _NO_PROXY.open(url, timeout=60) as response:
        return response.read().decode()


def page_config(page):
    """The settings that a JupyterLab page starts from."""
    start = page.index(">", page.index('id="jupyter-config-data"')) + 1
    return json.loads(page[start : page.index("</script>", start)])


@contextmanager
def serving(command, url, log, **options):
    """Runs `command` until the block ends, entering it once `url` answers."""
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **options,
        )
    try:
        deadline = time.monotonic() + 180
        while True:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            with suppress(OSError):
                fetch(url)
                break
            time.sleep(0.3)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(60)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def assert_student_view(server):
    """`server` is the address of a Jupyter server whose token is "test"."""
    settings = page_config(fetch(f"{server}/lab?token=test"))
    with _NO_PROXY.open(f"{server}/?token=test", timeout=60) as landing:
        assert "/lab/tree/notebooks/00_start_here.ipynb" in landing.url
    assert settings["news"] == {"disabled": True}
    assert "@jupyter/nbgrader" in settings["disabledExtensions"]
    extensions = {extension["name"] for extension in settings["federated_extensions"]}
    assert {"anywidget", "jupyter-offlinenotebook"} <= extensions
    layout = json.loads(fetch(f"{server}/lab/api/workspaces/default?token=test"))["data"]
    assert layout["layout-restorer:data"]["left"]["collapsed"]
    listing = json.loads(fetch(f"{server}/api/contents?token=test"))["content"]
    folders = {entry["name"] for entry in listing if entry["type"] == "directory"}
    assert folders - {"offline"} == {"homework", "notebooks"}
