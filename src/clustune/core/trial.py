"""One try of one setting, as the table of trials holds it."""

from typing import TypedDict


class TrialResult(TypedDict):
    params: str  # canonical JSON
    random_state: int | None
    status: str
    error: str | None
    score: float
    others: dict[str, float | None]  # the other metrics, by column; None where one failed
    n_clusters: int | None
    noise: float | None
    seconds: float | None  # its own
    shared: dict[str, float]  # and those of the shared work that it used; not in the table
    partition: str | None  # its digest


class Trial(TrialResult):
    dataset: str
    method: str
    search: str
    seed: int  # the Bayesian run
    trial: int
