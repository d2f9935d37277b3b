"""The lines that a run ends with."""

import textwrap
from pathlib import Path

from clustune.core.findings import Assessment, Verdict
from clustune.experiment.results import Results
from clustune.report.snippet import best_try_line, snippet


def wrapped(lines: list[str]) -> str:
    return "\n".join(
        textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False) for line in lines
    )


def recommended(verdict: Verdict) -> list[Assessment]:
    if verdict.beats_chance is False:
        return []
    if verdict.picked:  # Code for other clusters would be a second answer.
        return [verdict.leader] if verdict.leader.ari_with_picker == 1 else []
    either_will_do = verdict.clear_lead is False
    return verdict.ranked[: max(len(verdict.tied), 2 if either_will_do else 1)]


def summary_text(results: Results, folder: Path, methods: dict, sources: dict) -> str:
    outline = results.outline
    parts = ["\n".join(results.alarms()), *results.rankings(), wrapped(results.overview())]
    if len(outline.datasets) == 1:
        for name, verdict in results.verdicts.items():
            parts.append(wrapped(results.advice(name)))
            source = sources[name] | results.facts[name]
            for found in recommended(verdict):
                code = snippet(found, methods, source, outline.relative_paths)
                parts.append(wrapped([best_try_line(found, outline.metric.label)]))
                parts.append(textwrap.indent(code, "    "))
    places = [f"Open {folder}/report.html; the figures and tables are beside it."]
    if any(v.picked or v.leader.pick.labels for v in results.verdicts.values()):
        places.append(f"Each row's cluster is in {folder}/clusters.csv.")
    if outline.unusual:
        from clustune.report.fonts import font_lines

        places = font_lines(outline.unusual) + places
    notes = results.notes() if len(outline.datasets) == 1 else []  # The page has them all.
    parts.append("\n".join([*notes, *results.checks(), *places]))
    return "\n" + "\n\n".join(filter(None, parts)) + "\n"
