"""Where a lecture has got to, and the class's answers. Both outlast a restart of the server."""

import json
import time
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np

from ..lms.sheets import Sheet
from ..widgets.core.widget import Json
from .activities import Activity, Answer, Vote

JOURNAL = "journal.jsonl"
MOST_ANSWERS = 2000
# Started again within this many hours, a lecture carries on.
HOURS = 3
# Two of the stages that projector.js lists.
OPEN, REVEALED = 0, 2


class Message(msgspec.Struct):
    """All that a phone can say: the version that it has `seen`, or its answer to a poll."""

    phone: str
    seen: str = ""
    poll: str = ""
    answer: Answer = []
    time: float = 0


def answers_folder(course: Path, lesson: str, new: bool) -> Path:
    """The folder of the lecture that is going on, or else a new one."""
    parent = course / "class-answers" / lesson
    for journal in sorted(parent.glob(f"*/{JOURNAL}"))[-1:]:
        if not new and time.time() - journal.stat().st_mtime < HOURS * 3600:
            print("Carrying on where the lecture stopped. For another class, start with --new.")
            return journal.parent
    return parent / time.strftime("%Y-%m-%d-%H%M%S")


def _voter(phone: str, poll: str) -> str:
    """A phone is known by a random number. This hides even that, and differs in every poll."""
    return sha256(f"{phone} {poll}".encode()).hexdigest()[:16]


class Lecture:
    """A poll is one round of an activity, named KEY-voteROUND. A second vote is a second poll.

    Every change is a line [table, key, value] in the journal, written before the change counts.
    A poll's table has each voter's latest answer. The projector sets the table "teacher":

    - "place" has the `slide` and `step` on show, and the `key` of the activity there;
    - the key of each activity so far has its `round`, its `stage` and its `hidden` voters.
    """

    def __init__(self, activities: dict[str, Activity], folder: Path) -> None:
        self.activities, self.journal = activities, folder / JOURNAL
        self.tables: defaultdict[str, Json] = defaultdict(dict)
        self.teacher = self.tables["teacher"] = {"place": {"slide": 0, "step": 0, "key": ""}}
        self._latest: Json = {}
        self.joined: set[str] = set()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*")
        self.journal.touch()
        for line in self.journal.read_bytes().splitlines():
            # A crash can cut a line short. No phone was told that its answer had counted.
            with suppress(ValueError):
                table, key, value = json.loads(line)
                self.tables[table][key] = value

    def record(self, table: str, key: str, value: object) -> None:
        with self.journal.open("a") as journal:
            journal.write("\n" + json.dumps([table, key, value]))
        self.tables[table][key] = value

    def votes(self, key: str) -> list[dict[str, Answer]]:
        """The answers that count in each of an activity's polls, by voter."""
        state = self.teacher[key]
        polls = (self.tables[f"{key}-vote{n + 1}"] for n in range(state["round"]))
        return [
            {voter: answer for voter, answer in poll.items() if voter not in state["hidden"]}
            for poll in polls
        ]

    def take(self, message: Message) -> None:
        """Count an answer if its poll is still open, even if the teacher has moved on."""
        if len(self.joined) < MOST_ANSWERS:
            self.joined.add(message.phone)
        poll = message.poll
        key, voter = poll.rpartition("-vote")[0], _voter(message.phone, poll)
        if (
            self._poll(key) == (poll, True)
            and (voter in self.tables[poll] or len(self.tables[poll]) < MOST_ANSWERS)
            # A message that the network held up must not undo a later one.
            and message.time >= self._latest.get(voter, 0)
            and (kept := self.activities[key].checked(message.answer, voter))
        ):
            self.record(poll, voter, kept)
            self._latest[voter] = message.time

    def _poll(self, key: str) -> tuple[str, bool]:
        """The activity's latest poll, and whether that is open."""
        state = key in self.activities and self.teacher.get(key)
        return (f"{key}-vote{state['round']}", state["stage"] == OPEN) if state else ("", False)

    def for_phone(self, phone: str) -> Json:
        """`version` changes whenever the phones need to hear."""
        key = self.teacher["place"]["key"]
        poll, is_open = self._poll(key)
        view: Json = {"version": f"{poll} {is_open}", "poll": poll}
        status = "You have joined. Keep this page open, and look at the screen."
        if poll:
            activity = self.activities[key]
            view["html"] = f"<div>{activity.question}</div>{activity.controls()}"
            view |= {"exhibit": activity.exhibit, "closed": not is_open}
            view["mine"] = mine = self.tables[poll].get(_voter(phone, poll))
            status = f"✓ Counted: {activity.wording(mine)}" if mine else "You have not answered."
        return view | {"status": status}

    def for_projector(self, invitation: str) -> Json:
        """Until the reveal, this has the question, how to join, and how many have answered."""
        key = self.teacher["place"]["key"]
        if key not in self.activities:
            return {"html": f"<aside>{invitation}{len(self.joined)} joined</aside>"}
        activity, votes, stage = self.activities[key], self.votes(key), self.teacher[key]["stage"]
        shown = [
            list(each.values()) for each in votes[-2:] if each and votes[-1] and stage >= REVEALED
        ]
        text, plots = "", [activity.exhibit]
        if isinstance(activity, Vote):
            text = activity.table(shown)
        elif shown:
            text, plots = activity.picture(np.array(shown[-1]))
        html = (
            f'<div class="activity stage-{stage}"><div class="lsq"><div>{activity.question}</div>'
            f'<div class="lsq-plots"></div><div>{text}</div>'
            f'<b class="solution">{activity.solution}</b></div>'
            f"<aside>{invitation}{len(votes[-1])} answered</aside></div>"
        )
        return {"html": html, "plots": plots, "voters": list(votes[-1]), "answers": shown}

    def save(self) -> str:
        """Write a spreadsheet for each poll that has answers, and say where."""
        for key in self.activities.keys() & self.teacher:
            for number, vote in enumerate(self.votes(key), 1):
                if vote:
                    rows = self.activities[key].sheet(list(vote.values()))
                    sheet = Sheet([list(map(str, row)) for row in rows])
                    self.journal.with_name(f"{key}-vote{number}.csv").write_bytes(sheet.to_bytes())
        return f"The class's answers are saved in {self.journal.parent}"
