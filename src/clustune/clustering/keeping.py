"""rows.npz: the rows of a results folder, which let its clustering be revised without its file."""

import io
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clustune.clustering.given import Given
from clustune.clustering.model import Model
from clustune.clustering.result import Result
from clustune.clustering.rows import Rows
from clustune.clustering.storing import read_model, read_versioned, refusing_damage
from clustune.core.digests import digest
from clustune.data.columns.outcome import Outcome
from clustune.data.columns.table import read_again
from clustune.data.options import Options
from clustune.data.sheet import Block, Notation, Sheet
from clustune.errors import InputError
from clustune.picking.stability import Resamples
from clustune.storage.arrays import packed, unpacked
from clustune.storage.bundles import write_bundle
from clustune.storage.changes import reading
from clustune.storage.field_types import check_type
from clustune.storage.places import MODEL, ROWS

FORMAT = 2


def save_rows(result: Result, given: Given, path: Path) -> None:
    rows, block = result.require_rows("a copy"), given.sheet.block
    rows.make_all_runs()
    stored = {
        "format": FORMAT,
        "model": _identity(rows.model),
        "file": given.file,
        "notes": result.model.require_search("notes").notes,
        "frames": [_as_bytes(frame) for frame in (given.sheet.cells, given.keys, given.others)],
        "block": block and [packed(block.X), block.names],
        "notation": asdict(given.sheet.notation),
        "categories": given.categories,
        "decimal": given.decimal,
        "asked": given.asked,
        "classes": rows.table.classes,
        "weights": rows.table.weights,
        "outcome": rows.table.outcome and asdict(rows.table.outcome),
        "parts": rows.parts,
        "shown": rows.shown,
        "resamples": asdict(replace(rows.resamples, rerun=None)),
        "maps": dict(sorted(rows.maps.items())),
    }
    write_bundle(path, stored)


def load_folder(folder: Path, threads: int) -> tuple[Result, Given]:
    with reading(folder):
        model = read_model(folder / MODEL)
        model.require_search("a revision")
        if not (path := folder / ROWS).is_file():
            raise InputError(f"there is no {path}, which holds the rows", "cluster its file again")
        with refusing_damage(path):
            stored, version = read_versioned(path, FORMAT)
            if version == 1:  # It kept no maps, so they are laid out again.
                stored["maps"] = {}
            if stored["model"] != _identity(model):
                cause = f"{path} is not of the {MODEL} beside it"
                raise InputError(cause, "cluster its file again")
            return _built(stored, model, threads)


def _built(stored: dict[str, Any], model: Model, threads: int) -> tuple[Result, Given]:
    model = model.with_notes(stored["notes"])
    cells, keys, others = (pd.read_parquet(io.BytesIO(frame)) for frame in stored["frames"])
    block = stored["block"] and Block(unpacked(stored["block"][0]), stored["block"][1])
    sheet = Sheet(cells, block, notation=Notation(**stored["notation"]))
    given = Given(
        stored["file"],
        sheet,
        keys,
        others,
        stored["categories"],
        stored["decimal"],
        stored["asked"],
    )
    options = Options(decimal=given.decimal, missing_codes=model.coding.missing_codes)
    table = read_again(sheet, model.coding.kinds, (), model.coding.decimal, options)
    outcome = stored.get("outcome") and Outcome(**stored["outcome"])
    table = replace(
        table, classes=stored["classes"], weights=stored.get("weights"), outcome=outcome
    )
    resamples = Resamples(**stored["resamples"])
    parts, shown, maps = stored["parts"], stored["shown"], stored["maps"]
    rows = Rows(model, table, given.written(table), parts, shown, resamples, threads, maps=maps)
    check_type(given, Given)
    check_type(resamples, Resamples)
    check_type(stored["notes"], list[str])
    check_type(table.classes, np.ndarray | None)
    check_type(table.weights, np.ndarray | None)
    check_type(outcome, Outcome | None)
    check_type(shown, np.ndarray)
    check_type(maps, dict[int, np.ndarray])
    maps_fit = all(places.shape == (len(shown), 2) for places in maps.values())
    if not maps_fit or parts.shape != (len(model.clusterings), len(keys)):
        raise ValueError("its arrays do not fit one another")
    return Result(model, rows), given


def _identity(model: Model) -> str:
    return digest([[one.parts, one.sizes] for one in model.clusterings])


def _as_bytes(frame: pd.DataFrame) -> np.ndarray:
    return np.frombuffer(frame.to_parquet(index=True), np.uint8)
