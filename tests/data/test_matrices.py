"""Arrays, sparse matrices and folders."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import mmwrite

from clustune import read_dataset
from clustune.core.digests import file_digest
from clustune.errors import InputError
from clustune.steps.preprocess import preprocess
from clustune.storage.seals import Checksums

COUNTS = np.array([[1, 0, 2], [0, 0, 3], [4, 5, 0], [0, 6, 0]])
BARCODES = [f"AAACCTGA{base}-1" for base in "ACGT"]


def write_10x(folder, genes="features", ending="", kinds=("Gene Expression",) * 3):
    matrix = io.BytesIO()
    mmwrite(matrix, sparse.coo_array(COUNTS.T))
    rows = [f"E{i}\tG{i}" + f"\t{kind}" * (genes == "features") for i, kind in enumerate(kinds)]
    folder.mkdir(parents=True)
    for name, content in {
        "matrix.mtx": matrix.getvalue(),
        "barcodes.tsv": "\n".join(BARCODES).encode(),
        f"{genes}.tsv": "\n".join(rows).encode(),
    }.items():
        (folder / (name + ending)).write_bytes(gzip.compress(content) if ending else content)
    return folder


@pytest.mark.parametrize("genes", ["features", "genes"])
@pytest.mark.parametrize("ending, suffix", [("", "-1"), (".gz", "")])
def test_10x_with_labels_by_barcode(tmp_path, genes, ending, suffix):
    folder = write_10x(tmp_path / "run", genes, ending)
    cells = [code.removesuffix("-1") + suffix for code in BARCODES]
    pd.DataFrame({"cell": cells, "type": list("abcd")})[:0:-1].to_csv(tmp_path / "y.csv")
    data = read_dataset(folder, "type", labels=tmp_path / "y.csv", missing="drop")
    assert isinstance(data.X, sparse.csr_array) and data.X.dtype == np.float32
    assert (data.X.toarray().tolist(), list(data.y)) == (COUNTS[1:].tolist(), list("bcd"))
    assert list(data._rows) == [2, 3, 4]
    assert preprocess(data, [], 0).X.toarray().tolist() == COUNTS[1:].tolist()


def test_10x_keeps_the_genes_asked_for(tmp_path):
    folder = write_10x(tmp_path / "run", kinds=["Gene Expression"] * 2 + ["Antibody Capture"])
    assert read_dataset(folder).X.toarray().tolist() == COUNTS[:, :2].tolist()
    assert read_dataset(folder, drop="G0").X.toarray().tolist() == COUNTS[:, [1]].tolist()
    (folder / "barcodes.tsv").unlink()
    with pytest.raises(InputError, match=r"no barcodes\.tsv"):
        read_dataset(folder)


def test_a_folder_has_a_checksum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, checksum = write_10x(Path("run")), Checksums()
    before = checksum(folder)
    (folder / ".DS_Store").write_text("")
    assert before == file_digest(folder)
    (folder / "barcodes.tsv").write_text("other")
    assert before != checksum(folder) == file_digest(folder)


def test_parquet_parts(tmp_path):
    frame = pd.DataFrame({"x": np.arange(12) / 2, "type": ["a"] * 6 + ["b"] * 6})
    (parts := tmp_path / "parts.parquet").mkdir()
    (parts / "_SUCCESS").touch()
    for i in range(12):
        frame[i : i + 1].to_parquet(parts / f"part-{i}.parquet")
    frame.to_parquet(tmp_path / "hive", partition_cols=["type"])
    for folder in (parts, tmp_path / "hive"):
        data = read_dataset(folder, "type")
        assert (data.X.ravel().tolist(), list(data.y)) == (list(frame.x), list(frame.type))
    frame.assign(z=1).to_parquet(parts / "stray.parquet")
    with pytest.raises(InputError, match=r"stray\.parquet has 'z'"):
        read_dataset(parts)


def test_a_sparse_npz_is_not_made_dense(tmp_path):
    sparse.save_npz(tmp_path / "x.npz", sparse.eye_array(10**5, format="csc"))
    data = read_dataset(tmp_path / "x.npz")
    assert (data.X.format, data.X.dtype, data.X.nnz) == ("csr", np.float64, 10**5)
    with pytest.raises(InputError, match="past the limit"):
        preprocess(data, ["standardize"], 0)


def test_sparse_gaps(tmp_path):
    def read(value, **options):
        sparse.save_npz(tmp_path / "x.npz", sparse.csr_array(np.where(COUNTS == 3, value, COUNTS)))
        return read_dataset(tmp_path / "x.npz", **options).X.toarray()

    for value, word in ((np.nan, "'2', row 2.*missing"), (np.inf, "infinite"), (1j, "complex")):
        with pytest.raises(InputError, match=word):
            read(value)
    assert read(np.nan, missing="drop").tolist() == COUNTS[[0, 2, 3]].tolist()
    assert read(np.nan, missing="impute")[1].tolist() == [0, 0, 0]
    assert read(3, transpose=True).tolist() == COUNTS.T.tolist()


def test_npz_arrays(tmp_path):
    np.savez(path := tmp_path / "x.npz", a=COUNTS, b=COUNTS[:, 0], c=COUNTS * 1j)
    assert read_dataset(path, features=["a", "b"]).X.shape == (4, 4)
    for features, message in ((["a", "nonsense"], "no array 'nonsense'"), ("c", "complex")):
        with pytest.raises(InputError, match=message):
            read_dataset(path, features=features)


def test_h5ad_keys_and_layers(tmp_path):
    anndata = pytest.importorskip("anndata")
    path, counts = tmp_path / "cells.h5ad", sparse.csc_matrix(COUNTS)
    cells = anndata.AnnData(
        obs=pd.DataFrame({"type": list("abab")}, BARCODES),
        var=pd.DataFrame(index=list("pqr")),
        layers={"counts": counts},
        obsm={"X_pca": COUNTS / 2, "X_umap": COUNTS[:, :2] / 4},
    )
    cells.write_h5ad(path)
    assert read_dataset(path, "type").X.toarray().tolist() == COUNTS.tolist()
    assert read_dataset(path, features=["X_pca", "X_umap"]).X[0].tolist() == [0.5, 0, 1, 0.25, 0]
    with pytest.raises(InputError, match="no obsm key 'nonsense'"):
        read_dataset(path, features=["X_pca", "nonsense"])
    cells.layers["twice"] = 2 * COUNTS
    cells.write_h5ad(path)
    with pytest.raises(InputError, match="pass layer='counts', pass layer='twice'"):
        read_dataset(path)
    cells.X = counts
    cells.write_h5ad(path)
    assert read_dataset(path, layer="twice").X.tolist() == (2 * COUNTS).tolist()
    assert read_dataset(path, drop="q").X.toarray().tolist() == COUNTS[:, [0, 2]].tolist()
    cells.X = COUNTS
    cells.write_h5ad(path)
    assert read_dataset(path, drop="q").X.tolist() == COUNTS[:, [0, 2]].tolist()
