"""The paper's Table 2 and its claims on text, under each of three encoders."""

import pandas as pd
from claims import leaders, shares, start_against_steps
from curves import TUNED, eom, order
from shared import CORPORA, ENCODERS, T, papers_shares


def table2() -> pd.DataFrame:
    """Each cell has our main effect, and in brackets the paper's."""
    rows = {}
    for (method, parameter), theirs in papers_shares().iterrows():
        ours = 100 * shares(method, "text")[parameter]
        rows[f"{method}: `{parameter}`"] = [
            f"{ours[dataset]:.0f} ({share:.0f})" if dataset in ours else f"undefined ({share:.0f})"
            for dataset, share in theirs.items()
        ]
    titles = [
        f"{corpus}, {encoder}" for corpus in CORPORA.values() for encoder in ENCODERS.values()
    ]
    return pd.DataFrame.from_dict(rows, orient="index", columns=titles)


def _yes_or_no(holds: bool, evidence: str) -> str:
    return f"**{'Yes' if holds else 'No'}**: {evidence}"


def _leads(method: str, parameter: str, encoder: str) -> str:
    led = leaders(method, encoder) == parameter
    return _yes_or_no(led.all(), f"on {led.sum()} of {len(led)}")


def _claims_under(encoder: str) -> dict[str, str]:
    random, bayes = (eom(search, T, encoder)[TUNED].mean() for search in ("random", "bayes"))
    same = order(random) == order(bayes)
    gains = bayes - random
    start, steps = start_against_steps(encoder)
    return {
        "The best method's score": f"{random.max():.3f}, by {random.idxmax()}",
        "The ranking stays under Bayesian search": _yes_or_no(
            same, order(random) if same else f"{order(random)}, then {order(bayes)}"
        ),
        "dbscan beats hdbscan": _yes_or_no(
            random.dbscan > random.hdbscan, f"{random.dbscan:.3f} against {random.hdbscan:.3f}"
        ),
        "dbscan gains most from an expert": _yes_or_no(
            gains.idxmax() == "dbscan", f"{gains.idxmax()} gains {gains.max():.3f}"
        ),
        "`eps` leads dbscan": _leads("dbscan", "eps", encoder),
        "`threshold` leads birch-gold": _leads("birch-gold", "threshold", encoder),
        "`n_init` and `init_size` lead mbkm-gold": _yes_or_no(start > steps, f"{start:.0%}"),
    }


def facts() -> dict[str, object]:
    table = pd.DataFrame({title: _claims_under(encoder) for encoder, title in ENCODERS.items()})
    verdicts = table.iloc[1:].map(lambda cell: cell.partition(":")[0])
    return {
        "table2": table2(),
        "claims": table,
        "depend": list(verdicts.index[verdicts.nunique(axis=1) > 1]),
    }
