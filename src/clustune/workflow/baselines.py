"""Which of a study's baselines lends each method's trials on each dataset."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from clustune.config.entries import DatasetEntry
from clustune.config.study import Study
from clustune.core.method import Method
from clustune.errors import InputError, listed
from clustune.workflow.baseline import Baseline
from clustune.workflow.loan import check_same_data


class Baselines:
    """The first that can lend does."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._each = [Baseline(study, folder) for folder in study.baseline]
        self._lenders = {
            (dataset.name, method.name): next(
                (baseline for baseline in self._each if not baseline.obstacle(dataset, method)),
                None,
            )
            for dataset, method in self._pairs()
        }
        lent = {entry.name for entry in study.methods if entry.is_lent}
        for dataset, method in self._pairs():
            if method.name in lent and not self.lender(dataset, method):
                raise InputError(
                    f"{method.name!r} has no code here, and cannot be borrowed on "
                    f"{dataset.name!r}: {self._obstacle(dataset, method)}; "
                    "leave out the method or the dataset"
                )
        if self._each and not any([*self._lenders.values(), *(b.lacking for b in self._each)]):
            dataset, method = next(self._pairs())
            raise InputError(
                "baseline: it has none of this study's methods and labelled datasets "
                f"({method.name!r}: {self._obstacle(dataset, method)}); list some that it has"
            )

    def lender(self, dataset: DatasetEntry, method: Method) -> Baseline | None:
        return self._lenders[dataset.name, method.name]

    def borrowed(self) -> list[list[str]]:
        """The baseline, the method and the dataset of each loan."""
        pairs = self._lenders.items()
        return [
            [lender.folder.name, method, dataset] for (dataset, method), lender in pairs if lender
        ]

    def code_identities(self) -> dict[str, dict[str, Any]]:
        """Those of the methods' algorithms and steps. Code that never ran here has its lender's."""
        own = {entry.name: entry.identities() for entry in self._study.methods}
        found = {key: identity for keys in own.values() for key, identity in keys.items()}
        ran = {key for method in self.unborrowed() for key in own[method.name]}
        for (_, name), lender in self._lenders.items():
            for key in own[name].keys() - ran:
                if lender and key in lender.identities:
                    found[key] = lender.identities[key]
        return found

    def check_data(self, dataset: DatasetEntry, facts: dict[str, Any]) -> None:
        """`facts` are those of its matrix."""
        for lender in {self.lender(dataset, method) for method in self._study.methods_for(dataset)}:
            if lender:
                check_same_data(facts, lender.datasets[dataset.name], embedded=False)

    def unborrowed(self) -> list[Method]:
        """The methods that have to run somewhere."""
        return list({m.name: m for d, m in self._pairs() if not self.lender(d, m)}.values())

    def notice(self) -> list[str]:
        """What is borrowed, and why the rest is not. To be said before any work."""
        datasets, methods = defaultdict(list), defaultdict(list)
        for dataset, method in self._pairs() if self._each else []:
            if lender := self.lender(dataset, method):
                words = "Borrowing", f" from the baseline {lender.folder.name}"
            else:
                words = "Not borrowing", f": {self._obstacle(dataset, method)}"
            datasets[words, method.name].append(dataset.name)
        for (words, name), places in datasets.items():
            where = "" if len(places) == len(self._study.datasets) else f" on {listed(places, 4)}"
            methods[words, where].append(name)
        return sorted(
            f"{verb} {listed(names)}{where}{why}" for ((verb, why), where), names in methods.items()
        )

    def _pairs(self) -> Iterator[tuple[DatasetEntry, Method]]:
        return ((d, method) for d in self._study.datasets for method in self._study.methods_for(d))

    def _obstacle(self, dataset: DatasetEntry, method: Method) -> str | None:
        """That of the baseline that comes nearest."""
        nearest = max(
            self._each, key=lambda b: (method.name in b.methods, dataset.name in b.datasets)
        )
        return nearest.obstacle(dataset, method)
