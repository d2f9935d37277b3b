"""Compare our forest's main effects with the fanova package's, and both with the paper's Table 2.

python benchmarks/fanova_agreement.py PYTHON [--cache FOLDER] [--every 3]

PYTHON is that of the environment in envs/fanova.yaml. The trials are those of the paper's study.
"""

import argparse
import hashlib
import json
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd

from clustune.algorithms import BUILT_IN
from clustune.config.study import Importance
from clustune.core.space import Sizes
from clustune.experiment.analyses import Analyses
from clustune.storage.tables import read_table, write_table

RESULTS = Path("results/reproduction")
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
# Main effects only, since the package takes a minute over one method's pairs.
PACKAGE = """
import runpy, sys, pandas
importance = runpy.run_path("workflow/scripts/fanova_package.py")["importance"]
importance(pandas.read_parquet(sys.argv[1]), int(sys.argv[2]), pairs=False).to_parquet(sys.argv[3])
"""


def package_shares(encoded: pd.DataFrame, seed: int, python: str, cache: Path) -> pd.DataFrame:
    digest = hashlib.sha256(encoded.to_csv().encode()).hexdigest()[:16]
    trials, shares = cache / "trials.parquet", cache / f"{digest}-{seed}.parquet"
    if not shares.exists():
        write_table(trials, encoded)
        subprocess.run([python, "-c", PACKAGE, trials, str(seed), shares], check=True)
    return pd.read_parquet(shares)


def main_effects(python: str, cache: Path, every: int) -> pd.DataFrame:
    """In percent, on the text sets and on one in `every` of the generic sets."""
    trials = read_table(RESULTS / "trials.parquet")
    provenance = json.loads((RESULTS / "provenance.json").read_text())
    how, seed = Importance(), provenance["config"]["seed"]
    generic = [name for name in trials.dataset.unique() if name not in TEXT]
    ours, theirs, seconds = [], [], 0.0
    for name in [*TEXT, *generic[::every]]:
        rows, facts = trials[trials.dataset == name], provenance["datasets"][name]
        methods = [BUILT_IN[method] for method in rows.method.unique()]
        analyses = Analyses(rows, methods, Sizes(facts["rows"], facts["classes"]))
        start = time.process_time()
        ours.append(analyses.importance(how, seed)[0])
        seconds += time.process_time() - start
        theirs.append(package_shares(analyses.encoded_trials(how, seed), seed, python, cache))
    print(f"our forest: {seconds / len(ours):.2f} CPU-seconds a dataset, with pairs and marginals")
    forest, package = (100 * pd.concat(parts).set_index(KEYS).share for parts in (ours, theirs))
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--cache", type=Path, help="keeps the package's results between runs")
    parser.add_argument("--every", type=int, default=3, help="take one in this many generic sets")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (cache := given.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        report(main_effects(given.python, cache, given.every))


if __name__ == "__main__":
    main()
