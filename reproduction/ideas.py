"""Draw docs/ideas.png from the published tables."""

from shared import results

from clustune.report.figures import canvas

DATASET, METHODS = "wdbc", {"dbscan": "#D55E00", "hdbscan": "#CC79A7"}


def main() -> None:
    with canvas(2, 0.8) as figure:
        tries, curves = figure.subplots(1, 2, sharey=True)
        for method, color in METHODS.items():
            chosen = f"dataset == '{DATASET}' and method == '{method}' and search == 'random'"
            trials, curve = results("trials").query(chosen), results("curves").query(chosen)
            tries.scatter(trials.trial + 1, trials.score, 9, color)
            curves.plot(curve.t, curve.eom, color=color, label=method.upper())
            curves.fill_between(curve.t, curve.low, curve.high, color=color, alpha=0.2, lw=0)
        tries.set(title="The score of each random try", xlabel="Try", ylabel="ARI")
        curves.set(title="The expected best of t tries (EoM)", xlabel="t")
        curves.legend(loc="lower right")
        figure.savefig("docs/ideas.png", dpi=200)


if __name__ == "__main__":
    main()
