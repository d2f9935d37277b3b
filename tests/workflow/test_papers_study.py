"""A slice of studies/paper.yaml on a real Slurm, beside the same slice on this machine."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import warm
from conftest import QUICK_POLLING, ROOT, Project, needs_slurm

TEXT = "ag_news-mpnet"
SLICE = {
    "name": "test",
    "datasets": [TEXT],
    "preprocess": ["standardize", "unit_norm", {"subsample": 200}],
    "random": {"trials": 10, "max_t": 5},
    "bayes": {"seeds": 1, "initial": 3, "steps": 2},
    "figures": {
        "suites": {"Generic": TEXT, "NLP": TEXT},
        "panels": TEXT,
        "gold": TEXT,
        "table": TEXT,
    },
}
CHANGE = f"bayes: {{seeds_on: {{{TEXT}: 2}}}}"
RUN = [Path(sys.executable).with_name("snakemake"), "results/test/table2.csv"]
RUN += [
    "--snakefile",
    ROOT / "Snakefile",
    "--configfile",
    ROOT / "studies/paper.yaml",
    "study.yaml",
]
ON_SLURM = ["--profile", ROOT / "slurm", *QUICK_POLLING]
JOBS = ["squeue", "--noheader", "--states", "all", "--format", "%i %k"]


def project_in(folder, shared):
    project = Project(folder)
    project.defaults = SLICE
    (folder / "change.yaml").write_text(CHANGE)
    return project.write(mirror=str(shared / "data"))


def line(*words):
    return shlex.join(map(str, words))


@needs_slurm
def test_slurm_gives_the_local_tables_and_then_runs_only_what_a_change_needs(tmp_path, shared):
    local, cluster = (project_in(tmp_path / name, shared) for name in ("local", "cluster"))
    subprocess.run([warm.python(), *RUN, "change.yaml", "-c2"], cwd=local.folder, check=True)

    script = f"""
        {warm.in_bash()}
        $python {line(*RUN, *ON_SLURM)} 2> said.txt
        {line(*JOBS)} > first.txt
        $python {line(*RUN, "change.yaml", *ON_SLURM)}
        {line(*JOBS)} > all.txt
    """
    beside_slurm = [ROOT / "tests/with-slurm", "bash", "-ec", script]
    subprocess.run(beside_slurm, cwd=cluster.folder, check=True, timeout=600)

    cluster.assert_same_tables(local)
    assert cluster.table("trials").groupby(["dataset", "method", "search"]).ngroups == 8 * 2
    tables = [(project.results / "table2.csv").read_text() for project in (local, cluster)]
    assert tables[0] == tables[1]
    first, later = (
        set((cluster.folder / f"{name}.txt").read_text().splitlines()) for name in ("first", "all")
    )
    again = [re.search(r"rule_(\w+)_wildcards", job)[1] for job in later - first]
    assert sorted(again) == ["analyse", "bayes_search"]
    assert "Warning" not in (cluster.folder / "said.txt").read_text()
