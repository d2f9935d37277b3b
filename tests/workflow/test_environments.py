"""Under `--sdm conda` a job also sees the host's packages, which could hide a gap in envs/."""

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

ABSENT = {"configspace", "fanova", "pyrfr"}  # These need an older Python than ours.
# Prints the scripts' imports, and the source of each module of ours that those load.
LOAD = """
import ast, sys
for script in sys.argv[1:]:
    for node in ast.parse(open(script).read()).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            print(line := ast.unparse(node))
            exec(line)
for name, module in sys.modules.items():
    print(open(module.__file__).read() if name.startswith("clustune") else "")
"""
FANOVA = os.environ.get("CLUSTUNE_FANOVA_PYTHON")
# Each of its environments is a Python that is there already.
FAKE_CONDA = """#!/bin/sh
case "$1" in
  --version) echo "conda 25.1.1" ;;
  info) echo '{{"conda_prefix": "{root}", "platform": "linux-64"}}' ;;
  config) echo '{{"get": {{"channel_priority": "strict"}}}}' ;;
  env) while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/bin"
    grep -q pyrfr "$2.yaml" && python={fanova} || python={ours}
    printf '#!/bin/sh\\nexec %s "$@"\\n' $python > "$2/bin/python"; chmod +x "$2/bin/python" ;;
esac
"""


def scripts_under(environment):
    rules = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    found = re.findall(r'envs/(\w+).yaml".*?"../(scripts/\w+.py)"', rules, re.S)
    return [ROOT / "workflow" / script for name, script in found if name == environment]


def with_requirements(names):
    found, waiting = set(), [*names]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found and name not in ABSENT:
            found.add(name)
            needs = map(Requirement, requires(name) or [])
            waiting += [need.name for need in needs if not need.marker]
    return found


@pytest.mark.parametrize("name", ["clustune", "embed"])
def test_an_environment_has_what_its_scripts_import(name):
    if name == "embed":
        pytest.importorskip("sentence_transformers")
    *_, pip = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    installed = with_requirements(Requirement(line).name for line in pip["pip"])
    scripts = scripts_under(name)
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


@pytest.mark.skipif(not FANOVA, reason="set CLUSTUNE_FANOVA_PYTHON to a Python with fanova")
def test_the_fanova_package_gives_table_2_under_conda(project):
    project.write(random={"trials": 60}, importance={"backend": "fanova"})
    assert "the fanova package is not installed; run with --sdm conda" in project.run(ok=False)

    (conda := project.folder / "conda/bin/conda").parent.mkdir(parents=True)
    conda.write_text(FAKE_CONDA.format(root=conda.parents[1], fanova=FANOVA, ours=sys.executable))
    conda.chmod(0o755)
    conda.with_name("activate").write_text('export PATH="$1/bin:$PATH"\n')
    env = os.environ | {"PATH": os.pathsep.join([str(conda.parent), os.defpath])}
    project.tables_only("--sdm", "conda", env=env)
    theirs = project.table("importance")
    project.write(random={"trials": 60}).tables_only()
    ours = project.table("importance")
    assert theirs.r2.isna().all() and ours.r2.notna().all()
    assert list(theirs.parameters) == ["eps", "min_samples", "eps:min_samples"]
    assert list(theirs.share) == pytest.approx(list(ours.share), abs=0.1)

    project.write(random={"trials": 60}, importance={"backend": "fanova", "pairs": False})
    triggers = ["--rerun-triggers", "mtime", "params", "input"]
    project.run("results/test/report.html", "--sdm", "conda", *triggers, env=env)
    assert project.table("importance").equals(theirs[:2])
    assert "remove pairs" in project.write(importance={"pairs": False}).run(ok=False)
