"""A study's results under the names that its page shows, so that a thing has one name there."""

from dataclasses import replace

import pandas as pd

from clustune.experiment.results import Results

Names = dict[str, str]  # from the name in the study to the one shown


def distinct(labels: Names) -> Names:
    """Things that share a label could not be told apart, so each then adds its own name."""
    shown = list(labels.values())
    return {
        name: label if shown.count(label) == 1 else f"{label} ({name})"
        for name, label in labels.items()
    }


def labelled(results: Results, datasets: Names, methods: Names) -> Results:
    def renamed(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(
            dataset=rows.dataset.replace(datasets), method=rows.method.replace(methods)
        )

    def method(name: str) -> str:
        return methods.get(name, name)

    plan = results.outline.comparison
    comparison = plan | {
        "units": {datasets[name]: unit for name, unit in plan["units"].items()},
        "methods": list(map(method, plan["methods"])),
        "focal": plan["focal"] and method(plan["focal"]),
    }
    outline = results.outline._replace(
        datasets=[datasets[name] for name in results.outline.datasets],
        gold=list(map(method, results.outline.gold)),
        comparison=comparison,
    )
    return Results(
        outline,
        [
            replace(found, dataset=datasets[found.dataset], method=method(found.method))
            for found in results.assessments
        ],
        trials=renamed(results.trials),
        curves=renamed(results.curves),
        cost_curves=renamed(results.cost_curves),
        importance=renamed(results.importance),
        agreement=renamed(results.agreement),
        other_curves={slug: renamed(rows) for slug, rows in results.other_curves.items()},
        facts={datasets[name]: facts for name, facts in results.facts.items()},
        picked={datasets[name]: picked for name, picked in results.picked.items()},
    )
