"""Refuse text that is nearly numbers, which as categories would be nonsense."""

import re

import pandas as pd

from clustune.data.columns.categories import too_many
from clustune.data.columns.cells import Cells
from clustune.data.notation import is_number, refusal
from clustune.errors import Setting

_AMOUNT = r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?"
CURRENCY = (
    "(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|KRW|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN"
    r"|ZAR|TRY|RUB|AED|IDR|NGN|(?:US|CA|AU|NZ|HK|[RACS])?\$|Rs\.?|Rp|kr|zł|[€£¥₹₩₽₺₦₱₫₪฿])"
)
_COMPLEX = rf"\(?(?:{_AMOUNT} ?[-+] ?)?{_AMOUNT}[ij]\)?"
_QUANTITY = (
    rf"[<>~≤≥]? ?{_AMOUNT}( ?(?:[^\W\d_]|[°%\"'/])[^\d]{{0,14}}[23]?)|({CURRENCY} ?){_AMOUNT}"
)
UNITS = (
    r"(?:[kcmµμun]?(?:g|m|l|L|s|mol)|[kKMGT](?:B|Hz|Wh?)|Hz|lbs?|oz|ft|in|mi|mph|h|hrs?|min|sec"
    r"|(?:second|minute|hour|day|week|month|year|yr)s?|° ?[CF]?|%)[23²³.]?(?:/.+)?"
    f"|{CURRENCY}"
)
_END = rf"{CURRENCY}? ?\d[\d.,:]* ?[^\d\s+-]{{0,8}}"
_BAND = re.compile(
    rf"(?:[<>≤≥]=?|under|over|(?:less|more) than|up to) ?{_END}\D*"
    rf"|{_END} ?(?:\+|(?:or|and) (?:more|less|over|under|above))\D*"
    rf"|[\[(]?{_END} ?(?:[-\u2013]|to) ?{_END}\D*",
    re.IGNORECASE,
)
_MOST_BANDS = 20


def are_bands(cells: Cells) -> bool:
    """Answers such as `18-24`, `<1l` and `5+`. Among measurements, `<0.5` is a detection limit."""
    if not cells.is_text or len(cells.sample) > _MOST_BANDS:
        return False
    others = [cell for cell in cells.sample if not _is_band(cell)]
    if len(others) == len(cells.sample) or any(re.search(r"\d[.,]\d", cell) for cell in others):
        return False
    if any(re.search("[;|,]", cell) for cell in others if re.search(r"\d", cell)):
        return False  # Several are ticked.
    distinct = len(cells.distinct)
    return distinct <= _MOST_BANDS and not too_many(distinct, len(cells.text))


def _is_band(cell: str) -> bool:
    return bool(_BAND.fullmatch(cell)) and not re.fullmatch(_COMPLEX, cell)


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
    known = units.str.strip().str.fullmatch(UNITS)
    shared = (units.map(units.value_counts()) >= 3) & ~units.str.fullmatch(
        r"(st|nd|rd|th)\b.*|[A-Z]"
    )
    measured = sample[units.index[known | shared]]
    most = len(sample) > 1 and 2 * (len(measured) + is_number(distinct[:1000]).sum()) > len(sample)
    return measured if most else measured[:0]
