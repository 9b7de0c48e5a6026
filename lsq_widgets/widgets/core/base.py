"""What all widgets share: the browser owns the student's work, and Python answers each change."""

import base64
import json
import sys
import threading
import uuid
from typing import Any

import anywidget
import numpy as np
import traitlets

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.widgets.core.assets import LOADER, assets_id
from lsq_widgets.widgets.core.saved import place_for
from lsq_widgets.widgets.reopening import this_kernel

Json = dict[str, Any]

KEPT_ELSEWHERE = "Your entries are kept outside the notebook. Run this cell to bring them back."


def _as_text(value: object, _widget: object = None) -> str:
    """JSON for the browser. Left to themselves, kernels differ over None, NaN and tuples."""
    text = json.dumps(value, default=lambda array: array.tolist())
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=lambda _: None))
    return text


def in_words(error: DataError | ModuleNotFoundError) -> str:
    if isinstance(error, DataError):
        return str(error)
    package = str(error.name).partition(".")[0].replace("scipy", "SciPy")
    return f"This needs {package}, which is not available here."


class CourseWidget(anywidget.AnyWidget):
    """A subclass gives `answer`, `picture`, `__repr__` and `module`: "x.js" for x/js/x.js.

    `work` changes only by messages from `js/python.js`, which carry just what changed.
    Its `stamp` is the browser's clock at the last change, and comes back in `result`.
    """

    module: str
    _esm = LOADER

    wiring = traitlets.Dict().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)
    place = traitlets.Dict(default_value=None, allow_none=True).tag(sync=True)
    options = traitlets.Dict().tag(sync=True, to_json=_as_text)
    initial = traitlets.Dict().tag(sync=True, to_json=_as_text)
    work = traitlets.Dict().tag(sync=True, to_json=_as_text)
    result = traitlets.Dict().tag(sync=True, to_json=_as_text)

    def __init__(self, title: str, options: Json, initial: Json, identity: object = None) -> None:
        """Work is kept under `identity`; a widget with none has nothing worth keeping."""
        self._place = None if identity is None else place_for([self.module, identity])
        self._parts: list[str] = []
        # Jupyter may deliver the browser's messages on another thread than runs the cells.
        self._changing = threading.RLock()
        self._options = options
        work = {**initial, "stamp": 0, **(self._place.news() if self._place else {})}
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
        if name == "work":
            return {"work": self.current(), "result": self.result}
        if name == "erase_saved" and self._place:
            self._place.erase_all(details.get("until"))
        return {}

    def current(self) -> Json:
        with self._changing:
            return dict(self.work)

    def send(self, content: Json, buffers: None = None) -> None:
        super().send(_as_text(content))

    def _stamped_answer(self, work: Json) -> Json:
        try:
            answer = self.answer(work)
        except (DataError, ModuleNotFoundError) as error:
            answer = {"error": in_words(error), "summary": in_words(error)}
        return {**answer, "stamp": work["stamp"]}

    def _receive_part(self, _widget: object, part: Json, _buffers: object) -> None:
        if part["first"]:
            self._parts.clear()
        self._parts.append(part["text"])
        if part["last"]:
            message = json.loads("".join(self._parts))
            self._parts.clear()
            self.receive(message)

    def receive(self, message: Json) -> None:
        if message["kind"] == "request":
            return self._reply_to(message)
        # The cell may also be running for another browser, whose work must not be written over.
        saved = self._place.news() if self._place else {}
        if saved and saved["stamp"] != self.work["stamp"]:
            self._adopt({**self.initial, "edits": {}, **saved}, save=False)
        if message["base"] != self.work["stamp"]:
            # A splice would land in the wrong rows. The browser asks for our work, and joins them.
            return self.send({"kind": "resend"})
        changes = dict(message["set"])
        for key, (start, stop, items) in message["splice"].items():
            changes[key] = [*self.work[key][:start], *items, *self.work[key][stop:]]
        return self._adopt(changes, save=not message.get("preview"))

    def _adopt(self, changes: Json, *, save: bool) -> None:
        with self._changing:
            # In place, so that the browser is not sent what it has just said.
            self.work.update(changes)
        if self._place and save:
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
        except (DataError, ModuleNotFoundError) as error:
            reply = {"error": in_words(error)}
        finally:
            self.send({"kind": "reply", "id": request["id"], "reply": reply})

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Json, Json]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        # Outputs are saved in the notebook, where Start afresh could not reach a student's work.
        work = self.current()
        worked_on = any(work[key] != self.initial[key] for key in self.initial.keys() - {"stamp"})
        if worked_on:
            data["text/plain"] = KEPT_ELSEWHERE
        if sys.platform == "emscripten":
            # In a browser, Matplotlib is a large download that no live widget should wait for.
            return data, metadata
        from lsq_widgets.widgets.core import stills

        picture = stills.card(self.title, [KEPT_ELSEWHERE]) if worked_on else self.picture()
        data["image/png"] = base64.b64encode(picture).decode()
        return data, {**metadata, **this_kernel(), "image/png": {"alt": data["text/plain"]}}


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
