"""report.html: one page that holds its data and its plotting library."""

import math
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined
from plotly.offline import get_plotlyjs

from clustune.clustering.clusters import Grouping
from clustune.clustering.given import Given
from clustune.clustering.report import sample, wording
from clustune.clustering.report.figures import (
    MOST_FIGURES,
    Figure,
    Tally,
    described_columns,
    outcome_figures,
)
from clustune.clustering.result import Result
from clustune.clustering.revising import fingerprint
from clustune.data.columns.dates import Dates
from clustune.data.columns.prose import SHOWN_CHARACTERS

_SCRIPTS = ("state", "changes", "figures", "map", "columns", "rows", "clusters", "page")
_MOST_RULED = 40  # clusters, in a view other than the current one
_MOST_TOLD = 100  # In a view with more clusters, each has only
_FEW_TRAITS = 2  # so many traits.
_TABLE_COLUMNS, _FEWEST_TELLING = 9, 6  # of the shaded table
_RELATIONS = {"finer": "finer", "coarser": "coarser", "different": "cuts across"}


def render(result: Result, given: Given, folder: Path, news: list[str]) -> str:
    typical = [row for one in result.portraits(result.current).values() for row in one.typical[:1]]
    held, mapped = sample.held_rows(result, given, typical)
    maps, axes = sample.maps_of(result, held, mapped)
    search = result.model.require_search("a report")
    data = {
        "rows": search.rows,
        "total": search.total,
        "weights": sample.weights_of(result, held),
        "others": sample.others_of(result, given, held),
        "outcome": result.model.outcome and result.model.outcome.name,
        "mapped": mapped,
        "keys": {name: given.keys[name].iloc[held].tolist() for name in given.keys},
        "ids": list(given.keys.columns[1:]) or ["row"],
        "columns": sample.columns_of(result, given, held),
        "maps": maps,
        "neighbours": sample.neighbours_of(result, held),
        "views": [about | _view(result, given, one, held) for about, one in _offered(result)],
        "revise": wording.command("revise", folder),
        "state": fingerprint(result),
    }
    here = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string((here / "page.html").read_text("utf-8")).render(
        data=data,
        name=given.file,
        search=search,
        news=news,
        axes=axes,
        held=len(held),
        cut_at=SHOWN_CHARACTERS,
        nothing_found=wording.nothing_found(result),
        how_counted=wording.how_counted(result, given),
        has_all_columns=sample.has_all_columns(result, given),
        assign=wording.command("assign", folder),
        plotly=get_plotlyjs(),
        style=(here / "page.css").read_text("utf-8"),
        script="\n".join((here / "scripts" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
    )


def _offered(result: Result) -> list[tuple[dict[str, str], Grouping]]:
    """The current clusters first. Each comes with the option of `revise` that would take it."""
    current, found = result.current, []
    title = "As revised" if result.model.revised else "The pick"
    for number, level in enumerate(result.levels):
        if level is not current:
            found.append((f"level-{number}", f"Level {number}", f"--level {number}", level))
    for which in range(len(result.model.clusterings)):
        if not (other := result.model.as_found(which)).is_like(current):
            name = f"Alternative {which}" if which else "The pick"
            found.append((f"alternative-{which}", name, f"--use {which}", other))
    return [
        ({"id": id, "title": title, "option": option}, grouping)
        for id, title, option, grouping in [("current", title, "", current), *found]
    ]


def _view(result: Result, given: Given, grouping: Grouping, held: np.ndarray) -> dict[str, Any]:
    labels, clustering = result.labels(grouping), result.model.clusterings[grouping.which]
    relation, likeness = result.relation(grouping, result.current)
    weights, width = result.require_rows("a report").table.weights, result.current.numbers[-1] + 2
    shared = np.bincount((labels + 1) * width + result.labels(result.current) + 1, weights)
    pairs = np.flatnonzero(shared)
    confidence = 1000 * result.confidence(grouping, held)
    return {
        "alarms": wording.alarms(result, grouping),
        "relation": _RELATIONS[relation],
        "likeness": round(likeness, 2),
        "made": f"{clustering.method}, on the representation {clustering.params['representation']}",
        "map": clustering.assigner,
        "labels": labels[held].tolist(),
        "which": grouping.which,
        "homes": grouping.homes.tolist(),
        "closesUp": not grouping.has_holes,
        "confidence": confidence.round().astype(int).tolist(),
        "shared": np.column_stack([pairs // width - 1, pairs % width - 1, shared[pairs]]).tolist(),
        "figures": _figures(result, given, grouping),
        "clusters": _clusters(result, given, grouping, held),
    }


def _figures(result: Result, given: Given, grouping: Grouping) -> list[dict[str, Any]]:
    tally = Tally(result, grouping)
    described = [tally.of(column) for column in described_columns(result, given)]
    each = max(MOST_FIGURES // max(len(described), 1), 1)
    roles = {
        "outcome": outcome_figures(result, grouping),
        "described": [one for own in described for one in own[:each]][:MOST_FIGURES],
    }
    room = _TABLE_COLUMNS - sum(map(len, roles.values()))
    roles["clustered"] = tally.telling(max(room, _FEWEST_TELLING))
    return [
        {"heading": one.heading, "role": role, "unit": _unit(one), "sums": one.sums.tolist()}
        for role, figures in roles.items()
        for one in figures
    ]


def _unit(figure: Figure) -> str | list[str]:
    """For a plain mean, what stands before and after the number."""
    if figure.kind is None:
        return "share"
    return "date" if isinstance(figure.kind, Dates) else figure.kind.written(1, 1).split("1", 1)


def _clusters(
    result: Result, given: Given, grouping: Grouping, held: np.ndarray
) -> list[dict[str, Any]]:
    count, places = len(grouping.numbers), {row: place for place, row in enumerate(held.tolist())}
    rules = result.rules(grouping) if grouping is result.current or count <= _MOST_RULED else {}
    names, stabilities = result.names(grouping), result.stabilities(grouping)
    described, found = wording.sentences(result, given, grouping), []
    portraits = result.portraits(grouping).items()
    for (number, portrait), size in zip(portraits, result.sizes(grouping).tolist(), strict=True):
        rule, traits = (
            rules.get(number),
            portrait.traits[: _FEW_TRAITS if count > _MOST_TOLD else None],
        )
        found.append(
            {
                "number": number,
                "name": names[number],
                "isGiven": names[number] in result.model.given_names,
                "size": size,
                "firmness": wording.firmness(stabilities[number]),
                "stability": None
                if math.isnan(stabilities[number])
                else math.floor(100 * stabilities[number]) / 100,
                "known": portrait.known_class,
                "sentences": described[number],
                "traits": [[trait.sentence, round(abs(trait.effect), 2)] for trait in traits],
                "rule": [rule.text, rule.precision, rule.recall] if rule and rule.text else None,
                "typical": [places[row] for row in portrait.typical if row in places],
            }
        )
    return found
