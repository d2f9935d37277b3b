"""Which hyperparameters, and which pairs of them, account for the variance of the score."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, cast

import numpy as np
import pandas as pd

from clustune.analysis.eom import as_scores
from clustune.analysis.fanova import Forest, effects
from clustune.core.digests import canonical
from clustune.core.space import Choice, Dimension, Space, parse_space, varying
from clustune.errors import InputError, suggest


def importance(params: Any, scores: Any, space: Mapping[str, Any]) -> pd.DataFrame:
    """Each hyperparameter's and each pair's share of the variance of `scores`, by fANOVA.

    `params` has one row per score and a column for each name in `space`, which is written as in a
    study. The result has the columns `parameters` ("a", or "a:b" for a pair), `share`, `spread`
    (over trees) and `r2` (the forest's, out of bag). Constant scores give null shares.

    >>> params = {"a": [0, 1] * 20, "b": [0, 0, 1, 1] * 10}
    >>> space = {"a": {"choice": [0, 1]}, "b": {"choice": [0, 1]}}
    >>> shares = importance(params, params["a"], space).set_index("parameters").share
    >>> shares.round(1).to_dict()
    {'a': 1.0, 'b': 0.0, 'a:b': 0.0}
    """
    return Effects(pd.DataFrame(params), as_scores(scores), parse_space(space)).table()


def observations(
    table: pd.DataFrame, trials: str
) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    """Each method's settings and scores, from the `pooled` trials or the `random` ones."""
    used = table if trials == "pooled" else table[table.search == trials]
    # A setting that several searches tried is one observation; copies would flatter the R².
    # Random search repeats only a branch of `when` that has few settings, and keeps its weight.
    used = used[(used.search == "random") | ~used.duplicated(["method", "params"])]
    for method, rows in used.groupby("method", sort=False):
        params = pd.DataFrame([json.loads(text) for text in rows.params], dtype=object)
        yield method, params, rows.score.to_numpy()


class Effects:
    """One method's trials and their forest, which is None if the scores are constant."""

    def __init__(self, params: pd.DataFrame, scores: np.ndarray, space: Space, seed: int = 0):
        if len(params) != len(scores):
            raise InputError(f"there are {len(params)} settings but {len(scores)} scores")
        free = varying(space)
        columns = _columns(params, free, seed)
        constant = np.ptp(scores) <= 1e-12 * np.abs(scores).max()
        self._space = space
        self.forest = Forest(free, columns, scores, seed) if free and not constant else None

    def table(self) -> pd.DataFrame:
        shares, r2 = (self.forest.shares, self.forest.r2) if self.forest else ({}, np.nan)
        # A dimension with one value explains nothing, which differs from "undefined".
        absent = (0.0, 0.0) if shares else (np.nan, np.nan)
        rows = [(":".join(e), *shares.get(e, absent), r2) for e in effects(self._space)]
        return pd.DataFrame(rows, columns=["parameters", "share", "spread", "r2"])


def encoded(
    params: pd.DataFrame, scores: np.ndarray, space: Space, seed: int
) -> Iterator[pd.DataFrame]:
    """Each parameter's trials as the forest sees them."""
    columns = _columns(params, varying(space), seed)
    for name, dimension in space.items():
        listed = isinstance(dimension, Choice) or dimension.size == 1
        yield pd.DataFrame({"trial": range(len(scores)), "score": scores}).assign(
            parameter=name, value=columns.get(name, 0), choices=dimension.size if listed else 0
        )


def _columns(params: pd.DataFrame, space: Space, seed: int) -> dict[str, np.ndarray]:
    params = _with_idle_at_random(params, space, seed)
    return {name: encode(name, params, dimension) for name, dimension in space.items()}


def _with_idle_at_random(params: pd.DataFrame, space: Space, seed: int) -> pd.DataFrame:
    """Where a parameter is inactive, a random value tells the forest that it has no effect."""
    random = np.random.default_rng(seed)
    for name, dimension in space.items():
        idle = np.zeros(len(params), bool)
        for other, needed in dimension.when:
            choice = cast(Choice, space[other])
            allowed = np.array([canonical(value) in needed for value in choice.values])
            idle |= ~allowed[encode(other, params, choice)]
        if idle.any() and (name in params or idle.all()):
            given = params.get(name, [None] * len(params))
            filled = [
                dimension.from_unit(random.random()) if i else v
                for i, v in zip(idle, given, strict=True)
            ]
            params = params.assign(**{name: pd.Series(filled, params.index, object)})
    return params


def encode(name: str, params: pd.DataFrame, dimension: Dimension) -> np.ndarray:
    if name not in params:
        raise InputError(f"params has no column {name!r}; {suggest(name, map(str, params))}")
    encoded = []
    for value in params[name]:
        try:
            if isinstance(dimension, Choice):
                encoded.append(float(dimension.index(None if value != value else value)))
            elif dimension.low <= value <= dimension.high:
                encoded.append(dimension.to_unit(value))
            else:
                raise ValueError
        except (TypeError, ValueError):
            raise InputError(f"{name} = {value!r} lies outside the space; widen it") from None
    return np.array(encoded, dtype=int if isinstance(dimension, Choice) else float)
