"""Figure 1's Bayesian curves under each model, on the datasets of reproduction/tenth.yaml.

Each run is kept in results/bayes-models, so a later call resumes. Delete that folder to start anew.
"""

import os
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from clustune.algorithms import PAPER
from clustune.analysis.curves import suite_curves
from clustune.config.loading import read_yaml, validate
from clustune.config.study import Study
from clustune.data.matrices.strict import load, to_dataset
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.data.sources.catalogue import DATASETS
from clustune.data.sources.embedding import CachedEncoder
from clustune.data.sources.mirror import Mirror
from clustune.data.sources.torch_model import torch_model
from clustune.experiment.design import Design
from clustune.experiment.experiment import Experiment
from clustune.search.strategies import Bayesian
from clustune.steps.preprocess import preprocess
from clustune.storage.files import read_json, write_json

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "results/bayes-models"
MODELS = ["lean", "skopt"]


def tenth():
    settings = read_yaml(ROOT / "reproduction/tenth.yaml") | {"methods": PAPER, "metric": "ari"}
    # Its paths start with ../data, so any folder beside data/ will do as their origin.
    return validate(settings, Path(os.environ["CLUSTUNE_SHARED"], "data"), Study)


def read(study, entry):
    options = Options.of(entry.model_dump())
    if entry.is_text:
        data = load(Path(entry.path), options)
        encoder = CachedEncoder(torch_model(entry.encoder), KEPT / entry.encoder)
        return replace(data, X=encoder.embed(list(data.X), 512, None))
    path = Mirror(study.mirror).table(DATASETS[entry.name])
    sheet = replace(read_file(path, options), declared=True)
    return to_dataset(sheet, replace(options, label=sheet.names[-1], ids="none"))


def searched(study, seeds):
    """The scores of each run. Seeds come in turn, so a call that is cut short has whole ones."""
    entries = {entry.name: entry for entry in study.datasets}
    methods = {entry.name: entry.method() for entry in study.methods}

    @cache
    def matrix(dataset):
        return preprocess(read(study, entries[dataset]), study.preprocess, study.seed)

    @cache
    def experiment(dataset, method):
        return Experiment(dataset, matrix(dataset), Design.of(study, methods[method]))

    for seed, dataset, method, model in product(range(seeds), entries, methods, MODELS):
        if not (path := KEPT / dataset / f"{method}-{model}-{seed}.json").exists():
            ready, stream = (
                experiment(dataset, method),
                (study.seed, dataset, method, "bayes", seed),
            )
            search = Bayesian(ready.space, study.bayes.initial, study.bayes.steps, stream, model)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_json(path, [result["score"] for _, result in ready.trials.follow([search], 1)])
        yield dataset, method, model, read_json(path)


def means(study, seeds):
    """Figure 1's curves with their bands, by method and then by t, for each model."""
    rows = []
    for dataset, method, model, scores in searched(study, seeds):
        best = np.maximum.accumulate(scores[study.bayes.initial :])
        rows += [(dataset, method, model, t, score) for t, score in enumerate(best, 1)]
    keys = ["dataset", "method", "search", "t"]
    curves = pd.DataFrame(rows, columns=[*keys, "eom"]).groupby(keys, as_index=False).mean()
    return suite_curves(curves, study.figures.suite_band)[0].set_index(["method", "search", "t"])


def within(curve, other):
    return f"{curve.eom.between(other.low, other.high).mean():.0%}"


def bayes_models(seeds=5):
    curves, rows = means(tenth(), seeds), {}
    for method in PAPER:
        lean, skopt = (curves.loc[method, model] for model in MODELS)
        gaps = lean.eom - skopt.eom
        rows[f"`{method}`"] = {
            **{f"t = {t}: lean, skopt": f"{lean.eom[t]:.3f}, {skopt.eom[t]:.3f}" for t in (10, 50)},
            "Largest gap": f"{gaps[gaps.abs().idxmax()]:+.3f}",
            "Lean in skopt's band": within(lean, skopt),
            "skopt in lean's band": within(skopt, lean),
        }
    return {"bayes models": pd.DataFrame.from_dict(rows, orient="index")}
