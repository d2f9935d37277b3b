"""Compare our forest's main effects with the fanova package's, and both with the paper's Table 2.

Both are read from the published tables of the paper's study.
"""

from pathlib import Path

import pandas as pd

from clustune.storage.tables import read_table

# Our name for each column of the paper's Table 2.
TEXT = {
    f"{ours}-{encoder}": f"{corpus} {column}"
    for corpus, ours in {
        "ag_news": "ag_news",
        "dbpedia": "dbpedia-sample5000",
        "yahoo": "yahoo-sample1000",
    }.items()
    for column, encoder in {"mpnet": "mpnet", "roberta": "distilroberta", "glove": "static"}.items()
}
KEYS = ["dataset", "method", "parameters"]


def main_effects() -> pd.DataFrame:
    """In percent. The package's table has no pairs."""
    package, forest = (
        100 * read_table(Path("results", study, "importance.parquet")).set_index(KEYS).share
        for study in ("reproduction", "reproduction-forest")
    )
    return package.to_frame("package").assign(forest=forest, paper=papers_shares()).reset_index()


def papers_shares() -> pd.Series:
    table = pd.read_csv("reproduction/papers_table2.csv", index_col=["method", "parameter"])
    return pd.concat({name: table[column] for name, column in TEXT.items()}, names=KEYS)


def report(shares: pd.DataFrame) -> None:
    undefined = shares[["forest", "package"]].isna()
    print(f"undefined in only one of the two: {(undefined.forest != undefined.package).sum()}")
    shares = shares.dropna(subset=["forest", "package"])
    text, in_table = shares.dataset.isin(TEXT), shares.paper.notna()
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
    alike, ag_news = shares.method != "mbkm-gold", shares.dataset == "ag_news-mpnet"
    groups = {"AG News, less mbkm-gold": ag_news & alike, "AG News": ag_news, "Table 2": text}
    for name, chosen in groups.items():
        rows = shares[in_table & chosen]
        gaps = rows[["forest", "package"]].sub(rows.paper, axis=0).abs().mean()
        print(f"to the paper, {name}: forest {gaps.forest:.1f}, package {gaps.package:.1f}")
    min_pts = shares[in_table & (shares.method == "dbscan") & (shares.parameters == "min_samples")]
    print(min_pts.round(1).to_string(index=False))


if __name__ == "__main__":
    report(main_effects())
