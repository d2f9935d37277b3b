"""Find the rows that sum up other rows: totals, subtotals, means and the like."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.notation import as_text, cells_of, is_number, is_plain, to_numbers
from clustune.data.options import Options
from clustune.data.sheet import Sheet, row_list
from clustune.data.tidying.ids import is_id
from clustune.errors import InputError, Setting

_SUM = "(?:grand |sub[- ]?)?totals?|sum|totale|totaal|(?:gesamt|zwischen)?summe|gesamt|somme|suma"
_STATISTICS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    f"{_SUM}|all|overall|合計|合计|总计|итого": pd.DataFrame.sum,
    "means?|averages?|avg|mittelwert|durchschnitt|moyenne|media|overall": pd.DataFrame.mean,
    "median": pd.DataFrame.median,
    "sd|std|stdev|std dev|standard deviation": pd.DataFrame.std,
    "min|minimum": pd.DataFrame.min,
    "max|maximum": pd.DataFrame.max,
    "count": pd.DataFrame.count,
}
_WORD = "|".join(_STATISTICS)
_CAPTION = rf"(?:{_WORD})(?:[ :.(_-].{{0,30}})?|.{{1,30}}[ (_-](?:{_WORD})[:.)]?"
_MOST_CAPTIONS = 2000


def settle_totals(sheet: Sheet, options: Options) -> Sheet:
    if options.totals == "keep" or sheet.block or sheet.declared:
        return sheet
    if options.per and not _has_caption(sheet.cells):  # Another line of totals names no item.
        return sheet
    if not (rows := list(sheet.cells.index[sorted(_summary_rows(sheet.cells))])):
        return sheet
    shown = row_list(rows)
    if options.totals != "drop":
        what = f"row {shown} is a total" if len(rows) == 1 else f"rows {shown} are totals"
        ways = "delete it", Setting("totals", "drop"), Setting("totals", "keep", "if it is an item")
        raise InputError(f"{what} or another summary, not an item", *ways)
    items = sheet.keep(~sheet.cells.index.isin(rows))
    return items.noting(f"left out the totals in row(s) {shown}")


def _has_caption(frame: pd.DataFrame) -> bool:
    texts = (
        as_text(column.drop_duplicates())
        for _, column in frame.select_dtypes(exclude="number").items()
    )
    return any(one.str.strip().str.lower().str.fullmatch(_CAPTION).any() for one in texts)


def _summary_rows(frame: pd.DataFrame) -> set[int]:
    if len(frame) < 2:
        return set()
    numbers, words = _split(frame)
    captions: dict[tuple[int, str], list[int]] = defaultdict(list)
    found = set()
    for place, column in enumerate(words):
        for row, cell in column[column.str.fullmatch(_CAPTION, na=False)].items():
            captions[place, cell.rstrip(":")].append(row)
    if sum(map(len, captions.values())) > _MOST_CAPTIONS:
        captions = {key: rows for key, rows in captions.items() if len(rows) == 1}
    breaks = np.unique([row for rows in captions.values() for row in rows]).astype(int)
    items = numbers.drop(index=breaks)
    for (_, caption), rows in list(captions.items())[:_MOST_CAPTIONS]:
        # "Average" may be a rating, so the arithmetic must hold wherever the word stands.
        certain = rows == [len(frame) - 1] and re.fullmatch(_SUM, caption)
        if certain or all(_agrees(numbers, items, row, caption, breaks) for row in rows):
            found.update(rows)
    return found | _bare_sums(numbers.drop(index=list(found)), words)


def _split(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[pd.Series]]:
    """The outer columns, which are enough to tell, as numbers and as lower-case words."""
    numbers, words = {}, []
    for place in sorted({*range(frame.shape[1])[:20], *range(frame.shape[1])[-6:]}):
        column = frame.iloc[:, place].reset_index(drop=True)
        if column.dtype.kind in "iuf":
            values = column.astype(float)
        elif isinstance(column.iloc[0], list | np.ndarray):
            continue
        elif is_plain(cells := cells_of(column)):
            values = to_numbers(cells, ".")
        else:
            mark = max(".,", key=lambda mark: is_number(cells[:1000], mark).sum())
            numeric = is_number(cells, mark)
            words.append(as_text(column).str.lower().mask(numeric, ""))
            if 2 * numeric.sum() <= cells.count():
                continue
            values = to_numbers(cells.where(numeric), mark)
        if not is_id(column[:-1][:1000], place == 0):
            numbers[place] = values.where(np.isfinite(values))
    return pd.DataFrame(numbers, range(len(frame)), dtype=float), words


def _near(row: pd.Series, expected: pd.Series, share: float) -> pd.Series:
    """Equal but for rounding to the digits that are shown, or for a `share` of the value."""
    digits = row.map(lambda value: len(f"{value:.9f}".rstrip("0").partition(".")[2]))
    return (row - expected).abs() <= 0.501 * 10.0**-digits + share * expected.abs()


def _agrees(
    numbers: pd.DataFrame, items: pd.DataFrame, row: int, caption: str, breaks: np.ndarray
) -> bool:
    """Whether the row is what its caption says: of all items, or of those above or below it."""
    values = numbers.loc[row].dropna()
    above = items.index[items.index < row].max()
    start = max(breaks[breaks < above], default=-1)
    end = min(breaks[breaks > row], default=len(numbers))
    named = [f for word, f in _STATISTICS.items() if re.search(rf"(\b|_)({word})(\b|_)", caption)]
    for block in (items, items.loc[start:row], items.loc[row:end]):
        varied = values.index[block[values.index].nunique() > 1]
        for statistic in named if len(varied) else []:
            # One column of a few rows has a typical or extreme value by chance.
            sure = statistic is pd.DataFrame.sum or len(varied) > 1 or row == len(numbers) - 1
            near = _near(values[varied], statistic(block[varied]), 0.001).mean()
            if sure and near >= (0.5 if statistic is pd.DataFrame.sum else 0.75):
                return True
    return False


def _bare_sums(numbers: pd.DataFrame, words: list[pd.Series]) -> set[int]:
    """Rows with no caption that give themselves away by their arithmetic."""
    if len(numbers) < 4 or numbers.columns.empty:
        return set()
    blank: Any = numbers.index[:0]
    if words:
        blank = numbers.index[np.all([(w == "").to_numpy(bool)[numbers.index] for w in words], 0)]
    found, start = set(), 0
    for row in blank if len(blank) <= min(len(numbers) / 3, 200) else []:
        if _sums(numbers.loc[row], numbers.loc[start : row - 1]):
            found.add(row)
            start = row + 1
    rest = numbers.drop(index=list(found))
    found |= {row for row in rest.index[[0, -1]] if _sums(rest.loc[row], rest.drop(index=row))}
    last, others = rest.iloc[-1].dropna(), rest.iloc[:-1]
    # A mean is a likely item too, unless it is the one row with no words and has fractions.
    if list(blank) == [last.name] and len(last) > 1 and (last % 1 != 0).any():
        spread = others[last.index].std()
        close = (last - others[last.index].mean()).abs() < 0.02 * spread
        if (close & _near(last, others[last.index].mean(), 1e-9)).all():
            found.add(rest.index[-1])
    return found


def _sums(row: pd.Series, block: pd.DataFrame) -> bool:
    row = row.dropna()
    block = block[row.index]
    # Centred columns and those of a few entries add up to one of their values by chance.
    telling = ((block.abs() > 0).sum() >= 3) & (row.abs() > block.abs().max())
    equal = (row - block.sum()).abs() <= 1e-4 * row.abs() + 1e-9
    matches = (telling & equal).sum()
    return bool(matches >= (1 if len(block) >= 8 else 2) and 2 * equal.sum() >= len(row))
