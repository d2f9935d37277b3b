"""What a user may ask of a clustering, and whether the rows allow it."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from clustune.core.matrix import Matrix
from clustune.errors import InputError
from clustune.picking.repeats import distinct_rows

MOST_CLUSTERS = 1000


@dataclass(frozen=True)
class Request:
    wanted: tuple[int, int] | None = None  # the fewest and the most clusters
    noise: bool = False
    encoder: str | None = None
    seed: int = 0
    threads: int = 1
    min_size: float = 0  # rows, or a share of them if below 1

    def least_rows(self, rows: float) -> float:
        """`rows` is their total weight, which need not be whole."""
        least = self.min_size * (rows if self.min_size < 1 else 1)
        least = math.ceil(round(least, 6)) if isinstance(rows, Integral) else least
        if least * (fewest := self.wanted[0] if self.wanted else 1) > rows and least:
            cause = f"{rows:,.0f} rows cannot make {fewest} cluster(s) of at least {least:,.0f}"
            raise InputError(cause, "ask for smaller ones", *["fewer"] * (fewest > 1))
        return least

    def wanted_beside(self, found: int) -> tuple[int, int] | None:
        """How many clusters to search for, when so many are found already."""
        return self.wanted and (max(self.wanted[0] - found, 1), self.wanted[1] - found)


def as_range(n_clusters: Any) -> tuple[int, int] | None:
    if n_clusters is None:
        return None
    ends = list(n_clusters) if isinstance(n_clusters, tuple | list) else [n_clusters] * 2
    whole = all(isinstance(end, Integral) and not isinstance(end, bool) for end in ends)
    if not (whole and len(ends) == 2 and 1 <= ends[0] <= ends[1] <= MOST_CLUSTERS):
        raise InputError(
            f"the number of clusters must be from 1 to {MOST_CLUSTERS:,}, or a pair of the fewest "
            f"and the most, not {n_clusters!r}"
        )
    return int(ends[0]), int(ends[1])


def as_min_size(size: Any) -> float:
    if size is None:
        return 0
    is_number = isinstance(size, Real) and not isinstance(size, bool)
    if not (is_number and size > 0 and (size < 1 or size % 1 == 0)):
        raise InputError(
            f"the least size of a cluster must be a number of rows or a share below 1, not {size!r}"
        )
    return float(size)


def check_classes(codes: np.ndarray) -> None:
    classes, known = codes.max() + 1, (codes >= 0).sum()
    if classes > MOST_CLUSTERS or (known >= 100 and classes > 0.8 * known):
        raise InputError(
            f"the labels have {classes:,} classes in {known:,} rows, as ids or measurements do; "
            "give classes, or no labels"
        )


def check_variety(X: Matrix, wanted: tuple[int, int] | None) -> None:
    if (distinct := distinct_rows(X)) < 2:
        causes = {0: "no row has a value", 1: "there is only 1 sample"}
        cause = causes.get(X.shape[0], "all rows are alike")
        raise InputError(f"{cause}; give rows that differ")
    if wanted and wanted[0] > distinct:
        raise InputError(
            f"{distinct} different rows cannot make {wanted[0]} clusters; ask for fewer"
        )
