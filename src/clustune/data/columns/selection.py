"""Choose the columns to cluster on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clustune.core.matrix import is_sparse
from clustune.data.columns.cells import Cells
from clustune.data.columns.prose import is_prose
from clustune.data.columns.recognition import has_notation
from clustune.data.options import Options, find, folded
from clustune.data.sheet import Block, Sheet
from clustune.data.tidying.ids import id_columns, is_id
from clustune.errors import InputError, Remark, Setting, listed


def select(sheet: Sheet, options: Options) -> tuple[Sheet, str | None]:
    """The sheet with only those columns, and the name of the one that names its rows."""
    if sheet.block:
        chosen = replace(sheet, cells=sheet.cells[[]], block=_of_block(sheet, sheet.block, options))
        if dropped := [name for name in options.drop if name not in sheet.cells]:
            chosen = chosen.noting(f"dropped {listed(dropped)}")
        return chosen.with_cells(options.categories), next(iter(sheet.ids), None)

    def found(*names: str) -> list[str]:
        return list(dict.fromkeys(find(name, sheet.cells) for name in names))

    described = found(*(name for name in options.describe if folded(name) != folded(options.label)))
    if both := [name for name in found(*options.text) if name in described]:
        raise InputError(
            f"{both[0]!r} cannot be both clustered on and only described", "choose one"
        )
    dropped, wanted = found(*options.drop, *described), found(*options.features, *options.text)
    ids = (
        []
        if options.ids == "none"
        else id_columns(sheet, found(*options.text, *options.categories))
    )
    ids = [name for name in ids if name in sheet.ids or not _only_never_repeats(sheet.cells[name])]
    if options.ids == "certain":
        ids = [name for name in ids if not _has_meaning(Cells(sheet.cells[name][:1000]))]
    others = [name for name in sheet.cells if name not in {*wanted, *ids, *dropped}]
    if options.drop:
        sheet = sheet.noting(f"dropped {listed(found(*options.drop))}")
    if not wanted and (unasked := [name for name in ids if name not in dropped]):
        sheet = sheet.noting(_left_out("left out {} as row ids", unasked))
    if options.text and others:
        sheet = sheet.noting(_left_out("left out {}", others))
    kept = [name for name in wanted or others if name not in dropped]
    id_column = max(ids, key=lambda name: sheet.cells[name].nunique(), default=None)
    return replace(sheet, cells=sheet.cells[kept]), id_column


def _of_block(sheet: Sheet, block: Block, options: Options) -> Block:
    places = np.arange(len(block.names))
    if options.features and not block.chosen:
        places = block.places(options.features)
        places = np.sort(places) if is_sparse(block.X) else places
    unwanted = [*options.drop, *options.describe]
    dropped = block.places(name for name in unwanted if name not in sheet.cells)
    places = places[~np.isin(places, dropped)]
    return block if np.array_equal(places, np.arange(len(block.names))) else block.take(places)


def _only_never_repeats(suspect: pd.Series) -> bool:
    """Amounts or vectors in the first column are no ids for that."""
    some = suspect.iloc[:1000]
    return not is_id(some, first=False) and has_notation(Cells(some))


def _has_meaning(suspect: Cells) -> bool:
    if suspect.is_categorical:
        return 2 * suspect.stored.nunique() <= len(suspect.stored)
    return suspect.is_text and is_prose(suspect)


def _left_out(text: str, names: list[str]) -> Remark:
    return Remark(text, names, (Setting("features", ["COLUMN", "..."], "to choose the columns"),))
