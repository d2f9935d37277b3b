"""Columns that name rows, or weigh them, and are not clustered on."""

import numpy as np
import pandas as pd
import pytest
from small_tables import notes_of, table_of

RANDOM = np.random.default_rng(0)
ROWS = 120
X = RANDOM.normal(size=ROWS)
NAMES = [f"{a}{b} Smith" for a in "ABCDEFGHIJKL" for b in "abcdefghij"]


def used(table):
    return [name for column in table.columns for name in column.kind.names]


def serials(low, high):
    return low + RANDOM.choice(high - low, ROWS, replace=False)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("CLIENTNUM", serials(7 * 10**8, 9 * 10**8)),
        ("Konto", serials(10**8, 10**9)),
        ("EmployeeNumber", serials(1, 2000)),
        ("Policy No.", [*serials(10**4, 10**5)[:-2], 55555, 55555]),
        ("name", [f"Mr. {name} Junior" for name in NAMES]),
        ("Player", [*NAMES[:-1], NAMES[3]]),
    ],
)
def test_ids(name, values):
    table = table_of({name: values, "x": X})
    assert (table.id_columns, used(table)) == ([name], ["x"])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("price", serials(10**6, 10**7)),
        ("timestamp", serials(15 * 10**8, 16 * 10**8)),
        ("salary", serials(20_000, 90_000)),
        ("visit number", RANDOM.integers(1, 9, ROWS)),
        ("Has ID", RANDOM.choice(["Yes", "No"], ROWS)),
        ("account", serials(10, 90_000)),
        ("lipid", RANDOM.integers(100, 200, ROWS)),
    ],
)
def test_measurements_that_resemble_ids(name, values):
    assert used(table_of({name: values, "x": X})) == [name, "x"]


def test_serial_numbers_in_any_place():
    table = table_of({"x": X, "Account": serials(10**7, 10**8), "Invoice": np.arange(ROWS) + 5000})
    assert used(table) == ["x"]


def test_names_come_beside_a_mere_counter():
    assert table_of({"rownames": range(ROWS), "x": X, "who": NAMES}).id_columns == [
        "rownames",
        "who",
    ]
    assert table_of({"x": X, "who": NAMES}).id_columns == ["who"]
    assert table_of({"user_id": range(ROWS), "x": X, "who": NAMES}).id_columns == ["user_id"]


def test_given_ids_are_never_clustered_on():
    table = table_of({"year": np.arange(ROWS) % 4 + 2020, "x": X, "y": -X}, id=["Y", "year"])
    assert (table.id_columns, used(table)) == (["y", "year"], ["x"])


def test_a_log_is_named_and_a_table_with_foreign_keys_is_not():
    log = {"Row ID": range(ROWS), "Order ID": np.arange(ROWS) // 2, "x": X}
    table = table_of(log | {"Customer ID": np.arange(ROWS) % 30})
    assert "looks like a log, as 'Customer ID' has 30 values in 120 rows" in notes_of(table)[0]
    assert table.id_columns == ["Row ID", "Customer ID"]
    customers = table_of({"customer_id": range(ROWS), "store_id": np.arange(ROWS) % 30, "x": X})
    assert "log" not in str(notes_of(customers))
    assert notes_of(customers)[0].startswith("left out 'store_id' as ids that repeat")


WEIGHTS = RANDOM.lognormal(0, 0.4, ROWS)


@pytest.mark.parametrize(
    ("name", "values", "is_weight"),
    [
        ("sampling_weight", 900 * WEIGHTS, True),
        ("fnlwgt", (9e4 * WEIGHTS).round(), True),
        ("WTMEC2YR", 3e4 * WEIGHTS, True),
        ("weight", WEIGHTS / WEIGHTS.mean(), True),
        ("wgt_final", WEIGHTS, True),
        ("weight", 70 * WEIGHTS, False),
        ("Shell weight", WEIGHTS / WEIGHTS.mean(), False),
        ("final_weight", 300 * WEIGHTS, False),
    ],
)
def test_sampling_weights(name, values, is_weight):
    frame = pd.DataFrame({"x": X, name: values})
    table = table_of(frame)
    assert (name not in used(table)) == is_weight == ("sampling weights" in str(notes_of(table)))
    assert name in used(table_of(frame, features=["x", name]))
