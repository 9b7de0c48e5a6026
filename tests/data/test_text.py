"""Tables as people type, paste and export them."""

import io
import json
import random
from pathlib import Path

import pandas as pd
import pytest

from lsq_widgets import DataError, read_pairs
from lsq_widgets.data import AmbiguousTable, DataWarning, read_table

X, Y = [1, 2, 3], [20, 45, 50]
REFERENCE = Path(__file__).with_name("tables")
EXPECTED = json.loads((REFERENCE / "expected.json").read_text(encoding="utf-8"))

pytestmark = pytest.mark.filterwarnings("ignore::lsq_widgets.data.DataWarning")


def read(source, *columns, **options):
    pairs = read_pairs(source, *columns, **options)
    return pairs.x.tolist(), pairs.y.tolist()


@pytest.mark.parametrize("name", EXPECTED)
def test_reference_tables(name):
    case, path = EXPECTED[name], REFERENCE / name
    causes = {
        "letter-o.csv": "line 3: “2O”",
        "uneven.txt": "4 x values and 3 y values",
        "ambiguous.txt": "“1,250” could mean 1.25 or 1250.*decimal=",
        "stacked-runs.xlsx": "2 tables here.*table=0.*table=1",
        "shift-jis.csv": "save it as UTF-8",
        "unclear-dates.csv": 'whether the day or the month comes first.*dates="dmy"',
    }
    asked = {
        "bare-sums.csv": ("Line 6.* holds the sums of the lines above", {"summaries": True}),
        "empty-first-column.lvm": ("2 tables here", {"table": 1}),
        "trial-counter.csv": ("“Versuch” could hold x or just number", {"x": 1, "y": 2}),
    }
    cause, answers = asked.get(name, (causes.get(name), {}))
    if cause:
        with pytest.raises(DataError, match=cause):
            read_pairs(path)
    if name in asked or not cause:
        assert read(path, *case["columns"], **answers) == (case["x"], case["y"])
        assert read_pairs(path, *case["columns"], **answers).skipped == case.get("skipped", [])


@pytest.mark.parametrize(
    "text",
    [
        "1,20\n2,45\n3,50",
        "1, 20\r\n2, 45\r\n3, 50\r\n",
        "1   20\r2   45\r3   50",
        "1\t\t20\n2\t45\n3\t\t50",
        "1\t20\n2 45\n3\t50",
        "sep=;\nx;y\n1;20\n2;45\n3;50\n;\n;",
        '"x","y"\n"1","20"\n"2","45"\n"3","50"',
        ",,\n,x,y\n,1,20\n,,\n,2,45\n,3,50",
        "| x | y |\n|---|---|\n| 1 | 20 |\n| 2 | 45 |\n| 3 | **50** |",
        "Experiment 3\nDate: 12/03/2024\nRoll no,42\n\nI,V\n1,20\n2,45\n3,50",
        "Table 1\n1 20\n2 45\n3 50",
        "Lab 3 run 2\nStudy hours\tScore\tWho\n1\t20\tA B\n2\t45\t\n3\t50\tC",
        "# made up\n# x,y\n1,20\n# a break\n2,45\n3,50",
        "x,y\n1,20\n2,45\nx,y\n3,50\nSource: my notebook",
        "x,y\n1,20\n2,45\n3,50\nTotal,115\nMax,50\n\nslope,15",
        "x,y,,slope,15\n1,20,,,\n2,45,,,\n3,50,,,",
        "Week,2019\n1,20\n2,45\n3,50",
        "t,10 V\n1,20\n2,45\n3,50",
        "S.No.,x,y\n1,1,20\n2,2,45\n3,3,50",
        "1. 1 20\n2. 2 45\n3. 3 50",
        '"x" "y"\n"1" 1 20\n"2" 2 45\n"3" 3 50',
        pd.DataFrame({"x": X, "y": Y}).to_csv(),
        str(pd.DataFrame({"x": X, "y": Y})),
        pd.DataFrame(zip(X, Y, strict=True)).to_csv(),
        "x,y,longer\n1,20,7\n2,45,7\n3,50,7\n,,7",
        "x 1 2 3\ny 20 45 50",
        "x\t1\t2\t3\ny\t20\t45\t50",
        "x: 1, 2, 3\ny: 20, 45 and 50.",
        "x: 1 2 3; y: 20 45 50",
        "x = np.array([1, 2, 3])\ny = [20,45,50]",
        "Fit a line to (1, 20), (2, 45) and (3, 50).",
        "[[1, 20], [2, 45], [3, 50]]",
        "x\ty\n1 s\t20%\n2 s\t45%\n3 s\t50%",
        "x,y\n1,Rs. 20\n2,₹45\n3,50/-",
        b"x,y\r\n\x001,20\r\n\x002,45\r\n\x003,50\r\n\x00",
        "\\toprule\n\\textbf{x} & y (\\%) \\\\ \\midrule\n1 & 20 \\\\\n2 & 45 \\\\ \\hline\n3 & 50",
        "Gain,2,2\nOffset,0,0\nt,v\n1,20\n2,45\n3,50",
        "1/u,1/v\n1,20\n2,45\n3,50",
        "2θ,Counts\n1,20\n2,45\n3,50",
        "y,x\n20,1\n45,2\n50,3",
        "Trial,x,y\n1,1,20\n2,2,45\n3,3,50",
        "Time (s),a,b\n1,20,7\n2,45,8\n3,50,9",
        "Name,Day,Mass\nMark 1,1,20\nMark 2,2,45\nMark 3,3,50",
        "x,y\n१,२०\n२,४५\n३,५०",
    ],
)
def test_the_same_pairs_however_they_are_laid_out(text):
    assert read(text) == (X, Y)


@pytest.mark.parametrize("seed", range(200))
def test_random_exports(seed):
    chance = random.Random(seed)
    separator, mark = chance.choice(["\t.", "\t,", ";,", ";.", ",.", " .", "|."])
    count, places = chance.randint(4, 12), chance.choice([1, 2, 4])
    rows = [[round(chance.uniform(-2e5, 2e5), places) for _ in "xyz"] for _ in range(count)]
    width, group = chance.choice([2, 3]), chance.choice(["", "_"] if separator in "\t;" else [""])
    spelling = str.maketrans({".": mark, "_": chance.choice([" ", ".,".replace(mark, "")])})
    lines = [
        separator.join(f"{v:{group}.{places}f}".translate(spelling) for v in row[:width])
        for row in rows
    ]
    lines.insert(chance.randrange(count), "")
    above = ["Zoë’s results, day 2", "", separator.join(["Load", "Größe", "z"][:width])]
    text = chance.choice(["\n", "\r\n"]).join(above[chance.randrange(4) :] + lines)
    saved = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    assert read(saved) == ([row[0] for row in rows], [row[1] for row in rows]), text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["µm", "°C", "€", "Größe", "m²"])
def test_headings_survive_any_encoding(label, encoding):
    assert read_pairs(f"{label},y\n1,2\n3,4\n".encode(encoding)).x_label == label


def test_a_lone_minus_sign_in_utf_8():
    saved = "Current (A),Voltage (V),Error\n0.5,1.12,0.1\n1,−1.94,0.1\n".encode()
    assert read(saved) == ([0.5, 1], [1.12, -1.94])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1,2\n3,4\n5,6", ("x", "y")),
        ("Table 1\n1 2\n3 4", ("x", "y")),
        ("Load,Length (mm)\nN,mm\n1,2\n3,4", ("Load (N)", "Length (mm)")),
        ("Height (cm) Mass (kg)\n150 50\n160 60", ("Height (cm)", "Mass (kg)")),
        ('"t","v"\n"5","2","ok"\n"7","4","ok"', ("t", "v")),
        ("Load,Length,\n,Trial 1,Trial 2\n5,2,3\n7,4,5", ("Load", "Trial 1")),
        ("Rate,100\nGain,2\n\n5,2\n7,4\n8,1", ("x", "y")),
        ("Year,a,b\n2001,5,2\n2002,7,4\n2003,8,1", ("Year", "a")),
        ("t,d\n1 s,2 m\n3 s,4 m", ("t (s)", "d (m)")),
        ('"Time,\nminutes",<img src=x>\n1,2\n3,4', ("Time, minutes", "<img src=x>")),
        ("Hours: 1, 2, 3\nScore: 4, 5, 6", ("Hours", "Score")),
    ],
)
def test_headings_become_labels(text, labels):
    pairs = read_pairs(text)
    assert (pairs.x_label, pairs.y_label) == labels


def test_choosing_columns():
    text = "Plot,Rain (mm),Yield,Error\nNorth,310,2.1,0.1\nEast,420,2.9,0.2\n"
    assert read(text, "rain", "YIELD") == read(text, 1, -2) == ([310, 420], [2.1, 2.9])
    assert read_pairs(text, 1, 2, sigma="Error").sigma.tolist() == [0.1, 0.2]
    assert read(text) == ([310, 420], [2.1, 2.9])
    with pytest.raises(DataError, match="“North” is not a number.*1 “Rain \\(mm\\)”, 2 “Yield”"):
        read_pairs(text, 0, 1)
    with pytest.raises(DataError, match="no column “sun”.*0 “Plot”"):
        read_pairs(text, "sun", 2)
    with pytest.raises(DataError, match="More than one column is called “V”"):
        read_pairs("I,V,V\n1,2,3\n4,5,6", "I", "V")
    with pytest.raises(DataError, match="σ on line 3: .*an error bar must be above zero"):
        read_pairs("x,y,e\n1,2,1\n4,5,0", sigma=2)


def test_a_column_of_row_numbers_keeps_its_position():
    text = "Sl. No.,x,y\n1,10,5\n2,20,6\n3,30,8"
    assert read(text) == read(text, 1, 2) == ([10, 20, 30], [5, 6, 8])
    assert read(text, 0, 1) == ([1, 2, 3], [10, 20, 30])
    assert read_table(text).number_columns() == [1, 2]


def test_rows_that_only_look_like_headings_or_totals_are_kept():
    assert read("Name,h,w\nAsha,5,1\nBo,6,2\nMax,9,9", 1, 2) == ([5, 6, 9], [1, 2, 9])
    years = "Mill,built,shut\nNorth,1950,2010\nEast,1960,2015\nSouth,1970,2020"
    assert read(years, 1, 2) == ([1950, 1960, 1970], [2010, 2015, 2020])


def test_a_total_that_is_left_out_is_named():
    assert read_table("x,y\n1,2\n3,4\nTotal,6").notes == [
        "Line 4, “Total 6”, is not data and was left out."
    ]


@pytest.mark.parametrize("line", [2, 3, 6])
@pytest.mark.parametrize(
    "bad", ["7,2O", "7;8", "7 8", "7,#DIV/0!", "~7,<8", "l,5", "NA,2O", "7,oops"]
)
def test_a_bad_row_is_reported_wherever_it_is(bad, line):
    lines = ["x,y", "1,2", "2,4", "3,5", "4,9"]
    lines.insert(line - 1, bad)
    with pytest.raises(DataError, match=f"on line {line}:"):
        read_pairs("\n".join(lines))


@pytest.mark.parametrize("line", [2, 3, 6])
@pytest.mark.parametrize(
    "gap", ["7,", ",7", "7", "7,n/a", "NA,7", "7,NaN", "#N/A,7", "7,.", "NA,NA"]
)
def test_a_row_with_a_missing_value_is_left_out_and_announced_wherever_it_is(gap, line):
    lines = ["x,y", "1,2", "2,4", "3,5", "4,9"]
    lines.insert(line - 1, gap)
    with pytest.warns(DataWarning, match=f"Line {line} was left out for a missing value"):
        pairs = read_pairs("\n".join(lines))
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([1, 2, 3, 4], [2, 4, 5, 9])
    assert pairs.skipped == [line]
    assert f"Line {line} was left out" in repr(pairs)


def test_a_missing_value_leaves_out_only_its_own_point_of_a_line():
    assert read("(1, 20), (7, NA), (2, 45), (3, 50)") == (X, Y)


def test_a_time_after_a_weekday_is_not_the_start_of_a_list():
    assert read("d,y\nMon 13/01/2026 10:00,1\nTue 14/01/2026 11:00,2") == ([0, 90_000], [1, 2])


def test_a_table_keeps_its_bad_cells_for_mending():
    assert read_table("x;y\n1,5;2O\n2;\n3;4").rows == [["1.5", "2O"], ["2", ""], ["3", "4"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No numbers were found"),
        ("x,y\n", "No numbers were found"),
        ("x,y\n1,2\n2,4\nabout 3,about 5", "line 4: “about 3”"),
        ("x,y\n1,5 ± 1\n2,6 ± 1", "column of its own"),
        ("t,v,w\n5,err,1\n7,err,2\n8,4,3", "line 2: “err”"),
        ("1\n2\n3", "Only one column"),
        ("x: 1, 2, 3, 4\ny: 2, 4, 5", "4 x values and 3 y values"),
        ("x,y\n1,10\n2,2O", "letter O in place of a zero"),
        ("Date,y\n20240101,5\n20240102,6", "is a date"),
        ("x\ty\n1 cm\t5\n2 m\t6", "same unit"),
        ("x,y\n1,₹1,000\n2,₹2,000", "comma or space inside a number"),
        ("x,y\n1,5,2,5\n2,5,3,5", "4 entries where the table has 2 columns"),
        ("x y\n10 1 000\n20 2 000\n30 3 000", "comma or space inside a number"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n1 1 1", "Line 3.*missing value"),
        ("1,2,3\n4,5,6", "across or down"),
        (",x,y\n0,10,5\n2,20,6\n5,30,8", "could hold x or just number the rows"),
        ("(1,2), (3,4), (5)", "lacks a bracket or its other number"),
        ("https://example.invalid/data.csv", "web address"),
        ("absent.csv", "no file called “absent.csv”"),
        (b"%PDF-1.7\n1 2\n3 4", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
        ([[1, 2], [3, 4]], "straight to fit_line"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        read_pairs(text)


def test_a_comma_with_two_meanings_is_settled_by_the_table_or_the_student():
    text = "1\t1,250\n2\t2,500"
    with pytest.raises(AmbiguousTable, match="line 1, “1,250” could mean 1.25 or 1250"):
        read_pairs(text)
    assert read(text, decimal=",")[1] == [1.25, 2.5]
    assert read(text, decimal=".")[1] == [1250, 2500]
    assert read(text + "\n3\t0,5")[1] == [1.25, 2.5, 0.5]
    assert read(text + "\n3\t1,00,000")[1] == [1250, 2500, 100000]
    assert read("1.125,2.250\n2.125,3.125") == ([1.125, 2.125], [2.25, 3.125])


@pytest.mark.parametrize("decimal", [None, ",", "."])
def test_a_columns_own_figures_settle_its_decimal_mark(decimal):
    path = REFERENCE / "points-and-commas.csv"
    assert read(path, decimal=decimal)[1] == [2.125, 3.5, 4.875, 6.25]
    assert read(path, "load", "gain", decimal=decimal)[1] == [1.5, 2.25, 3.5, 4.5]


def test_only_a_column_that_is_read_raises_a_question_or_makes_thousands():
    path = REFERENCE / "points-and-commas.csv"
    with pytest.raises(AmbiguousTable, match="“3,250” could mean"):
        read_pairs(path, "load", "ratio")
    assert read(path, "load", "ratio", decimal=",")[1] == [3.25, 4.125, 5.75, 6.375]
    text = "a\tb\tc\n10\t2.125\t1,5\n30\t4.875\t2,5"
    with pytest.raises(AmbiguousTable, match="“2.125” could mean"):
        read_pairs(text)
    with pytest.raises(AmbiguousTable, match="“2,125” could mean"):
        read_pairs("a\tb\tc\n10\t2,125\t1,18,500\n30\t4,875\t62,000")


@pytest.mark.parametrize(
    ("text", "mark", "as_decimals", "as_thousands"),
    [
        ("x;y\n0,5;2.125\n1,5;3.250\n2,5;4.375", ".", [2.125, 3.25, 4.375], [2125, 3250, 4375]),
        ("x\ty\n0.5\t2,125\n1.5\t3,250", ",", [2.125, 3.25], [2125, 3250]),
        ("x\ty\n1\t1.5\n2\t2,125\n4\t3.5", ",", [1.5, 2.125, 3.5], [1.5, 2125, 3.5]),
        ("x\ty\n1.5\t1,5\n2\t2.125\n4\t3,5", ".", [1.5, 2.125, 3.5], [1.5, 2125, 3.5]),
    ],
)
def test_a_decimal_mark_nearby_does_not_make_thousands(text, mark, as_decimals, as_thousands):
    with pytest.raises(AmbiguousTable, match="could mean 2.125 or 2125"):
        read_pairs(text)
    assert read(text, decimal=mark)[1] == as_decimals
    assert read(text, decimal=".,".replace(mark, ""))[1] == as_thousands


@pytest.mark.parametrize("separator", "\t,;")
def test_headings_stay_over_their_columns_when_the_first_is_empty(separator):
    text = (REFERENCE / "empty-first-column.lvm").read_text().replace("\t", separator)
    assert read_table(text, table=1).headers == ["X_Value", "Current", "Voltage"]
    assert read(text, "Current", "Voltage", table=1) == ([0.5, 1.5, 2.5, 3.5], [1.1, 3.1, 5.2, 7])


@pytest.mark.parametrize("title", ["m={}kg,10 weights", "Run,{}", "Run {}", "mass,0.{},kg"])
@pytest.mark.parametrize("gap", ["", ",\n"])
def test_runs_under_titles_are_separate_tables(title, gap):
    text = f"{title.format(1)}\nf,A\n1,5\n2,9\n4,7\n{gap}{title.format(2)}\nf,A\n8,6\n9,7\n3,8"
    with pytest.raises(DataError, match="2 tables"):
        read_pairs(text)
    for table, x in enumerate([[1, 2, 4], [8, 9, 3]]):
        pairs = read_pairs(text, table=table)
        assert (pairs.x.tolist(), pairs.x_label) == (x, "f")


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "cp1251", "euc_kr"])
def test_another_encoding_gives_the_numbers_or_says_how_to_save(encoding):
    try:
        assert read("Ток,Напряжение\n1,20\n2,45\n3,50".encode(encoding)) == (X, Y)
    except DataError as error:
        assert "save it as UTF-8" in str(error)


@pytest.mark.parametrize("separator", ",;")
def test_a_data_tables_download_is_read_as_it_states(separator):
    lines = ["n,y: 10 V,x: 2θ,sigma,left out:", "a,3,01/02/2026,1,", "b,99,01/03/2026,1,yes"]
    lines += ["c,5,01/04/2026,1", "d,4,01/05/2026,1", "# dates: mdy,,,,"]
    pairs = read_pairs("\n".join(lines).replace(",", separator))
    assert (pairs.x.tolist(), pairs.y.tolist(), pairs.sigma) == ([0, 2, 3], [3, 5, 4], None)
    assert "Line 3" in pairs.notes[-1]


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "my data"
    path.write_text("1,20\n2,45\n3,50")
    for source in (path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes())):
        assert read(source) == (X, Y)
    with pytest.raises(DataError, match="No numbers"):
        read_table(str(path))  # what is pasted into a widget must never open a file


def test_the_limit_is_100_000_rows():
    lines = ["x,y", *(f"{k},{k % 7}" for k in range(100_001))]
    assert read_pairs("\n".join(lines[:-1])).x[-1] == 99_999
    for text in ("\n".join(lines), "1,2\n" * 2_000_000, "x" + ",1" * 500_000):
        with pytest.raises(DataError, match="more than 100,000 rows"):
            read_pairs(text)


def test_the_limit_is_20_mb(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(21 * 2**20)
    with pytest.raises(DataError, match="larger than 20 MB"):
        read_pairs(path)


@pytest.mark.parametrize("gap", [";", "\t", ", "])
def test_an_empty_place_in_a_list_is_one_missing_value(gap):
    text = "x: 1||3|7|8|9\ny: 10|20|30|70||90".replace("|", gap)
    with pytest.warns(DataWarning, match="Positions 2 and 5 were left out"):
        pairs = read_pairs(text)
    assert (pairs.x.tolist(), pairs.y.tolist()) == ([1, 3, 7, 9], [10, 30, 70, 90])


def test_a_column_that_is_empty_for_hundreds_of_rows_is_not_taken_for_empty():
    rows = "".join(f"{k * 1.5},{k % 17 if k >= 400 else ''},{k % 13}\n" for k in range(450))
    with pytest.warns(DataWarning, match="394 more were left out for a missing value"):
        pairs = read_pairs("t,v,w\n" + rows)
    assert pairs.y.tolist() == [k % 17 for k in range(400, 450)]
