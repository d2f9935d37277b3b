"""The paragraphs of a paper that state how a study was run."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import chain
from pathlib import PurePath
from typing import Any

from clustune.core.comparison import ALPHA, Comparison
from clustune.core.metric import Metric
from clustune.report.escape import latex
from clustune.report.spaces import space_in_words
from clustune.report.words import counted, grouped_loans, joined, tries

_MOST_NAMED = 6
_STEPS = {"standardize": "standardizing the features", "unit_norm": "scaling rows to unit length"}


def bibliography(tex: str) -> str:
    """The entries that this text cites."""
    entries = (files(__package__) / "protocol.bib").read_text("utf-8").strip().split("\n\n")
    cited = re.findall(r"\\cite\{(\w+)\}", tex)
    return "\n".join(f"{entry}\n" for entry in entries if re.split("[{,]", entry)[1] in cited)


def _names(names: Any) -> str:
    return joined(latex(name).replace("/", r"/\allowbreak{}") for name in names)


def _steps(steps: list[Any]) -> str:
    def step(name: str, size: int | None = None) -> str:
        if name == "subsample":
            return f"sampling at most {size:,} rows"
        return _STEPS.get(name) or latex(PurePath(name).name) + f" ({size})" * bool(size)

    named = (step(s) if isinstance(s, str) else step(*next(iter(s.items()))) for s in steps)
    return ", then ".join(named) or "none"


def _wrapped(sentences: Iterable[str]) -> list[str]:
    return textwrap.wrap(" ".join(sentences), 99, break_long_words=False, break_on_hyphens=False)


@dataclass(frozen=True)
class Protocol:
    provenance: dict[str, Any]  # what ran, which the study's file may no longer say
    comparisons: list[Comparison]  # under random search
    units: dict[str, str]
    metric: Metric
    labels: dict[str, str]  # by method
    bands: str

    def tex(self) -> str:
        if not self.provenance:
            return "% curves.parquet has lost its provenance; run the study again.\n"
        parts = self._data(), self._search(), self._statistics(), self._software()
        lines = [*_wrapped(chain(*parts)), "", *_wrapped(self._spaces())]
        # Names and versions cannot be hyphenated, and would stick out of a narrow column.
        head = ["% Cites the entries of protocol.bib.", r"\begin{sloppypar}"]
        return "\n".join([*head, *lines, r"\end{sloppypar}", ""])

    def _methods(self, names: Any) -> str:
        return _names(self.labels.get(name, name) for name in names)

    def _data(self) -> Iterator[str]:
        config, datasets = self.provenance["config"], self.provenance["datasets"]
        named = f" ({_names(datasets)})" if 0 < len(datasets) <= _MOST_NAMED else ""
        methods = self._methods(method["name"] for method in config["methods"])
        yield f"We evaluated {methods} on {counted(len(datasets), 'dataset')}{named}."
        if taken := sum(name.startswith("clustbench/") for name in datasets):
            which = "The data" if taken == len(datasets) else f"Of these, {taken}"
            yield rf"{which} came from the clustbench suite~\cite{{gagolewski2022framework}}."
        if (units := len({self.units.get(name, name) for name in datasets})) < len(datasets):
            yield f"Averaging within families of related datasets leaves {units} to rank on."
        if several := sum("labelings" in facts for facts in datasets.values()):
            yield (
                f"On {counted(several, 'dataset')} with several reference labelings, a try's best "
                "match counted, each without its noise points."
            )
        adapted = [facts["steps"] for facts in datasets.values() if "steps" in facts]
        all_adapted = len(adapted) == len(datasets) > 0
        usual = adapted[0] if all_adapted else config["preprocess"]
        yield f"The preprocessing was {_steps(usual)}."
        if adapted and not all_adapted:
            few = counted(len(adapted), "dataset")
            yield f"On {few} with few features it was {_steps(adapted[0])}."

    def _search(self) -> Iterator[str]:
        config = self.provenance["config"]
        bayes, budgets = config["bayes"], joined(str(c.t) for c in self.comparisons)
        yield (
            f"We report the expected best {latex(self.metric.label)} of $t$ tries~"
            rf"\cite{{mishra2022evaluative}} at $t$ = {budgets}"
            + "; the labels pick the best try" * self.metric.needs_labels
            + "."
        )
        loans = self.provenance.get("borrowed", [])
        search = "In our own runs, random search" if loans else "Random search"
        yield (
            f"{search} made {tries(config['random']['trials'])} for each method and dataset, "
            f"or tried every setting of a smaller space, from seed {config['seed']}."
        )
        if bayes["seeds"]:
            runs = sorted({bayes["seeds"], *bayes.get("seeds_on", {}).values()})
            model = bayes.get("model") or ("lean" if config["engine"] == "fast" else "skopt")
            process = "clustune's" if model == "lean" else "its"
            yield (
                f"Bayesian search made {joined(map(str, runs), 'or')} run{'s' * (runs != [1])} of "
                f"{bayes['initial']} random and {tries(bayes['steps'], 'guided')}, by the expected "
                rf"improvement of scikit-optimize~\cite{{head2021skopt}} under {process} Gaussian "
                "process."
            )
        if gold := [m["name"] for m in config["methods"] if "k" in m.get("fixed", {}).values()]:
            yield f"{self._methods(gold)} got the true number of classes."
        yield "A try that failed counted, with the metric's floor as its score."
        for baseline, methods, where in grouped_loans(loans, len(self.provenance["datasets"])):
            yield (
                f"Trials of {self._methods(methods)}{where} come from an earlier study of the same "
                f"data, named ``{_names([baseline])}'', with that study's software and budgets"
                f"{self._budgets(methods)}."
            )

    def _budgets(self, methods: list[str]) -> str:
        known = self.provenance.get("budgets", {})
        if not (budgets := [known[method] for method in methods if method in known]):
            return ""
        trials, seeds = (max(budget[key] for budget in budgets) for key in ("trials", "seeds"))
        runs = f" and {counted(seeds, 'Bayesian run')}" * bool(seeds)
        return f": up to {tries(trials, 'random')}{runs}"

    def _spaces(self) -> Iterator[str]:
        yield "These were the search spaces, for $n$ rows and $k$ classes."
        for method in self.provenance["config"]["methods"]:
            after = f", after {_steps(method['steps'])}" if method.get("steps") else ""
            settings = space_in_words(method.get("space", {}), method.get("fixed", {}))
            yield f"{self._methods([method['name']])}{after}: {settings}."

    def _statistics(self) -> Iterator[str]:
        if self.bands != "none":
            yield rf"Intervals on single datasets are {self.bands} 95\% confidence bands."
        if any(c.tested and len(c.pairs) for c in self.comparisons):
            friedman = "Friedman's test and " * any(c.friedman_p >= 0 for c in self.comparisons)
            yield (
                f"At each budget, methods were compared over datasets by {friedman}exact, "
                "two-sided Wilcoxon signed-rank tests with Holm's correction over all pairs, "
                rf"at the {100 * ALPHA:g}\% level~\cite{{demsar2006statistical}}."
            )
        else:
            yield "Differences between methods were not tested."
        yield r"Hyperparameter importance is by functional ANOVA~\cite{hutter2014efficient}."

    def _run_here(self) -> list[dict[str, Any]]:
        """The methods that were not borrowed on every dataset."""
        loans = Counter(method for _, method, _ in self.provenance.get("borrowed", []))
        datasets = len(self.provenance["datasets"])
        return [m for m in self.provenance["config"]["methods"] if loans[m["name"]] < datasets]

    def _software(self) -> Iterator[str]:
        provenance, bayes = self.provenance, self.provenance["config"]["bayes"]["seeds"]
        always = ["python", "numpy", "scipy", "scikit-learn", *["scikit-optimize"] * bool(bayes)]
        versions = {name: v for name, v in provenance["versions"].items() if name in always}
        methods = self._run_here()
        used = {code for m in methods for code in (m.get("algorithm"), *m.get("steps", []))}
        used |= {f"method:{method['name']}" for method in methods}
        for code, identity in provenance["algorithms"].items():
            if code in used:
                versions = versions | identity.get("versions", {}) | versions
        versions.pop("clustune", None)  # An algorithm's is that under which its trials are stored.
        named = (f"{latex(name)}~{latex(str(version))}" for name, version in versions.items())
        fast = ", whose own engines stand in for some of the libraries' algorithms,"
        fast *= provenance["config"]["engine"] == "fast"
        yield f"We used clustune~{latex(provenance['clustune'])}{fast} with {joined(named)}."
        if outside := [m["name"] for m in methods if m.get("command") or m.get("conda")]:
            yield f"{self._methods(outside)} ran outside that environment."
