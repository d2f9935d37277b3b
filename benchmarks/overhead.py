"""What the workflow itself costs: planning, starting jobs and importing."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from commands import CLUSTUNE, ROOT, seconds

FOLDER = ROOT / "results/benchmarks/overhead"
STUDY = "reproduction/tenth.yaml"


def overhead():
    """It runs a tenth of the reproduction's datasets at the paper's budgets, from nothing."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    (FOLDER / "data").symlink_to(Path(os.environ["CLUSTUNE_SHARED"], "data").resolve())
    (FOLDER / STUDY).parent.mkdir()
    shutil.copy(ROOT / STUDY, FOLDER / STUDY)

    before, start = _cpu_seconds(), time.perf_counter()
    said = _run(STUDY, PYTHONPROFILEIMPORTTIME="1")
    whole, clock = _cpu_seconds() - before, time.perf_counter() - start
    logs = [log.read_text() for log in (FOLDER / "results/.store/logs").rglob("*.log")]
    importing = sum(map(int, re.findall(r"import time: +(\d+)", "".join([said, *logs])))) / 1e6
    starting = len(logs) * min(
        seconds(FOLDER, "bash", "-c", f"{sys.executable} -c pass") for _ in range(5)
    )
    planning = seconds(FOLDER, CLUSTUNE, "run", STUDY)
    own = importing + starting + planning

    paper = [ROOT / "studies/paper.yaml", "--dry-run"]
    rows = {
        "Jobs": len(logs),
        "By the clock, on two cores": f"{clock:.0f} s",
        "CPU time in all": f"{whole:.0f} s",
        "Importing": f"{importing:.0f} s",
        "Starting processes": f"{starting:.0f} s",
        "Planning, as a run with nothing to do": f"{planning:.0f} s",
        "Share of those three": f"{own / whole:.1%}",
        "Jobs of `studies/paper.yaml`": re.findall(r"total +(\d+)", _run(*paper))[0],
        "Planning those": f"{seconds(FOLDER, CLUSTUNE, 'run', *paper):.0f} s",
    }
    return {"overhead": pd.DataFrame({"Measured": rows})}


def _run(*arguments, **environment):
    command = [CLUSTUNE, "run", *arguments]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(
        command, cwd=FOLDER, env=os.environ | environment, check=True, **output
    ).stdout


def _cpu_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
