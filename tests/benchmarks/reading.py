"""How the time to read a table grows with its length. The target is at most 12 times for 10.

python tests/benchmarks/reading.py [ROWS]
"""

import datetime as dt
import sys
import time
import warnings

from lsq_widgets import read_pairs

TARGET = 12
START = dt.datetime(2026, 1, 30)
STYLES = {
    "commas": ("t,v", lambda k: f"{k / 8},{3 * k + k % 7 / 4}"),
    "decimal commas": ("t;v", lambda k: f"{k / 4};{k % 977 / 4}".replace(".", ",")),
    "names and gaps": ("Rod,t,v", lambda k: f"R{k},{k / 8},{'NA' if k % 50 == 7 else k % 977}"),
    "dates": ("When\tv", lambda k: f"{START + dt.timedelta(minutes=k):%d/%m/%Y %H:%M}\t{k % 977}"),
}


def seconds_to_read(heading, line, rows):
    content = "\n".join([heading, *map(line, range(rows))]).encode()
    times = []
    for _ in range(3):
        began = time.process_time()
        pairs = read_pairs(content)
        times.append(time.process_time() - began)
    assert len(pairs) + len(pairs.skipped) == rows
    return min(times)


def main(rows):
    warnings.simplefilter("ignore")
    worst = 0
    for name, style in STYLES.items():
        short, long = (seconds_to_read(*style, count) for count in (rows // 10, rows))
        worst = max(worst, long / short)
        print(f"{name:15} {short:6.3f} s, {long:6.3f} s for {rows:,}: {long / short:.1f} times")
    return worst <= TARGET


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
