"""A running `lsq teach`, and what a teacher or a phone does to it. All of it is on loopback."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

from tests.browser.lab import free_port

ROOT = Path(__file__).parents[2]

READY = "document.querySelector('main').ariaBusy === 'false'"


async def request(port, body=b"", method="POST", path="/"):
    """The status and body of the reply, on a connection of its own."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    head = f"{method} {path} HTTP/1.0\r\nHost: hall\r\nContent-Length: {len(body)}\r\n\r\n"
    writer.write(head.encode() + body)
    head, _, reply = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return int(head[9:12] or 0), reply


class Teaching:
    def __init__(self, folder, lesson, *options, port=None):
        self.port = port or free_port()
        self.address = f"http://127.0.0.1:{self.port}/"
        command = [Path(sys.executable).with_name("lsq"), "teach", lesson, "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *options],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.said = ""
        while "Ctrl+C" not in self.said:
            line = self.process.stdout.readline()
            assert line, self.said
            self.said += line
        self.projector, self.token = re.search(r"(http\S+token=(\w+))", self.said).groups()

    def stop(self, how=signal.SIGINT):
        """All that it printed."""
        if self.process.poll() is None:
            self.process.send_signal(how)
            self.said += self.process.communicate()[0]
        return self.said

    def post(self, **message):
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("POST", "/", json.dumps(message))
        return json.load(connection.getresponse())


def open_projector(page, teaching):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(teaching.projector)
    page.wait_for_function(READY)
    return page


def click(page, key="PageDown"):
    """Press the clicker, and wait until the screen has changed."""
    page.keyboard.press(key)
    page.wait_for_function(READY)
