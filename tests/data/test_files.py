import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clustune import read_dataset
from clustune.core.dataset import Dataset
from clustune.data import limits
from clustune.data.columns.missing_codes import CODES
from clustune.errors import InputError
from clustune.steps.preprocess import preprocess
from clustune.storage.tables import write_table

FRAME = pd.DataFrame(
    {
        "size": [1.5, -2.25, 1234.5, 0.0],
        "count": [7, 3, 5, 3],
        "city": ["Köln", "Nice", "Köln", "Nice"],
        "type": ["NA", "None", "01", "1"],
    }
)
X = [[1.5, 7, 1, 0], [-2.25, 3, 0, 1], [1234.5, 5, 1, 0], [0, 3, 0, 1]]
CSV = FRAME.to_csv(index=False)


def read(tmp_path, text, label="type", **options):
    (tmp_path / "data.csv").write_text(text)
    return read_dataset(tmp_path / "data.csv", label, **options)


SAVERS = {
    "clean.csv": lambda p: p.write_text(CSV),
    "tabs.tsv": lambda p: FRAME.to_csv(p, sep="\t", index=False),
    "zipped.csv.gz": lambda p: p.write_bytes(gzip.compress(CSV.encode())),
    "german.csv": lambda p: FRAME.to_csv(p, sep=";", decimal=",", index=False, encoding="cp1252"),
    "bom.CSV": lambda p: p.write_text(CSV, "utf-8-sig", newline="\r\n"),
    "unicode.txt": lambda p: FRAME.to_csv(p, sep="\t", index=False, encoding="utf-16"),
    "titled.csv": lambda p: p.write_text("Cells, 2024\n\n" + CSV.replace("\n", "\n,,,\n")),
    "spaced.csv": lambda p: p.write_text(CSV.replace("type", "TYPE").replace(",", " , ")),
    "thousands.csv": lambda p: p.write_text(CSV.replace("1234.5", '"1,234.5"')),
    "pandas.csv": FRAME.to_csv,
    "r.csv": lambda p: FRAME.to_csv(p, index_label=False),
    "ids.csv": lambda p: FRAME.assign(cell_id=[9, 4, 6, 2]).to_csv(p, index=False),
    "table.parquet": lambda p: FRAME.set_axis([5, 2, 8, 1]).to_parquet(p),
    "book.xlsx": lambda p: FRAME.to_excel(p, startrow=2, startcol=1, index=False),
    "lines.jsonl": lambda p: FRAME.to_json(p, orient="records", lines=True),
    "records.json": lambda p: FRAME.to_json(p, orient="records"),
    "numbered.json.gz": lambda p: FRAME.to_json(p, orient="index"),
    "lines.json": lambda p: FRAME.to_json(p, orient="records", lines=True),
    "weka.arff": lambda p: p.write_text(
        "@relation r\n@attribute size real\n@attribute count integer\n@attribute city {Nice,Köln}\n"
        "@attribute type {NA,None,01,1}\n@data\n" + CSV.partition("\n")[2]
    ),
}


def test_a_stored_table_keeps_the_declared_order_of_categories(tmp_path):
    frame = FRAME.assign(city=pd.Categorical(FRAME.city, ["Nice", "Oslo", "Köln"]))
    write_table(tmp_path / "data.parquet", frame)
    data = read_dataset(tmp_path / "data.parquet", label="type", categorical="codes")
    assert data.X[:, 2].tolist() == [2, 0, 2, 0]


def test_json_by_columns_is_refused_not_transposed(tmp_path):
    FRAME.to_json(tmp_path / "data.json")
    with pytest.raises(InputError, match='orient="records"'):
        read_dataset(tmp_path / "data.json")


@pytest.mark.parametrize("name", SAVERS)
def test_every_way_of_saving_gives_the_same_data(tmp_path, name):
    SAVERS[name](tmp_path / name)
    data = read_dataset(tmp_path / name, label="type")
    assert data.X.tolist() == X
    assert list(data.y) == ["NA", "None", "01", "1"]
    assert "encoded 'city' as one-hot columns" in data.notes
    assert any("row ids" in note for note in data.notes) == (
        name in ("pandas.csv", "r.csv", "ids.csv", "table.parquet")
    )


@given(
    st.lists(st.floats(-1e12, 1e12).filter(lambda x: x not in CODES), min_size=3, max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (";", ".")]),
)
def test_numbers_survive_any_separator(tmp_path_factory, values, marks):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    frame = pd.DataFrame({"half": 0.5, "value": values})
    frame.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    assert read_dataset(path).X.tolist() == frame.to_numpy().tolist()


@pytest.mark.parametrize(
    "text, message",
    [
        (CSV.replace("-2.25", "oops"), "column 'size', row 3: 'oops' is not a number"),
        (CSV.replace("-2.25", ""), "column 'size', row 3: the value is missing"),
        (CSV.replace("None", ""), "column 'type', row 3: the label is missing"),
        (CSV.replace("type", "typ"), "no column 'type'; did you mean 'typ'"),
        (CSV.replace("count", "type"), "2 columns are named 'type'"),
        (CSV.replace("None", "a,b"), "row 3 has 5 cells"),
        (CSV.replace("None", '"None'), "quote opened in row 3"),
        (CSV.partition("\n")[2], "row 1 looks like data"),
        (CSV + "Total,18,,\n", "row 6 is a total"),
        ("a;type\n1.234;x\n2.500;y\n3;x\n", "'1.234' may have a decimal mark"),
        ("a,type\n01/02/2024,x\n01/03/2024,y\n01/03/2024,y\n", "day or with the month"),
        ("a,type\n" + "ND,x\n" * 6 + "1.5,x\n2.5,y\n", "'ND' is not a number"),
        ("", "the file is empty"),
    ],
)
def test_doubt_gets_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_options_settle_the_doubt(tmp_path):
    holed = CSV.replace("-2.25", "NA")
    assert read(tmp_path, holed, missing="impute").X[1, 0] == 1.5
    assert list(read(tmp_path, holed, missing="drop").y) == ["NA", "01", "1"]
    assert read(tmp_path, CSV.partition("\n")[2], 4, header=False).X.tolist() == X
    assert list(read(tmp_path, CSV, categorical="codes", drop="size").X[:, 1]) == [0, 1, 0, 1]
    assert list(read(tmp_path, "a;b\n1.234;1\n2;1\n3;1", None, decimal=",").X[:, 0]) == [1234, 2, 3]


def test_labels_from_a_second_file_match_by_id_or_position(tmp_path):
    (tmp_path / "by_id.csv").write_text("key,type\nc,3\na,1\nb,2\n")
    (tmp_path / "plain.txt").write_text("class\n1\n2\n3\n")
    text = "key,x\na,0.5\nb,1.5\nc,2.5\n"
    for data in (
        read(tmp_path, text, labels=tmp_path / "by_id.csv"),
        read(tmp_path, text, None, labels=tmp_path / "plain.txt", drop="key"),
    ):
        assert (data.X.tolist(), list(data.y)) == ([[0.5], [1.5], [2.5]], ["1", "2", "3"])


def test_arrays(tmp_path):
    anndata = pytest.importorskip("anndata")
    matrix, y = np.array(X), FRAME.type.to_numpy(str)
    np.save(tmp_path / "x.npy", matrix)
    np.save(tmp_path / "y.npy", y)
    np.savez(tmp_path / "xy.npz", X=matrix, y=y)
    cells = anndata.AnnData(matrix, obs={"type": y}, obsm={"X_pca": 2 * matrix})
    cells.write_h5ad(tmp_path / "cells.h5ad")
    lines = (json.dumps({"vector": row, "type": label}) for row, label in zip(X, y, strict=True))
    (tmp_path / "vectors.jsonl").write_text("\n".join(lines))
    for data in (
        read_dataset(tmp_path / "x.npy", labels=tmp_path / "y.npy"),
        read_dataset(tmp_path / "xy.npz", "y"),
        read_dataset(tmp_path / "cells.h5ad", "type"),
        read_dataset(tmp_path / "vectors.jsonl", "type"),
    ):
        assert (data.X.tolist(), list(data.y)) == (X, list(y))
    assert (2 * matrix == read_dataset(tmp_path / "cells.h5ad", features="X_pca").X).all()


def test_oversized_files_are_refused_unread(tmp_path):
    with (tmp_path / "huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**4)}
        np.lib.format.write_array_header_1_0(file, header)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    for name in ("huge.npy", "huge.csv"):
        with pytest.raises(InputError, match="past the limit"):
            read_dataset(tmp_path / name)


def test_a_constant_column_and_a_zero_row_give_no_nan():
    X = np.array([[0.1, 1, 3], [0.1, 2, 2], [0.1, 3, 1]])
    data = preprocess(Dataset(X), ["standardize", "unit_norm"], 0)
    assert pytest.approx(np.array([[0, -1, 1], [0, 0, 0], [0, 1, -1]]) / 2**0.5) == data.X


def test_subsample_is_seeded_and_stratified_and_pca_keeps_the_main_axes():
    y = np.repeat(["a", "b", "c"], [700, 298, 2])
    data = Dataset(np.random.default_rng(0).normal(size=(1000, 3)) * [1, 9, 3], y)
    first, again, other = (preprocess(data, [{"subsample": 100}], seed) for seed in (0, 0, 1))
    assert list(np.unique(first.y, return_counts=True)[1]) == pytest.approx([70, 30, 1], abs=1)
    assert "c" in first.y
    assert first.X.tolist() == again.X.tolist() != other.X.tolist()
    assert preprocess(data, [{"pca": 2}], 0).X.std(axis=0) == pytest.approx([9, 3], rel=0.1)


@pytest.mark.parametrize("ids", [range(1, 13), [f"cell-{i}" for i in range(12)]])
def test_a_first_column_that_names_the_rows_is_left_out_unless_asked_for(tmp_path, ids):
    text = pd.DataFrame({"sample": ids, "x": np.arange(12) / 2}).to_csv(index=False)
    data = read(tmp_path, text, None)
    assert data.X.shape == (12, 1)
    assert "left out 'sample' as row ids" in data.notes[0]
    assert read(tmp_path, text, None, categories="sample").X.shape == (12, 13)


@pytest.mark.parametrize("saved", ["counter", "index", "renamed", "parquet"])
def test_shuffled_labels_follow_their_ids(tmp_path, saved):
    rows = pd.DataFrame({"id": np.arange(12) * 7 + 50, "x": np.arange(12) / 2})
    labels = (
        rows.assign(type=list("abcdefghijkl"))
        .drop(columns="x")
        .sample(frac=1, random_state=0, ignore_index=True)
    )
    if saved == "index":
        rows, labels = (table.set_index("id").rename_axis(None) for table in (rows, labels))
    path = tmp_path / ("x.parquet" if saved == "parquet" else "x.csv")
    rows.set_index("id").to_parquet(path) if saved == "parquet" else rows.to_csv(path)
    labels.rename(columns={"id": "sample_id"} if saved == "renamed" else {}).to_csv(
        tmp_path / "y.csv"
    )
    data = read_dataset(path, "type", labels=tmp_path / "y.csv")
    assert ("".join(data.y), data.X.shape) == ("abcdefghijkl", (12, 1))


def test_a_stored_number_keeps_its_point_beside_text_with_decimal_commas(tmp_path):
    pd.DataFrame({"a": [1.234, 2.345, 3.456], "b": ["1,5", "2,5", "3"]}).to_excel(
        tmp_path / "x.xlsx"
    )
    assert read_dataset(tmp_path / "x.xlsx").X[0].tolist() == [1.234, 1.5]


@pytest.mark.parametrize("heading", ["CustomerID", "customerid", "CUSTOMERID"])
def test_an_id_is_left_out_in_any_case(tmp_path, heading):
    text = pd.DataFrame({"x": np.arange(12) / 2, heading: np.arange(12) * 9}).to_csv(index=False)
    assert read(tmp_path, text, None).X.shape == (12, 1)
