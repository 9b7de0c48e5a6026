"""Joins the site to JupyterLite's kernel. This module can be imported only in the browser."""

import json
from typing import Any

import comm
from pyodide_kernel import ipython_shell
from pyodide_kernel.comm import Comm
from pyodide_kernel.jsonutil import json_clean

from .cells import Cells


def start(host: Any) -> None:
    """`host` is what page/python.js offers."""

    class JsonComm(Comm):
        """Sends what a server would. The kernel's own way loses None, and cannot send NumPy's."""

        def publish_msg(self, msg_type: str, data: Any = None, *args: Any, **more: Any) -> None:
            text = json.dumps(json_clean(data or {}))
            super().publish_msg(msg_type, host.parseJson(text), *args, **more)

    comm.create_comm = JsonComm
    Cells(host)
    ipython_shell.Completer.use_jedi = False
