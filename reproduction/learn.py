"""Learn greedy portfolios from the study's trials: from all datasets, and without each family.

A forest per dataset, fitted to its trials, predicts how the others' best settings would do there.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from shared import STUDY_OF, family, matrix, results
from sklearn.ensemble import ExtraTreesRegressor

from clustune.algorithms import BUILT_IN
from clustune.core.space import Params
from clustune.experiment.portfolio import distance_of
from clustune.search.relative import Ruler
from clustune.storage.arrays import load_dataset
from clustune.storage.files import write_json, write_text

LENGTH = 10
_CANDIDATES = 10  # of each dataset's trials
_TREES, _LEAF = 50, 3  # Leaves of several trials keep a lucky one from passing for a good setting.


def relative_trials(study: str) -> dict[str, pd.DataFrame]:
    """For each method, a row per distinct trial: its dataset, relative setting and score."""
    rows = defaultdict(list)
    trials = results("trials", study).drop_duplicates(["dataset", "method", "params"])
    for dataset, tried in trials[trials.method.map(STUDY_OF) == study].groupby("dataset"):
        X = load_dataset(matrix(dataset, study)).X
        rulers = {metric: Ruler(X, metric) for metric in ("cosine", "euclidean")}
        for trial in tried.itertuples():
            method = BUILT_IN[trial.method]
            setting = rulers[distance_of(method)].relative(json.loads(trial.params))
            setting = {name: _rounded(setting[name]) for name in method.space}
            rows[method.name].append((dataset, setting, trial.score))
    return {
        m: pd.DataFrame(found, columns=["dataset", "setting", "score"]) for m, found in rows.items()
    }


def _rounded(value: object) -> object:
    return float(f"{value:.3g}") if isinstance(value, float) else value


def predictions(trials: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The candidates, and each one's predicted score (a column) on each dataset (a row)."""
    features = pd.get_dummies(pd.DataFrame(list(trials.setting)), dtype=float)
    best = trials.sort_values("score", ascending=False, kind="stable")
    candidates, predicted = best.groupby("dataset").head(_CANDIDATES), {}
    for dataset, own in trials.groupby("dataset"):
        forest = ExtraTreesRegressor(_TREES, min_samples_leaf=_LEAF, random_state=0).fit(
            features.loc[own.index], own.score
        )
        predicted[dataset] = forest.predict(features.loc[candidates.index])
    return candidates, pd.DataFrame(predicted, candidates.index).T


def greedy(candidates: pd.DataFrame, predicted: pd.DataFrame, without: str = "") -> list[Params]:
    """Each next setting adds most to the best score so far, averaged over families."""
    usable = candidates[candidates.dataset.map(family) != without]
    usable = usable[~usable.setting.map(str).duplicated()]
    scores = predicted.loc[predicted.index.map(family) != without, usable.index]
    sizes = Counter(map(family, scores.index))
    weights = np.array([1 / sizes[family(dataset)] for dataset in scores.index])
    best, chosen = np.full((len(scores), 1), -np.inf), list[int]()
    for _ in range(min(LENGTH, len(usable))):
        gains = weights @ np.maximum(best, scores.to_numpy())
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        best = np.maximum(best, scores.to_numpy()[:, chosen[-1:]])
    return list(usable.setting.iloc[chosen])


def main(shipped: Path, folds: Path) -> None:
    tried = relative_trials("reproduction") | relative_trials("today")
    learnt = {method: predictions(tried[method]) for method in STUDY_OF}

    def lists(without: str = "") -> dict[str, list[Params]]:
        return {method: greedy(*learnt[method], without) for method in learnt}

    blocks = (f'"{m}": [\n' + ",\n".join(map(json.dumps, s)) + "\n]" for m, s in lists().items())
    write_text(shipped, '{"lists": {\n' + ",\n".join(blocks) + "\n}}\n")  # a setting to a line
    write_json(folds, {name: lists(name) for name in set(results("trials").dataset.map(family))})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
