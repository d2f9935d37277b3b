"""How new rows differ from the fitted ones: in their columns, and in their clusters' shares."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustune.core.matrix import is_sparse
from clustune.data.columns.categories import Categories
from clustune.data.columns.dates import Dates
from clustune.data.columns.kind import Kind, Quantity
from clustune.data.columns.table import Table
from clustune.data.matrices.coding import Coding

_SHARES = np.r_[0.005, np.arange(1, 10) / 10, 0.995]  # of the fitted values, under each bound
_MEDIAN = 5  # its place among those
_MOST_COLUMNS = 500  # of one kind; more are pixels, genes or the like
_MOST_ROWS = 20_000
_LEAST_SHIFT = 0.1  # in a share of a column's values
_LEAST_SHARE_SHIFT = 0.02  # in a cluster's share
_STANDARD_ERRORS = 3.3  # A lesser shift may well be chance.
_FEWEST_TO_COMPARE = 10
_RANGES_AWAY = 5  # A value so far out makes its row novel.
_OTHER_UNIT = 1.5  # At least so many times larger or smaller, if most values are out of range,
_FAR_OTHER_UNIT = 50  # or so many times, however few they are.
_DIGITS = 3


@dataclass(frozen=True)
class Usual:
    """The fitted values of one kind, in outline. Each array has a column for each heading."""

    names: list[str]  # the kind's
    shares: (
        np.ndarray
    )  # of each category, or of the numbers up to each bound; the last, of the rest
    bounds: np.ndarray | None = None
    sizes: np.ndarray | None = None  # the same bounds, of the numbers without signs and zeros


def outline(coding: Coding, table: Table, rows: np.ndarray, ordinary: np.ndarray) -> list[Usual]:
    """Shares and medians are of the `rows`. Ranges are of the `ordinary` ones, none of them far."""
    found, unused = [], coding.unused
    for kind in coding.kinds:
        values = table.values_of(kind)[rows[:_MOST_ROWS]]
        if isinstance(kind, Categories):
            found.append(Usual(kind.names, _category_shares(kind, values)))
        elif (
            isinstance(kind, Quantity)
            and not is_sparse(values)
            and values.shape[1] <= _MOST_COLUMNS
        ):
            is_unused = [heading in unused for heading in kind.headings]
            values = np.where(is_unused, np.nan, values)
            near = np.where(is_unused, np.nan, table.values_of(kind)[ordinary[:_MOST_ROWS]])
            bounds, sizes = _bounds(near), _bounds(_sizes(near))
            sizes[_MEDIAN] = _bounds(_sizes(values))[_MEDIAN]
            found.append(Usual(kind.names, _number_shares(values, bounds), bounds, sizes))
    return found


def far_out(usual: list[Usual], table: Table) -> np.ndarray:
    """Whether each row has a value far beyond all that were fitted. Views may clip those away."""
    found = np.zeros(len(table), bool)
    for one, _, values in _paired(usual, table):
        if one.bounds is not None:
            low, high = one.bounds[[0, -1]]
            margin = np.where(high > low, _RANGES_AWAY * (high - low), np.inf)
            found |= ((values < low - margin) | (values > high + margin)).any(axis=1)
    return found


def other_units(usual: list[Usual], table: Table) -> Iterator[str]:
    for one, kind, values in _paired(usual, table, _MOST_ROWS):
        if one.sizes is None or not isinstance(kind, Quantity):
            continue
        if kind.one_scale or isinstance(kind, Dates):
            continue
        sizes = _sizes(values)
        # Only a column with values outside the fitted range can be.
        for at in np.flatnonzero(((sizes < one.sizes[0]) | (sizes > one.sizes[-1])).any(axis=0)):
            heading, new, old = kind.headings[at], sizes[:, at], one.sizes[:, at]
            if len(new := new[~np.isnan(new)]) and _is_in_another_unit(new, old):
                now, then = np.median(new), old[_MEDIAN]
                times = f"{float(f'{max(now / then, then / now):.2g}'):,g}"
                yield (
                    f"{heading!r} is about {times} times {'larger' if now > then else 'smaller'} "
                    f"than it was ({kind.written(now, _DIGITS)} against "
                    f"{kind.written(then, _DIGITS)}); if it is in other units, convert it"
                )


def column_shifts(usual: list[Usual], table: Table, fitted: int) -> list[str]:
    """The greatest first."""
    found = []
    for one, kind, values in _paired(usual, table, _MOST_ROWS):
        least = max(_LEAST_SHIFT, float(_by_chance(0.5, fitted, len(values))))
        if isinstance(kind, Categories):
            now = _category_shares(kind, values)
            place = np.abs(now - one.shares).argmax()
            level = [*(repr(level or "missing") for level in kind.levels), "rare or new"][place]
            said = (
                f"{kind.name!r} is {level} in {now[place]:.0%}, and was in {one.shares[place]:.0%}"
            )
            found.append((abs(now - one.shares)[place] - least, said))
        elif isinstance(kind, Quantity):
            found += [(shift - least, said) for shift, said in _number_shifts(one, kind, values)]
    return [said for excess, said in sorted(found, reverse=True) if excess >= 0]


def share_shifts(names: dict[int, str], old: np.ndarray, new: np.ndarray) -> list[str]:
    """`old` and `new` are the clusters' sizes. The greatest first."""
    before, now = old / old.sum(), new / max(new.sum(), 1)
    least = np.maximum(_LEAST_SHARE_SHIFT, _by_chance(before, old.sum(), new.sum()))
    said = [
        f"cluster {number} ({name}) has {share:.0%} of the rows, and had {was:.0%}"
        for (number, name), share, was in zip(names.items(), now, before, strict=True)
    ]
    excess = np.abs(now - before) - least
    return [said[place] for place in np.argsort(-excess, kind="stable") if excess[place] >= 0]


def _number_shifts(one: Usual, kind: Quantity, values: np.ndarray) -> Iterator[tuple[float, str]]:
    assert one.bounds is not None
    shares = _number_shares(values, one.bounds)
    for at, heading in enumerate(kind.headings):
        now, before = shares[:, at], one.shares[:, at]
        place = np.nan_to_num(np.abs(now - before)).argmax()
        if place == len(one.bounds):
            what = "missing"
        else:
            what = f"at most {kind.written(one.bounds[place, at], _DIGITS + 1)}"
        said = f"{heading!r} is {what} in {now[place]:.0%}, and was in {before[place]:.0%}"
        yield np.nan_to_num(abs(now - before)[place]), said


def _paired(
    usual: list[Usual], table: Table, most: int | None = None
) -> Iterator[tuple[Usual, Kind, np.ndarray]]:
    rows = slice(None, None, len(table) // (most or len(table) + 1) + 1)
    columns = {tuple(column.kind.names): column for column in table.columns}
    for one in usual:
        column = columns[tuple(one.names)]
        values = column.values[rows]
        yield one, column.kind, values.toarray() if is_sparse(values) else values


def _is_in_another_unit(new: np.ndarray, old: np.ndarray) -> bool:
    median, outside = np.median(new), ((new < old[0]) | (new > old[-1])).mean()
    factor = max(median / old[_MEDIAN], old[_MEDIAN] / median)
    if len(new) < _FEWEST_TO_COMPARE:
        # A small value is what any column that spans zero has now and then.
        return bool(
            outside == 1 and factor > _FAR_OTHER_UNIT and (median > old[-1] or len(new) > 2)
        )
    if factor > _FAR_OTHER_UNIT:  # The range of a skewed column spans many units.
        return bool(((new < old[1]) | (new > old[-2])).mean() > 0.75 and outside > 0.1)
    return bool(outside > 0.5 and factor > _OTHER_UNIT)


def _by_chance(share: float | np.ndarray, first: int, second: int) -> np.ndarray:
    if second < _FEWEST_TO_COMPARE:
        return np.full_like(share, np.inf)
    return _STANDARD_ERRORS * np.sqrt(share * (1 - share) * (1 / first + 1 / second))


def _bounds(values: np.ndarray) -> np.ndarray:
    ordered, known = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    places = np.outer(_SHARES, np.maximum(known - 1, 0)).round().astype(int)
    return np.take_along_axis(ordered, places, axis=0)


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.where(values == 0, np.nan, np.abs(values))


def _number_shares(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    missing = np.isnan(values).mean(axis=0)
    known = np.where(missing < 1, 1 - missing, np.nan)
    return np.vstack([*((values <= bound).mean(axis=0) / known for bound in bounds), missing])


def _category_shares(kind: Categories, values: np.ndarray) -> np.ndarray:
    shares = kind.encode(values).mean(axis=0)
    return np.append(shares, max(1 - shares.sum(), 0))
