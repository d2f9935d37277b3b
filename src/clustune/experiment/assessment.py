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
from clustune.core.findings import Assessment, Listed, Pick, Picked
from clustune.core.space import Space
from clustune.core.trial import Trial
from clustune.errors import InputError, describe
from clustune.experiment.experiment import Experiment, Tried
from clustune.experiment.with_labels import WithLabels
from clustune.scoring.external import similarity
from clustune.scoring.selectors import Selectors


def assess_scores(trials: list[Trial], space: Space, sign: int, max_t: int) -> Assessment | None:
    """All that follows from scores alone; None if every random trial failed.

    The tries of a portfolio or a Bayesian search compete only for the pick.
    """
    drawn = _of(trials, "random")
    if not any(trial["status"] == "ok" for trial in drawn):
        return None
    gains = sign * np.array([trial["score"] for trial in drawn])
    oracle, portfolio = expected_max(gains, np.minimum(np.arange(max_t) + 1, len(gains))), None
    if listed := [sign * trial["score"] for trial in _of(trials, "portfolio")]:
        matched = oracle >= max(listed) - 1e-12
        tries = int(matched.argmax()) + 1 if matched.any() else None
        portfolio = Listed(len(listed), sign * max(listed), tries)
    best, ease = _best(trials, sign), tuning.ease(drawn, space, sign, oracle)
    return Assessment(best["dataset"], best["method"], ease, _pick(best), portfolio=portfolio)


def assess(
    experiment: Experiment,
    trials: list[Trial],
    max_t: int,
    selection: Selection,
    labels: bool,
    picked: Picked | None,
) -> Assessment | None:
    """Likewise, and what follows from the partitions. `labels` keeps those of the pick."""
    metric = experiment.design.metric
    if not (found := assess_scores(trials, experiment.space, metric.sign, max_t)):
        return None
    if experiment.has_defaults and (default := experiment.trials.run({}))["status"] == "ok":
        found = replace(found, default_score=default["score"])
    best, kept = _best(trials, metric.sign), experiment.design.keep_partitions
    if kept and picked:
        ari = partial(similarity, np.array(picked.labels))
        aris = experiment.tried(trials).per_trial(ari, -np.inf)
        best, found = trials[aris.argmax()], replace(found, ari_with_picker=float(aris.max()))
    elif kept and metric.needs_labels:
        # A Bayesian search has followed the true classes, so it would beat any shuffle of them.
        tried = experiment.tried(_of(trials, "random") + _of(trials, "portfolio"))
        judge, criteria = WithLabels(experiment, tried), _criteria(experiment, tried, selection)
        selecting = judge.selecting(criteria, selection.labels, max_t)
        chance = judge.chance(_best(tried.trials, metric.sign))
        found = replace(found, selecting=selecting, chance=chance)
    pick = _pick(best)
    pick = replace(pick, params=experiment.spelt_out(pick.params))
    if kept and labels and not picked:
        partition = experiment.tried([best]).partitions[best["partition"]]
        pick = replace(pick, rows=row_numbers(experiment.data).tolist(), labels=partition.tolist())
    return replace(found, pick=pick)


def _of(trials: list[Trial], search: str) -> list[Trial]:
    return [trial for trial in trials if trial["search"] == search]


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
