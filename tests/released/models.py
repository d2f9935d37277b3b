"""Store models as a release writes them, with the clusters that it gives to new rows.

    PYTHONPATH=tests python -m released.models tests/released/model-FORMAT

A stored model is evidence of what users have on disk, so one that exists is never made again.
"""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from conftest import PROGRAM
from customers import customers, messages, orders
from scipy import sparse

BY_WORDS = ("--encoder", "words")  # so that the tests need no hub
ROWS, FITTED = 45, 36  # The rows after the fitted ones are the new ones.
GROUP = np.arange(ROWS) % 3


@dataclass
class Form:
    """A kind of input: the rows to fit, the rows to place, and the options of `cluster`."""

    fitted: Any
    new: Any
    suffix: str = ".csv"
    options: tuple[str, ...] = ()
    csv: dict | None = None
    since: int = 1  # the first format that has such a model


def divided(rows, **how):
    return Form(rows[:FITTED], rows[FITTED:], **how)


def blobs(columns=2):
    random = np.random.default_rng(0)
    centres = 6 * np.eye(3, columns)
    return (centres[GROUP] + random.normal(size=(ROWS, columns))).round(2)


def measurements():
    return pd.DataFrame(blobs(), columns=["width", "height"])


def table():
    return divided(customers(ROWS)[0].assign(message=messages(ROWS)[0]), options=BY_WORDS)


def series():
    random = np.random.default_rng(0)
    waves = np.sin(np.outer(GROUP + 1, np.arange(24) / 9) + random.random((ROWS, 1)))
    noisy = waves + random.normal(0, 0.1, waves.shape)
    return divided(pd.DataFrame(noisy).add_prefix("t").round(2))


def words():
    return divided(
        pd.DataFrame({"id": range(ROWS), "message": messages(ROWS)[0]}), options=BY_WORDS
    )


def dates():
    """The new days could be read as months, so their order must come from the model."""
    random = np.random.default_rng(0)
    month = 1 + 5 * GROUP
    day = np.r_[random.integers(1, 29, FITTED), 12 - month[FITTED:]]
    opened = [f"{d:02}/{m:02}/2020" for d, m in zip(day, month, strict=True)]
    hours = pd.to_timedelta(2000 * (GROUP == 1) + random.integers(0, 300, ROWS), "h")
    return divided(pd.DataFrame({"opened": opened, "seen": pd.Timestamp("2021-01-01") + hours}))


def mostly_empty():
    rows = measurements()
    rows.loc[::9, "depth"] = rows.width + 1.5
    return Form(rows[:FITTED], rows[FITTED:].drop(columns="depth"))


def lists():
    ids = [f"item{number}" for number in range(ROWS)]
    return divided(pd.DataFrame({"id": ids, "vector": list(blobs(4))}), suffix=".parquet")


def headerless():
    return divided(measurements(), options=("--header", "false"), csv={"header": False})


def matrix():
    return divided(blobs(3), suffix=".npy")


def counts():
    marks = np.arange(60) % 3 == GROUP[:, None]
    drawn = np.random.default_rng(0).poisson(np.where(marks, 3, 0.05))
    return divided(sparse.csr_array(drawn), suffix=".npz")


def commas():
    return divided(measurements(), csv={"sep": ";", "decimal": ","})


def noise():
    rows = measurements()
    rows.loc[[ROWS - 2, ROWS - 1], "width"] = [40, -35]
    return divided(rows, options=("--noise",))


def notations():
    random = np.random.default_rng(0)

    def around(first, step):
        return random.normal(first + step * GROUP, step / 8)

    options = np.array([[*"abc"], [*"def"], [*"ghi"]])
    columns = {
        "pay": [f"${value:.1f}K" for value in around(20, 30)],
        "took": [f"{minutes:.0f}m 30s" for minutes in around(10, 20)],
        "hour": around(24, 8).round() % 24,
        "opens_at": [f"{hour:.0f}:30 AM" for hour in around(3, 3)],
        "lat": around(-17, 20).round(3),
        "lon": ((around(180, 40) + 180) % 360 - 180).round(3),
        "likes": [";".join(random.choice(options[group], 2, replace=False)) for group in GROUP],
        "vector": [str([value, -value]) for value in around(0, 9).round(2).tolist()],
        "zip": np.array(["02134", "10001", "94110"])[GROUP],
    }
    return divided(pd.DataFrame(columns), since=2)


def survey():
    random = np.random.default_rng(0)
    rows = measurements().assign(wave=2020 + np.arange(ROWS) % 2, seat=np.arange(ROWS) // 2)
    rows["q1"] = np.where(np.arange(ROWS) % 7, 1 + GROUP + random.integers(0, 2, ROWS), 98)
    rows["q2"] = np.where(np.arange(ROWS) % 8, 10 + 5 * GROUP, 0)
    rows["born"] = [f"{1 + 5 * g}/{random.integers(1, 29)}/{(45 + 28 * g) % 100:02}" for g in GROUP]
    rows["bearing"] = random.normal(120 * GROUP, 9).round() % 360
    rows["region"] = np.array(["NA", "EMEA", "APAC"])[GROUP]
    return divided(rows, options=("--id", "wave", "seat", "--missing-codes", "q2=0"), since=3)


def outcome():
    table = measurements().assign(spent=10 * GROUP + blobs(3)[:, 2], count=1 + np.arange(ROWS) % 4)
    return divided(table, options=("--outcome", "spent", "--weights", "count"), since=3)


def log():
    lines = orders(24)[0]
    return Form(lines, lines[lines.customer < "C009"], options=("--per", "customer"), since=3)


FORMS = [
    table,
    series,
    words,
    dates,
    mostly_empty,
    lists,
    headerless,
    matrix,
    counts,
    commas,
    noise,
    notations,
    survey,
    outcome,
    log,
]


def write(rows, path, form):
    if form.suffix == ".npy":
        np.save(path, rows)
    elif form.suffix == ".npz":
        sparse.save_npz(path, rows)
    elif form.suffix == ".parquet":
        rows.to_parquet(path, index=False)
    else:
        rows.to_csv(path, index=False, **form.csv or {})


def store(form, home):
    with TemporaryDirectory() as scratch:
        write(form.fitted, Path(scratch, f"rows{form.suffix}"), form)
        subprocess.check_call(
            [PROGRAM, "cluster", f"rows{form.suffix}", *form.options], cwd=scratch
        )
        home.mkdir(parents=True)
        for archive in Path(scratch, "results/rows").glob("*.npz"):
            shutil.copy(archive, home)
    new = home / f"new{form.suffix}"
    write(form.new, new, form)
    assign = [PROGRAM, "assign", home, new]
    (home / "assigned.csv").write_bytes(subprocess.check_output(assign))
    alternative = subprocess.check_output([*assign, "--alternative", "1"])
    (home / "alternative.csv").write_bytes(alternative)


if __name__ == "__main__":
    for make in FORMS:
        home = Path(sys.argv[1], make.__name__).resolve()
        if not home.exists():
            store(make(), home)
