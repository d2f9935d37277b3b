"""The steps that a study lists under `preprocess`."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustune.core.dataset import Dataset, Routine, class_codes, row_numbers
from clustune.core.matrix import as_floats, looks_like_counts, total_variance
from clustune.steps import step_named
from clustune.steps.cautions import cautions, reason_to_skip


def preprocess(data: Dataset, steps: list[Any], seed: int) -> Dataset:
    data = replace(data, X=as_floats(data.X))
    for entry in steps:
        ((name, size),) = [(entry, None)] if isinstance(entry, str) else entry.items()
        if name == "subsample":
            data = subsample(data, size, seed)
            continue
        if reason := reason_to_skip(name, data.X):
            data = replace(data, notes=(*data.notes, f"left out {name}, as {reason}"))
            continue
        step, notes = step_named(name), [*data.notes, *cautions(name, data.X)]
        X = step.apply(data.X, step.seeded({str(step.size): size} if size else {}, seed), seed)
        if name == "log_normalize" and looks_like_counts(data.X):
            notes.append(Routine("took these as raw counts, through log_normalize"))
        if name == "pca":
            kept = total_variance(X) / (total_variance(data.X) or 1)
            notes.append(Routine(f"PCA kept {kept:.0%} of the variance"))
        data = replace(data, X=X, notes=tuple(notes))
    return data


def subsample(data: Dataset, size: Any, seed: int) -> Dataset:
    """Each class keeps its share of the rows, and one row at least while there is room."""
    n, codes = data.X.shape[0], class_codes(data)
    if size >= n:
        return data
    codes = np.zeros(n, dtype=int) if codes is None else codes - codes.min()
    shuffled = np.random.default_rng(seed).permutation(n)
    grouped, counts = shuffled[np.argsort(codes[shuffled], kind="stable")], np.bincount(codes)
    place = np.concatenate([np.r_[0, np.arange(1.5, count)] / count for count in counts])
    rows = np.sort(grouped[np.argsort(place, kind="stable")[:size]])
    y = None if data.y is None else data.y[rows]
    notes = (*data.notes, Routine(f"sampled {size:,} of {n:,} rows"))
    others = tuple(labeling[rows] for labeling in data._other_labelings)
    return Dataset(data.X[rows], y, notes, row_numbers(data)[rows], others)
