"""What all widgets share: the browser owns the student's work, and Python answers each change."""

import base64
import json
import os
import sys
import threading
import uuid
from typing import Any

import anywidget
import numpy as np
import traitlets

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.widgets.assets import LOADER, assets_id
from lsq_widgets.widgets.reopening import KERNEL_PID
from lsq_widgets.widgets.saved import place_for

Json = dict[str, Any]


class CourseWidget(anywidget.AnyWidget):
    """A subclass gives `answer`, `picture`, `__repr__` and `module`: "x.js" for js/x/x.js.

    `work` changes only by messages from `js/shared/work.js`, which carry just what changed.
    Its `stamp` is the browser's clock at the last change, and comes back in `result`.
    """

    module: str
    _esm = LOADER

    wiring = traitlets.Dict().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    options = traitlets.Dict().tag(sync=True)
    initial = traitlets.Dict().tag(sync=True)
    place = traitlets.Dict(default_value=None, allow_none=True).tag(sync=True)
    work = traitlets.Dict().tag(sync=True)
    result = traitlets.Dict().tag(sync=True)

    def __init__(self, title: str, options: Json, initial: Json, identity: object = None) -> None:
        """Work is kept under `identity`; a widget with none has nothing worth keeping."""
        self._place = None if identity is None else place_for([self.module, identity])
        self._parts: list[bytes] = []
        # Jupyter may deliver the browser's messages on another thread than runs the cells.
        self._changing = threading.RLock()
        self._options = options
        work = {**initial, "stamp": 0, **(self._place.read() if self._place else {})}
        own_id = uuid.uuid4().hex
        super().__init__(
            model_id=own_id,
            wiring={"assetsId": assets_id(), "ownId": own_id, "module": self.module},
            title=title,
            options=options,
            initial={**initial, "stamp": 0},
            place=self._place and self._place.in_browser(),
            work=work,
            result=self._stamped_answer(work),
        )
        self.on_msg(self._receive_part)

    def answer(self, work: Json) -> Json:
        """All that the browser needs from Python to show this work."""
        return {}

    def picture(self) -> bytes:
        """The PNG that stands in the widget's place when there is no kernel.

        Import `stills` here and not at the top: a live widget must not need Matplotlib.
        """
        raise NotImplementedError

    def reply(self, name: str, details: Json) -> Json:
        """Answer a request that changes no work."""
        if name == "erase_saved" and self._place:
            self._place.erase_all()
        return {}

    def current(self) -> Json:
        with self._changing:
            return dict(self.work)

    def _stamped_answer(self, work: Json) -> Json:
        try:
            answer = self.answer(work)
        except DataError as error:
            answer = {"error": str(error), "summary": str(error)}
        return {**answer, "stamp": work["stamp"]}

    def _receive_part(self, _: object, place: Json, buffers: list[memoryview]) -> None:
        if place["first"]:
            self._parts.clear()
        self._parts.append(bytes(buffers[0]))
        if place["last"]:
            message = json.loads(b"".join(self._parts))
            self._parts.clear()
            self.receive(message)

    def receive(self, message: Json) -> None:
        if message["kind"] == "request":
            self._reply_to(message)
        elif message["kind"] == "whole":
            self._adopt(message["work"])
        elif message["base"] != self.work["stamp"]:
            # A message was lost, or a second tab is open: a splice would land in the wrong rows.
            self.send({"kind": "resend"})
        else:
            changes = dict(message["set"])
            for key, (start, stop, items) in message["splice"].items():
                changes[key] = [*self.work[key][:start], *items, *self.work[key][stop:]]
            self._adopt(changes)

    def _adopt(self, changes: Json) -> None:
        with self._changing:
            # In place, so that the browser is not sent what it has just said.
            self.work.update(changes)
        if self._place:
            self._place.write(self.work)
        try:
            self.result = self._stamped_answer(self.work)
        except Exception as error:
            failure = f"Python could not work this out ({error!r}). Undo the last change."
            self.result = {"failure": failure, "stamp": self.work["stamp"]}
            raise

    def _reply_to(self, request: Json) -> None:
        reply = {"error": "Python could not do that."}
        try:
            reply = self.reply(request["name"], request["details"])
        except DataError as error:
            reply = {"error": str(error)}
        finally:
            self.send({"kind": "reply", "id": request["id"], "reply": reply})

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Json, Json]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        if sys.platform == "emscripten":
            # In a browser, Matplotlib is a large download that no live widget should wait for.
            return data, metadata
        data["image/png"] = base64.b64encode(self.picture()).decode()
        return data, {**metadata, KERNEL_PID: os.getpid(), "image/png": {"alt": repr(self)}}


class PairsWidget(CourseWidget):
    """A widget whose work holds pairs, which Python can read as they now stand."""

    def _pairs(self, work: Json) -> Pairs:
        raise NotImplementedError

    @property
    def x(self) -> np.ndarray:
        return self._pairs(self.current()).x

    @property
    def y(self) -> np.ndarray:
        return self._pairs(self.current()).y

    @property
    def sigma(self) -> np.ndarray | None:
        return self._pairs(self.current()).sigma
