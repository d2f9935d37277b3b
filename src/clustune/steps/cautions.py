"""Data that a step would turn into nonsense."""

from collections.abc import Iterator

import numpy as np

from clustune.core.matrix import (
    Matrix,
    is_sparse,
    looks_like_counts,
    looks_like_distances,
    looks_log_normalized,
)


def rounding_only(X: np.ndarray) -> np.ndarray:
    """The columns that vary by nothing but rounding, as a sum of shares does."""
    spans, sizes = np.ptp(X, axis=0), np.abs(X).max(axis=0)
    found = np.zeros(len(spans), bool)
    for place in np.flatnonzero((spans > 0) & ((spans <= 1e-5 * sizes) | (sizes < 1e-12))):
        values, span, size = np.unique(X[:, place]), spans[place], sizes[place]
        # Single precision, or six decimals, leave a few values around a round number.
        coarse = len(values) <= 12 and abs(float(f"{size:.3g}") - size) <= span <= 1e-5 * size
        # A difference that should be 0 is a multiple of its terms' last bit; a tiny unit is not.
        leftover = size < 1e-12 and not (values * 2.0**62 % 1).any()
        found[place] = (values % 1).any() and (span <= 1e-14 * size or coarse or leftover)
    return found


def cautions(step: str, X: Matrix) -> Iterator[str]:
    if step == "standardize" and looks_like_counts(X):
        yield (
            "these look like raw counts, in which standardize magnifies the rarest features; "
            "try preprocess: [log_normalize, pca], or tfidf for words"
        )
    if step == "standardize" and looks_log_normalized(X):
        yield (
            "these look like log-normalized counts, in which standardize magnifies the rarest "
            "features; try preprocess: [pca, unit_norm]"
        )
    if is_sparse(X):
        return
    if step == "standardize" and (count := rounding_only(X).sum()):
        yield f"standardize took {count} feature(s) that vary only by rounding as constant"
    if step in ("standardize", "unit_norm") and looks_like_distances(X):
        yield f"this looks like a matrix of distances, but {step} takes its rows as features"


def reason_to_skip(step: str, X: Matrix) -> str | None:
    if step == "log_normalize" and looks_log_normalized(X):
        return "these counts are log-normalized already"
    if step == "unit_norm" and not is_sparse(X) and np.count_nonzero(np.abs(X).max(axis=0)) == 1:
        return "it would leave only the sign of a single feature"
    return None
