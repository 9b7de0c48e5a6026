"""Linux only: give up rights for good, before any of a student's code runs."""

import ctypes
import os
import resource
import signal
import socket
import struct
from typing import Any

from .seccomp import MACHINES, filter_calls

_libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 4, 36, 38
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | 1 << 14 | 1 << 15
_SCOPES_ABI = 6  # From here on, Landlock keeps signals and abstract sockets inside.


def guard_template() -> None:
    """Keep the forks out of this process's memory, and adopt whatever they leave running."""
    _checked(_libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0))
    _checked(_libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def confine(settings: dict[str, Any], gate: socket.socket) -> None:
    _libc.prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    lower_limit("AS", settings["memory_mb"])
    lower_limit("FSIZE", settings["disk_mb"])
    lower_limit("CORE", 0)
    if settings["sandbox"] == "none":
        return
    _checked(_libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    # Root keeps its files but loses every capability.
    _checked(_libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24)))
    signals_kept_inside = True
    if settings["sandbox"] == "landlock":
        abi = landlock_abi()
        _restrict_files(settings["rules"], abi)
        signals_kept_inside = abi >= _SCOPES_ABI
    listener = filter_calls(_syscall, signals_kept_inside)
    if listener is not None:
        socket.send_fds(gate, [b"."], [listener])
        os.close(listener)


def lower_limit(name: str, megabytes: int) -> None:
    """Lower the resource limit RLIMIT_`name`, for this process and all that it starts."""
    which = getattr(resource, f"RLIMIT_{name}")
    most, ceiling = megabytes * 2**20, resource.getrlimit(which)[1]
    resource.setrlimit(which, (most if ceiling < 0 else min(most, ceiling),) * 2)


def landlock_abi() -> int:
    """The kernel's version of Landlock, or 0 where it cannot be used."""
    try:
        return _syscall(_CREATE_RULESET, 0, 0, 1) if os.uname().machine in MACHINES else 0
    except OSError:
        return 0


def _restrict_files(rules: list[tuple[str, str]], abi: int) -> None:
    everything = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
    handled = struct.pack("QQQ", everything, 3 if abi >= 4 else 0, 3 if abi >= _SCOPES_ABI else 0)
    ruleset = _syscall(_CREATE_RULESET, handled, len(handled), 0)
    rights = {"list": _READ_DIR, "read": _EXECUTE | _READ_FILE | _READ_DIR, "write": everything}
    for kind, path in rules:
        try:
            opened = os.open(path, os.O_PATH)
        except OSError:
            continue
        allowed = rights[kind] & (everything if os.path.isdir(path) else _FILE_RIGHTS)  # noqa: PTH112
        _syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed & everything, opened), 0)
        os.close(opened)
    _syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _syscall(*arguments: int | bytes) -> int:
    return _checked(
        _libc.syscall(
            *(ctypes.c_long(part) if isinstance(part, int) else part for part in arguments)
        )
    )


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
