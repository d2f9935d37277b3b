"""Numbers with a currency, a unit, or a letter for thousands or millions."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Quantity
from clustune.data.columns.units import CURRENCY, UNITS, conversion
from clustune.data.notation import TEXT, is_number, to_numbers, with_zeros

_MAGNITUDES = {
    1e3: "k K thousand",
    1e4: "万",
    1e5: "lakh lakhs",
    1e6: "m M mn Mn MM mm mio Mio million Million",
    1e7: "crore crores Cr",
    1e8: "亿 億",
    1e9: "b B bn Bn BN billion Billion",
    1e12: "T tn trillion Trillion",
}
_FACTORS = {name: factor for factor, names in _MAGNITUDES.items() for name in names.split()}
_ALSO_UNITS = {"m", "mm", "b", "T"}  # They are magnitudes only in money, or beside others.
_SAME_CURRENCY = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥"}
_AMOUNT = re.compile(
    rf"(?P<sign>[-+\u2212]?)(?:(?P<currency>{CURRENCY})\s?)?(?P<late_sign>[-\u2212]?)"
    r"(?P<digits>\.?\d(?:[\d.,'\s]*\d)?(?:[eE][-+]?\d+)?)\s?"
    rf"(?:(?P<magnitude>{'|'.join(_FACTORS)})(?![\w/²³])\s?)?"
    rf"(?P<unit>{CURRENCY}|(?:[^\W\d_]|[°%\"'/])[^\d]{{0,14}}[23]?)?"
)
# What follows the digits of a name, as in `1st`, `4G`, `1/2`, `2012PASS` and `8GB RAM`.
_NAMING = re.compile(r"(st|nd|rd|th)\b.*|[A-Zij]|/\d|[A-Z]{4,}|.+ [A-Z]+")
_FEWEST_TO_SHARE_A_UNIT = 3  # distinct values, where the unit is no known one
_MOST_NAMES = 10  # So few whole numbers with a letter are names, as `4K` and `8K` are.


class _Amount(NamedTuple):
    digits: str
    factor: float  # with the sign
    unit: str


@dataclass(frozen=True)
class Amounts(Quantity):
    unit: str  # or currency, if any
    scaled: bool  # whether `m` stands for millions
    decimal: str

    one = "an amount"

    @property
    def description(self) -> str:
        return f"amounts in {self.unit}" if self.unit else "amounts"

    @classmethod
    def recognise(cls, cells: Cells) -> "Amounts | None":
        matches = list(filter(None, map(_match, cells.sample)))
        if 2 * len(matches) <= len(cells.sample):
            return None
        letters = {match["magnitude"] for match in matches} - {None}
        money = any(m["currency"] or re.fullmatch(CURRENCY, m["unit"] or "") for m in matches)
        scaled = money or bool(letters - _ALSO_UNITS)
        amounts = [amount for m in matches if (amount := _amount(m.string, scaled))]
        units = Counter(amount.unit for amount in amounts if amount.unit)
        unit = max(units, key=units.__getitem__, default="")
        if not (money or _are_measures(amounts, unit, scaled)):
            return None
        is_converted = any(conversion(other, unit) not in (None, 1) for other in units)
        if is_converted and len(cells.sample) <= min(_MOST_NAMES, len(cells.text) / 3):
            return None  # A few sizes, each in the unit that suits it, are a menu's categories.
        return cls([cells.name], unit, scaled, _decimal(amounts, cells, cells.decimal))

    def read(self, source: Source) -> np.ndarray:
        """A number without a unit has the column's, and one in another unit is converted."""
        cells = source[self.name]
        if cells.holds_numbers:
            numbers = cells.stored.to_numpy(float, na_value=np.nan)
            return np.where(np.isfinite(numbers), numbers, np.nan)[:, None]
        places, distinct = pd.factorize(with_zeros(cells.text))
        amounts = [_amount(cell, self.scaled) or _Amount("", 1, "") for cell in distinct]
        decimal = _decimal(amounts, cells, self.decimal)
        digits = pd.Series([amount.digits for amount in amounts], dtype=TEXT)
        values = to_numbers(digits.where(is_number(digits, decimal)), decimal)
        values = values * [amount.factor for amount in amounts]
        sizes = np.array([conversion(one.unit or self.unit, self.unit) for one in amounts], float)
        return np.append(values * sizes, np.nan)[places, None]

    def fault(self, cell: str) -> str:
        amount = _amount(cell, self.scaled)
        if amount and amount.unit and not conversion(amount.unit, self.unit):
            return f"is not in the unit of the others, {self.unit or 'which have none'}"
        return super().fault(cell)

    def written(self, value: float, digits: int) -> str:
        number = super().written(abs(value), digits)
        sign = "-" * bool(value < 0)
        if self.unit in _SAME_CURRENCY.values():
            return f"{sign}{self.unit}{number}"
        return f"{sign}{number} {self.unit}".strip()


def _match(cell: str) -> re.Match[str] | None:
    is_debt = cell.startswith("(") and cell.endswith(")")
    return _AMOUNT.fullmatch(f"-{cell[1:-1]}" if is_debt else cell)


def _amount(cell: str, scaled: bool) -> _Amount | None:
    if not (match := _match(cell)):
        return None
    factor = -1.0 if match["late_sign"] or match["sign"].strip("+") else 1.0
    magnitude, unit = match["magnitude"] or "", match["unit"] or ""
    if scaled or magnitude not in _ALSO_UNITS:
        factor *= _FACTORS.get(magnitude, 1)
    else:
        unit = f"{magnitude} {unit}"
    parts = (_SAME_CURRENCY.get(part, part) for part in (match["currency"], unit.strip()) if part)
    return _Amount(match["digits"], factor, " ".join(dict.fromkeys(parts)))


def _are_measures(amounts: list[_Amount], unit: str, scaled: bool) -> bool:
    whole = all(amount.digits.isdecimal() for amount in amounts)
    may_be_names = whole and len(amounts) <= _MOST_NAMES
    if not unit:
        return scaled and not may_be_names
    with_unit = [amount for amount in amounts if amount.unit or amount.digits == "0"]
    if 2 * len(with_unit) <= len(amounts):
        return False
    if re.fullmatch(UNITS, unit):
        return len(amounts) > 1
    sharing = sum(bool(conversion(amount.unit, unit)) for amount in amounts)
    if _NAMING.fullmatch(unit):
        return unit.isupper() and sharing == len(amounts) and not may_be_names
    return sharing >= _FEWEST_TO_SHARE_A_UNIT and 2 * sharing > len(amounts)


def _decimal(amounts: list[_Amount], cells: Cells, usual: str) -> str:
    """The usual mark, unless the other reads more of them."""
    if cells.decimal_given:
        return cells.decimal
    digits = pd.Series([amount.digits for amount in amounts], dtype=TEXT)
    return max([usual, ".", ","], key=lambda mark: is_number(digits, mark).sum())
