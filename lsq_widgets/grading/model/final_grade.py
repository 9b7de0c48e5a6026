"""The only place where a grade is added up."""

import math
from datetime import datetime, timedelta

from .grades import Grade, PartGrade, number
from .marks import Mark, Marks
from .policy import DAY, Policy
from .results import Result, Verdict


def final_grade(result: Result, marks: Marks, policy: Policy) -> Grade:
    parts = {name: _part(verdict, marks.of(name)) for name, verdict in result.verdicts.items()}
    auto = sum(verdict.score or 0 for verdict in result.verdicts.values() if verdict.is_test)
    scores = [part.score for part in parts.values() if part.score is not None]
    if len(scores) < len(parts):
        return Grade(parts, auto, None, None, None, _late(policy))
    earned = sum(scores)
    penalty, reason = _penalty(earned, marks, policy)
    penalty = round(max(0, min(penalty, earned)), 4)
    return Grade(
        parts, auto, earned - auto, penalty, round(earned - penalty, 4), _late(policy), reason
    )


def _part(verdict: Verdict, mark: Mark) -> PartGrade:
    if mark.score is None and not mark.extra_credit:
        return PartGrade(verdict, verdict.score)
    recheck = mark.doubt
    if mark.answer != verdict.answer:
        recheck = "answer changed since you marked it"
    elif mark.points != verdict.points or (mark.score or 0) > verdict.points:
        recheck = "points changed since you marked it"
    score = verdict.score if mark.score is None else mark.score
    if recheck or score is None:
        return PartGrade(verdict, None, recheck)
    return PartGrade(verdict, score, extra_credit=mark.extra_credit)


def _penalty(earned: float, marks: Marks, policy: Policy) -> tuple[float, str]:
    late = policy.lateness
    is_excused = late == timedelta() and (policy.is_extended or policy.labelled_late is False)
    if marks.late_penalty and not is_excused:
        return marks.late_penalty, "Your instructor set this penalty for late work."
    if not (late and policy.due and policy.handed_in and policy.has_penalty):
        return 0, ""
    came = policy.zoned(policy.handed_in).astimezone(policy.due.tzinfo)
    whose = "your extended" if policy.is_extended else "the"
    facts = f"Your work came on {_when(came)}, after {whose} deadline of {_when(policy.due)}."
    if policy.late_by:
        facts = f"The course site's record shows that your work was {_late(policy)}."
    if policy.other_rule and not policy.percent_per_day:
        return policy.other_rule(policy.student, earned, late.total_seconds()) or 0, facts
    days = math.ceil(late / DAY)
    percent = min(100, days * policy.percent_per_day)
    begun = f"{days} days" if days > 1 else "1 day"
    return earned * percent / 100, (
        f"{facts} Each day begun costs {number(policy.percent_per_day)}% of the marks earned. "
        f"For {begun}, that is {number(percent)}% of your {number(earned)}."
    )


def _late(policy: Policy) -> str:
    late = policy.lateness
    if late is None:
        return "late" if policy.labelled_late else ""
    if late > DAY:
        # The same number as in the reason for the penalty.
        days = f"late by {math.ceil(late / DAY)} days"
        return f"{days}, counting each day begun" if late % DAY else days
    for unit in ("hours", "minutes"):
        if (count := late // timedelta(**{unit: 1})) >= 2:
            return f"late by {count} {unit}"
    return "late" if late else ""


def _when(time: datetime) -> str:
    return f"{time.day} {time:%B %Y at %H:%M (%Z)}"
