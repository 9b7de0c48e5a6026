"""Real widgets for the tests in Node: a command on each line of stdin, a reply on stdout.

Only the transport is replaced. What a widget sends is what ipywidgets would hand to the kernel.
"""

import json
import os
import sys
import traceback
import uuid
from types import SimpleNamespace

import comm
from IPython.core.interactiveshell import InteractiveShell

import lsq_widgets

NAMES = {name: getattr(lsq_widgets, name) for name in lsq_widgets.__all__}
sent = []
widgets = {}


class PipeComm(comm.DummyComm):
    def publish_msg(self, msg_type, data=None, **_):
        if msg_type == "comm_msg":
            sent.append(data)


def run(code, folder, cell, binder):
    request = {"metadata": {"cellId": cell} if cell else {}, "header": {"msg_id": uuid.uuid4().hex}}
    InteractiveShell.instance().kernel = SimpleNamespace(get_parent=lambda: request)
    os.environ["JPY_SESSION_NAME"] = f"{folder}/lesson.ipynb"
    os.environ["BINDER_REPO_URL"] = binder
    widget = eval(code, NAMES)
    widgets[widget.model_id] = widget
    return {"id": widget.model_id, "state": state(widget.model_id)}


def state(id):
    return widgets[id].get_state(["setup", "work", "result"])


def message(id, content):
    sent.clear()
    data = {"method": "custom", "content": content}
    widgets[id].comm.handle_msg({"content": {"data": data}, "buffers": []})
    return {"sent": sent, "state": state(id)}


def read(id, code):
    return eval(code, {**NAMES, "widget": widgets[id]})


if __name__ == "__main__":
    comm.create_comm = PipeComm
    pipe, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        name, arguments = json.loads(line)
        try:
            reply = {"value": globals()[name](**arguments)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply, default=lambda array: array.tolist()), file=pipe, flush=True)
