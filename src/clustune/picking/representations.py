"""Tell what kind of data some rows are, and choose the views that suit it.

The constants, and the number of axes in each view, were chosen by comparing variants on the sets of
docs/picking.md. Changing one needs `make picker`.
"""

import numpy as np

from clustune.core.digests import array_digest
from clustune.core.layout import Layout, Role
from clustune.core.matrix import Matrix, base_of_logs, is_sparse, looks_like_counts
from clustune.picking.views import View, two_valued

TABLES = ("few dimensions", "table", "mixed table")
KINDS = (*TABLES, "wide", "embeddings", "text", "series", "counts")

# What tells the kinds apart.
FEW_DIMENSIONS = 3
_MOST_TABLE_COLUMNS = 100
_FEWEST_COUNT_COLUMNS = 100
_MOST_FILLED = 0.2  # the share of counts that are not zero
_SHORTEST_SERIES = 24
_SERIES_CORRELATION = 0.6  # at least, between a usual column and the next
_SERIES_STEP = 0.2  # at most, between the logs of their spreads
_SPHERE_ROUGHNESS = 0.1  # the spread of embeddings' lengths, over their mean
_NEGATIVE_SHARES = (0.4, 0.6)  # of embeddings' values
_LONGEST_EMBEDDING = 4096
_FEWEST_EMBEDDINGS = 100

# What the views keep.
_MOST_COLUMNS = 8000
_MOST_COUNTED = 4000
_MOST_STEPS = 256  # A longer series is shortened for its quantiles and convolutions.
_MOST_SPREADS = 6  # A value further from its column's mean counts as this far.
_MOST_SPREADS_OF_COUNTS = 10
_SPREADS_IN_RANGE = 4  # so that min-max columns weigh about as much as standardized ones
_TEXT_WEIGHT = 0.7  # at least: topics matter even where no other column bears them out
_WORDS_WEIGHT = 0.7  # beside a text's meaning
_FLAG_WEIGHT = 1e-3  # at least
_FACTORS = 5
_MOST_CORRELATED = 500  # More columns are related to the leading axes, not to each other.
_LEAST_SQUARED_RELATION = 0.002
_SAME_FACT = 0.7  # Two categories with a higher squared correlation say one thing twice.


def represent(
    X: Matrix, layout: Layout, random: np.random.Generator
) -> tuple[str, View, dict[str, View]]:
    """The kind of data, its varying columns, and views of them."""
    base = None if layout.kind else base_of_logs(X)
    kind = layout.kind or ("counts" if base or _holds_counts(X) else None)
    kept = _most_varied(X, kind == "counts")
    given = View(X).then("columns", kept=kept)
    if base:
        given = given.then("to_counts", base=base)
    kind = kind or _kind(given.points)
    if kind == "counts":
        views = _of_counts(given)
    elif kind == "series":
        views = _of_series(given, random)
    elif kind == "embeddings":
        views = _of_embeddings(given)
    elif kind == "text":
        views = _of_text(given, layout.sources[kept] > 0)
    else:
        views = _of_table(given, kind, layout.take(kept))
    views = {name: view.normalized() for name, view in views.items()}
    return kind, given, _distinct(views) if kind == "mixed table" else views


def _distinct(views: dict[str, View]) -> dict[str, View]:
    """With no numbers, the ways of scaling them give one view."""
    firsts = {array_digest(view.points.round(6)): name for name, view in reversed(views.items())}
    return {name: view for name, view in views.items() if name in firsts.values()}


def _holds_counts(X: Matrix) -> bool:
    """Or what is commonly made of them, such as logarithms and TF-IDF."""
    filled = X.count_nonzero() if is_sparse(X) else np.count_nonzero(X)
    rows, width = X.shape
    mostly_empty = width >= _FEWEST_COUNT_COLUMNS and filled < _MOST_FILLED * rows * width
    return bool((mostly_empty and X.min() >= 0) or looks_like_counts(X))


def _most_varied(X: Matrix, counts: bool) -> np.ndarray:
    if counts:
        X = X.log1p() if is_sparse(X) else np.log1p(np.maximum(X, 0))
    if is_sparse(X):
        varies = (X.max(axis=0) - X.min(axis=0)).toarray().ravel() > 0
        variances = (X * X).mean(axis=0) - X.mean(axis=0) ** 2
    else:
        varies, variances = np.ptp(X, axis=0) > 0, X.var(axis=0)
    order = np.flatnonzero(varies)[np.argsort(-variances[varies], kind="stable")]
    return np.sort(order[: _MOST_COUNTED if counts else _MOST_COLUMNS] if len(order) else [0])


def _kind(X: np.ndarray) -> str:
    if X.shape[1] <= FEW_DIMENSIONS:
        return "few dimensions"
    if X.shape[1] >= _SHORTEST_SERIES:  # In a series, a column is much like the next.
        Z = View(X).standardized().points
        correlations = (Z[:, 1:] * Z[:, :-1]).mean(axis=0)
        steps = np.abs(np.diff(np.log(X.std(axis=0) + 1e-300)))
        if np.median(correlations) > _SERIES_CORRELATION and np.median(steps) < _SERIES_STEP:
            return "series"
    if X.shape[1] <= _MOST_TABLE_COLUMNS:
        return "table"
    lengths = np.linalg.norm(X, axis=1)
    on_a_sphere = lengths.std() < _SPHERE_ROUGHNESS * lengths.mean()
    balanced = min(_NEGATIVE_SHARES) < (X < 0).mean() < max(_NEGATIVE_SHARES)
    usual_size = X.shape[1] <= _LONGEST_EMBEDDING and len(X) >= _FEWEST_EMBEDDINGS
    return "embeddings" if on_a_sphere and balanced and usual_size else "wide"


def _of_table(given: View, kind: str, layout: Layout) -> dict[str, View]:
    sources, axes = layout.sources, layout.roles == Role.AXIS
    rows, logged = len(given.points), given.unskewed(layout.roles == Role.NUMBER)
    shares = np.bincount(sources)[sources]
    flags = two_valued(given.points) & ~axes
    # A category moves a row as far however rare it is, and counts as it relates to other columns.
    nominal = flags | (layout.roles >= Role.CATEGORY)
    related = _relatedness(logged.standardized(_MOST_SPREADS).points, sources, flags)
    fixed = np.where(flags, np.ptp(given.points, axis=0), 1) / np.where(shares > 1, 2**0.5, 2)
    fixed /= np.maximum(related, np.where(flags, _FLAG_WEIGHT, _TEXT_WEIGHT))

    def scaled(view: View, spread: np.ndarray) -> View:
        # A circle weighs as one number, and a globe as two.
        shared = np.sqrt(np.bincount(sources, spread**2)[sources] / np.maximum(shares - 1, 1))
        spread = np.where(nominal, fixed, np.where(axes, shared, spread))
        return view.over(spread, np.inf if view is given else _MOST_SPREADS)

    standardized = scaled(given, given.points.std(axis=0)).components()
    unskewed = scaled(logged, logged.points.std(axis=0))
    usual = unskewed.components()
    views = {"standardized": standardized, "unskewed": usual}
    if kind != "mixed table" and not axes.any():  # or else the columns cannot have one unit
        views["raw"] = given.components()
    if kind == "few dimensions":
        return views
    views["minmax"] = scaled(given, np.ptp(given.points, axis=0) / _SPREADS_IN_RANGE).components()
    views["related"] = unskewed.times(np.where(nominal, 1, related)).components()
    if kind == "wide" and "raw" in views:
        del views["standardized"]
        views["whitened"] = usual.first(min(8, rows // 10)).whitened()
        views["cosine-short"] = views["raw"].first(12).unit()
        views["half-whitened"] = views["raw"].first(30).whitened(0.5).unit()
        return views
    if (~nominal).sum() > FEW_DIMENSIONS or nominal.all():  # Fewer would lie on a sphere.
        views["cosine"] = usual.unit()
    if kind == "mixed table" and not nominal.all():
        views["numbers"] = unskewed.times(~nominal * 1.0).components()
    if flags.any():
        views |= _of_flags(logged, flags, np.where(layout.roles == Role.TEXT, fixed, 0))
    if not nominal.any():  # Whitening would undo the weights of categories.
        views["half-whitened"] = usual.first(20).whitened(0.5)
    return views


def _of_flags(logged: View, flags: np.ndarray, text_spread: np.ndarray) -> dict[str, View]:
    """Every category counts alike; or as in factor analysis of mixed data, a rare one most."""
    X = logged.points
    spread = np.where(text_spread > 0, text_spread, X.std(axis=0))
    steps, shares = np.ptp(X, axis=0), (X.max(axis=0) == X).mean(axis=0)
    factors = logged.over(np.where(flags, steps * shares**0.5, spread), _MOST_SPREADS).components()
    return {
        "one-hot": logged.over(np.where(flags, steps, spread), _MOST_SPREADS).components(),
        "factors": factors.first(_FACTORS),
        "factors-cosine": factors.first(3 * _FACTORS).unit(),
    }


def _relatedness(Z: np.ndarray, sources: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """Each column's strongest correlation with another, less what chance gives."""
    rows, width = Z.shape
    sources = np.unique(sources, return_inverse=True)[1]
    if width > _MOST_CORRELATED:
        leading = View(Z).components(max(min(10, rows // 8), 1)).whitened().points
        return ((leading.T @ Z / rows) ** 2).sum(axis=0)
    squares = np.where(sources[:, None] == sources, 0, (Z.T @ Z / rows) ** 2)
    links = np.zeros((sources.max() + 1,) * 2)
    np.maximum.at(links, (sources[:, None], sources), squares)
    # A category's double, such as a title beside a sex, does not bear it out.
    categories = np.unique(sources[flags])
    closest = links[categories].argmax(axis=1)
    doubled = np.isin(closest, categories) & (links[categories, closest] > _SAME_FACT)
    links[categories[doubled], closest[doubled]] = 0
    best = links.max(axis=1)
    chance = 2 * np.log(width + 1) / rows
    return np.sqrt(np.maximum(best[sources] - chance, _LEAST_SQUARED_RELATION))


def _of_embeddings(given: View) -> dict[str, View]:
    axes = given.unit().components(100)
    return {
        "cosine": axes.first(50).unit(),
        "cosine-short": axes.first(12).unit(),
        "cosine-middle": axes.first(25).unit(),
        "cosine-long": axes.unit(),
        "half-whitened": axes.first(40).whitened(0.5).unit(),
    }


def _of_text(given: View, of_words: np.ndarray) -> dict[str, View]:
    """Its columns are the leading axes of its meaning, and then of its words."""
    meaning = given.then("columns", kept=np.flatnonzero(~of_words))
    if of_words.all() or not of_words.any():
        return _of_embeddings(given)
    views = _of_embeddings(meaning)
    del views["cosine-middle"]
    spreads = [np.sqrt(given.points[:, side].var(axis=0).sum()) for side in (~of_words, of_words)]
    both = given.over(np.where(of_words, spreads[1] / _WORDS_WEIGHT, spreads[0])).components(100)
    return views | {
        "words": given.then("columns", kept=np.flatnonzero(of_words)).components().unit(),
        "words and meaning": both.unit(),
        "words and meaning-short": both.first(25).unit(),
    }


def _of_series(given: View, random: np.random.Generator) -> dict[str, View]:
    rows, length = given.points.shape
    short = given.then("shorten", length=min(length, _MOST_STEPS))
    raw = given.components()
    convolved = short.convolved(random).standardized().components(20)
    return {
        "raw": raw,
        "half-whitened": raw.first(30).whitened(0.5).unit(),
        "whitened": raw.first(min(50, rows // 5)).whitened().unit(),
        "spectrum": given.then("spectrum").components(),
        "quantiles": short.then("quantiles").standardized().components(20),
        "convolutions": convolved,
        "convolutions-whitened": convolved.whitened(0.5).unit(),
    }


def _of_counts(given: View) -> dict[str, View]:
    X = given.points
    rarity = np.log((1 + len(X)) / (1 + (X > 0).sum(axis=0))) + 1
    topics = given.then("log").times(rarity).unit().components()
    totals = X.sum(axis=1)
    levelled = given.then("to_total", total=np.median(totals[totals > 0]))
    logged = levelled.then("log")
    return {
        "tfidf": topics.unit(),
        "tfidf-short": topics.first(15).unit(),
        "tfidf-linear": given.times(rarity).unit().components().unit(),
        "hellinger": levelled.then("root").components(30).unit(),
        "log-normalized": logged.components(),
        "residuals": given.then("residuals", shares=X.sum(axis=0) / X.sum()).components(30),
        "log-standardized": logged.standardized(_MOST_SPREADS_OF_COUNTS).components(30).unit(),
    }
