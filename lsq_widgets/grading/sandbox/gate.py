"""Linux only: the kernel asks here before a confined notebook starts a process or a thread.

RLIMIT_NPROC would not do: root is exempt, and it counts other students' processes too.
"""

import fcntl
import os
import select
import socket
import struct
from collections.abc import Callable
from contextlib import suppress

_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1


def keep_gate(gate: socket.socket, may_start: Callable[[], bool]) -> None:
    """Answer until the notebook's last process has ended."""
    with gate:
        _, listeners, _, _ = socket.recv_fds(gate, 1, 1)
    for listener in listeners:
        waiting = select.poll()
        waiting.register(listener, select.POLLIN)
        while not waiting.poll()[0][1] & (select.POLLHUP | select.POLLNVAL):
            question = bytearray(80)
            with suppress(OSError):  # The process that asked may have been killed since.
                fcntl.ioctl(listener, _RECEIVE, question)
                answer = (0, _CONTINUE) if may_start() else (-1, 0)
                fcntl.ioctl(listener, _SEND, bytes(question[:8]) + struct.pack("qiI", 0, *answer))
        os.close(listener)
