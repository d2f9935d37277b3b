"""The claims of the paper's Discussion. As there, a verdict follows the means."""

from collections.abc import Iterator

import pandas as pd
from curves import SUITES, TUNED, against, eom, is_in, main_effects, order, p_value, shares
from shared import ENCODERS, FOREST, T, results

from clustune.algorithms import GOLD
from clustune.core.comparison import ALPHA

Claim = tuple[str, str, str]  # the claim, the verdict and the evidence


def _if(holds: bool) -> str:
    return "**Holds**" if holds else "**Does not hold**"


def beats(first: pd.Series, second: pd.Series) -> str:
    if round(first.mean(), 3) == round(second.mean(), 3):
        return "**A tie**"
    ahead, p = first.mean() > second.mean(), p_value(first - second)
    return _if(ahead) + (", but within noise" if p and p >= ALPHA else "")


def _orders_by_seed() -> str:
    """How far one Bayesian run can be trusted, on the generic sets."""
    trials = results("trials").query("search == 'bayes' and trial >= 10")
    trials = trials[trials.method.isin(TUNED)]
    best = trials.pivot_table("score", ["method", "dataset"], "seed", "max").dropna()
    best = best[[is_in("generic", dataset) for _, dataset in best.index]]
    wins = best.groupby("method").mean().idxmax().value_counts()
    return ", ".join(f"{method} leads in {count}" for method, count in wins.items())


def _orders(random: str, bayes: str) -> str:
    return f"Both: {random}" if random == bayes else f"Random: {random}. Bayesian: {bayes}"


def _rankings() -> Iterator[Claim]:
    random, bayes, equal = (eom(s, T, "generic")[TUNED] for s in ("random", "bayes", "bayes_total"))
    before = order(random.mean())
    yield (
        "On generic data, the ranking changes under Bayesian search",
        _if(before != order(bayes.mean())),
        f"{_orders(before, order(bayes.mean()))}. Seed by seed, {_orders_by_seed()}",
    )
    yield "... also at equal budgets", _if(before != order(equal.mean())), order(equal.mean())
    for name in ("birch", "mbkm"):
        yield (
            f"With enough tuning, {name} beats hac",
            beats(bayes[name], bayes.hac),
            f"Bayesian: {against(bayes[name], bayes.hac)}",
        )
    random, bayes = (order(eom(s, T, "text")[TUNED].mean()) for s in ("random", "bayes"))
    yield "On text, the ranking stays", _if(random == bayes), _orders(random, bayes)
    easy, hard = (eom("random", T).loc[d, TUNED] for d in ("wdbc", "first-order-theorem-proving"))
    yield (
        "The ranking differs between an easy and a hard dataset",
        _if(order(easy) != order(hard)),
        f"wdbc: {order(easy)}. first-order-theorem-proving, where none passes "
        f"{hard.max():.2f}: {order(hard)}",
    )


def _density() -> Iterator[Claim]:
    for suite, first, second in (("generic", "hdbscan", "dbscan"), ("text", "dbscan", "hdbscan")):
        scores = eom("random", T, suite).join(eom("random", T, suite, "reproduction-radii"))
        early = eom("random", 10, suite)
        yield (
            f"On {suite} data, {first} beats {second}",
            beats(scores[first], scores[second]),
            f"{against(scores[first], scores[second])}; at t = 10, "
            f"{against(early[first], early[second])}",
        )
        for owner, other, name in (("dbscan", "hdbscan", "wide"), ("hdbscan", "dbscan", "narrow")):
            pair = {owner: scores[owner], other: scores[f"{other}-{name}"]}
            yield (
                f"... with both on {owner}'s range of radii",
                beats(pair[first], pair[second]),
                against(pair[first], pair[second]),
            )


def _gains() -> Iterator[Claim]:
    for suite in SUITES:
        tuned = eom("random", T, suite)
        gains = {
            "from an expert (Bayesian over random search)": eom("bayes", T, suite) - tuned,
            "from more tries (50 over 1)": tuned - eom("random", 1, suite),
        }
        for kind, gain in gains.items():
            means = gain[TUNED].mean().sort_values(ascending=False)
            listed = ", ".join(f"{method} {value:+.3f}" for method, value in means.items())
            yield (
                f"On {suite} data, dbscan gains most {kind}",
                _if(means.idxmax() == "dbscan"),
                listed,
            )


def leaders(method: str, suite: str) -> pd.Series:
    return main_effects(method, suite).idxmax(axis=1)


def start_against_steps(
    suite: str, method: str = "mbkm-gold", study: str = FOREST
) -> tuple[float, float]:
    """What two parameters of the start explain in mbkm-gold, and what two of its steps do."""
    means = shares(method, suite, study).mean()
    start, steps = (
        means[[a, b, f"{a}:{b}"]].sum()
        for a, b in (("init_size", "n_init"), ("batch_size", "reassignment_ratio"))
    )
    return start, steps


def _importance() -> Iterator[Claim]:
    for method, knob in (("dbscan", "eps"), ("birch-gold", "threshold")):
        led = {suite: leaders(method, suite) == knob for suite in SUITES}
        counts = " and ".join(f"{won.sum()} of {len(won)} {suite}" for suite, won in led.items())
        yield (
            f"`{knob}` dominates {method}",
            _if(led["text"].all()),
            f"The largest main effect on {counts} sets; on text, "
            f"{shares(method, 'text')[knob].mean():.0%} of the variance",
        )
    start, steps = start_against_steps("text")
    yield (
        "`n_init` and `init_size` matter most to mbkm-gold, in combination",
        _if(start > steps),
        f"On text, by our forest, they and their pair explain {start:.1%}; `batch_size`, "
        f"`reassignment_ratio` and theirs {steps:.0%}. But see [below](#mini-batch-k-means)",
    )
    leads = {suite: leaders("hdbscan", suite).value_counts() for suite in SUITES}
    yield (
        "No one parameter leads hdbscan on three sets in four",
        _if(pd.concat(leads).groupby(level=1).sum().max() < 0.75 * pd.concat(leads).sum()),
        ". ".join(
            f"{suite.capitalize()}: " + ", ".join(f"`{k}` on {n}" for k, n in counts.items())
            for suite, counts in leads.items()
        ),
    )


def _clusters_and_ease() -> Iterator[Claim]:
    scores = eom("random", T)
    for gold, tuned in ((gold, tuned) for gold, tuned in GOLD.items() if tuned in TUNED):
        yield (
            f"Gold k beats tuned k for {tuned}",
            beats(scores[gold], scores[tuned]),
            f"On all sets, {against(scores[gold], scores[tuned])}; at t = 10, "
            f"{against(eom('random', 10)[gold], eom('random', 10)[tuned])}",
        )
    early, late = eom("random", 10).loc["wdbc", TUNED], scores.loc["wdbc", TUNED]
    yield (
        "On wdbc, hdbscan ranks last but is easy to tune",
        _if(late.idxmin() == "hdbscan" and early.hdbscan >= 0.95 * late.hdbscan),
        f"{early.hdbscan:.3f} at t = 10 and {late.hdbscan:.3f} at 50",
    )
    means = {name: eom("random", T, name)[TUNED].mean(axis=None) for name in ENCODERS}
    yield (
        "GloVe embeddings are easier to cluster than BERT's",
        _if(means["static"] == max(means.values())) + " for the stand-in",
        "The mean of five methods on three corpora: "
        + ", ".join(f"{title} {means[name]:.3f}" for name, title in ENCODERS.items()),
    )


def table() -> pd.DataFrame:
    parts = (_rankings, _density, _gains, _importance, _clusters_and_ease)
    rows = [claim for part in parts for claim in part()]
    return pd.DataFrame(rows, columns=["Claim", "Verdict", "Evidence"]).set_index("Claim")
