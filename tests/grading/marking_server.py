"""The real `lsq mark`, on a course in a scratch folder."""

import signal
import subprocess

from tests.grading.classes import LSQ


class MarkingServer:
    """It takes any free port at first, and the same one when it is started again."""

    def __init__(self, folder):
        self.folder, self.port = folder, "0"

    def start(self):
        self.process = subprocess.Popen(
            [LSQ, "mark", "hw1", "--no-browser", "--port", self.port],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.address = next(line for line in self.process.stdout if "?token=" in line).strip()
        self.origin = self.address.partition("/?")[0]
        self.port = self.origin.rpartition(":")[2]

    def stop(self, fails=False):
        self.process.send_signal(signal.SIGINT)
        try:
            said, _ = self.process.communicate(timeout=60)
        finally:
            self.process.kill()
        assert self.process.returncode == int(fails) and "Traceback" not in said, said
        return said
