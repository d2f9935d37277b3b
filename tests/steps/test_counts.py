"""Counts with fractions, and counts that are logged already."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from clustune.core.dataset import Dataset
from clustune.core.matrix import looks_like_counts, looks_log_normalized
from clustune.errors import InputError
from clustune.experiment.defaults import suited_to
from clustune.steps.preprocess import preprocess
from clustune.steps.transforms import log_normalize

RANDOM = np.random.default_rng(0)
COUNTS = RANDOM.poisson(RANDOM.gamma(0.3, 1.5, 400) * RANDOM.uniform(0.5, 2, (120, 1))) * 1.0
SHARES = normalize(COUNTS, "l1")
SHARED_READS = COUNTS * np.where(RANDOM.random(COUNTS.shape) < 0.1, 0.5, 1)
LESS_SOUP = np.maximum(COUNTS - RANDOM.uniform(0, 0.15, COUNTS.shape), 0)
FLAGS = RANDOM.random((120, 200)) < 0.1

LOGGED = {
    "scanpy": np.log1p(1e4 * SHARES).astype("f4"),
    "median total": np.log1p(np.median(COUNTS.sum(axis=1)) * SHARES),
    "some genes": np.log1p(1e4 * SHARES)[:, :150],
    "rounded": np.log1p(1e4 * SHARES).round(3),
    "base 2": np.log2(1 + COUNTS / RANDOM.uniform(0.5, 2, (120, 1))),
    "of fractions": np.log1p(1e4 * normalize(LESS_SOUP, "l1")),
}
NEITHER = {
    "shares": SHARES,
    "unit rows": normalize(COUNTS),
    "tf-idf": TfidfTransformer().fit_transform(COUNTS).toarray(),
    "measurements": (COUNTS > 0) * RANDOM.lognormal(size=COUNTS.shape),
    "flags beside numbers": np.c_[FLAGS, RANDOM.uniform(0, 9, (120, 3))],
    "zeros": 0 * COUNTS,
}
FORMS = pytest.mark.parametrize("form", [np.array, sparse.csr_array])


@FORMS
@pytest.mark.parametrize("X", [COUNTS, SHARED_READS, LESS_SOUP])
def test_counts_may_have_fractions(X, form):
    assert looks_like_counts(form(X)) and not looks_log_normalized(form(X))


@FORMS
@pytest.mark.parametrize("name", NEITHER)
def test_other_sparse_numbers_are_neither(name, form):
    X = form(NEITHER[name])
    assert not looks_like_counts(X) and not looks_log_normalized(X)


@FORMS
@pytest.mark.parametrize("name", LOGGED)
def test_logged_counts_are_neither_standardized_nor_logged_again(name, form):
    X = form(LOGGED[name])
    assert suited_to(X, {})["preprocess"] == ["pca", "unit_norm"]
    data = preprocess(Dataset(X), ["log_normalize"], 0)
    assert abs(data.X - X).max() == 0 and "already" in data.notes[0]
    with pytest.raises(InputError, match="already"):
        log_normalize(X)


@FORMS
def test_evaluate_log_normalizes_counts_however_small(form):
    assert suited_to(form(COUNTS), {})["preprocess"] == ["log_normalize", "pca", "unit_norm"]
