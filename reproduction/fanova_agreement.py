"""Compare our forest's main effects with the fanova package's, and both with the paper's Table 2.

Both are read from the published tables of the paper's study.
"""

import pandas as pd
from curves import is_in
from shared import FOREST, TABLE_2, papers_shares, results

_KEYS = ["dataset", "method", "parameters"]


def main_effects() -> pd.DataFrame:
    """In percent. The package's table has no pairs."""
    package, forest = (
        100 * results("importance", study).set_index(_KEYS).share
        for study in ("reproduction", FOREST)
    )
    paper = pd.concat(dict(papers_shares().items()), names=_KEYS)
    return package.to_frame("package").assign(forest=forest, paper=paper).reset_index()


def report(shares: pd.DataFrame) -> None:
    undefined = shares[["forest", "package"]].isna()
    print(f"undefined in only one of the two: {(undefined.forest != undefined.package).sum()}")
    shares = shares.dropna(subset=["forest", "package"])
    text = shares.dataset.map(lambda dataset: is_in("text", dataset))
    in_table = shares.paper.notna()
    groups = {"Table 2": in_table, "text sets, all methods": text, "generic sets": ~text}
    for name, chosen in groups.items():
        rows = shares[chosen]
        gap = (rows.forest - rows.package).abs()
        leaders = rows.groupby(["dataset", "method"])[["forest", "package"]].idxmax()
        print(
            f"{name} ({rows.dataset.nunique()} sets, {len(rows)} effects): forest to package "
            f"{gap.mean():.2f} points on average and {gap.max():.1f} at most; same leading "
            f"parameter in {(leaders.forest == leaders.package).sum()} of {len(leaders)}"
        )
    # The paper's mbkm-gold ran under an older scikit-learn, whose trials differ from ours.
    alike, ag_news = shares.method != "mbkm-gold", shares.dataset == TABLE_2
    groups = {"AG News, less mbkm-gold": ag_news & alike, "AG News": ag_news, "Table 2": text}
    for name, chosen in groups.items():
        rows = shares[in_table & chosen]
        gaps = rows[["forest", "package"]].sub(rows.paper, axis=0).abs().mean()
        print(f"to the paper, {name}: forest {gaps.forest:.1f}, package {gaps.package:.1f}")
    min_pts = shares[in_table & (shares.method == "dbscan") & (shares.parameters == "min_samples")]
    print(min_pts.round(1).to_string(index=False))


if __name__ == "__main__":
    report(main_effects())
