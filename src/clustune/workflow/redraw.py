"""Draw a study's figures again from its result tables alone: no data, no store, no trials."""

from collections.abc import Collection, Iterator
from pathlib import Path

from clustune.config.entries import MetricEntry
from clustune.config.fields import as_list
from clustune.config.study import Study
from clustune.errors import InputError
from clustune.storage.files import read_json
from clustune.storage.places import RESULTS
from clustune.storage.seals import seal_of
from clustune.workflow.job import Job
from clustune.workflow.names import Settings
from clustune.workflow.published import drawing_settings, other_drawings

# Each rule's script, the tables that it reads, and the files that it writes, as in report.smk.
_RULES = {
    **{f"figure{n}": ("figure", "curves", f"figure{n}.pdf figure{n}.png") for n in (1, 2, 3)},
    "cost_figure": ("cost_figure", "cost_curves", "cost.pdf cost.png"),
    "table2": ("table2", "importance", "table2.csv table2.md table2.tex"),
    "comparison": (
        "comparison",
        "curves",
        "comparison.pdf comparison.png comparison.tex ranks.parquet comparison.parquet",
    ),
    "scores": ("scores", "curves", "scores.csv scores.tex"),
    "selection_figure": ("selection_figure", "selection curves", "selection.pdf selection.png"),
}


def redraw(study: Study) -> Iterator[Path]:
    """Yields each file written. A drawing whose table is absent is left as it is."""
    folder = RESULTS / study.name
    if not (curves := folder / "curves.parquet").exists():
        raise InputError(f"there is no {curves}; run the study, or go to the folder that it ran in")
    if (provenance := folder / "provenance.json").exists():
        ran, now = as_list(read_json(provenance)["config"]["metric"])[0], study.metric[0]
        if MetricEntry.model_construct(**ran).metric().name != now.metric().name:
            raise InputError(
                f"the tables in {folder} were tuned on {ran['name'] or ran['function']}; "
                "put that metric first, or run the study"
            )
    yield from draw_in(folder, drawing_settings(study))
    for metric, drawings in other_drawings(study).items():
        yield from draw_in(folder / metric, drawings)


def draw_in(folder: Path, drawings: dict[str, Settings]) -> Iterator[Path]:
    for rule, settings in drawings.items():
        script, tables, files = _RULES[rule]
        inputs = {name: [str(folder / f"{name}.parquet")] for name in tables.split()}
        written = [folder / name for name in files.split()]
        outputs = {p.stem if p.suffix == ".parquet" else p.suffix[1:]: [str(p)] for p in written}
        if all(Path(path).exists() for (path,) in inputs.values()):
            Job(script, inputs, outputs, {}, settings).run()
            yield from written


def remove_other_metrics(study_folder: Path, kept: Collection[str]) -> None:
    """Delete what earlier runs wrote for metrics that are gone. A person's own files stay."""
    drawn = [name for *_, files in _RULES.values() for name in files.split()]
    for curves in list(study_folder.glob("*/curves.parquet")):
        folder = curves.parent
        if folder.name in kept or not seal_of(curves).exists():
            continue
        for name in (*drawn, curves.name):
            (folder / name).unlink(missing_ok=True)
        if not any(folder.iterdir()):
            folder.rmdir()
