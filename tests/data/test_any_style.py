"""Random tables in every supported style are read exactly or refused, and never misread."""

import csv
import datetime as dt
import io
import random
import statistics

import pytest

from lsq_widgets import DataError, read_pairs

pytestmark = pytest.mark.filterwarnings("ignore::lsq_widgets.data.DataWarning")

HEADINGS = ["Load", "Länge (mm)", "温度", "समय", "Скорость", "T^2 (s^2)", "V1", "Trial 2", "طول"]
NAMES = ["Asha", "Max", "Øre", "李", "मीरा", "Σοφία", "Total Recall", "Min", "Ноль", "Bo", "Noor"]
COUNTERS = ["", "Versuch", "rownames", "क्रम", "S. No.", "#", "序号"]
TITLES = ["Spring test", "Таблица 3", "実験 2, 午前", "# made up", "Date: 12/03/2024"]
SUMMARIES = {
    "योग": sum,
    "Mittel": statistics.mean,
    "标准差": statistics.stdev,
    "Máximo": max,
}
FEATURES = ["counter", "names", "summary", "gaps", "title", "dates", "third", "results", "settings"]


def separated(delimiter, **options):
    def write(rows):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter, **options).writerows(rows)
        return file.getvalue().splitlines()

    return write


def spaced(rows):
    return ["   ".join(f"{cell:>10}" for cell in row) for row in rows]


STYLES = {
    "commas": separated(","),
    "quoted": separated(",", quoting=csv.QUOTE_ALL),
    "tabs": separated("\t"),
    "semicolons": separated(";"),
    "spaces": spaced,
    "markdown": lambda rows: [f"| {' | '.join(row)} |" for row in rows],
    "latex": lambda rows: [" & ".join(row) + r" \\" for row in rows],
    "across": lambda rows: separated("\t")(zip(*rows, strict=True)),
}


def made_up(seed, features):
    """A file's bytes, and the pairs that are in it."""
    chance = random.Random(seed)
    style = chance.choice(list(STYLES))
    count, places = chance.randint(5, 11), chance.choice([0, 1, 2, 4])
    mark = "," if style in ("tabs", "semicolons") and chance.random() < 0.5 else "."
    xs = sorted(x / 10**places for x in chance.sample(range(2, 900), count))
    slope = chance.uniform(-3, 3)
    columns = [xs, [round(slope * x + chance.gauss(0, 9), places) for x in xs]]
    columns += [[round(chance.uniform(1, 9), places) for _ in xs]] * ("third" in features)

    def written(value, places=places):
        return f"{value:.{places}f}".replace(".", mark)

    heading = chance.sample(HEADINGS, len(columns))
    rows = [list(map(written, row)) for row in zip(*columns, strict=True)]
    pairs = list(zip(*columns[:2], strict=True))
    if "dates" in features:
        days = sorted(chance.sample(range(400), count))
        form = chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%Y"])
        for row, day in zip(rows, days, strict=True):
            row[0] = (dt.date(2024, 1, 1) + dt.timedelta(day)).strftime(form)
        pairs = [(day - days[0], y) for day, (_, y) in zip(days, pairs, strict=True)]
    elif "gaps" in features:
        gap = chance.randrange(count)
        rows[gap][chance.randrange(2)] = chance.choice(["", "NA", "NaN", "#N/A", "."])
        del pairs[gap]
        columns = [
            [value for k, value in enumerate(column) if k != gap or cell[-1:].isdigit()]
            for column, cell in zip(columns, rows[gap], strict=True)
        ]
    labels = None
    if "names" in features:
        labels = chance.choice([chance.sample(NAMES, count), [f"P{k}" for k in range(count)]])
        heading.insert(0, "Probe")
    elif "counter" in features:
        labels = [str(k + 1) for k in range(count)]
        heading.insert(0, chance.choice(COUNTERS))
    if labels:
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    if "summary" in features and "dates" not in features:
        finer = places + chance.choice([0, 2])
        names = chance.sample(list(SUMMARIES), chance.randint(1, 3)) if labels else []
        # Other statistics are known only by the sum or mean that they follow.
        first = chance.choice(["योग", "Mittel"]) if labels else "योग"
        for name in dict.fromkeys([first, *names]):
            figures = [written(SUMMARIES[name](column), finer) for column in columns]
            rows.append([name] * bool(labels) + figures)
    headed = labels or chance.random() < 0.8
    write = STYLES[style]
    lines = write([heading] * bool(headed) + rows)
    if style != "across" and headed and "settings" in features:
        lines = [*write([["Range", "0", "100"], ["Gain", "2", "2"]]), "", *lines]
    if style != "across" and "results" in features:
        lines += ["", *write([["Steigung", "Achse"], [written(slope, 2), written(1.5, 2)]])]
    if "title" in features:
        lines = [chance.choice(TITLES), "", *lines]
    text = chance.choice(["\n", "\r\n"]).join(lines)
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])), pairs, text


def as_read(content):
    pairs = read_pairs(content)
    return list(zip(pairs.x.tolist(), pairs.y.tolist(), strict=True))


@pytest.mark.parametrize("features", [[], ["title"]])
def test_plain_styles_are_never_refused(features):
    for seed in range(250):
        content, pairs, text = made_up(seed, features)
        assert as_read(content) == pairs, text


def test_no_table_is_misread_and_most_are_read():
    read = 0
    for seed in range(900):
        chance = random.Random(-seed)
        content, pairs, text = made_up(seed, chance.sample(FEATURES, chance.randint(1, 4)))
        try:
            found = as_read(content)
        except DataError:
            continue
        assert found == pairs, text
        read += 1
    assert read > 600
