"""The study that `clustune evaluate` writes for one file."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from clustune.config import Study
from clustune.methods import LIBRARIES
from clustune.places import RESULTS
from clustune.reading import read_dataset
from clustune.storage import write_text
from clustune.studyfile import validate

_FEW_FEATURES = 3


def write_study(path: Path, trials: int, options: dict[str, Any]) -> Path:
    """Check the file, and write a study of it into the folder that its results will have."""
    name = re.sub(r"\W+", "-", Path(path.name.removesuffix(".gz")).stem)[:60].strip("-") or "data"
    dataset = {"name": name, "path": str(path.resolve()), **options}
    data = None if "text" in options else read_dataset(path, **options, partial_labels=True)
    if "label" in options and (data is None or np.any(data.y == "")):
        dataset["partial_labels"] = True
    study = {
        "name": name,
        "datasets": [dataset],
        "methods": list[Any](LIBRARIES),
        "metric": "ari" if "label" in options else "silhouette",
        "random": {"trials": trials},
        "portfolio": {"tries": 10},
        "bayes": {"seeds": 0},
    }
    if data and data.X.shape[1] <= _FEW_FEATURES:
        # Unit rows, and the cosine, would flatten so few dimensions onto a circle or a sphere.
        euclidean = {"name": "dbscan", "fixed": {"metric": "euclidean"}}
        study["methods"] = [euclidean if method == "dbscan" else method for method in LIBRARIES]
        study["preprocess"] = ["standardize"]
    validate(study, Path.cwd(), Study)
    target = RESULTS / name / "evaluate.yaml"
    heading = (
        "# Rewritten by each `clustune evaluate`. Copy it to change it, then `clustune run` it.\n"
    )
    write_text(target, heading + yaml.safe_dump(study, sort_keys=False, allow_unicode=True))
    return target
