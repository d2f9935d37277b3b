"""The paper's Table 2 and its claims on text, under each of three encoders."""

import pandas as pd
from claims import leaders, start_against_steps
from curves import TUNED, eom, order, shares
from shared import CORPORA, ENCODERS, FOREST, T, papers_shares


def table2() -> pd.DataFrame:
    """Each cell has the package's main effect, our forest's, and in brackets the paper's."""
    rows = {}
    for (method, parameter), theirs in papers_shares().iterrows():
        package, forest = (
            (100 * shares(method, "text", study)[parameter]).map("{:.0f}".format)
            for study in ("reproduction", FOREST)
        )
        ours = (package + "/" + forest).reindex(theirs.index).fillna("undefined")
        rows[f"{method}: `{parameter}`"] = list(ours + theirs.map(" ({:.0f})".format))
    titles = [
        f"{corpus}, {encoder}" for corpus in CORPORA.values() for encoder in ENCODERS.values()
    ]
    return pd.DataFrame.from_dict(rows, orient="index", columns=titles)


def _claims_under(encoder: str) -> dict[str, bool]:
    random, bayes = (eom(search, T, encoder)[TUNED].mean() for search in ("random", "bayes"))
    start, steps = start_against_steps(encoder)
    return {
        "the ranking stays under Bayesian search": order(random) == order(bayes),
        "dbscan beats hdbscan": random.dbscan > random.hdbscan,
        "dbscan gains most from an expert": (bayes - random).idxmax() == "dbscan",
        "`eps` leads dbscan": (leaders("dbscan", encoder) == "eps").all(),
        "`threshold` leads birch-gold": (leaders("birch-gold", encoder) == "threshold").all(),
        "`n_init` and `init_size` lead mbkm-gold": start > steps,
    }


def facts() -> dict[str, object]:
    holds = pd.DataFrame({title: _claims_under(encoder) for encoder, title in ENCODERS.items()})
    depend = [
        f"“{claim}” fails under {' and '.join(row.index[~row])}"
        for claim, row in holds.iterrows()
        if row.nunique() > 1
    ]
    return {"table2": table2(), "depend": depend}
