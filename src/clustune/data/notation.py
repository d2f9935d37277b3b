"""Cells as text, and numbers as people and spreadsheets write them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from clustune.errors import InputError, Note, Remark, Setting

TEXT = "string[pyarrow]"
MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null", "<NA>"]
# Words that say there is no value, in lower case. As a category, they may be an answer even so.
NO_ANSWER = (
    r"\?+|n[./ ]? ?a\.?|unk\.?|unknown|missing|blank|empty|tb[acd]|refused?|undefined|undisclosed"
    r"|unspecified|unlabell?ed|don.?t know|unsure|no (answer|data|response)|prefer not to \w+"
    r"|not (applicable|available|known|recorded|reported|specified|stated|sure)"
)
_GAP = " \u00a0\u202f\u2009'\u2019"
_MONEY = "[$€£¥]"
PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
_FEWEST_GROUPED = 5


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def as_text(column: pd.Series) -> pd.Series:
    """Stripped text; a missing value is empty."""
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(cell_text)
    return column.astype(TEXT).fillna("").str.strip().str.normalize("NFC").astype(TEXT)


def cells_of(column: pd.Series) -> pd.Series:
    """A feature's text, with the usual ways of writing "missing" as missing."""
    text = column if column.dtype == TEXT else as_text(column)
    return text.mask(text.isin(MISSING))


def joined(columns: Iterable[pd.Series]) -> np.ndarray:
    """Each row's texts, with a space between them."""
    return np.array([" ".join(filter(None, row)) for row in zip(*columns, strict=True)], object)


def refusal(cells: pd.Series, problem: str, *remedies: Any) -> InputError:
    """An error about the first of these cells."""
    where = f"column {cells.name!r}, row {cells.index[0]}"
    return InputError(f"{where}: {cells.iloc[0][:60]!r} {problem}", *remedies)


def _pattern(decimal: str) -> str:
    other = "," if decimal == "." else "."
    whole = rf"(\d+|[1-9]\d{{0,2}}([{other}{_GAP}]\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})"
    number = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    body = rf"({_MONEY}[{_GAP}]?)?{number}([{_GAP}]?({_MONEY}|%))?"
    return rf"(({_MONEY}?[-+\x{{2212}}])?{body}|\({body}\)|{_MONEY}?{whole}[{decimal}]\d+-)"


def with_zeros(cells: pd.Series) -> pd.Series:
    """Excel's accounting format writes zero as a dash beside the currency."""
    return cells.mask(cells.str.fullmatch(rf"{_MONEY}\s*-|-\s*{_MONEY}", na=False), "0")


def is_number(cells: pd.Series, decimal: str | None = None) -> np.ndarray:
    """Which cells are numbers under this decimal mark, or under either."""
    pattern = _pattern(decimal) if decimal else f"({_pattern('.')}|{_pattern(',')})"
    return cells.str.fullmatch(pattern).to_numpy(bool, na_value=False)


def decimal_mark(columns: Iterable[pd.Series], usual: str | None, points: int = 0) -> str:
    """The decimal mark that a file's numbers prove, else the `usual` one of its format.

    `1,234` proves nothing, and is refused if nothing else does. `points` counts proofs of a
    decimal point in other columns.
    """
    proofs, doubtful = +Counter({".": points}), None
    for cells in columns:
        own, either = _proofs(cells)
        proofs += own
        either = either[~either.str.contains(usual, regex=False)] if usual else either
        doubtful = either if doubtful is None and len(either) else doubtful
    if proofs:
        return max(".,", key=lambda mark: proofs[mark])
    if doubtful is not None:
        marks = Setting("decimal", "."), Setting("decimal", ",")
        problem = "may have a decimal mark or a thousands separator"
        raise refusal(doubtful, problem, "store the column as numbers", *marks)
    return usual or "."


def own_mark(cells: pd.Series, usual: str) -> str:
    """A column that was pasted in from elsewhere may prove another mark than its file's."""
    if not cells.str.contains("," if usual == "." else ".", regex=False).any():
        return usual
    proofs = _proofs(cells)[0]
    return max([usual, ".", ","], key=lambda mark: proofs[mark])


def _proofs(cells: pd.Series) -> tuple[Counter[str], pd.Series]:
    """How many cells prove each mark, and the cells that can be read with either."""
    has_mark = cells.str.contains("[.,]", na=False)
    if (marked := cells[has_mark]).empty:
        return Counter(), marked
    point, comma = is_number(marked, "."), is_number(marked, ",")
    proofs = Counter({".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())})
    either = marked[point & comma]
    if len(either) == len(marked) and either.str.contains(",", regex=False).all():
        # Dollars have a decimal point. And fractions that may be left off vary in their length.
        beside_whole = cells[~has_mark].str.fullmatch(r"\D?[1-9]\d*\D?").any()
        grouped = beside_whole and either.nunique() >= _FEWEST_GROUPED
        proofs["."] += int(grouped or either.str.match("-?[$£¥]").all())
    return +proofs, either


def thousands_notes(cells: pd.Series, decimal: str) -> list[Note]:
    """Say so if `1.100` is a thousand and one hundred on the word of other cells alone."""
    other = "," if decimal == "." else "."
    grouped = cells[cells.str.contains(other, regex=False, na=False)]
    grouped = grouped[is_number(grouped, decimal)]
    if grouped.empty or not is_number(grouped, other).all():
        return []
    read = f"read the {other!r} of {grouped.iloc[0]!r} as a thousands separator"
    remedy = Setting("decimal", {cells.name: other}, "if it is a decimal mark")
    return [Remark(f"in column {cells.name!r}, {read}", remedies=(remedy,))]


def is_plain(cells: pd.Series) -> bool:
    """Whether all are numbers as a program writes them, or missing."""
    return bool(cells.str.fullmatch(f"({PLAIN})").all())


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Cells that `is_number` accepts, or missing ones, as floats."""
    if decimal == "." and is_plain(cells):
        return _floats(cells)
    digits = cells.str.replace("\u2212", "-").str.replace("(", "-", regex=False)
    digits = digits.str.replace("^(.*)-$", r"-\1", regex=True)  # as ledgers write a debt
    digits = digits.str.replace(rf"[^0-9eE+\-{decimal}]", "", regex=True).str.replace(",", ".")
    return _floats(digits) / np.where(cells.str.endswith("%", na=False), 100, 1)


def _floats(cells: pd.Series) -> pd.Series:
    values = cells.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    return pd.Series(values, cells.index, name=cells.name)
