"""Where the workflow's files and its results are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a clone has it at the top.
PIPELINE = _PACKAGE / "_pipeline" if (_PACKAGE / "_pipeline").is_dir() else _PACKAGE.parents[1]
SCRIPTS = PIPELINE / "workflow" / "scripts"
ENVS = PIPELINE / "envs"

RESULTS = Path("results")
STORE = RESULTS / ".store"
JOURNALS = STORE / "journals"
PROGRESS = STORE / "progress"
LOGS = STORE / "logs"
