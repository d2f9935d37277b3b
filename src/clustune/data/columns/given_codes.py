"""The values that a user says mean no answer, in all columns or in those that match a pattern."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clustune.core.matrix import as_floats, is_sparse
from clustune.data.notation import as_text
from clustune.data.options import folded
from clustune.data.sheet import Block, Sheet
from clustune.errors import InputError, suggest

GivenCodes = dict[str, list[str]]  # by a pattern of headings


def as_codes(given: Any) -> GivenCodes:
    """From one value, a list, or a mapping from patterns to either."""
    by_pattern = given if isinstance(given, Mapping) else {"*": given}
    codes = {}
    for pattern, values in by_pattern.items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        values = list(values) if is_list else [] if values is None else [values]
        if not all(isinstance(value, str | Real) for value in values):
            cause = f"the missing codes must be numbers or words, not {given!r}"
            raise InputError(cause, 'give them as [98] or as {"Q*": [-1]}')
        codes[str(pattern)] = [str(value).strip() for value in values]
    return codes if isinstance(given, Mapping) or codes["*"] else {}


def check_patterns(codes: GivenCodes, names: list[str]) -> None:
    for pattern in codes:
        if not any(_matches(name, pattern) for name in names):
            cause = f"no column matches {pattern!r} among the missing codes"
            raise InputError(cause, suggest(pattern, names))


def may_be_guessed(codes: GivenCodes, names: list[str]) -> np.ndarray:
    """A pattern with no values says that its columns have no codes."""
    closed = [pattern for pattern, values in codes.items() if not values]
    return np.array([not any(_matches(name, one) for one in closed) for name in names], bool)


def without_given_codes(sheet: Sheet, codes: GivenCodes) -> Sheet:
    if not any(codes.values()):
        return sheet
    cells = {name: _masked(column, _codes_of(name, codes)) for name, column in sheet.cells.items()}
    block = sheet.block and _masked_block(sheet.block, codes)
    return replace(sheet, cells=pd.DataFrame(cells, sheet.cells.index, copy=False), block=block)


def _matches(name: str, pattern: str) -> bool:
    return folded(name) == folded(pattern) or fnmatchcase(name.casefold(), pattern.casefold())


def _codes_of(name: Any, codes: GivenCodes) -> list[str]:
    return [code for pattern in codes if _matches(str(name), pattern) for code in codes[pattern]]


def _numbers(texts: Any) -> pd.Series:
    return pd.to_numeric(pd.Series(texts, dtype=object).str.replace(",", "."), errors="coerce")


def _masked(column: pd.Series, codes: list[str]) -> pd.Series:
    """98 may be written 98.0, and a word in any case."""
    if not codes:
        return column
    numbers = _numbers(codes).dropna()
    if column.dtype.kind in "iuf":
        return column.mask(column.isin(numbers))
    if column.dtype.kind == "M":
        dates = pd.to_datetime(codes, format="ISO8601", errors="coerce")
        return column.mask(column.dt.tz_localize(None).isin(dates))
    places, distinct = pd.factorize(as_text(column))
    coded = distinct.str.lower().isin([code.lower() for code in codes])
    coded |= _numbers(distinct).isin(numbers).to_numpy()
    return column.mask(coded[places]) if coded.any() else column


def _masked_block(block: Block, codes: GivenCodes) -> Block:
    X = as_floats(block.X).copy()
    for pattern, values in codes.items():
        chosen = np.array([_matches(name, pattern) for name in block.names])
        numbers = _numbers(values).dropna().to_numpy(float)
        numbers = np.union1d(numbers, numbers.astype(np.float32))  # A matrix is often of those.
        if is_sparse(X):
            X.data[np.isin(X.data, numbers) & chosen[X.indices]] = np.nan
        else:
            X[np.isin(X, numbers) & chosen] = np.nan
    return replace(block, X=X)
