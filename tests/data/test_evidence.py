"""What the reader settles from the table itself, and what it asks."""

import warnings

import pytest

from lsq_widgets import DataError, read_pairs
from lsq_widgets.data import AmbiguousTable, DataWarning
from lsq_widgets.data.tables.labels import split_label

pytestmark = pytest.mark.filterwarnings("ignore::lsq_widgets.data.DataWarning")

NAMED = "Who,load,length\nAsha,10,21\nBo,20,39\nChen,40,82\nDev,80,160\n"
NUMBERED = "Rod,load,length\nS1,10,21\nS2,20,39\nS3,40,82\nS4,80,160\n"
BARE = "load,length\n10,21\n20,39\n40,82\n80,160\n"
LOADS = [10, 20, 40, 80]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (NAMED + "कुल,150,302", "sums"),
        (NAMED + "平均,37.5,75.5", "means"),
        (
            NAMED + "Σύνολο,150,302\nΜέσος,37.5,75.5\nΜέγιστο,80,160",
            "Μέγιστο 80 160”, stands with a row of sums",
        ),
        (NUMBERED + "Mean,37.5,75.5\nSD,31,62\nMin,10,21\nMax,80,160\nn,4,4", "“n 4 4”"),
        (NUMBERED + "Moyenne,38,76\nCV,0.83,0.82", "means"),
        (NUMBERED + "Итого,,302", "sums"),
        ("x,y\n10,21\n20,39\n40,82\n80,160\nSteigung,1.998", "not data"),
    ],
)
def test_summaries_in_any_language_are_left_out_and_named(text, why):
    with pytest.warns(DataWarning, match=why):
        pairs = read_pairs(text)
    assert (pairs.x.tolist(), pairs.skipped) == (LOADS, [])


@pytest.mark.parametrize(
    "rows",
    [
        ["0,0", "1,2", "2,4", "3,6"],
        ["2,4", "3,6", "5,10"],
        ["1,3", "5,9", "3,3", "3,5"],
        ["1,2", "4,9", "7,15", "7,15"],
        ["m,5,9", "m,8,2", "m,7,7", "m,3,1", "f,6,6", "f,9,4"],
        ["Day 1,5,9", "Day 2,8,2", "Day 3,7,7", "Night 1,3,1", "Night 2,6,6"],
        ["A,0,0", "B,0,0", "C,0,0", "D,0,0", "E,0,0", "F,1,2"],
        ["m,5,9", "m,8,2", "m,7,7", "m,4,2", "f,6,5", "f,9,4"],
        ["S1,10,21", "S2,20,39", "S3,40,82", "S4,70,142"],
    ],
)
def test_a_reading_that_happens_to_be_a_sum_or_mean_is_kept(rows):
    assert len(read_pairs("\n".join(rows))) == len(rows)


@pytest.mark.parametrize(
    "text", [NAMED + "Max,80,160", NUMBERED + "Median,30,60.5", BARE + "30.96,61.87"]
)
def test_no_other_statistic_is_looked_for(text):
    assert len(read_pairs(text)) == 5


@pytest.mark.parametrize("label", ["Median", "SD", "Count", "Max", "Std dev", "n", "中位数"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "   "])
@pytest.mark.parametrize(
    "layout",
    [BARE + "{},60.5", BARE + "\n{},60.5", BARE + "{},30,60.5", NUMBERED + "S5,{},60.5"],
)
def test_a_label_in_place_of_x_is_never_fitted_or_dropped_in_silence(label, separator, layout):
    with warnings.catch_warnings(record=True, action="always") as warned:
        try:
            pairs = read_pairs(layout.format(label).replace(",", separator))
        except DataError as error:
            assert label in str(error)
        else:
            assert pairs.x.tolist() == LOADS and label in str(warned[0].message)


def test_readings_after_a_mean_are_kept_if_they_are_named_like_those_before_it():
    assert read_pairs(NUMBERED + "Mean,37.5,75.5\nSD,31,62\nS5,90,7").x.tolist() == [*LOADS, 90]


def test_the_sums_at_the_foot_of_a_long_table():
    rows = "".join(f"R{k},{k / 2},{k % 7}\n" for k in range(1000))
    total = sum(k % 7 for k in range(1000))
    assert len(read_pairs(f"Rod,t,v\n{rows}Total,249750,{total}\nSD,144,2")) == 1000


SUBTOTALS = "Who,a,b\nA,10,21\nB,25,39\nAll,35,60\nC,40,82\nD,85,160\nAll,125,242\nSum,160,302"
TWO_TABLES = "t,a\n1,2\n2,5\n\nt,b\n7,3\n9,4"


@pytest.mark.parametrize(
    ("text", "doubt", "each_x"),
    [
        ("x,y\n1,2\n2,4\n3,6\n4,8\n10,20", "sums", [[1, 2, 3, 4], [1, 2, 3, 4, 10]]),
        ("x,y\n10,21\n20,39\n40,82\n80,160\n37.5,75.5", "means", [LOADS, [*LOADS, 37.5]]),
        (NAMED + "Mean,38,76\nSD,31,62", "means", [LOADS, [*LOADS, 38, 31]]),
        (BARE + "150,302\n37.5,75.5\n31,62", "sums", [LOADS, [*LOADS, 150, 37.5, 31]]),
        (NAMED + "Max,80,160\nMean,37.5,75.5", "stands with", [LOADS, [*LOADS, 80, 37.5]]),
        (NAMED + "All,150,301", "sum or mean of one column", [LOADS, [*LOADS, 150]]),
        (NUMBERED + "Mean,36,75.5\nSD,31,62", "one column", [LOADS, [*LOADS, 36, 31]]),
        (NAMED.replace("Asha", "All,150,302\nAsha"), "lines below", [LOADS, [150, *LOADS]]),
        ("Who,a,b\nA,10,21\nB,20,39\nAll,30,60", "sums", [[10, 20], [10, 20, 30]]),
        ("ID,a,b\n101,5,7\n102,6,9\n103,8,9", "number the rows", [[101, 102, 103], [5, 6, 8]]),
        (SUBTOTALS, "Line 4.*sums", [[10, 25, 40, 85], [10, 25, 35, 40, 85, 125, 160]]),
        ("Week,a,b\n1,5,7\n2,6,9\n3,8,9", "number the rows", [[1, 2, 3], [5, 6, 8], [1, 2, 3]]),
        ("№2,a,b\n1,5,7\n2,6,9\n3,8,9\n5,7,7", "number the rows", [[1, 2, 3, 5], [5, 6, 8, 7]]),
        ("t,x,y\n0.5,5,7\n1.5,6,9", "headed x and y", [[5, 6], [0.5, 1.5]]),
        ("a\tb\n1\t5\t7\n2\t6\t9", "2 headings over 3", [[5, 6], None]),
        (TWO_TABLES, "2 tables", [[1, 2], [7, 9]]),
        ("5,2,3\n4,7,6", "across or down", [[5, 4], [5, 2, 3]]),
        ("10 V\t20 V\n1\t2\n3\t5", "unlike the lines", [[1, 3], None]),
        ("d,y\n01/02/2026,1\n03/04/2026,2", "day or the month", [[0, 61], [0, 61]]),
        ("d,y\n01/02/2026,1\n02/02/2026,2", "day or the month", [[0, 1], [0, 31]]),
        ("d,y\n30/01/26,1\n28/01/27,2", "day or the year", [[0, 363], [0, -730]]),
        ("d,y\n20240131,1\n20240201,2", "date or a number", [[0, 1], [20240131, 20240201]]),
        ("t,y\n0:30,1\n1:15,2", "minutes and seconds", [[0, 2700], [0, 45]]),
        ("t,y\n23:59:30,1\n00:00:10,2", "goes back", [[0, 40], [0, -86360]]),
        ("D,t,y\n2026-01-01,9:00am,1\n2026-01-01,9:30am,2", "date the", [[0, 0], [0, 1800]]),
        ("t,y\n9:30,1\n10:00,2", "minutes and seconds", [[0, 1800], [0, 30]]),
        ("    u  v\n0  1.5  3\n4  2.5  6\n9  4.5  8", "2 headings", [None, [0, 4, 9]]),
        ("U (V),ΔU (V),I (A)\n5,0.1,2\n7,0.1,3", "error bars", [[5, 7], [0.1, 0.1], [5, 7]]),
        ("5 ± 0.1 2 ± 0.2\n7 ± 0.1 3 ± 0.2\n9 ± 0.1 4 ± 0.2", "error bars", [[5, 7, 9]]),
        ("U,old,I\n5,,2\n7,,3", "“old” is empty", [None, None, [5, 7]]),
    ],
)
def test_a_doubt_is_asked_and_each_answer_is_followed(text, doubt, each_x):
    with pytest.raises(AmbiguousTable, match=doubt) as asked:
        read_pairs(text)
    assert "=" not in asked.value.doubt + "".join(label for label, _ in asked.value.choices)
    for (_, answers), x in zip(asked.value.choices, each_x, strict=False):
        if x:
            assert read_pairs(text, **answers).x.tolist() == x


@pytest.mark.parametrize(
    ("cells", "x", "label"),
    [
        ("01/30/2026;02/01/2026", [0, 2], "days since 2026-01-30"),
        ("30.01.2024;01.03.2024", [0, 31], "days since 2024-01-30"),
        ("5 Mar 2024;March 7, 2024", [0, 2], "days since 2024-03-05"),
        ("2024-01;2024-03", [0, 60], "days since 2024-01-01"),
        ("2026-01-30 23:59:00;2026-01-31T00:01", [0, 120], "seconds since 2026-01-30 23:59:00"),
        ("1/30/2026 11:00 AM;1/30/2026 1:00 PM", [0, 7200], "seconds since 2026-01-30 11:00:00"),
        ("2026-01-30T10:00Z;2026-01-30T12:00+01:00", [0, 3600], "seconds since 2026-01-30 10:00"),
        ("11:45 am;12:15 pm", [0, 1800], "seconds since 11:45 am"),
        ("9:30:00;10:00:00", [0, 1800], "seconds since 9:30"),
        ("0:59.5;1:01.25", [0, 1.75], "seconds since 0:59.5"),
    ],
)
def test_dates_and_times_count_from_the_first(cells, x, label):
    pairs = read_pairs("When\ty\n" + "".join(f"{cell}\t5\n" for cell in cells.split(";")))
    assert pairs.x.tolist() == x
    assert pairs.x_label.startswith(f"When ({label}")
    assert split_label(pairs.x_label) == ("When", label.split()[0])


@pytest.mark.parametrize(
    "cells", ["2026-01-30;2026-02-30", "2026-01-05;2026-30-01", "2026-01-05;5-Mar"]
)
def test_a_date_that_is_impossible_or_lacks_its_year_is_named(cells):
    with pytest.raises(DataError, match=f"line 2: “{cells[11:]}” is not a whole date"):
        read_pairs("".join(f"{cell}\t5\n" for cell in cells.split(";")))


@pytest.mark.parametrize(
    ("heading", "cell", "sigma"),
    [
        ("σ", "5%", [0.1, 0.2]),
        ("σ (%)", "5", [0.1, 0.2]),
        ("σ", "±0,1", [0.1, 0.1]),
        ("σ", "20 mV", [0.02, 0.02]),
        ("σ (mV)", "20", [0.02, 0.02]),
        ("σ (mV)", "0.5 V", [0.5, 0.5]),
        ("% error", "5", [0.1, 0.2]),
        ("95% half-width", "5", [5, 5]),
        ("Fehler in mV", "20", [0.02, 0.02]),
        ("dU_mV", "20", [0.02, 0.02]),
        ("dU/mV", "20", [0.02, 0.02]),
        ("error in T", "20", [20, 20]),
    ],
)
def test_error_bars_are_put_in_the_unit_of_y(heading, cell, sigma):
    pairs = read_pairs(f"I\tU (V)\t{heading}\n5\t2\t{cell}\n7\t-4\t{cell}", sigma=2)
    assert pairs.sigma.tolist() == sigma


@pytest.mark.parametrize(
    ("y", "cell", "cause"),
    [
        ("U", "20 mV", "gives no unit"),
        ("U (V)", "2 mA", "y is in V"),
        ("Share (%)", "5%", "two meanings"),
    ],
)
def test_error_bars_in_a_doubtful_unit_are_refused(y, cell, cause):
    with pytest.raises(DataError, match=cause):
        read_pairs(f"I\t{y}\tσ\n5\t2\t{cell}\n7\t4\t{cell}", sigma=2)


@pytest.mark.parametrize("label", ["Load (N)", "Load [N]", "Load （N）", "Load / N", "Load, N"])
def test_a_heading_gives_its_unit(label):
    assert split_label(label) == ("Load", "N")


@pytest.mark.parametrize(
    "unit", ["m s^-1", "m s⁻²", "kg m-3", "m/s", "N m", "mol dm^-3", "J K^-1 mol^-1", "cm^-1"]
)
@pytest.mark.parametrize("form", ["v / {}", "v, {}", "v ({})", "v / ({})"])
def test_a_unit_may_have_several_factors(form, unit):
    assert split_label(form.format(unit)) == ("v", unit)


@pytest.mark.parametrize(
    "label", ["Hours (x)", "sin²(latitude)", "LN(V)", "1/(a + b)", "√(L)", "Trial (1)", "Rain, May"]
)
def test_not_every_bracket_holds_a_unit(label):
    assert split_label(label) == (label, "")


@pytest.mark.parametrize(
    ("label", "unit"),
    [
        *[("f (Hz)", "Hz"), ("f(kHz)", "kHz"), ("f / Hz", "Hz"), ("f (cm)", "cm")],
        *[("1/T (1/K)", "1/K"), ("1 / T / K^-1", "K^-1"), ("[A] (mol/L)", "mol/L")],
        *[("f(T)", ""), ("v(t)", ""), ("1 / T", ""), ("1000 / T", ""), ("1 / (m)", "")],
        *[("y / (a + b)", ""), ("Length (cm) (avg)", ""), ("Length (cm) (min)", "")],
        *[("Score (final)", ""), ("Marks (out of 10)", "")],
    ],
)
def test_a_heading_gives_its_right_unit_or_none(label, unit):
    assert split_label(label).unit == unit


def test_the_columns_that_were_read_are_named_and_a_clean_table_gives_no_warning():
    with warnings.catch_warnings(action="error"):
        assert "x is “a”, y is “b”" in repr(read_pairs("No.,a,b\n1,5,7\n2,6,9"))


@pytest.mark.parametrize(
    "text",
    [
        "u <- c(5, 7, 8, 11)\nv <- c(2, 3, 5, 9)",
        "y <- c(2, 3, 5, 9); x <- c(5, 7, 8, 11)",
        '{"y": [2, 3, 5, 9], "x": [5, 7, 8, 11]}',
        "[[5, 7, 8, 11], [2, 3, 5, 9]]",
        "[[5, 2], [7, 3], [8, 5], [11, 9]]",
        "5 V, 2 mA\n7 V, 3 mA\n8 V, 5 mA\n11 V, 9 mA",
        "x,dx,y,dy\n5,1,2,1\n7,1,3,1\n8,1,5,1\n11,1,9,1",
    ],
)
def test_the_same_pairs_as_programs_and_people_write_them(text):
    pairs = read_pairs(text)
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([5, 7, 8, 11], [2, 3, 5, 9])


def test_bullets_are_not_taken_for_minus_signs():
    with pytest.raises(DataError, match="bullet or a minus sign"):
        read_pairs("- 5, 2\n- 7, 3")
    assert read_pairs("-5, 2\n-7, 3").x.tolist() == [-5, -7]


def test_a_time_that_is_y_keeps_its_own_zero():
    race = read_pairs("km,Time\n5,00:25:00\n21,01:55:00")
    assert (race.y.tolist(), race.y_label) == ([1500, 6900], "Time (seconds since 0:00)")
    assert read_pairs("Swings,Time\n10,0:14.2\n50,1:11.0").y.tolist() == [14.2, 71]


def test_y_and_its_error_bars_may_name_one_unit_without_brackets():
    assert read_pairs("I,U_mV,dU_mV\n5,2,3\n7,4,3", sigma=2).sigma.tolist() == [3, 3]


def test_an_unknown_option_is_refused():
    with pytest.raises(DataError, match="no option “dayfirst”.*dates"):
        read_pairs("1,2\n3,4", dayfirst=True)


def test_columns_asked_for_by_name_do_not_choose_the_table_or_its_direction():
    square = "Who,a,b,c,d\nh,5,6,8,9\nw,2,7,3,1"
    for text, x, y, option in [(TWO_TABLES, "t", "b", "table="), (square, "h", "w", "across=")]:
        with pytest.raises(DataError, match=option):
            read_pairs(text, x, y)
    assert read_pairs(TWO_TABLES, "t", "b", table=1).y.tolist() == [3, 4]
    assert read_pairs(square, "h", "w", across=True).y.tolist() == [2, 7, 3, 1]
    assert read_pairs(square, "a", "c", across=False).y.tolist() == [8, 3]


def test_a_comma_that_cuts_out_numbers_as_well_as_the_spaces_do_is_asked_about():
    text = "1,5 100,2\n2,5 200,4\n4,5 300,9"
    with pytest.raises(AmbiguousTable, match="decimal comma or could separate"):
        read_pairs(text)
    assert read_pairs(text, decimal=",").y.tolist() == [100.2, 200.4, 300.9]


def test_rows_laid_across_may_give_their_units_and_name_a_mistyped_cell():
    pairs = read_pairs("t,s,1,2,4,7\nv,m/s,3,5,9,15")
    assert (pairs.x_label, pairs.y_label, pairs.y.tolist()) == ("t (s)", "v (m/s)", [3, 5, 9, 15])
    with pytest.raises(DataError, match="y at position 2: “abc” is not a number"):
        read_pairs("x,1,2,4,7,9\ny,3,abc,9,15,19")
