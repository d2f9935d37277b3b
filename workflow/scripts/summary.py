import textwrap

from clustune.core.findings import Assessment, Verdict
from clustune.experiment.design import Outline
from clustune.report.snippet import best_try_line, snippet
from clustune.storage.files import write_text
from clustune.workflow.job import Job
from clustune.workflow.stored import results_of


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


def main(job: Job, outline: Outline, methods: dict, sources: dict) -> None:
    results, folder = results_of(job, outline), job.output("text").parent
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
    write_text(job.output("text"), "\n" + "\n\n".join(filter(None, parts)) + "\n")
