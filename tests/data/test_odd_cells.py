"""Cells that are not of their column's kind, and values that mean no answer."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small_tables import kind_of, later, notes_of, only_column, table_of

from clustune import read_dataset
from clustune.data.columns.plain_numbers import read_plain_numbers
from clustune.data.notation import TEXT
from clustune.errors import InputError

STEPS = np.arange(60) + 10
WRITERS = {
    "Numbers": lambda n: f"{n}.5",
    "percentages": lambda n: f"{n}%",
    "money": lambda n: f"${n},200.50",
    "Amounts": lambda n: f"{n} kg",
    "Durations": lambda n: f"{n}h 20m",
    "Dates": lambda n: f"8/31/19{n}",
    "TimesOfDay": lambda n: f"{n % 12 + 1}:{n % 60:02} PM",
    "Vectors": lambda n: f"[{n}.5, 2]",
}
WORDS = ["Unknown", "N.A.", "-", "**", "Free", "approx. 12", "see note 3", "#DIV/0!", "inf"]


@given(
    st.sampled_from(list(WRITERS)),
    st.dictionaries(st.integers(0, 59), st.sampled_from(WORDS), min_size=1, max_size=4),
)
def test_a_few_odd_cells_read_as_empty_ones_do(form, odd):
    cells = pd.Series(map(WRITERS[form], STEPS))
    blank = only_column(cells.mask(cells.index.isin(odd)))
    table = table_of(
        {"x": STEPS / 7, "-": "a", "c": cells.mask(cells.index.isin(odd), pd.Series(odd))}
    )
    assert type(table.columns[-1].kind) is type(blank.kind)
    np.testing.assert_array_equal(table.columns[-1].values, blank.values)
    note = notes_of(table)[0]
    assert note.startswith("in 'c', took") and f"({len(odd)} cell" in note
    assert sum(repr(word) in note for word in set(odd.values())) == min(len(set(odd.values())), 3)


def test_one_word_may_fill_many_rows():
    assert kind_of([*map(str, STEPS), *["Unknown"] * 100]) == "Numbers"
    assert kind_of([*map(str, STEPS), *["Free"] * 20]) == "Numbers"
    assert kind_of([*"12345" * 10, *["Don't know"] * 20]) == "Numbers"
    assert kind_of([*"12345" * 10, *["several"] * 20]) == "Categories"


@pytest.mark.parametrize(
    "cells",
    [
        [f"{'$€'[n % 2]}{n}" for n in STEPS],
        [str(n) if n % 3 else f"lot {n}" for n in STEPS],
        STEPS + 2j,
        [str(np.arange(2000) / 3 + n) for n in STEPS],
    ],
    ids=["currencies", "a third are words", "complex", "cut short"],
)
def test_a_column_that_fits_no_kind_is_categories_with_a_note(cells):
    table = table_of({"x": STEPS / 7, "c": cells})
    assert type(table.columns[1].kind).__name__ == "Categories"
    assert notes_of(table)[0].startswith("read 'c' as categories, since")


def test_a_column_may_have_a_decimal_mark_of_its_own():
    table = table_of({"a": ["1.5", "2.25", "3.5"], "b": ["1,5", "2,75", "3"]})
    assert table.columns[0].values.tolist() == [[1.5, 1.5], [2.25, 2.75], [3.5, 3]]


@pytest.mark.parametrize(
    "cells", [["987", "1,234", "2,500", "3,000", "45,678", "9,001"], ["$1,234", "$2,500", "$3,000"]]
)
def test_commas_that_can_only_part_thousands(cells):
    expected = [float(cell.strip("$").replace(",", "")) for cell in cells]
    assert only_column(cells).values[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.00", "$-", "$ -", "$35.50"], [1200, 0, 0, 35.5]),
        (["$1.5K", "$-", "$20K", "$3M"], [1500, 0, 20_000, 3e6]),
        (["3,540.00-", "12.50", "7.25-"], [-3540, 12.5, -7.25]),
        (["12%", "60", "5%", "0.3", "8%"], [0.12, 0.6, 0.05, 0.3, 0.08]),
        (["$9", "$19", "$29", "$99"] * 9, [9, 19, 29, 99] * 9),
    ],
)
def test_numbers_as_ledgers_write_them(cells, values):
    assert only_column(cells).values[:, 0].tolist() == pytest.approx(values)


def test_a_later_table_in_another_currency_is_refused():
    kind = only_column([f"${n}" for n in STEPS]).kind
    assert later(kind, {"c": ["$5", "6"]})[:, 0].tolist() == [5, 6]
    with pytest.raises(InputError, match="'€10' is not in the unit of the others"):
        later(kind, {"c": [f"€{n}" for n in STEPS]})


def test_a_later_table_may_have_odd_cells_but_no_other_kind():
    kind = only_column(STEPS / 2).kind
    np.testing.assert_array_equal(later(kind, {"c": ["4", "ask"]})[:, 0], [4, np.nan])
    assert np.isnan(later(kind, {"c": ["Unknown"] * 9})).all()
    with pytest.raises(InputError, match="'c', row 0: 'low' is not a number"):
        later(kind, {"c": ["low", "high"] * 3})


def test_a_study_takes_odd_cells_for_missing_only_if_asked(tmp_path):
    pd.DataFrame({"x": [*map(str, STEPS / 2), "Free"]}).to_csv(path := tmp_path / "a.csv")
    with pytest.raises(InputError, match=r"row 62: 'Free' is not a number.*missing='impute'"):
        read_dataset(path)
    assert read_dataset(path, missing="impute").X[-1, 0] == np.median(STEPS / 2)
    assert len(read_dataset(path, missing="drop", missing_codes=["free"]).X) == 60


def answers(low, high, code, count=8):
    values = np.resize(np.arange(low, high + 1.0), 200)
    values[np.arange(count) * 7] = np.resize(code, count)
    return values


@pytest.mark.parametrize(
    ("low", "high", "codes"),
    [
        (1, 5, [98]),
        (1, 5, [8, 9]),
        (1, 2, [7, 9]),
        (0, 1, [9]),
        (0, 10, [77, 88, 99]),
        (1, 4, [-1]),
        (0, 10, [-9, -8]),
        (18, 64, [998, 999]),
        (5, 90, [-1]),
    ],
)
def test_a_surveys_codes_are_missing(low, high, codes):
    values = answers(low, high, codes)
    [column] = (table := table_of({"q": values})).columns
    np.testing.assert_array_equal(
        column.values[:, 0], np.where(np.isin(values, codes), np.nan, values)
    )
    assert all(f"'{code}'" in notes_of(table)[0] for code in codes)
    assert np.isnan(later(column.kind, {"q": codes})).all()


@pytest.mark.parametrize(
    "values",
    [
        answers(-1, 1, 0),
        answers(-3, 3, 0),
        np.resize([-2, -1, 1, 2], 200),
        np.resize([-1, 1], 200),
        answers(1, 9, 9),
        answers(0, 5, 9),
        answers(-1, 30, 5),
        answers(40, 99, 98),
        np.resize([3, 4, 5, 6, 8], 200),
        np.resize([1, 2, 4, 8], 200),
        np.resize([-2, 0, 1, 2], 200),
        np.maximum(np.arange(200) * 5 - 800, -1),
    ],
)
def test_real_values_that_look_like_codes(values):
    assert only_column(values).values[:, 0].tolist() == values.tolist()


def test_a_code_of_several_columns_holds_in_the_others():
    frame = {"a": answers(1, 4, -1), "b": answers(1, 5, -1), "c": answers(0, 10, -1)}
    [column] = table_of(frame | {"d": answers(1, 3, 1), "sign": answers(-1, 1, 0)}).columns
    assert np.isnan(column.values).sum(axis=0).tolist() == [8, 8, 8, 0, 0]
    row = later(column.kind, {name: [-1] for name in column.kind.names})
    assert np.isnan(row[0]).tolist() == [True] * 4 + [False]


def test_given_codes_overrule_the_guesses():
    frame = pd.DataFrame(
        {"Q1": answers(0, 5, 98), "q2": answers(0, 5, -999), "n": answers(0, 5, 0)}
    )
    frame["said"] = np.resize(["yes", "no", "Skipped", "0.0"], 200)

    def gaps(codes, X=frame):
        columns = table_of(X, missing_codes=codes).columns
        return [int(n) for one in columns for n in np.ravel(pd.isna(one.values).sum(axis=0))]

    zeros = (frame[["Q1", "q2", "n"]] == 0).sum().tolist()
    assert gaps(()) == [8, 8, 0, 0]
    assert gaps({"Q*": []}) == [0, 0, 0, 0]
    assert gaps({"Q*": [0]}) == [8 + zeros[0], 8 + zeros[1], 0, 0]
    assert gaps([0, "skipped"]) == [8 + zeros[0], 8 + zeros[1], zeros[2], 100]
    assert gaps({"2": 0}, frame.iloc[:, :3].to_numpy()) == [8, 8, zeros[2]]
    [kept] = table_of(sparse.csr_array(frame[["n"]]), missing_codes=5).columns
    assert np.isnan(kept.values.data).sum() == (frame.n == 5).sum()
    with pytest.raises(InputError, match=r"no column matches 'Q7'.*did you mean"):
        gaps({"Q7": [1]})


def test_na_is_a_region_unless_the_file_marks_gaps_so():
    def levels(codes, numbers):
        column = table_of({"x": numbers * 5, "c": [*codes, "NA"] * 5}).columns[1]
        return set(column.kind.texts(column.values))

    whole, holed = ["1.5", "2", "3"], ["1.5", "2", "NA"]
    assert levels(["EMEA", "APAC"], holed) == {"EMEA", "APAC", "NA"}
    assert levels(["ZA", "BW"], whole) == {"ZA", "BW", "NA"}
    assert levels(["ZA", "BW"], holed) == {"ZA", "BW", ""}
    assert levels(["north", "south"], whole) == {"north", "south", ""}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("wind_direction_deg", np.arange(0, 360, 10)),
        ("Bearing", np.arange(5.5, 360, 30)),
        ("WindDir9am", ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]),
    ],
)
def test_bearings_lie_on_a_circle(name, cells):
    found = only_column(list(cells) * 2, name)
    steps = np.linalg.norm(np.diff(found.kind.encode(found.values), axis=0), axis=1)
    np.testing.assert_allclose(steps, 2 * np.sin(np.pi / len(cells)))
    assert kind_of(np.arange(0, 900, 10), name) == "Numbers"


PLAIN_CELLS = ["", "NA", "7", "-1.25", "1.234", ".5", "2e3", "007", "1,5", "x"]


@given(st.lists(st.lists(st.sampled_from(PLAIN_CELLS), min_size=4, max_size=4), min_size=1))
def test_plain_numbers_read_together_are_those_of_float(rows):
    frame = pd.DataFrame(rows, columns=[*"abcd"], dtype=TEXT)
    found = read_plain_numbers(frame, [*"abcd"])
    assert list(found) == [name for name in frame if not frame[name].isin(PLAIN_CELLS[-3:]).any()]
    for name, column in found.items():
        cells = list(frame[name])
        expected = [np.nan if cell in ("", "NA") else float(cell) for cell in cells]
        np.testing.assert_array_equal(column.numbers, expected)
        assert column.may_be_grouped == ("1.234" in cells)
        assert column.fractions == cells.count("-1.25") + cells.count(".5")
