"""What all widgets share: the browser owns the student's work, and Python answers each change."""

import base64
import json
import sys
import uuid
from collections.abc import Iterable, Sequence
from typing import Any

import anywidget
import numpy as np
import traitlets

from ...data import DataError, Pairs, quoted
from ...fitting.notation import counted
from ..reopening import this_kernel
from .assets import LOADER, assets_id
from .saved_work import Json as Json
from .saved_work import SavedWork, digest, running_cell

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


def chosen_parts(show: Iterable[str] | str, offered: Sequence[str]) -> list[str]:
    """The names in a widget's `show`, in the order in which they are offered."""
    asked = list(show) if np.iterable(show) and not isinstance(show, str) else [show]
    names = [str(name).strip().lower() for name in asked]
    for name in names:
        if name not in offered:
            raise DataError(
                f"This widget cannot show {quoted(name)}. Choose from: {', '.join(offered)}."
            )
    return [name for name in offered if name in names]


class CourseWidget(anywidget.AnyWidget):
    """A subclass gives `folder`, `answer`, `still` and `__repr__`.

    `work` changes only by messages from `js/connection.js`, which carry just what changed. Beside
    the keys of `initial` it has a `stamp`, which names this version and comes back in `result`,
    and `edited`, which says what the student has changed. `js/work.js` describes both.
    """

    # The widget's JavaScript starts in FOLDER/js/FOLDER.js.
    folder: str
    # Keys of the work that only make sense together. If the student changes one, all are kept.
    linked: tuple[str, ...] = ()
    # Keys that only say how the work is shown. Undo leaves them alone.
    view_keys: tuple[str, ...] = ()
    _esm = LOADER

    setup = traitlets.Dict().tag(sync=True, to_json=_as_text)
    work = traitlets.Dict().tag(sync=True, to_json=_as_text)
    result = traitlets.Dict().tag(sync=True, to_json=_as_text)

    def __init__(self, title: str, options: Json, initial: Json, content: object = None) -> None:
        """`content` is for `SavedWork`. Keep it the same in later releases."""
        self.title, self.options, self.initial = title, options, initial
        self._saved = SavedWork(self.folder, content) if initial and running_cell()[0] else None
        self._parts: list[str] = []
        # With other parts on show, a setting may have lost the control that would change it back.
        linked = digest([options.get("show"), *(initial[key] for key in self.linked)])
        self._fingerprints = {
            key: linked if key in self.linked else digest([options.get("show"), key, value])
            for key, value in initial.items()
        }
        work = self._opened(self._read_saved() or {"stamp": "0-", "edited": {}})
        own_id = uuid.uuid4().hex
        setup = {
            "assetsId": assets_id(),
            "ownId": own_id,
            "folder": self.folder,
            "title": title,
            "options": options,
            "initial": initial,
            "fingerprints": self._fingerprints,
            "viewKeys": self.view_keys,
            "place": self._saved and self._saved.in_browser(),
            # This finds the browser's copy of the work again if the cell's id changes.
            "argumentsDigest": digest(_as_text([options, initial])),
        }
        super().__init__(model_id=own_id, setup=setup, work=work, result=self._stamped_answer(work))
        self.on_msg(self._receive_part)

    def answer(self, work: Json) -> Json:
        """All that the browser needs from Python to show this work."""
        return {}

    def still(self) -> list[Any]:
        """What stands in the widget's place when there is no kernel, giving no answer away.

        It is 1, 2 or 4 plots from `plots`, or else a heading and paragraphs.
        """
        raise NotImplementedError

    def upgrade(self, work: Json) -> Json:
        """Work that was saved in format 1, with the keys that this widget has today."""
        return work

    def reply(self, name: str, details: Json) -> Json:
        """Answer a request that changes no work."""
        if name == "work":
            return {"work": self.current(), "result": self.result}
        if name == "from_format_1":
            return {"work": self._from_format_1(details)}
        if name == "erase_saved" and self._saved:
            self._saved.erase_all(details["until"])
        return {}

    def current(self) -> Json:
        """A copy to read, since the browser's messages may arrive on another thread."""
        return self.work.copy()

    def send(self, content: Json, buffers: None = None) -> None:
        super().send(_as_text(content))

    def _read_saved(self) -> Json | None:
        if not self._saved:
            return None
        work = self._saved.read_if_changed()
        if not work and (old := self._saved.read_format_1()):
            work = self._from_format_1(old)
            self._saved.write(work)
        return work

    def _from_format_1(self, old: Json) -> Json:
        """Its stamp was a time with a random fraction, which here stands for the tab."""
        work = {**self.initial, **self.upgrade(old)}
        changed = {
            mark for key, mark in self._fingerprints.items() if work[key] != self.initial[key]
        }
        edited = {key: mark for key, mark in self._fingerprints.items() if mark in changed}
        return {**work, "edited": edited, "stamp": f"{int(old['stamp']):013}-{old['stamp']}"}

    def _opened(self, saved: Json) -> Json:
        """What the student has not changed comes from the cell's code, as that now stands."""
        return {
            **self.initial,
            **{key: saved[key] for key in ("stamp", "edited", *saved["edited"])},
        }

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
        saved = self._saved and self._saved.read_if_changed()
        if saved and saved["stamp"] != self.work["stamp"]:
            self._adopt(self._opened(saved), save=False)
        if message["base"] != self.work["stamp"]:
            # A splice would land in the wrong rows. The browser asks for our work, and compares.
            return self.send({"kind": "resend"})
        changes = dict(message["set"])
        for key, (start, stop, items) in message["splice"].items():
            changes[key] = [*self.work[key][:start], *items, *self.work[key][stop:]]
        return self._adopt(changes, save=not message.get("preview"))

    def _adopt(self, changes: Json, *, save: bool) -> None:
        # In place, so that the browser is not sent what it has just said. `update` and `copy` are
        # each one step for a dict with text keys, so `current` never sees half of a change.
        self.work.update(changes)
        if self._saved and save:
            self._saved.write(self.work)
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
        worked_on = self.work["edited"]
        if worked_on:
            data["text/plain"] = KEPT_ELSEWHERE
        if sys.platform == "emscripten":
            # In a browser, Matplotlib is a large download that no live widget should wait for.
            return data, metadata
        from .still_picture import draw

        picture = draw([self.title, KEPT_ELSEWHERE] if worked_on else self.still())
        data["image/png"] = base64.b64encode(picture).decode()
        return data, {**metadata, **this_kernel(), "image/png": {"alt": data["text/plain"]}}


class PairsWidget(CourseWidget):
    """A widget whose work holds pairs, which Python can read as they now stand."""

    # The labels of x and y.
    _labels: tuple[str, str]

    def _pairs(self, work: Json) -> Pairs:
        """Each of the work's `points` is [x, y] or [x, y, σ]."""
        x, y, *sigma = zip(*work["points"], strict=True)
        return Pairs(x, y, sigma[0] if sigma else None, *self._labels)

    @property
    def pairs(self) -> Pairs:
        """The points as they now stand, with their labels."""
        return self._pairs(self.current())

    @property
    def x(self) -> np.ndarray:
        return self.pairs.x

    @property
    def y(self) -> np.ndarray:
        return self.pairs.y

    @property
    def sigma(self) -> np.ndarray | None:
        return self.pairs.sigma

    def __repr__(self) -> str:
        points = counted(len(self.work["points"]), "point")
        return f"{type(self).__name__} with {points}. {self.result.get('summary', '')}"
