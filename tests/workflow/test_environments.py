"""Under `--sdm conda`, a job has only the packages that its file in envs/ lists."""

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
    "clustune": "fetch normalize prepare random_search bayes_search assess analyse borrow verify",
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
