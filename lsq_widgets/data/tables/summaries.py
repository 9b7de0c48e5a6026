"""Rows that hold the sums or the means of the rows above, and so are not points.

The figures decide, not the label, which may be in any language or absent. No other statistic is
looked for, but the rows that follow a sum or a mean, such as "SD" and "Max", are left out with it.
"""

import re
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from ..errors import listed
from ..numerals import readings, split_unit
from ..pairs import Floats
from .ambiguity import question
from .kinds import SAMPLE_ROWS, counts_up, is_word, value_columns
from .rows import Row

_SHORT_TABLE = 200  # rows; a longer table is searched only at its foot
_FOOT = 12  # rows
_MOST_FOLLOWING = 5  # rows that are left out with a sum or a mean without asking
_MEANS = "holds the means of the lines above"
_BESIDE = "stands with a row of sums or means"


def mark_summaries(rows: list[Row], answer: bool | None) -> list[Row]:
    """The rows, with `left_out` set in each summary. Asks if one may as well be a reading."""
    body = [row for row in rows if not row.left_out]  # any others are at the end
    if answer is False or len(body) < 3:
        return rows
    with np.errstate(all="ignore"):
        reasons, sure = _Search(body).summaries()
    if reasons and not (sure or answer):
        first, *others = sorted(reasons)
        doubt = f"{body[first].named()} {reasons[first]}, so it may not be a reading."
        if others:
            lines = listed([body[index].line for index in others])
            doubt += f" The same goes for {body[0].counted_as.lower()} {lines}."
        raise question(
            doubt,
            "summaries",
            {True: "Leave out such summaries", False: "Keep every row"},
        )
    return [
        row._replace(left_out=reasons[k]) if k in reasons else row for k, row in enumerate(rows)
    ]


def _plain(cell: str) -> str:
    with_point, _ = readings(split_unit(cell)[0])
    return with_point or "nan"


class _Search:
    def __init__(self, body: list[Row]) -> None:
        self.body = body
        with_values = list(value_columns(body))[:8]
        # A column that numbers the rows gives a summary a label, or just the next number.
        measured = [
            k
            for k in with_values
            if not counts_up([r.cells[k] for r in body[:SAMPLE_ROWS] if not is_word(r.cells[k])])
        ]
        self.columns = measured if len(measured) > 1 else with_values
        self.values = np.array([[float(_plain(r.cells[k])) for k in self.columns] for r in body])
        self.names = list(map(self._name, body))
        # For each row, the finest last figure of the readings down to it.
        self.finest = np.fmin.accumulate(list(map(self._last_figures, body[:_SHORT_TABLE])))

    def _name(self, row: Row) -> str:
        """The row's words, with every number in them as 0, so that S1 and S25 are named alike."""
        words = (c for k, c in enumerate(row.cells) if k not in self.columns[1:] and is_word(c))
        return re.sub(r"\d+", "0", " ".join(words))

    def _last_figures(self, row: Row) -> Floats:
        """The size of each number's last figure: 0.01 for 3.25."""
        powers = (Decimal(_plain(row.cells[k])).as_tuple().exponent for k in self.columns)
        return 10.0 ** np.array([p if isinstance(p, int) else np.nan for p in powers], float)

    def _agreement(self, index: int, others: Floats) -> NDArray[np.bool_]:
        """Which of the row's numbers are sums of the others, and which means, as far as written."""
        row = self.values[index]
        rounding = self._last_figures(self.body[index]) / 2 + 1e-12 * abs(row)
        # A spreadsheet passes over empty cells, where R and a student pass over their rows.
        ways = others, others[~np.isnan(others).any(axis=1)]
        sums = np.array([np.nansum(rows, axis=0) for rows in ways])
        means = sums / [np.isfinite(rows).sum(axis=0) for rows in ways]
        return np.any(abs([sums, means] - row) <= rounding, axis=1)

    def _judge(self, index: int, start: int, end: int) -> tuple[str, bool]:
        """What the row holds of the rows from `start` to `end`, and whether that is sure."""
        name, row, above = self.names[index], self.values[index], self.values[start:end]
        names_above, rows_below = set(self.names[start:end]), len(self.body) - index - 1
        filled = np.isfinite(row)
        if name:
            # A name that other rows share belongs to a reading, as S5 does after S4.
            is_shared = name in [*names_above, *self.names[index + 1 : index + 2]]
            may_be_summary = len(above) >= 2 and filled.any() and not is_shared
        else:
            fewest = 2 if len(row) > 1 else 1
            may_be_summary = len(above) >= 3 and filled.sum() >= fewest and rows_below < _FOOT
        if not may_be_summary:
            return "", False
        # 3 is 0 + 1 + 2, and also the number that comes next.
        steps = np.diff(above, axis=0, append=[row])[:, filled if name else filled.argmax()]
        if np.allclose(steps, steps[0]):
            return "", False
        is_sum, is_mean = self._agreement(index, above)
        # "Mean" stands out under S1, S2 and S3, but not under Asha, Bo and Chen.
        name_stands_out = len(names_above) == 1 and "" not in (name, *names_above)
        sure = bool(name) and len(above) >= (3 if name_stands_out else 4)
        has_more_decimals = self._last_figures(self.body[index]) < self.finest[:end][-1]
        is_plainly_mean = is_mean & (has_more_decimals | name_stands_out)
        if is_sum[filled].all():
            return "holds the sums of the lines above", sure
        if is_mean[filled].all() and is_plainly_mean.any():
            return _MEANS, sure
        # Otherwise means look just like a reading near the centre of the data.
        has_new_number = len(above) >= 4 and not (above == row).any(axis=0).all()
        if is_mean.sum() == len(row) > 1 and rows_below <= 2 and (sure or has_new_number):
            return _MEANS, False
        # The other column may have been added up wrongly, or changed since.
        in_x_or_y = (is_plainly_mean | is_sum & (row != 0))[:2]
        if sure and rows_below <= _MOST_FOLLOWING and in_x_or_y.any():
            return "holds the sum or mean of one column above", False
        return "", False

    def summaries(self) -> tuple[dict[int, str], bool]:
        """Why each row is left out, by its index, and whether that needs no question."""
        count = len(self.body)
        reasons: dict[int, str] = {}
        start, sure = 0, False
        for index in range(0 if count <= _SHORT_TABLE else count - _FOOT, count):
            # At the foot, rows such as "Min" and "Max" may stand between a mean and its readings.
            for end in range(index, max(start, min(index, count - _MOST_FOLLOWING) - 1), -1):
                reason, is_sure = self._judge(index, start, end)
                if reason and (is_sure or end == index):
                    sure = is_sure and end == index and not reasons
                    reasons |= dict.fromkeys(range(end, index), _BESIDE) | {index: reason}
                    start = index + 1  # a subtotal covers the rows since the one before
                    break
        if reasons:
            like_readings = set(self.names[: min(reasons)]) - {""}
            following = [k for k in range(start, count) if self.names[k] not in like_readings]
            reasons |= dict.fromkeys(following, _BESIDE)
            sure = sure and len(following) <= _MOST_FOLLOWING
        below = self.values[1 : min(reasons, default=count)]
        may_be_total = len(below) >= 3 and self.names[0] not in ("", self.names[1])
        if may_be_total and self._agreement(0, below)[0].all():
            return {0: "holds the sums of the lines below", **reasons}, False
        return reasons, sure
