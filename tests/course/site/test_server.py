"""`lsq serve`, with a class of simulated browsers on loopback."""

import gzip
import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from lsq_widgets.course.distribution.site import server as site_server
from tests.course.scratch import lsq, put

STUDENTS, CONNECTIONS_EACH = 180, 6
PYTHON = random.Random(1).randbytes(30_000) + bytes(200_000)


@pytest.fixture
def site(tmp_path):
    files = {"course.json": "{}", "index.html": "<h1>Fits</h1>", "a.mjs": "", "é b.js": "1"}
    for name, content in (files | {"p.wasm": PYTHON, ".git/config": "", "app/x": ""}).items():
        put(tmp_path / "site" / name, content)
    return tmp_path / "site"


@pytest.fixture
def server(site):
    with site_server.open_server(site, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def connect(server):
    connection = HTTPConnection(*server.server_address, timeout=120)
    connection.connect()
    return connection


def get(connection, path, **headers):
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    return response, response.read()


@pytest.mark.slow
def test_a_whole_class_connects_at_once_and_gets_every_byte(server):
    with ThreadPoolExecutor(STUDENTS) as pool:
        # All stay open together, and the last to connect is the first to ask.
        connections = list(pool.map(connect, [server] * STUDENTS * CONNECTIONS_EACH))

        def download(connection):
            return gzip.decompress(get(connection, "/p.wasm", Accept_Encoding="gzip, br")[1])

        assert sum(each == PYTHON for each in pool.map(download, connections[::-1])) == 1080
    for connection in connections:
        connection.close()


def test_files_have_the_types_that_browsers_insist_on(server):
    with closing(connect(server)) as connection:
        for path, kind in [
            ("/", "text/html"),
            ("/a.mjs", "/javascript"),
            ("/%C3%A9%20b.js?v=1", "/javascript"),
            ("/p.wasm", "application/wasm"),
        ]:
            assert get(connection, path)[0].headers["Content-Type"].endswith(kind)
        assert get(connection, "/p.wasm")[1] == PYTHON
        assert len(get(connection, "/p.wasm", Accept_Encoding="gzip")[1]) < len(PYTHON) / 5


def test_a_browser_keeps_its_copy_until_the_site_is_built_again(server, site):
    with closing(connect(server)) as connection:
        tag = get(connection, "/", Accept_Encoding="gzip")[0].headers["ETag"]
        assert get(connection, "/", If_None_Match=tag)[0].status == 304
        os.utime(put(site / "index.html", "New"), (1, 1))
        _, body = get(connection, "/", If_None_Match=tag, Accept_Encoding="gzip")
        assert gzip.decompress(body) == b"New"


@pytest.mark.parametrize("path", ["/.git/config", "/app/", "/../outside.txt", "/missing.js"])
def test_nothing_but_the_sites_files_is_served(server, site, path):
    put(site.parent / "outside.txt", "")
    with closing(connect(server)) as connection:
        assert get(connection, path)[0].status == 404


def test_the_command_stays_on_this_computer_and_names_what_stops_it(server, site):
    port = server.server_port
    assert f"Cannot serve at 127.0.0.1, port {port}" in lsq("serve", site, "--port", port).output
    assert "does not hold a site" in lsq("serve", site.parent).output
