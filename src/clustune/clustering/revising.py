"""Correct a clustering. Each function gives a new result, and leaves the old one as it was."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from clustune.clustering.clusters import Grouping
from clustune.clustering.model import CLOSE_CALL
from clustune.clustering.naming import checked_name, plain_name
from clustune.clustering.result import Result
from clustune.core.digests import digest
from clustune.errors import InputError
from clustune.scoring.agreement import crosstab

_SAME_CLUSTER = 0.5  # Jaccard's index. Above a half, a cluster can match only one other.
_GONE = 0.25  # of its earlier share of the rows
_NOTABLE = 0.1  # of a cluster's rows


def fingerprint(result: Result) -> str:
    """It changes with anything that the numbers and the names in a command depend on."""
    model = result.model
    found = [[one.parts.tolist(), one.sizes.tolist()] for one in model.clusterings]
    current = [model.current.which, model.current.homes.tolist(), sorted(model.names.items())]
    return digest([found, current])[:8]


def with_alternative(result: Result, which: Any) -> Result:
    return _with(result, result.model.as_found(which))


def with_level(result: Result, level: Any) -> Result:
    result.model.require_search("levels")
    if level not in range(count := len(result.levels)):
        raise InputError(f"there is no level {level!r}", f"choose 0 to {count - 1}")
    return _with(result, result.levels[int(level)])


def revised(
    result: Result,
    merges: Iterable[Iterable[Any]] = (),
    splits: Iterable[Any] = (),
    names: Mapping[Any, Any] | None = None,
) -> Result:
    """All numbers are those from before the changes."""
    before = grouping = result.current
    groups = [_numbers(before, numbers) for numbers in merges]
    splits = _numbers(before, splits)
    given = dict(zip(_numbers(before, names or {}), (names or {}).values(), strict=True))
    if any(len(numbers) < 2 for numbers in groups):
        raise InputError("a merge takes two different clusters or more", "list them all")
    if both := {number for numbers in groups for number in numbers} & set(splits):
        raise InputError(f"cluster {min(both)} cannot be merged and split at once", "do one first")

    def now(number: int) -> int:
        return int(grouping.homes[before.homes == number].min())

    for numbers in groups:
        grouping = grouping.merged([now(number) for number in numbers])
    for place, number in enumerate(splits, 1):
        result.model.require_search("a split")
        grouping = result.model.clustering.split(grouping, number, before.numbers[-1] + place)

    kept = _names_to_keep(result, {number: now(number) for number in before.numbers}, splits)
    chosen = {now(number): checked_name(name) for number, name in given.items()}
    if len(chosen) < len(given):
        raise InputError("a merged cluster was given two names", "keep one")
    kept |= chosen
    if twice := [name for name in chosen.values() if list(kept.values()).count(name) > 1]:
        raise InputError(f"two clusters would be named {twice[0]!r}", "choose another name")
    settled = {grouping.key(number): name for number, name in kept.items()}
    grouping = grouping if before.has_holes else grouping.closed_up()
    return _with(result, grouping, settled, chosen.values())


def like(result: Result, earlier: Result, placed: np.ndarray) -> tuple[Result, list[str]]:
    """With the numbers and names of the `earlier` clusters that come again, and what has changed.

    `placed` has the earlier cluster of each of the new rows.
    """
    old_names = earlier.names(earlier.current)
    again = _matches(result.labels(result.current), placed)
    result = _renumbered(result, again, max(old_names), close_up=False)
    grouping = result.current
    kept = {n: old_names[n] for n in again.values() if old_names[n] != plain_name(n)}
    settled = {grouping.key(number): name for number, name in kept.items()}
    result = _with(result, grouping, settled, earlier.model.given_names)
    said = [f"{len(again)} of the {len(old_names)} earlier clusters came again."]
    return result, said + _fates(result, earlier, placed)


def _fates(result: Result, earlier: Result, placed: np.ndarray) -> list[str]:
    """Of the clusters that did not come again: whose rows they now have, or who has theirs."""
    names, old_names = result.names(result.current), earlier.names(earlier.current)
    labels, weights = result.labels(result.current), result.require_rows("--like").table.row_weights
    sizes, said = earlier.sizes(earlier.current), []

    def among(others: np.ndarray, inside: np.ndarray, named: dict[int, str]) -> list[str]:
        held = np.bincount(others[inside] + 1, weights[inside], max(named) + 2)
        return [f"{n} ({name})" for n, name in named.items() if held[n + 1] > _NOTABLE * held.sum()]

    for number in (number for number in names if number not in old_names):
        inside = labels == number
        is_new = 2 * weights[inside & (placed < 0)].sum() >= weights[inside].sum()
        sources = [] if is_new else among(placed, inside, old_names)
        origin = f", with rows of the earlier {' and '.join(sources)}" * bool(sources)
        said.append(f"Cluster {number} ({names[number]}) is new{origin}.")
    for (number, name), share in zip(old_names.items(), sizes / sizes.sum(), strict=True):
        if number in names:
            continue
        if weights[inside := placed == number].sum() <= _GONE * share * weights.sum():
            fate = "is gone"
        elif len(homes := among(labels, inside, names)) == 1:
            fate = f"has joined cluster {homes[0]}"
        else:
            fate = f"is now spread over {' and '.join(homes) or 'many clusters'}"
        said.append(f"Cluster {number} ({name}) {fate}.")
    return said


def in_place_of(result: Result, earlier: Result) -> Result:
    """A new search of the same rows keeps how they were read, and what their user knows them by."""
    old, names = earlier.model, earlier.names(earlier.current)
    again = _matches(result.labels(result.current), earlier.labels(earlier.current))
    given = {
        result.current.key(n): names[was]
        for n, was in again.items()
        if names[was] in old.given_names
    }
    result = _renumbered(result, again, max(names), close_up=not earlier.current.has_holes)
    notes = [note for note in old.require_search("notes").notes if CLOSE_CALL not in note]
    notes += result.model.require_search("notes").notes
    model = result.model.with_notes(list(dict.fromkeys(notes)))
    model = replace(model, reading=old.reading, id_columns=old.id_columns, summary=old.summary)
    return _with(replace(result, model=model), model.current, given, given.values())


def _renumbered(result: Result, again: dict[int, int], highest: int, close_up: bool) -> Result:
    """The pick's clusters take the numbers in `again`, or else new ones above the `highest`."""
    fresh = [number for number in result.current.numbers if number not in again]
    numbers = again | {number: highest + place for place, number in enumerate(fresh, 1)}
    grouping = Grouping(0, np.array([numbers[number] for number in result.current.homes]))
    grouping = grouping.closed_up() if close_up else grouping
    pick, *others = result.model.clusterings
    clusterings = [replace(pick, homes=grouping.homes), *others]
    return replace(result, model=replace(result.model, clusterings=clusterings, current=grouping))


def _matches(labels: np.ndarray, earlier: np.ndarray) -> dict[int, int]:
    shared = crosstab(labels + 1, earlier + 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    now, before = np.nonzero((shared / np.maximum(either, 1))[1:, 1:] > _SAME_CLUSTER)
    return dict(zip(now.tolist(), before.tolist(), strict=True))


def _names_to_keep(result: Result, fates: dict[int, int], splits: list[int]) -> dict[int, str]:
    """By the new numbers. A changed cluster is named afresh, unless its user had named it."""
    names, kept = result.names(result.current), {}
    sizes = dict(zip(names, result.sizes(result.current), strict=True))
    for number in set(fates.values()):
        sources = sorted((old for old in fates if fates[old] == number), key=lambda n: -sizes[n])
        own = [names[old] for old in sources if names[old] != plain_name(old)]
        if chosen := [name for name in own if name in result.model.given_names]:
            kept[number] = chosen[0]
        elif own and ((len(sources) == 1 and number not in splits) or not result.rows):
            kept[number] = " + ".join(own)
    return kept


def _numbers(grouping: Grouping, given: Iterable[Any]) -> list[int]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"{given!r} is no list of clusters", "give their numbers, such as [3, 5]")
    known, given = grouping.numbers, list(given)
    for number in given:
        if isinstance(number, bool) or not isinstance(number, Integral) or number not in known:
            raise InputError(f"there is no cluster {number!r}", f"choose {known[0]} to {known[-1]}")
    return list(dict.fromkeys(map(int, given)))


def _with(
    result: Result,
    grouping: Grouping,
    names: dict[str, str] | None = None,
    given: Iterable[str] = (),
) -> Result:
    model = replace(
        result.model,
        current=grouping,
        names=result.model.names | (names or {}),
        given_names=list(dict.fromkeys([*result.model.given_names, *given])),
    )
    return replace(result, model=model)
