"""Choose the columns to cluster on."""

from dataclasses import replace

import numpy as np

from clustune.core.matrix import is_sparse
from clustune.data.columns.cells import Source
from clustune.data.columns.naming_rows import (
    given_ids,
    item_of_a_log,
    log_note,
    naming_columns,
    suspected_ids,
)
from clustune.data.columns.weights import sampling_weights
from clustune.data.options import Options, find, folded
from clustune.data.sheet import Block, Sheet
from clustune.data.tidying.ids import hardly_repeats
from clustune.errors import InputError, LeftOut, Note, Rank, Remark, Setting

_TO_CHOOSE = (Setting("features", ["COLUMN", "..."], "to choose the columns"),)
_TO_WEIGH = (Setting("weights", "COLUMN", "to count the rows by one"), *_TO_CHOOSE)


def select(sheet: Sheet, options: Options) -> tuple[Sheet, list[str]]:
    """The sheet with only those columns, and the names of the ones that name its rows."""
    if sheet.block:
        return _of_matrix(sheet.with_cells(options.id), options)

    def found(*names: str) -> list[str]:
        return list(dict.fromkeys(find(name, sheet.cells) for name in names))

    described = found(*(name for name in options.describe if folded(name) != folded(options.label)))
    wanted, naming = found(*options.features, *options.text), given_ids(sheet, options)
    for role, names in {"only described": described, "an id": naming}.items():
        if both := [name for name in found(*options.text) if name in names]:
            raise InputError(f"{both[0]!r} cannot be both clustered on and {role}", "choose one")
    settled = {*found(*options.drop), *described, *naming}
    exempt = found(*options.text, *options.categories)
    ids = suspected_ids(sheet, options, exempt)
    others = [name for name in sheet.cells if name not in {*wanted, *ids, *settled}]

    notes: list[Note] = [Remark("dropped {}", found(*options.drop), rank=Rank.ROUTINE)]
    guessing = options.ids != "none" and not sheet.declared
    if item := guessing and item_of_a_log(sheet.cells, ids):
        notes.append(log_note(sheet.cells[item]))
    if not wanted:
        notes += _id_notes(sheet, [name for name in ids if name not in settled])
        unasked = [name for name in others if guessing and name not in exempt]
        weights = sampling_weights(Source(sheet), unasked)
        notes.append(LeftOut("left out {} as sampling weights", weights, _TO_WEIGH))
        others = [name for name in others if name not in weights]
    elif options.text:
        notes.append(LeftOut("left out {}, beside the text", others, _TO_CHOOSE))
    if not naming:
        unnamed = [name for name in others if guessing and name not in exempt]
        naming = naming_columns(sheet.cells, ids, unnamed)
        naming += [item] if item and item in ids and item not in naming else []
    kept = [name for name in wanted or others if name not in settled]
    notes = [note for note in notes if isinstance(note, Remark) and note.columns]
    return replace(sheet, cells=sheet.cells[kept]).noting(*notes), naming


def _id_notes(sheet: Sheet, ids: list[str]) -> list[Note]:
    of_rows = [name for name in ids if hardly_repeats(sheet.cells[name])]
    repeating = [name for name in ids if name not in of_rows]
    to_use = (Setting("categories", ["COLUMN"], "to cluster on one"),)
    return [
        LeftOut("left out {} as ids that repeat", repeating, to_use),
        LeftOut("left out {} as row ids", of_rows, _TO_CHOOSE),
    ]


def _of_matrix(sheet: Sheet, options: Options) -> tuple[Sheet, list[str]]:
    assert sheet.block
    chosen = replace(sheet, cells=sheet.cells[[]], block=_of_block(sheet, sheet.block, options))
    if dropped := [name for name in options.drop if name not in sheet.cells]:
        chosen = chosen.noting(Remark("dropped {}", dropped, rank=Rank.ROUTINE))
    return chosen.with_cells(options.categories), given_ids(sheet, options) or [*sheet.ids[:1]]


def _of_block(sheet: Sheet, block: Block, options: Options) -> Block:
    places = np.arange(len(block.names))
    if options.features and not block.chosen:
        places = block.places(options.features)
        places = np.sort(places) if is_sparse(block.X) else places
    unwanted = [*options.drop, *options.describe]
    dropped = block.places(name for name in unwanted if name not in sheet.cells)
    places = places[~np.isin(places, dropped)]
    return block if np.array_equal(places, np.arange(len(block.names))) else block.take(places)
