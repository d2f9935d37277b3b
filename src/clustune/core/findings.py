"""What was found of a method on a dataset, and the verdict over the methods."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Ease:
    """How easy a method is to tune. docs/statistics.md defines these, as columns of a table."""

    eom_1: float
    eom_max_t: float
    error: float  # of eom_max_t, over the trials
    best_score: float  # of the random tries
    hits: int  # the tries near that score
    tries_to_95: int
    tries_for_best: int
    degenerate: float
    at_bounds: list[str]
    ranges: dict[str, str]  # each parameter's useful values


@dataclass(frozen=True)
class Pick:
    """The try to use. `labels` belong to the file's `rows`, and are empty where none were kept."""

    params: dict[str, Any]  # with the seed, if the algorithm took one
    score: float
    rows: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Listed:
    """What a portfolio reached, and the random tries that match it; None if max_t do not."""

    tries: int
    score: float
    random_tries: int | None


@dataclass(frozen=True)
class Selecting:
    """The score of the try that each selector picks out of t, and its 95% band."""

    expected: dict[str, list[float]]
    low: dict[str, list[float]]
    high: dict[str, list[float]]
    best_index: str | None
    labels_needed: int | None
    most_labels: int


@dataclass(frozen=True)
class Chance:
    """The best gain on the true classes and on shuffled ones, and its error over rows."""

    gain: float
    shuffled: float
    row_error: float
    partly_labelled: bool


@dataclass(frozen=True)
class Picked:
    """The picker's clusters of a dataset without labels. `labels` belong to the file's `rows`."""

    rows: list[int]
    labels: list[int]
    firmness: list[str]  # each cluster's stability, in a word
    has_structure: bool


@dataclass(frozen=True)
class Assessment:
    """`chance` and the pick's labels take partitions, which a baseline lacks."""

    dataset: str
    method: str
    ease: Ease
    pick: Pick
    borrowed: str | None = None  # from this baseline
    default_score: float | None = None
    portfolio: Listed | None = None
    selecting: Selecting | None = None
    chance: Chance | None = None
    ari_with_picker: float | None = None  # Without labels, `pick` is the try with the highest.


@dataclass(frozen=True)
class Verdict:
    ranked: list[Assessment]  # best first
    tied: list[Assessment]  # those that do as well as the first, with it
    clear_lead: bool | None = None  # None where it cannot be told
    beats_chance: bool | None = None
    knob: str | None = None
    knob_share: float | None = None
    picked: Picked | None = None  # the answer, where there are no labels

    @property
    def leader(self) -> Assessment:
        return self.ranked[0]
