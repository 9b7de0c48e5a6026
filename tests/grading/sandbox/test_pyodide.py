"""Getting Pyodide's files. The server is on loopback, and its files are made up."""

import json
import socket
from contextlib import closing
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from lsq_widgets.grading.model import GradingError
from lsq_widgets.grading.sandbox import pyodide
from lsq_widgets.grading.sandbox.pyodide import LOCK, pyodide_files
from tests.grading.classes import write_folder
from tests.grading.sandbox.portable import FOLDER, pyodide_for_tests

# Only NumPy is installed here.
NEEDS = {"numpy": ["Made_Up"], "made-up": [], "not-installed": ["numpy"]}
WHEELS = {f"{name}.whl": name.encode() * 40_000 for name in NEEDS}
PACKAGES = {
    name: {
        "file_name": f"{name}.whl",
        "sha256": sha256(WHEELS[f"{name}.whl"]).hexdigest(),
        "depends": needs,
    }
    for name, needs in NEEDS.items()
}
FILES = {LOCK: json.dumps({"packages": PACKAGES}).encode(), "core.wasm": b"core", **WHEELS}
WANTED = {name: content for name, content in FILES.items() if name != "not-installed.whl"}


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path[1:]
        self.server.asked.append(name)
        content, fault = FILES[name], self.server.faults.get(name)
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:-9], "damaged": content[::-1]}.get(fault, content))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.asked, server.faults = [], {}
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(pyodide, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(pyodide, "CACHE", tmp_path / "cache")
        monkeypatch.setattr(pyodide, "LOCK_HASH", sha256(FILES[LOCK]).hexdigest())
        monkeypatch.setattr(pyodide, "CORE", {"core.wasm": sha256(b"core").hexdigest()})
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_first_use_fetches_what_is_installed_here_and_the_second_nothing(server, capsys):
    assert pyodide_files(None) == WANTED and sorted(server.asked) == sorted(WANTED)
    shown = capsys.readouterr().out
    assert "Fetching Pyodide" in shown and "100%" in shown
    assert pyodide_files(None) == WANTED and len(server.asked) == len(WANTED)
    assert not capsys.readouterr().out.strip()


@pytest.mark.parametrize("name", [LOCK, "core.wasm", "made-up.whl"])
@pytest.mark.parametrize("fault", ["damaged", "cut", "missing"])
def test_a_bad_download_is_not_kept_and_the_next_run_carries_on(server, name, fault):
    server.faults[name] = fault
    with pytest.raises(GradingError, match=rf"(?s){name} did not come.*again.*--pyodide FOLDER"):
        pyodide_files(None)
    assert {path.name for path in pyodide.CACHE.glob("*")} == set(server.asked) - {name}
    server.faults.clear()
    assert pyodide_files(None) == WANTED and sorted(server.asked) == sorted([*WANTED, name])


def test_a_kept_file_that_was_damaged_since_is_fetched_again(server):
    pyodide_files(None)
    (pyodide.CACHE / "numpy.whl").write_bytes(b"damaged")
    assert pyodide_files(None) == WANTED and server.asked[len(WANTED) :] == ["numpy.whl"]


def test_with_no_network_it_says_what_to_do(server, monkeypatch):
    with closing(socket.socket()) as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(pyodide, "ADDRESS", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(GradingError, match="(?s)Check your connection.*--pyodide FOLDER"):
            pyodide_files(None)


def test_a_folder_needs_no_network(server, tmp_path):
    assert pyodide_files(write_folder(tmp_path / "mine", FILES)) == WANTED and not server.asked


@pytest.mark.parametrize("name", [LOCK, "core.wasm", "made-up.whl"])
@pytest.mark.parametrize("content", [None, b"[]"], ids=["missing", "damaged"])
def test_a_bad_file_in_a_folder_is_named(server, tmp_path, name, content):
    files = {each: data for each, data in (FILES | {name: content}).items() if data}
    with pytest.raises(GradingError, match=f"{name} in .*mine is missing, damaged"):
        pyodide_files(write_folder(tmp_path / "mine", files))
    assert not server.asked


def test_the_pinned_hashes_are_those_of_the_npm_package(tmp_path_factory):
    pyodide_for_tests(tmp_path_factory)
    found = {name: sha256((FOLDER / name).read_bytes()).hexdigest() for name in pyodide.CORE}
    assert found == pyodide.CORE


def test_students_are_graded_on_the_sites_version():
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    assert pyodide.VERSION == PYODIDE_VERSION


def test_no_test_has_the_real_address():
    assert pyodide.ADDRESS == "not-in-tests:"
