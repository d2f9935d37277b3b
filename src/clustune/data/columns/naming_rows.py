"""Which columns name the rows in the results, and whether several rows are of one thing."""

import re

import pandas as pd

from clustune.data.columns.cells import Cells
from clustune.data.columns.headings import says, words_of
from clustune.data.columns.prose import is_prose
from clustune.data.columns.recognition import has_notation
from clustune.data.notation import cells_of
from clustune.data.options import Options, find
from clustune.data.sheet import Sheet
from clustune.data.tidying.ids import hardly_repeats, id_columns, is_counter, is_id
from clustune.errors import Rank, Remark, Setting

_OF_A_PERSON = re.compile(
    r"(customer|cust|client|user|member|patient|subject|person|account|player|student|visitor"
    r"|participant|respondent|employee|household|donor|guest)(id|no|nr|num|number|key|code)"
)
_FEWEST_ITEMS = 20  # Fewer are shops or sites, and the rows are no log of them.
_FEWEST_LINES_EACH = 1.5
_FEWEST_NAMES = 10
_COLUMNS_WITH_NAMES = 30  # Names stand near the start.
_MOST_WORDS_IN_A_NAME = 4


def suspected_ids(sheet: Sheet, options: Options, exempt: list[str]) -> list[str]:
    """The columns that are ids by their heading or their values, and no measurements."""
    if options.ids == "none":
        return []
    ids = id_columns(sheet, exempt)
    ids = [name for name in ids if name in sheet.ids or not _only_never_repeats(sheet.cells[name])]
    if options.ids == "certain":
        ids = [name for name in ids if not _has_meaning(Cells(sheet.cells[name]))]
    return ids


def given_ids(sheet: Sheet, options: Options) -> list[str]:
    return list(dict.fromkeys(find(name, sheet.cells) for name in options.id))


def naming_columns(cells: pd.DataFrame, ids: list[str], others: list[str]) -> list[str]:
    """The id that tells most rows apart. If it only counts them, their names come too."""
    best = max(ids, key=lambda name: (cells[name].nunique(), not is_counter(name)), default=None)
    if best is not None and not is_counter(best):
        return [best]
    near = (*ids, *others[:_COLUMNS_WITH_NAMES])
    own = (name for name in near if not is_counter(name) and _are_names(cells[name]))
    return [name for name in (best, next(own, None)) if name is not None]


def item_of_a_log(cells: pd.DataFrame, ids: list[str]) -> str | None:
    """The id of a customer or the like that has several rows. Other ids may point elsewhere."""
    people = [name for name in cells if _OF_A_PERSON.fullmatch("".join(words_of(name)))]
    own = [name for name in ids if not (is_counter(name) or says(name, "year|month|date|day"))]
    if any(hardly_repeats(cells[name]) for name in people or own):
        return None
    counts = {name: cells_of(cells[name]).value_counts() for name in people or own}
    repeating = [
        name
        for name, lines in counts.items()
        if len(lines) >= _FEWEST_ITEMS and lines.mean() >= _FEWEST_LINES_EACH
    ]
    return max(repeating, key=lambda name: len(counts[name]), default=None)


def log_note(item: pd.Series) -> Remark:
    count = f"{cells_of(item).nunique():,} values in {len(item):,} rows"
    said = f"the file looks like a log, as {{}} has {count}: each row is clustered by itself"
    per = Setting("per", str(item.name), "to cluster what that column names")
    return Remark(said, [str(item.name)], (per,), Rank.CHANGES)


def _are_names(column: pd.Series) -> bool:
    cells = Cells(column)
    if len(column) < _FEWEST_NAMES or not cells.is_text or cells.is_plain:
        return False
    worded = hardly_repeats(column) and cells.distinct.str.contains(r"[^\W\d_]").mean() > 0.5
    return worded and not (is_prose(cells) or has_notation(cells))


def _only_never_repeats(suspect: pd.Series) -> bool:
    """Amounts, dates or vectors in the first column are no ids for that."""
    return not is_id(suspect, first=False) and has_notation(Cells(suspect))


def _has_meaning(suspect: Cells) -> bool:
    if suspect.is_categorical:
        return 2 * suspect.stored.nunique() <= len(suspect.stored)
    is_name = words_of(suspect.name) in (["name"], ["full", "name"])  # however many words it has
    return suspect.is_text and is_prose(suspect) and not (is_name and _are_short(suspect))


def _are_short(names: Cells) -> bool:
    return bool(names.distinct.str.count(" ").mean() < _MOST_WORDS_IN_A_NAME)
