"""Answers such as `18-24`, `<1l` and `5+`, which are categories for all their digits."""

import re

from clustune.data.columns.categories import Categories, too_many
from clustune.data.columns.cells import Cells
from clustune.data.columns.numbers import COMPLEX
from clustune.data.columns.units import CURRENCY

_END = rf"{CURRENCY}? ?\d[\d.,:]* ?[^\d\s+-]{{0,8}}"
_BAND = re.compile(
    rf"(?:[<>≤≥]=?|under|over|(?:less|more) than|up to) ?{_END}\D*"
    rf"|{_END} ?(?:\+|(?:or|and) (?:more|less|over|under|above))\D*"
    rf"|[\[(]?{_END} ?(?:[-\u2013]|to) ?{_END}\D*",
    re.IGNORECASE,
)
_MOST_BANDS = 20


def recognise_bands(cells: Cells) -> Categories | None:
    if not cells.is_text or len(cells.distinct) > _MOST_BANDS:
        return None
    others = [cell for cell in cells.distinct if not _is_band(cell)]
    if len(others) == len(cells.distinct) or too_many(len(cells.distinct), len(cells.text)):
        return None
    if any(re.search(r"\d[.,]\d", cell) for cell in others):
        return None  # Among measurements, `<0.5` is a detection limit.
    if any(re.search("[;|,]", cell) for cell in others if re.search(r"\d", cell)):
        return None  # Several are ticked.
    return Categories([cells.name])


def _is_band(cell: str) -> bool:
    return bool(_BAND.fullmatch(cell)) and not re.fullmatch(COMPLEX, cell)
