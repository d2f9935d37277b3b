"""Refuse text that is nearly numbers, which as categories would be nonsense."""

import pandas as pd

from clustune.data.columns.cells import Cells
from clustune.data.notation import is_number, refusal
from clustune.errors import Setting

_AMOUNT = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
_CURRENCY = "(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|R\\$|US\\$|Rs\\.?|₹|kr)"
_COMPLEX = rf"\(?(?:{_AMOUNT} ?[-+] ?)?{_AMOUNT}[ij]\)?"
_QUANTITY = (
    rf"[<>~≤≥]? ?{_AMOUNT}( ?(?:[^\W\d_]|[°%\"'/])[^\d]{{0,14}}[23]?)|({_CURRENCY} ?){_AMOUNT}"
)
_UNITS = (
    r"(?:[kcmµμun]?(?:g|m|l|L|s|mol)|[kKMGT](?:B|Hz|Wh?)|Hz|lbs?|oz|ft|in|mi|mph|h|hrs?|min|sec"
    r"|(?:second|minute|hour|day|week|month|year|yr)s?|° ?[CF]?|%)[23²³.]?(?:/.+)?"
    f"|{_CURRENCY}"
)


def refuse_near_numbers(cells: Cells) -> None:
    text, distinct = cells.text, cells.distinct
    ways = Setting("drop", [cells.name]), Setting("categories", [cells.name])
    if (imaginary := distinct.str.fullmatch(_COMPLEX)).mean() > 0.5:
        split = "save its real and imaginary parts as columns"
        raise refusal(distinct[imaginary], "is a complex number", split, *ways)
    by_rows = 2 * is_number(text).sum() >= text.count()
    if by_rows or 2 * is_number(distinct).sum() > len(distinct):
        strays = distinct[~is_number(distinct, cells.decimal)]
        raise refusal(strays, "is not a number like the others", "correct it", *ways)
    if len(measured := _with_units(distinct)):
        raise refusal(measured, "is a number with text", "remove the unit", *ways)


def _with_units(distinct: pd.Series) -> pd.Series:
    """The values such as `5 mg`, if most are that or numbers. `1st` and `4G` are names."""
    sample = distinct[:1000].astype(object)
    parts = sample.str.extract(f"^(?:{_QUANTITY})$")
    units = parts[0].where(parts[0].notna(), parts[1]).dropna().astype(object)
    known = units.str.strip().str.fullmatch(_UNITS)
    shared = (units.map(units.value_counts()) >= 3) & ~units.str.fullmatch(
        r"(st|nd|rd|th)\b.*|[A-Z]"
    )
    measured = sample[units.index[known | shared]]
    most = len(sample) > 1 and 2 * (len(measured) + is_number(distinct[:1000]).sum()) > len(sample)
    return measured if most else measured[:0]
