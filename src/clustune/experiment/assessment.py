"""What the verdict needs to know of one method on one dataset."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from clustune.analysis import tuning
from clustune.analysis.eom import expected_max
from clustune.config.study import Selection
from clustune.core.dataset import row_numbers
from clustune.core.findings import Assessment, Listed, Pick
from clustune.core.space import Space
from clustune.core.trial import Trial
from clustune.errors import InputError, describe
from clustune.experiment.experiment import Experiment, Tried
from clustune.experiment.with_labels import WithLabels
from clustune.experiment.without_labels import best_by_mean_rank, soundness
from clustune.scoring.selectors import Selectors


def assess_scores(trials: list[Trial], space: Space, sign: int, max_t: int) -> Assessment | None:
    """All that follows from scores alone; None if every random trial failed.

    `trials` are a random search's and then a portfolio's, which compete only for the pick.
    """
    drawn = [trial for trial in trials if trial["search"] == "random"]
    if not any(trial["status"] == "ok" for trial in drawn):
        return None
    gains, listed = np.split(sign * np.array([trial["score"] for trial in trials]), [len(drawn)])
    oracle, portfolio = expected_max(gains, np.minimum(np.arange(max_t) + 1, len(gains))), None
    if len(listed):
        matched = oracle >= listed.max() - 1e-12
        tries = int(matched.argmax()) + 1 if matched.any() else None
        portfolio = Listed(len(listed), sign * listed.max(), tries)
    best, ease = _best(trials, sign), tuning.ease(drawn, space, sign, oracle)
    return Assessment(best["dataset"], best["method"], ease, _pick(best), portfolio=portfolio)


def assess(
    experiment: Experiment, trials: list[Trial], max_t: int, selection: Selection, labels: bool
) -> Assessment | None:
    """Likewise, and what follows from the partitions. `labels` keeps those of the pick."""
    data, metric = experiment.data, experiment.design.metric
    if not (found := assess_scores(trials, experiment.space, metric.sign, max_t)):
        return None
    default = experiment.trials.run({})
    score = default["score"] if default["status"] == "ok" else None
    found = replace(found, unlabelled=data.y is None, default_score=score)
    if not experiment.design.keep_partitions:
        pick = replace(found.pick, params=experiment.spelt_out(found.pick.params))
        return replace(found, pick=pick)
    tried, best = experiment.tried(trials), _best(trials, metric.sign)
    if metric.needs_labels:
        judge, criteria = WithLabels(experiment, tried), _criteria(experiment, tried, selection)
        selecting = judge.selecting(criteria, selection.labels, max_t)
        found = replace(found, selecting=selecting, chance=judge.chance(best))
    elif data.y is None and selection.indices:
        best, indices = best_by_mean_rank(tried, _criteria(experiment, tried, selection))
        found = replace(found, soundness=soundness(experiment, best, indices, selection.rows))
    pick, partition = _pick(best), tried.partitions[best["partition"]]
    pick = replace(pick, params=experiment.spelt_out(pick.params))
    if labels:
        pick = replace(pick, rows=row_numbers(data).tolist(), labels=partition.tolist())
    return replace(found, pick=pick)


def _best(trials: list[Trial], sign: int) -> Trial:
    return max((t for t in trials if t["status"] == "ok"), key=lambda t: sign * t["score"])


def _pick(trial: Trial) -> Pick:
    seed = {} if trial["random_state"] is None else {"random_state": trial["random_state"]}
    return Pick(json.loads(trial["params"]) | seed, trial["score"])


def _criteria(experiment: Experiment, tried: Tried, selection: Selection) -> dict[str, np.ndarray]:
    judge, criteria = Selectors(experiment.data.X, selection.rows, experiment.design.seed), {}
    for label, name in sorted((Path(name).name, name) for name in selection.indices):
        try:
            own = _learnt(experiment, selection.rows) if name == "learnt" else partial(judge, name)
            values = tried.per_trial(own, np.nan)
        except Exception as error:
            raise InputError(f"the selector {label} failed with {describe(error)}") from error
        criteria[label] = values.astype(np.float32)  # Equal but for rounding is a tie.
    return criteria


def _learnt(experiment: Experiment, rows: int) -> Callable[[np.ndarray], float]:
    from clustune.picking.selector import identity, learnt, references

    settings = rows, experiment.design.seed
    key = "learnt", identity(), settings
    return partial(
        learnt, experiment.shared.arrays(key, lambda: references(experiment.data.X, *settings))
    )
