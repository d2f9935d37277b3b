"""Numbers with a currency, a unit, or a letter for thousands or millions."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Quantity
from clustune.data.columns.near_numbers import CURRENCY, UNITS
from clustune.data.notation import TEXT, is_number, refusal, to_numbers
from clustune.errors import Note, Remark, Setting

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
_NAMING = re.compile(r"(st|nd|rd|th)\b.*|[A-Zij]")  # as in `1st` and `4G`, or imaginary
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

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Amounts | None":
        matches = list(filter(None, map(_match, cells.sample)))
        if 2 * len(matches) <= len(cells.sample):
            return None
        letters = {match["magnitude"] for match in matches} - {None}
        money = any(m["currency"] or re.fullmatch(CURRENCY, m["unit"] or "") for m in matches)
        scaled = money or bool(letters - _ALSO_UNITS)
        amounts = [amount for m in matches if (amount := _amount(m.string, scaled))]
        units = [amount.unit for amount in amounts if amount.unit]
        unit = max(units, key=units.count, default="")
        if not (money or _are_measures(amounts, unit, scaled)):
            return None
        notes.append(Remark(f"read {{}} as amounts{f' in {unit}' * bool(unit)}", [cells.name]))
        return cls([cells.name], unit, scaled, _decimal(amounts, cells, cells.decimal))

    def read(self, source: Source) -> np.ndarray:
        """A number without a unit has the column's."""
        cells = source[self.name]
        if cells.holds_numbers and np.isfinite(cells.stored.dropna()).all():
            return cells.stored.to_numpy(float, na_value=np.nan)[:, None]
        ways = Setting("drop", self.names), Setting("categories", self.names)
        places, distinct = pd.factorize(cells.text)
        found = [_amount(cell, self.scaled) for cell in distinct]
        amounts = [amount or _Amount("", 1, "") for amount in found]
        foreign = [_bare(amount.unit) not in ("", _bare(self.unit)) for amount in amounts]
        if any(foreign):
            problem = f"is not in the unit of the others, {self.unit or 'which have none'}"
            wrong = cells.text[places == foreign.index(True)]
            raise refusal(wrong, problem, "convert them to one unit", *ways)
        decimal = _decimal(amounts, cells, self.decimal)
        digits = pd.Series([amount.digits for amount in amounts], dtype=TEXT)
        if not (readable := is_number(digits, decimal)).all():
            wrong = cells.text[places == readable.argmin()]
            raise refusal(wrong, "is not an amount like the others", "correct it", *ways)
        values = to_numbers(digits, decimal) * [amount.factor for amount in amounts]
        return np.append(values, np.nan)[places, None]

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


def _bare(unit: str) -> str:
    """`Kg` is `kg` and `years` is `year`, but `mW` is not `MW` and `ms` is not `m`."""
    unit = unit.replace(" ", "").replace("mL", "ml").removesuffix(".")
    unit = unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
    return unit if unit[:1] in "mM" and len(unit) <= 3 else unit.lower()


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
    sharing = sum(_bare(amount.unit) == _bare(unit) for amount in amounts)
    if _NAMING.fullmatch(unit):
        return unit.isupper() and sharing == len(amounts) and not may_be_names
    return sharing >= _FEWEST_TO_SHARE_A_UNIT and 2 * sharing > len(amounts)


def _decimal(amounts: list[_Amount], cells: Cells, usual: str) -> str:
    """The usual mark, unless the other reads more of them."""
    if cells.decimal_given:
        return cells.decimal
    digits = pd.Series([amount.digits for amount in amounts], dtype=TEXT)
    return max([usual, ".", ","], key=lambda mark: is_number(digits, mark).sum())
