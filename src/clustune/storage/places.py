"""Where the workflow's files and its results are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a clone has it at the top.
PIPELINE = PACKAGE / "_pipeline" if (PACKAGE / "_pipeline").is_dir() else PACKAGE.parents[1]
SCRIPTS = PIPELINE / "workflow" / "scripts"

RESULTS = Path("results")
STORE = RESULTS / ".store"
DATASETS = STORE / "datasets"
SHARED = STORE / "shared"
ENVIRONMENTS = STORE / "environments"
JOURNALS = STORE / "journals"
STUDIES = STORE / "studies"  # for each study that has started, what it keeps in the store

# In the results of `clustune cluster`.
MODEL = "model.npz"
ROWS = "rows.npz"
