"""Get a catalogue or OpenML dataset as a table that ends with its classes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from clustune.data.notation import as_text, joined
from clustune.data.options import Options, folded
from clustune.data.reading import read_file
from clustune.data.sources import downloads
from clustune.data.sources.catalogue import CORPORA
from clustune.data.sources.clustbench import clustbench_table
from clustune.errors import InputError, describe


@contextmanager
def unusable_on_error() -> Iterator[None]:
    """Whatever a download holds that we cannot read, `allow_missing` can go on without it."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if downloads.is_full_disk(error):
            raise
        raise InputError(
            f"its download cannot be read ({describe(error)}); save it as CSV and give a path"
        ) from error


@unusable_on_error()
def fetch_table(source: dict[str, Any], network: dict[str, Any]) -> pd.DataFrame:
    if "bundled" in source:
        from sklearn import datasets

        return getattr(datasets, f"load_{source['bundled']}")(as_frame=True).frame
    if "clustbench" in source:
        return clustbench_table(source, network)
    if "corpus" in source:
        table, expected = _corpus(source, network), CORPORA[source["corpus"]]["shape"]
    else:
        table, expected = _openml(source, network), source.get("shape")
    found = [len(table), table.shape[1] - 1, table.iloc[:, -1].nunique()]
    if expected and found != expected:
        raise InputError(
            f"its rows, features and classes are {found}, not the catalogue's {expected}; "
            "to use this data all the same, give it a name of your own and a path or an openml id"
        )
    return table.reset_index(drop=True)


def _openml(source: dict[str, Any], network: dict[str, Any]) -> pd.DataFrame:
    if "copy" in source:
        table = read_file(Path(source["copy"]), Options()).cells
    else:
        table = downloads.openml_table(source["openml"], network)
    ignored = {folded(name) for name in source.get("ignored", [])}
    return table[[name for name in table if folded(name) not in ignored]]


def _corpus(source: dict[str, Any], network: dict[str, Any]) -> pd.DataFrame:
    corpus = CORPORA[source["corpus"]]
    # The pin stays out of `source`, whose digest names the downloads that users already have.
    revision = source["revision"] or corpus["revision"]
    path = Path(
        source.get("copy")
        or downloads.hub_file(corpus["repository"], corpus["file"], revision, network)
    )
    table = read_file(path, Options(header=False)).cells
    if path.suffix == ".parquet":
        label, fields = corpus["label"], corpus["text"]
    else:  # The corpora's original CSV files: the class, then the text fields.
        label, *fields = table.columns
    text = joined(as_text(table[name]) for name in fields)
    return pd.DataFrame({"text": text, "label": as_text(table[label]).to_numpy(str)})
