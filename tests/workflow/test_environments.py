"""Under `--sdm conda`, a job has only the packages that its file in envs/ lists."""

import os
import re
import subprocess
import sys
from importlib.metadata import packages_distributions, requires

import pytest
import yaml
from conftest import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SCRIPTS = {
    "clustune": "fetch normalize prepare random_search bayes_search assess analyse borrow verify "
    "pick",
    "embed": "fetch_encoder embed",
    "fanova": "analyse",
}
ABSENT = {"configspace", "fanova", "pyrfr"}  # These need an older Python than ours.
# Prints the source of the scripts, and of each module of ours that they load.
LOAD = """
import runpy, sys
import clustune.workflow.interrupt, clustune.workflow.job
for script in sys.argv[1:]:
    runpy.run_path(script)
ours = [m.__file__ for name, m in sys.modules.items() if name.startswith("clustune")]
for path in [*sys.argv[1:], *ours]:
    print(open(path).read() if path.endswith(".py") else "")
"""
# Its environments are the tests' own Python.
FAKE_CONDA = """#!/bin/sh
case "$1" in
  --version) echo "conda 25.1.1" ;;
  info) echo '{{"conda_prefix": "{root}", "platform": "linux-64"}}' ;;
  config) echo '{{"get": {{"channel_priority": "strict"}}}}' ;;
  env) while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2" ;;
esac
"""


def with_requirements(names):
    found, waiting = set(), [*names]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found and name not in ABSENT:
            found.add(name)
            needs = map(Requirement, requires(name) or [])
            waiting += [need.name for need in needs if not need.marker]
    return found


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_environment_has_what_its_scripts_import(name):
    if name == "embed":
        pytest.importorskip("sentence_transformers")
    *_, pip = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    installed = with_requirements(Requirement(line).name for line in pip["pip"])
    scripts = [ROOT / f"workflow/scripts/{script}.py" for script in SCRIPTS[name].split()]
    source = subprocess.check_output([sys.executable, "-c", LOAD, *scripts], text=True)
    modules = set(re.findall(r"^(?:from|import) (\w+)", source, re.M)) - {"clustune"}
    owners = packages_distributions()
    needed = {canonicalize_name(owners[module][0]) for module in modules if module in owners}
    assert "numpy" in needed
    assert needed <= installed


def test_a_package_that_trials_import_stops_the_run_until_it_is_there(project):
    (project.folder / "late.py").write_text(
        "def f(X):\n    import helper\n    return X[:, 0] > 0\n"
    )
    project.write(methods=[{"name": "late", "algorithm": "late.py:f"}])
    said = project.tables_only(ok=False)
    assert "method 'late' needs the module 'helper', which is not installed; install" in said

    (packages := project.folder / "packages").mkdir()
    (packages / "helper.py").touch()
    paths = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(packages)]))
    project.tables_only(env=os.environ | {"PYTHONPATH": paths})
    assert list(project.table("trials").status) == ["ok"]


@pytest.mark.parametrize(
    "algorithm, words",
    [
        ("genie:f", "mine needs genie-clusters==1.2"),
        ("own.py:f", "method 'mine' needs the module 'genie'"),
    ],
)
def test_a_package_that_only_the_host_has_is_named(project, algorithm, words):
    """The run is planned with the package, and its search is launched without."""
    (info := project.folder / "host/genie_clusters-1.2.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: genie-clusters\nVersion: 1.2\n")
    (info / "top_level.txt").write_text("genie\n")
    (info.parent / "genie.py").write_text("def f(X):\n    return X[:, 0] > 0\n")
    (project.folder / "own.py").write_text("from genie import f\n")
    project.write(methods=[{"name": "mine", "algorithm": algorithm}])
    (conda := project.folder / "conda/bin/conda").parent.mkdir(parents=True)
    conda.write_text(FAKE_CONDA.format(root=conda.parents[1]))
    conda.chmod(0o755)
    usual = os.environ.get("PYTHONPATH", "")
    conda.with_name("activate").write_text(f"export PYTHONPATH={usual}\n")
    env = os.environ | {
        "PATH": os.pathsep.join([str(conda.parent), str(project.program.parent), os.defpath]),
        "PYTHONPATH": os.pathsep.join([str(info.parent), usual]),
    }
    said = project.tables_only("--sdm", "conda", env=env, ok=False)
    assert f"{words}, which the conda environment lacks; add the package to " in said
    assert "envs/clustune.yaml, or run without --sdm conda" in said
