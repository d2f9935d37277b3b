"""Which hyperparameters, and which pairs of them, account for the variance of the score."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from clustune.analysis.eom import as_scores
from clustune.analysis.fanova import Forest, effects
from clustune.analysis.fanova_package import package_shares
from clustune.errors import InputError, suggest
from clustune.space import Choice, Dimension, Space, parse_space, varying
from clustune.tables import combine


def importance(params: Any, scores: Any, space: Mapping[str, Any]) -> pd.DataFrame:
    """Each hyperparameter's and each pair's share of the variance of `scores`, by fANOVA.

    `params` has one row per score and a column for each name in `space`, which is written as in a
    study. The result has the columns `parameters` ("a", or "a:b" for a pair), `share`, `spread`
    (over trees) and `r2` (the forest's, out of bag). Constant scores give null shares.
    """
    return decompose(pd.DataFrame(params), as_scores(scores), parse_space(space))


def dataset_importance(
    table: pd.DataFrame, spaces: dict[str, Space], seed: int, backend: str, trials: str
) -> pd.DataFrame:
    parts = (
        decompose(params, scores, spaces[method], backend, seed).assign(
            dataset=table.dataset.iloc[0], method=method
        )
        for method, params, scores in observations(table, trials)
    )
    return combine("importance", parts)


def observations(
    table: pd.DataFrame, trials: str
) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    """Each method's settings and scores, from the `pooled` trials or the `random` ones."""
    used = table if trials == "pooled" else table[table.search == trials]
    # A setting that several searches tried is one observation; copies would flatter the R².
    for method, rows in used.drop_duplicates(["method", "params"]).groupby("method", sort=False):
        params = pd.DataFrame([json.loads(text) for text in rows.params], dtype=object)
        yield method, params, rows.score.to_numpy()


def decompose(
    params: pd.DataFrame, scores: np.ndarray, space: Space, backend: str = "forest", seed: int = 0
) -> pd.DataFrame:
    if len(params) != len(scores):
        raise InputError(f"there are {len(params)} settings but {len(scores)} scores")
    free = varying(space)
    columns = {name: encode(name, params, dimension) for name, dimension in free.items()}
    shares, r2 = {}, np.nan
    if free and not constant(scores):
        if backend == "fanova":
            shares = package_shares(free, columns, scores, seed)
        else:
            forest = Forest(free, columns, scores, seed)
            shares, r2 = forest.shares(), forest.r2
    # A dimension with one value explains nothing, which differs from "undefined".
    absent = (0.0, 0.0) if shares else (np.nan, np.nan)
    rows = [(":".join(effect), *shares.get(effect, absent), r2) for effect in effects(space)]
    return pd.DataFrame(rows, columns=["parameters", "share", "spread", "r2"])


def constant(scores: np.ndarray) -> bool:
    return bool(np.ptp(scores) <= 1e-12 * np.abs(scores).max())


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
