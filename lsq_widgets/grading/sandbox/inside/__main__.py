"""Get ready to run a notebook. On Linux, then wait as a template and fork for each student."""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from .pipes import take_pipes
from .runner import Runner


def fork_for_each_student(control: socket.socket, settings: dict[str, Any]) -> list[int]:
    """Returns in each fork, confined, with its pipes. Only the template can use `control`."""
    from .confine import confine, guard_template

    guard_template()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    while control.send(b".") and (ends := socket.recv_fds(control, 1, 3)[1]):
        if not (fork := os.fork()):
            control.close()
            os.setsid()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            with socket.socket(fileno=ends.pop()) as gate:
                confine(settings, gate)
            return ends
        for end in ends:
            os.close(end)
        with suppress(OSError):
            control.recv(1)  # The grader has finished with this student, or has gone.
        os.kill(fork, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(fork, signal.SIGKILL)
        os.waitpid(fork, 0)
        with suppress(ChildProcessError):
            while os.waitpid(-fork, 0):
                pass
    os._exit(0)


def main() -> None:
    settings = json.loads(sys.argv.pop())
    ends = take_pipes()
    try:
        runner = Runner(settings["imports"])
        if sys.platform == "linux":
            os.close(ends[1])
            ends = fork_for_each_student(socket.socket(fileno=ends[0]), settings)
    except BaseException:
        sys.stderr = sys.__stderr__  # The grader shows why Python did not start.
        raise
    os.dup2(1, 2)  # Standard output leads nowhere by now.
    for end in ends:
        os.set_inheritable(end, False)
    runner.connect(ends)
    runner.serve(settings)
    os._exit(0)


main()
