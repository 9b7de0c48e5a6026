import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsq_widgets import DataError
from lsq_widgets.data import parse_number, read_table

seeded = settings(derandomize=True, deadline=None, max_examples=300, database=None)
SPELLINGS = {
    -4.5: ["-4.5", "−4.5", "–4,5", " -4.50 ", "(4.5)", "-$4.50", "₹-4.5", "-45E-1", "-４．５"],
    118500: ["1,18,500", "₹1,18,500.00", "Rs. 118,500", "118 500", "118'500", "118.500,00 €"],
    0.003: [".003", "0,003", "3e-3", "3×10^-3", "3 x 10⁻³", "3*10**-3", "+3D-03"],
    1.25: ["1.250", "1,25", "'1.25"],
}


@pytest.mark.parametrize(("value", "text"), [(v, t) for v in SPELLINGS for t in SPELLINGS[v]])
def test_spellings(value, text):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,250", "could mean 1.25 or 1250"),
        (" ", "empty"),
        ("1/2", "as a decimal"),
        ("5 ± 1", "column of its own"),
        ("5 cm", "number alone"),
        ("12/03/2024", "date"),
        *(
            (text, "not a number")
            for text in ["nan", "inf", "1e999", "1e-999", "1_0", "1,2,3", "--1", "10²", "1½"]
        ),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(DataError, match=cause):
        parse_number(text)


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_comes_back_as_it_was_written(value):
    assert parse_number(repr(value)) == value


@seeded
@given(st.lists(st.sampled_from([*'0123,.;:|\t\n\n -"()[]#x=₹', "Total", "2019", "1,2\n", "cm"])))
def test_any_text_gives_a_rectangular_table_or_a_data_error(pieces):
    try:
        table = read_table("".join(pieces))
        assert table.rows and {len(row) for row in table.rows} == {len(table.headers)}
        table.pairs()
    except DataError as error:
        assert str(error).endswith(".")
