"""The labels of a to_label.csv reach the rows that they were written for, or no row."""

import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from customers import customers

from clustune.clustering.given import Given
from clustune.clustering.report.labelling import read_labels, to_label
from clustune.data.columns.table import to_table
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.errors import InputError
from clustune.report.escape import as_csv

ROWS = 80
ASKED = np.arange(ROWS - 2, 0, -4)
TABLE = customers(ROWS)[0].drop(columns="customer_id")
TABLE["town"] = np.resize(["Zürich", "=Genève", "東京"], ROWS)
TABLE["tiny"] = np.random.default_rng(0).random(ROWS) * 1e-7
IDS = {
    "none": None,
    "plain": [f"C{n * 7}" for n in range(ROWS)],
    "guarded": [f"{'-@='[n % 3]}Nq{n}" for n in range(ROWS)],
    "zeros": [f"{n * 3:05}" for n in range(ROWS)],
    "long": [str(4 * 10**15 + n) for n in range(ROWS)],
    "repeated": [f"C{n // 4}" for n in range(ROWS)],
    "counted": "afresh",
}


def clustered(table, ids=None):
    """What matching needs of a clustering, without the search."""
    sheet = Sheet(table.set_axis(range(1, len(table) + 1)))
    read = to_table(sheet, Options(ids="none"))
    given = Given.of("a.csv", sheet, read, Options())
    if ids is not None:
        given = replace(given, keys=given.keys.assign(id=pd.Series(ids, dtype=object)))
    result = SimpleNamespace(
        current=None,
        portraits=lambda _: {},
        require_rows=lambda _: read,
        model=SimpleNamespace(require_search=lambda _: SimpleNamespace(guided=False)),
    )
    return result, given


def part(kind, rows, table=TABLE):
    ids = IDS[kind]
    if ids is not None:
        ids = [str(n) for n in range(len(rows))] if ids == "afresh" else [ids[n] for n in rows]
    return clustered(table.iloc[rows], ids)


def filled_in(kind, table=TABLE):
    """Each label is the place of its row in the first table."""
    result, given = part(kind, range(ROWS), table)
    clusters = given.keys.assign(cluster=0, name="any", confidence=1.0)
    Path("sheet.csv").write_text(as_csv(to_label(result, replace(given, asked=ASKED), clusters)))
    sheet = pd.read_csv("sheet.csv", dtype=str, keep_default_na=False)
    return sheet.assign(label=[f"was {n}" for n in ASKED], remark="seen")


def as_excel_saves(sheet, decimal="."):
    def saved(cell):
        if cell[4:5] == cell[7:8] == "-":
            date = pd.Timestamp(cell)
            return f"{date.month}/{date.day}/{date:%y}" if decimal == "." else f"{date:%d.%m.%Y}"
        try:
            number = float(cell)
        except ValueError:
            return cell.lstrip("'").encode().decode("cp1252", "replace").replace("\ufffd", "\x9d")
        form = ".5E" if number > 1e11 else ".2E" if 0 < number < 1e-5 else ".10g"
        return format(number, form).replace(".", decimal)

    return sheet.map(saved)


def labels_of(sheet, clustering, **options):
    sheet.to_csv("sheet.csv", index=False, **options)
    return read_labels(Path("sheet.csv"), *clustering, clustered_at=0)


def expected(rows, asked=ASKED):
    return [f"was {n}" if n in asked else "" for n in rows]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", IDS)
def test_labels_follow_their_rows_however_those_move_and_the_sheet_is_saved(kind):
    sheet = filled_in(kind)
    shuffled = np.random.default_rng(0).permutation(ROWS)
    for rows in (range(ROWS), np.delete(range(ROWS), 41), np.delete(range(ROWS), 42), shuffled):
        clustering = part(kind, rows)
        for saved, sep in (
            (sheet[::-1], ","),
            (as_excel_saves(sheet), ","),
            (as_excel_saves(sheet, ","), ";"),
        ):
            classes, notes = labels_of(saved, clustering, sep=sep)
            assert list(classes) == expected(rows)
            assert ("its row '43' does not match" in notes[-1]) == (42 not in rows)


def test_ids_decide_though_every_cell_has_changed():
    rows, later = range(5, ROWS), customers(ROWS, seed=1)[0].drop(columns="customer_id")
    classes = labels_of(filled_in("plain"), part("plain", rows, later))[0]
    assert list(classes) == expected(rows)


@pytest.mark.parametrize("kind", ["none", "counted", "repeated", "long"])
def test_the_sheet_of_other_rows_is_refused(kind):
    other = customers(ROWS, seed=1)[0].drop(columns="customer_id")
    with pytest.raises(InputError, match="does not match"):
        labels_of(as_excel_saves(filled_in(kind)), part(kind, range(ROWS), other))


def test_rows_that_look_alike_take_their_labels_only_while_none_has_moved():
    answers = pd.DataFrame(np.random.default_rng(0).integers(1, 4, (ROWS, 2)), columns=["a", "b"])
    sheet = filled_in("none", answers)
    assert list(labels_of(sheet, clustered(answers))[0]) == expected(range(ROWS))
    with pytest.raises(InputError, match="does not match one row"):
        labels_of(sheet, clustered(answers.drop(index=70)))


def test_an_id_that_lost_its_zeros_is_not_taken_for_another():
    ids = [f"{n // 2:0{1 + 3 * (n % 2)}}" for n in range(ROWS, 0, -1)]
    result, given = clustered(TABLE, ids)
    clusters = given.keys.assign(cluster=0, name="any", confidence=1.0)
    sheet = to_label(result, replace(given, asked=np.array([1, 2])), clusters).astype(str)
    classes = labels_of(as_excel_saves(sheet.assign(label=["was 1", "was 2"])), (result, given))[0]
    assert list(classes) == expected(range(ROWS), [1, 2])


def test_rounded_numbers_deleted_columns_and_added_lines_do_no_harm():
    sheet = filled_in("none").drop(columns=["cluster", "job"])
    sheet["balance"] = pd.to_numeric(sheet.balance).round(1)
    sheet.loc[len(sheet), ["row", "label"]] = ["1", "was 0"]
    assert list(labels_of(sheet, clustered(TABLE))[0]) == expected(range(ROWS), [0, *ASKED])


def test_row_numbers_alone_are_trusted_only_if_written_since_the_clustering():
    sheet, clustering = filled_in("none")[["row", "label"]], clustered(TABLE)
    assert list(labels_of(sheet, clustering)[0]) == expected(range(ROWS))
    os.utime("sheet.csv", (1, 1))
    with pytest.raises(InputError, match="by number alone"):
        read_labels(Path("sheet.csv"), *clustering, clustered_at=2)
