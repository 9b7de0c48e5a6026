"""What a plain array would hide: a mask, or an index that pairs the rows differently."""

import numpy as np
import pandas as pd
import pytest

from lsq_widgets import DataError, DataTable, Pairs, fit_line
from lsq_widgets.data.pairs import check_paired

FRAME = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, np.nan, 3, 5], "c": [2, 4, np.nan, 7]})
MASKED = np.ma.masked_equal([[1, 2], [-999, 4], [5, 7]], -999)


@pytest.mark.parametrize(
    "given",
    [
        (FRAME.b.dropna(), FRAME.c.dropna()),
        (FRAME.a, FRAME.a.sort_values(ascending=False)),
        (FRAME.a, FRAME.a, FRAME.a[::-1]),
        ([1, 2, 3], FRAME.b.dropna(), FRAME.c.dropna()),
        (FRAME[["b"]].dropna(), FRAME.c.dropna()),
    ],
)
def test_columns_with_different_indexes_are_refused(given):
    with pytest.raises(DataError, match="different indexes"):
        Pairs(*given)


def test_columns_with_one_index_or_with_none_are_paired_by_position():
    whole = FRAME.dropna()
    assert Pairs(whole.b, whole.c, whole.a).y.tolist() == [2, 7]
    assert Pairs(FRAME.b.dropna(), FRAME.c.dropna().to_numpy()).y.tolist() == [2, 4, 7]


@pytest.mark.parametrize("table", [[FRAME.a, FRAME.a[::-1]], {"u": FRAME.a, "v": FRAME.a[::-1]}])
def test_the_columns_of_a_table_must_share_their_index(table):
    with pytest.raises(DataError, match=r"x\[(0|'u')\] and x\[(1|'v')\] .* different indexes"):
        check_paired(x=table)


def test_pairs_remember_their_index_for_error_bars_that_come_later():
    pairs = Pairs(FRAME.a, FRAME.a)
    assert fit_line(pairs, sigma=FRAME.a).sigma.tolist() == [1, 2, 3, 4]
    assert fit_line(Pairs([1, 2, 3, 4], [5, 6, 7, 9]), sigma=FRAME.a[::-1]).sigma[0] == 4
    for use in (fit_line, DataTable):
        with pytest.raises(DataError, match="x and sigma .* different indexes"):
            use(pairs, sigma=FRAME.a[::-1])


@pytest.mark.parametrize("table", [MASKED, list(MASKED), {"u": MASKED[:, 0]}, [1, np.ma.masked]])
def test_a_masked_value_is_refused_wherever_it_is(table):
    with pytest.raises(DataError, match="x has a masked value"):
        check_paired(x=table, y=[1, 2, 3])
    check_paired(x=MASKED[:, 1], y=None, sigma=0.1)


@pytest.mark.filterwarnings("error")
def test_a_masked_value_in_a_plain_list_is_refused_before_numpy_warns_of_it():
    with pytest.raises(DataError, match="y has a masked value"):
        Pairs([1, 2], [3, np.ma.masked])
