"""The study that `clustune evaluate` writes for one file."""

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from clustune.algorithms import PAPER
from clustune.cli.names import study_name
from clustune.config.entries import DatasetEntry
from clustune.config.loading import validate
from clustune.config.study import Study
from clustune.core.digests import version
from clustune.core.matrix import looks_log_normalized
from clustune.data.matrices.classes import with_usable_classes
from clustune.data.matrices.strict import load
from clustune.data.options import Options
from clustune.errors import Caller, blame
from clustune.experiment.defaults import suited_to
from clustune.storage.files import write_text
from clustune.storage.places import RESULTS


def write_study(path: Path, trials: int, options: dict[str, Any], caller: Caller) -> Path:
    """Check the file, and write a study of it into the folder that its results will have."""
    name = study_name(path)
    if "labels" in options:
        options = options | {"labels": str(Path(options["labels"]).resolve())}
    labelled = "label" in options or "labels" in options
    missing = "drop" if "text" in options else "impute"  # Nothing can stand in for a text.
    dataset = {"name": name, "path": str(path.resolve()), "missing": missing, **options}
    entry = validate(dataset | {"partial_labels": True}, Path.cwd(), DatasetEntry).model_dump()
    with blame(path.name):
        data = with_usable_classes(load(path, Options.of(entry), caller), options.get("label"))
    if labelled and np.any(data.y == ""):
        dataset["partial_labels"] = True
    study: dict[str, Any] = {
        "name": name,
        "datasets": [dataset],
        "methods": list(PAPER),
        "metric": "ari" if labelled else "silhouette",
        "random": {"trials": trials},
        "portfolio": {"tries": 10},
        "bayes": {"seeds": 0},
    }
    study = study if "text" in options else suited_to(data.X, study)
    steps = study.get("preprocess", [])
    counted = "log_normalize" in steps or ("pca" in steps and looks_log_normalized(data.X))
    if counted and version("igraph"):
        study["methods"].append("leiden")  # What such data is usually clustered with.
    validate(study, Path.cwd(), Study)
    target = RESULTS / name / "evaluate.yaml"
    heading = (
        "# Rewritten by each `clustune evaluate`. Copy it to change it, then `clustune run` it.\n"
    )
    write_text(target, heading + yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    return target
