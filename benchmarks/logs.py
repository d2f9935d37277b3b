"""Measure what a million lines cost beyond their items, in CPU seconds.

Run `python benchmarks/logs.py`, or name one of `orders` and `clicks`. Clustering is left out, as
it is the same for a log and for its items.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from clustune.data.logs.summary import learn_summary
from clustune.data.options import Options
from clustune.data.reading import read_sheet

LINES, ITEMS = 1_000_000, 50_000
START, YEAR = pd.Timestamp("2024-01-01"), 365 * 86_400


def named(prefix: str, numbers: np.ndarray) -> pd.Series:
    return prefix + pd.Series(numbers).astype(str)


def orders(rng: np.random.Generator) -> pd.DataFrame:
    order = rng.integers(LINES // 3, size=LINES)
    item = rng.integers(ITEMS, size=LINES)[order]
    days = pd.date_range(START, periods=365).strftime("%d/%m/%Y")
    return pd.DataFrame(
        {
            "order_id": named("O-", order),
            "item": named("C-", item),
            "date": days[order % len(days)],
            "region": np.array(["north", "south", "east", "west"])[item % 4],
            "aisle": rng.choice(["toys", "food", "tools", "books", "games"], LINES),
            "product": named("Blue box of size ", rng.integers(5000, size=LINES)),
            "quantity": rng.integers(1, 9, LINES),
            "sales": named("$", rng.lognormal(3, 1, LINES).round(2)),
        }
    )


def clicks(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "item": rng.integers(ITEMS, size=LINES),
            "time": START + pd.to_timedelta(rng.integers(YEAR, size=LINES), unit="s"),
            "page": named("/page/", rng.zipf(1.5, LINES) % 1000),
            "device": rng.choice(["phone", "desktop", "tablet"], LINES),
            "seconds": rng.exponential(30, LINES).round(1),
        }
    )


LOGS = {"orders": orders, "clicks": clicks}


def main(names: list[str]) -> None:
    for name in names or LOGS:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "log.csv"
            LOGS[name](np.random.default_rng(0)).to_csv(path, index=False)
            times = [time.process_time()]
            sheet, options = read_sheet(path, Options(totals="drop"))
            times.append(time.process_time())
        summary, items = learn_summary(sheet, options, "item", [])
        times.append(time.process_time())
        summary.apply(sheet, options)
        reading, learning, applying = np.diff([*times, time.process_time()])
        print(
            f"{name}, {len(items.cells):,} items: {reading:.1f} s to read, and {learning:.1f} s to"
            f" summarise for `cluster` or {applying:.1f} s for `assign`"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
