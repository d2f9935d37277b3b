"""The columns that say how much a row counts, and what segments are for."""

from dataclasses import replace

import numpy as np

from clustune.data.columns.cells import Source
from clustune.data.columns.given_codes import as_codes, without_given_codes
from clustune.data.columns.numbers import read_numbers
from clustune.data.columns.outcome import as_outcome
from clustune.data.columns.table import Table, to_table
from clustune.data.columns.weights import checked_weights
from clustune.data.options import Options, find, folded
from clustune.data.sheet import Sheet
from clustune.errors import InputError, Rank, Remark


def table_with_roles(sheet: Sheet, options: Options) -> Table:
    """Neither column is clustered on."""
    named = [name for name in (options.weights, options.outcome) if name]
    sheet = sheet.with_cells(named)
    names = [find(name, sheet.cells) for name in named]
    taken = {*map(folded, names)}
    roles = [*map(folded, (*names, *options.features, *options.text, *options.id, options.label))]
    for name in (name for name in names if roles.count(folded(name)) > 1):
        raise InputError(f"{name!r} is given two roles", "choose one")

    def others(given: list[str]) -> list[str]:
        return [name for name in given if folded(name) not in taken]

    rest = {key: others(getattr(options, key)) for key in ("describe", "drop", "categories")}
    unnamed = replace(sheet, cells=sheet.cells.drop(columns=names))
    table = to_table(unnamed, replace(options, **rest))  # type: ignore[arg-type]
    if options.weights:
        table = replace(table, weights=read_weights(sheet, options))
    if options.outcome:
        name = names[-1]
        alone = without_given_codes(Sheet(sheet.cells[[name]]), as_codes(options.missing_codes))
        classes = [name] * (folded(name) in map(folded, options.categories))
        how = Options(categories=classes, decimal=options.decimal, ids="none")
        own = to_table(replace(alone, notation=sheet.notation), how)
        outcome = as_outcome(own.columns[0].kind, own.columns[0].values)
        notes = [*table.notes, *own.notes]
        if blank := np.sum(~outcome.known):
            said = f"{name!r} is blank on {blank:,} row(s), which are placed but count in no rate"
            notes.append(Remark(said, rank=Rank.CHANGES))
        table = replace(table, outcome=outcome, notes=notes)
    return table


def read_weights(sheet: Sheet, options: Options) -> np.ndarray:
    source = Source(sheet := sheet.with_cells([str(options.weights)]))
    name = find(str(options.weights), sheet.cells)
    source.settle_decimals([name], options.decimal, sheet.notation.decimal)
    return checked_weights(read_numbers(source[name]), f"column {name!r}", sheet.cells.index)
