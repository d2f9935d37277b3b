"""Postcodes, phone numbers and other digits that name a thing instead of measuring it."""

import re
from dataclasses import dataclass

from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Cells
from clustune.data.columns.headings import says, words_of

_HEADING = re.compile(
    r"\b(zip|zipcode|postcode|postalcode|postal|plz|pincode|fips|naics|isbn|ean|upc|gtin|sku|ssn"
    r"|barcode|iban|imei|(account|card|serial|customer|invoice|branch|store) (number|no|nr))"
    r"( \d+)?$"
    r"|\b(zip|post|postal|pin|area|country|state|county|region|store|product|item|branch|sort)"
    r" code\b"
)
_PHONE = re.compile(r"\b(phone|telephone|tel|mobile|fax|phonenumber)( (number|no|nr|\d))?$")
_SHORTEST_PHONE = 7  # digits; a column `mobile` may also count visits
_PADDED = r"0\d{2,}"  # `07` is just as often a day or an hour.
_OF_A_QUANTITY = "time|hhmm|age|count|amount|price|total|day|doy|score|degrees|bearing|direction"


@dataclass(frozen=True)
class Codes(Categories):
    @property
    def description(self) -> str:
        return "codes, not as quantities"

    @classmethod
    def recognise(cls, cells: Cells) -> "Codes | None":
        return cls([cells.name]) if _is_named(cells) or _is_padded(cells) else None


def _is_named(cells: Cells) -> bool:
    words = " ".join(words_of(cells.name))
    if _PHONE.search(words):
        fewest_digits = _SHORTEST_PHONE
    elif _HEADING.search(words):
        fewest_digits = 1
    else:
        return False
    if says(cells.name, "per|by|in|of|has|same") or cells.holds_lists:
        return False
    if any(re.fullmatch(r"-?\d+\.\d*[1-9]\d*", cell) for cell in cells.sample):
        return False
    long = sum(sum(map(str.isdigit, cell)) >= fewest_digits for cell in cells.sample)
    return 2 * long > len(cells.sample) > 2


def _is_padded(cells: Cells) -> bool:
    if cells.numbers is not None or not cells.is_text:
        return False
    if not cells.text.str.fullmatch(_PADDED).any():
        return False
    digits = cells.text.str.fullmatch(r"\d[\d -]*").all()
    return bool(digits) and not says(cells.name, _OF_A_QUANTITY)
