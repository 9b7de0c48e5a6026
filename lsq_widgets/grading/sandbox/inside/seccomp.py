"""Linux only: refuse the system calls that reach past a file sandbox.

Landlock alone would leave UDP, Unix sockets, and the modes and times of the instructor's files.
"""

import ctypes
import errno
import os
import socket
import struct
from collections.abc import Callable

# Each machine's column in the tables below, and its AUDIT_ARCH value.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_Numbers = tuple[int, int | None]

# fmt: off
_REFUSED: dict[str, _Numbers] = {
    "socket": (41, 198), "io_uring_setup": (425, 425),
    # Leaving the process group, which is how the grader counts and ends what was started.
    "setsid": (112, 157), "setpgid": (109, 154), "unshare": (272, 97), "setns": (308, 268),
    "ptrace": (101, 117), "pidfd_getfd": (438, 438), "bpf": (321, 280),
    "perf_event_open": (298, 241), "userfaultfd": (323, 282), "memfd_create": (319, 279),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195), "semget": (64, 190),
    "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192), "msgget": (68, 186),
    "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187), "mq_open": (240, 180),
    "mq_unlink": (241, 181), "setpriority": (141, 140), "ioprio_set": (251, 30),
    "truncate": (76, 45), "inotify_add_watch": (254, 27),
}
# These report success and do nothing, so that shutil.copy and `touch` still work.
_IGNORED: dict[str, _Numbers] = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "chown": (92, None),
    "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54), "utime": (132, None),
    "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
}
_ON_ITSELF_ONLY: dict[str, _Numbers] = {
    "prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
}
_SIGNALS: dict[str, _Numbers] = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_send_signal": (424, 424),
}
_STARTS: dict[str, _Numbers] = {"fork": (57, None), "vfork": (58, None)}
# Their flags lie in memory, where a filter cannot look. The C library then uses the older call.
_UNREADABLE: dict[str, _Numbers] = {"clone3": (435, 435), "openat2": (437, 437)}
# fmt: on
_SECCOMP, _SOCKETPAIR, _FCNTL, _PRCTL = (317, 277), (53, 199), (72, 25), (157, 167)
_CLONE, _OPEN, _OPENAT = (56, 220), (2, None), (257, 56)
_NEWEST_KNOWN, _CLONE_THREAD = 451, 0x10000

_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_ALLOW, _ASK_GRADER, _FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
_DENY = _FAIL | errno.EPERM
_Step = tuple[int, int, int, int]


def filter_calls(syscall: Callable[..., int], signals_kept_inside: bool) -> int | None:
    """Install the filter. Returns the file on which the grader is asked about each new process."""
    column = MACHINES[os.uname().machine][0]

    def install(on_start: int, flags: int) -> int:
        steps = _program(on_start, signals_kept_inside)
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        program = struct.pack("HP", len(steps), ctypes.addressof(code))
        return syscall(_SECCOMP[column], 1, flags, program)

    try:
        return install(_ASK_GRADER, 8)  # SECCOMP_FILTER_FLAG_NEW_LISTENER
    except OSError:
        # WSL2 and some containers already use the one listener that a process may have. Threads
        # can still start there, as the limit on memory bounds them.
        install(_DENY, 0)
        return None


def _program(on_start: int, signals_kept_inside: bool) -> list[_Step]:
    column, architecture = MACHINES[os.uname().machine]
    steps = [
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 1, 0, architecture),
        (_RETURN, 0, 0, _DENY),
        (_LOAD, 0, 0, 0),
        (_IF_ABOVE, 0, 1, _NEWEST_KNOWN),
        (_RETURN, 0, 0, _FAIL | errno.ENOSYS),
    ]

    def when(numbers: _Numbers, *body: _Step) -> None:
        if (number := numbers[column]) is not None:
            steps.extend([(_IF_EQUAL, 0, len(body), number), *body])

    def argument(index: int, values: list[int], then: int, mask: int = 0xFFFFFFFF) -> list[_Step]:
        """Give `then` if the argument is one of `values`, and the opposite if not."""
        return [
            (_LOAD, 0, 0, 16 + 8 * index),
            (_AND, 0, 0, mask),
            *((_IF_EQUAL, len(values) - place, 0, value) for place, value in enumerate(values)),
            (_RETURN, 0, 0, _DENY if then == _ALLOW else _ALLOW),
            (_RETURN, 0, 0, then),
        ]

    for table, result in (
        (_REFUSED, _DENY),
        (_IGNORED, _FAIL),
        (_UNREADABLE, _FAIL | errno.ENOSYS),
        (_STARTS, on_start),
    ):
        for numbers in table.values():
            when(numbers, (_RETURN, 0, 0, result))
    if on_start == _DENY:
        when(_CLONE, *argument(0, [_CLONE_THREAD], _ALLOW, mask=_CLONE_THREAD))
    else:
        when(_CLONE, (_RETURN, 0, 0, on_start))
    # Before ABI 3, Landlock lets a file be emptied by one who opens it without the right to write.
    emptying = [os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE]
    for numbers, flags in ((_OPEN, 1), (_OPENAT, 2)):
        when(numbers, *argument(flags, emptying, _DENY, mask=os.O_TRUNC | os.O_ACCMODE))
    for numbers in _ON_ITSELF_ONLY.values():
        when(numbers, *argument(0, [0], _ALLOW))
    # asyncio needs a connected pair. A pair for datagrams could be pointed at any address.
    when(_SOCKETPAIR, *argument(1, [socket.SOCK_STREAM], _ALLOW, mask=0xF))
    when(_PRCTL, *argument(0, [1], _DENY))  # PR_SET_PDEATHSIG: we end when the grader does.
    if not signals_kept_inside:
        when(_FCNTL, *argument(1, [8, 15], _DENY))  # F_SETOWN, F_SETOWN_EX
        for numbers in _SIGNALS.values():
            when(numbers, *argument(0, [os.getpid()], _ALLOW))
    return [*steps, (_RETURN, 0, 0, _ALLOW)]
