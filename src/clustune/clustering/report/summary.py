"""One clustering, in the terminal."""

import textwrap
from pathlib import Path

from clustune.clustering.given import Given
from clustune.clustering.model import Search
from clustune.clustering.report.wording import (
    alarms,
    command,
    firmness,
    headline,
    how_counted,
    nothing_found,
    sentences,
)
from clustune.clustering.result import Result
from clustune.report.escape import printable

_LISTED = 12
_MOST_NOTES = 6
_WIDTH = 100
_INDENT = " " * 6


def summary(result: Result, given: Given, folder: Path, news: list[str]) -> str:
    model, current = result.model, result.current
    search, described = model.require_search("a summary"), sentences(result, given, current)
    origin = "as revised" if model.revised else f"picked from {search.tries:,} tries"
    lines = [*nothing_found(result), f"{headline(result, current)}, {origin}."]
    if outcome := model.outcome:
        share = outcome.explained(current)
        lines.append(f"They explain {share:.0%} of the variance of {outcome.name!r}.")
    lines += [*alarms(result, current), ""]
    clusters, labels = result.describe(), result.labels(current)

    def size_of(number: int, size: float) -> str:
        return _size(size, int((labels == number).sum()), search)

    for number, one in clusters[:_LISTED].iterrows():
        size = size_of(number, one["size"])
        lines.append(f"{number:>3}   {one['name']}: {size}, {firmness(one.stability)}")
        for text in filter(None, [one.traits, "; ".join(described[number])]):
            lines += textwrap.wrap(text, _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
    if (rest := len(clusters) - _LISTED) > 0:
        lines.append(f"{_INDENT}and {rest} more")
    if (outside := search.total - clusters["size"].sum()) > 1e-9 * search.total:
        lines.append(f" -1   in no cluster: {size_of(-1, outside)}")
    if said := how_counted(result, given):
        lines += ["", *textwrap.wrap(" ".join(said), _WIDTH)]
    lines += ["", *news] if news else []
    lines += ["", *_other_clusterings(result)]
    lines += _first_notes(search.notes)
    lines += [
        "",
        f"Open {folder}/report.html. Each row's cluster is in {folder}/clusters.csv.",
        f"To correct it: {command('revise', folder)} --help",
        f"For new rows: {command('assign', folder)} NEW_FILE",
    ]
    return "\n".join(map(printable, lines))


def _size(size: float, rows: int, search: Search) -> str:
    if not search.weight:
        return f"{rows:,} rows"
    amount = f"{size:,.0f}" if size >= 100 else f"{size:.3g}"
    return f"weight {amount} ({size / search.total:.0%}) in {rows:,} row{'s' * (rows != 1)}"


def _first_notes(notes: list[str]) -> list[str]:
    """Those that change the result come first."""
    shown = notes if len(notes) <= _MOST_NOTES + 1 else notes[:_MOST_NOTES]
    lines = ["", *(f"Note: {note}" for note in shown)] if notes else []
    if rest := len(notes) - len(shown):
        lines.append(f"The report has {rest} more notes. --dry-run shows how each column is read.")
    return lines


def _other_clusterings(result: Result) -> list[str]:
    counts = ", ".join(str(len(level.numbers)) for level in result.levels)
    lines = [f"Its levels have {counts} clusters."]
    if len(others := result.alternatives()):
        counts = ", ".join(f"{one.n_clusters} ({one.relation})" for one in others.itertuples())
        lines.append(f"The alternatives have {counts} clusters.")
    return lines
