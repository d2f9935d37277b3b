"""Draw a study's figures again from its result tables alone: no data, no store, no trials."""

import runpy
import sys
from collections.abc import Iterator
from pathlib import Path

from clustune.config import Study
from clustune.errors import InputError
from clustune.jobs import Jobs
from clustune.places import RESULTS, SCRIPTS
from clustune.plan_drawings import plan_drawings
from clustune.task import Task


def redraw(study: Study) -> Iterator[str]:
    """Yields each file written. A drawing whose table is absent is left as it is."""
    if not (curves := RESULTS / study.name / "curves.parquet").exists():
        raise InputError(f"there is no {curves}; run the study, or go to the folder that it ran in")
    jobs = Jobs()
    for rule, script in plan_drawings(jobs, study).items():
        job = jobs[rule]
        if all(Path(path).exists() for path in job.inputs.values()):
            task = Task(**vars(job), threads=1, runtime={}, terminal=sys.stderr)
            runpy.run_path(str(SCRIPTS / f"{script}.py"))["main"](task)
            yield from job.outputs.values()
