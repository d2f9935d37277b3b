"""Folders, single-cell containers, worksheets and the files of statistics programs."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy import sparse

from clustune import evaluate, read_dataset
from clustune.core.digests import file_digest
from clustune.data.formats.objects import as_sheet
from clustune.errors import InputError

anndata = pytest.importorskip("anndata")
h5py = pytest.importorskip("h5py")

COUNTS = np.array([[1, 0, 200, 2], [0, 7, 300, 3], [4, 5, 900, 0], [0, 6, 100, 1]], "f4")
GENES = COUNTS[:, [0, 1, 3]]
NAMES = ["A", "B", "CD3", "C"]
TYPES = ["Gene Expression", "Gene Expression", "Antibody Capture", "Gene Expression"]
BARCODES = [f"AAACCTGA{base}-1" for base in "ACGT"]
FRAME = pd.DataFrame({"x": [1.5, 2.5, 0.0, 4.5], "type": list("abab")})


def values(X):
    return (X.toarray() if sparse.issparse(X) else X).tolist()


def cells(form=np.array):
    obs = pd.DataFrame({"type": list("abab")}, BARCODES)
    return anndata.AnnData(form(COUNTS), obs, pd.DataFrame({"feature_types": TYPES}, NAMES))


@pytest.mark.parametrize("private", ["_temporary/0", ".staging", "type=a/_temporary"])
def test_private_parquet_parts_are_not_read(tmp_path, private):
    folder = tmp_path / "_rows"
    (folder / private).mkdir(parents=True)
    for place in (folder, folder / private):
        FRAME.to_parquet(place / "part-0.parquet")
    assert read_dataset(folder, "type").X.ravel().tolist() == list(FRAME.x)


@pytest.mark.parametrize(
    "name, log",
    [
        ("Delta", "_delta_log/0.json"),
        ("Iceberg", "metadata/v1.metadata.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
    ],
)
@pytest.mark.parametrize("given", [".", "table", "table/data/day=1"])
def test_a_table_with_a_log_is_refused(tmp_path, name, log, given):
    (tmp_path / "table/data/day=1").mkdir(parents=True)
    FRAME.to_parquet(tmp_path / "table/data/day=1/part-0.parquet")
    (tmp_path / "table" / log).parent.mkdir()
    (tmp_path / "table" / log).touch()
    with pytest.raises(InputError, match=f"in {name} format"):
        read_dataset(tmp_path / given)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.csc_matrix])
@pytest.mark.parametrize("suffix", ["h5ad", "zarr"])
def test_a_stored_anndata_gives_its_genes_and_its_raw(tmp_path, form, suffix):
    data, path = cells(form), tmp_path / f"cells.{suffix}"
    data.raw = data
    data = data[:, 1:].copy()
    getattr(data, f"write_{suffix}")(path)
    found = read_dataset(path, "type")
    assert values(found.X) == GENES[:, 1:].tolist() and list(found.y) == list("abab")
    assert "left out 1 features of 'Antibody Capture'" in found.notes
    assert values(read_dataset(path, layer="raw").X) == GENES.tolist()
    assert values(read_dataset(path, drop=["CD3", "B"]).X) == COUNTS[:, [3]].tolist()
    assert values(read_dataset(path, features=["B", "CD3"]).X) == COUNTS[:, 1:3].tolist()


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_an_anndata_in_memory_backed_or_viewed_gives_its_genes(tmp_path, form):
    cells(form).write_h5ad(tmp_path / "cells.h5ad")
    for data in (cells(form), anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")):
        assert values(as_sheet(data)[0].block.X) == GENES.tolist()
        assert values(as_sheet(data[1:])[0].block.X) == GENES[1:].tolist()
        assert as_sheet(data)[0].names == ["A", "B", "C"]


def test_evaluate_takes_an_anndata():
    group = np.arange(30) % 3
    X = np.random.default_rng(0).normal(size=(30, 4)) + 20 * np.eye(4)[[0, 1, 3]][group]
    data = anndata.AnnData(X, pd.DataFrame(index=[f"c{i}" for i in range(30)]), cells().var)
    budget = {"random": {"trials": 2}, "bayes": {"seeds": 0}, "selection": {"indices": []}}
    with pytest.warns(UserWarning, match="Antibody Capture"):
        result = evaluate(data, group, ["kmeans-gold"], **budget)
    assert result.trials.score.max() == 1
    assert list(result.clusters.index) == list(data.obs_names)


@pytest.mark.parametrize("version, expected", [(2, COUNTS), (3, GENES)])
def test_a_10x_h5_file(tmp_path, version, expected):
    stored = sparse.csc_matrix(COUNTS.T.astype(int))
    with h5py.File(tmp_path / "run.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "GRCh38")
        for key in ("data", "indices", "indptr", "shape"):
            group[key] = getattr(stored, key)
        group["barcodes"] = np.array(BARCODES, "S")
        group["features/name" if version == 3 else "gene_names"] = np.array(NAMES, "S")
        if version == 3:
            group["features/feature_type"] = np.array(TYPES, "S")
    pd.DataFrame({"cell": BARCODES, "type": list("abcd")})[::-1].to_csv(tmp_path / "y.csv")
    data = read_dataset(tmp_path / "run.h5", "type", labels=tmp_path / "y.csv")
    assert values(data.X) == expected.tolist() and list(data.y) == list("abcd")


def test_a_zarr_array_is_read_and_its_description_is_in_its_checksum(tmp_path):
    pytest.importorskip("zarr").save_array(str(tmp_path), COUNTS)
    assert values(read_dataset(tmp_path).X) == COUNTS.tolist()
    before = file_digest(tmp_path)
    (tmp_path / ".zattrs").write_text('{"changed": true}')
    assert file_digest(tmp_path) != before


def workbook(path, rows, *merged):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(path / "book.xlsx")
    return path / "book.xlsx"


def test_merged_cells_hold_their_value_but_titles_and_questions_do_not_spread(tmp_path):
    rows = [["Survey"], ["region", "Rating", None, "age"], [None, "price", "taste", None]]
    rows += [["north", 1, 2, 30], [None, 3, 4, 41], [None, 5, None, None], ["south", 2, 1, 25]]
    rows += [[None, 4, 2, 58]]
    merged = ["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A6", "A7:A8", "D5:D6", "B6:C6"]
    data = read_dataset(workbook(tmp_path, rows, *merged), "region", drop="Rating: price")
    assert list(data.y) == ["north"] * 3 + ["south"] * 2
    assert data.X.tolist() == [[2, 30], [4, 41], [5, 41], [1, 25], [2, 58]]


def test_merged_cells_of_a_transposed_table(tmp_path):
    rows = [["gene", "s1", "s2", "s3", "s4"], ["type", "a", None, "b", None]]
    rows += [["A", 1, 5, 3, 9], ["B", 7, 2, 4, 1]]
    data = read_dataset(workbook(tmp_path, rows, "B2:C2", "D2:E2"), "type", transpose=True)
    assert list(data.y) == list("aabb")


def test_formulas_with_no_stored_value_are_refused_where_they_are_used(tmp_path):
    rows = [["=TODAY()"], ["x", "twice"], *([x, f"=2*{x}"] for x in (5, 1, 7, 2))]
    path = workbook(tmp_path, rows)
    with pytest.raises(InputError, match=r"'twice', row 3.*spreadsheet program"):
        read_dataset(path)
    assert read_dataset(path, drop="twice").X.ravel().tolist() == [5, 1, 7, 2]


def test_stored_values_are_read_unless_they_are_placeholders(tmp_path):
    path = workbook(tmp_path, [["x", "y"], *([x, "=3"] for x in (5, 1, 7, 2))])

    def storing(value):
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
            for name in old.namelist():
                text = old.read(name).decode().replace("<v></v>", "<v />").replace("<v/>", "<v />")
                new.writestr(name, text.replace("<v />", f"<v>{value}</v>"))
        return tmp_path / "new.xlsx"

    assert read_dataset(storing(3)).X[:, 1].tolist() == [3] * 4
    with pytest.raises(InputError, match="no stored value"):
        read_dataset(storing(0))


def test_stata_and_feather(tmp_path):
    FRAME.astype({"type": "category"}).to_stata(tmp_path / "x.dta", write_index=False)
    FRAME.to_feather(tmp_path / "x.feather")
    for name in ("x.dta", "x.feather"):
        data = read_dataset(tmp_path / name, "type")
        assert data.X.ravel().tolist() == list(FRAME.x) and list(data.y) == list(FRAME.type)


@pytest.mark.parametrize("suffix, name", [("sav", "SPSS"), ("xls", "Excel"), ("ods", "OpenDoc")])
def test_a_format_that_is_not_read_is_named(tmp_path, suffix, name):
    (path := tmp_path / f"x.{suffix}").touch()
    with pytest.raises(InputError, match=f"{name}.*save it as.*CSV"):
        read_dataset(path)


def test_no_option_is_advised_for_a_file_of_labels(tmp_path):
    FRAME.to_csv(tmp_path / "x.csv", index=False)
    with pd.ExcelWriter(tmp_path / "y.xlsx") as book:
        for sheet in "ab":
            FRAME.to_excel(book, sheet_name=sheet)
    with pytest.raises(InputError, match=r"hold tables; save the labels alone, as a CSV file$"):
        read_dataset(tmp_path / "x.csv", "type", labels=tmp_path / "y.xlsx")
