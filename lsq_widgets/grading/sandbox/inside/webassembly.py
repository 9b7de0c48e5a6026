"""Python's side of the portable sandbox. host.js saves Python's memory after importing this."""

import json
import os
import random
import signal
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically

from .pipes import take_pipes
from .runner import Runner
from .wide_integers import WidenCalls

# These load WebAssembly of their own, which saved memory cannot hold. So each student imports
# them afresh, and we can only save the time of compiling them.
_COMMON_IMPORTS = """
import numpy.random, numpy.polynomial, numpy.ma, statistics, uncertainties
from lsq_widgets import *
import scipy.optimize, scipy.stats
import matplotlib.pyplot, matplotlib.backends.backend_agg, matplotlib_inline
import pandas
import statsmodels.api
import sympy"""

runner = Runner([])
runner.shell.ast_transformers.append(WidenCalls())
os.system = runner.shell.system  # type: ignore[assignment]  # Pyodide's own would crash it.


def compile_common_modules() -> None:
    for statement in _COMMON_IMPORTS.splitlines():
        with suppress(Exception):
            exec(statement, {})


def serve(settings: str, set_alarm: Callable) -> None:
    random.seed()  # Otherwise every student would get the saved memory's random numbers.
    signal.setitimer = set_alarm
    Path("homework").mkdir()
    for name, content in runner.connect(take_pipes()).items():
        with suppress(OSError):  # A student's file may have a name that cannot be used.
            write_atomically(Path(name), b64decode(content))
    runner.serve(json.loads(settings))
