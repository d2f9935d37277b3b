"""A method is an algorithm, a search space, fixed values and any steps before the algorithm."""

from dataclasses import dataclass, field
from typing import Any

from clustune.core.space import Params, Sizes, Space, parse_space
from clustune.errors import InputError


@dataclass(frozen=True)
class Outside:
    """How a method runs in another process: as a command, in a conda environment, or both."""

    command: str | None
    folder: str  # in which the command runs
    conda: str | None  # the environment's file


@dataclass(frozen=True)
class Method:
    name: str
    algorithm: str
    space: dict[str, Any] = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)
    outside: Outside | None = None
    watch: list[str] = field(default_factory=list)  # further files that decide its answers

    @property
    def conda(self) -> str | None:
        return self.outside.conda if self.outside else None

    @property
    def needs_classes(self) -> bool:
        """Whether it is told k, which makes it a gold method whatever its name.

        A lower bound of k does not count: without labels it falls back to 2.
        """
        ranges = [spec.get("int") or spec.get("float") for spec in self.space.values()]
        uses = [*self.fixed.values(), *(bounds[1] for bounds in ranges if bounds)]
        return any(isinstance(use, str) and use == "k" for use in uses)

    @property
    def takes_distances(self) -> bool:
        """Whether it may read the matrix as distances, in which an absent entry is not 0."""
        choices = (value for spec in self.space.values() for value in spec.get("choice", []))
        return "precomputed" in (*self.fixed.values(), *choices)

    def resolve(self, sizes: Sizes) -> tuple[Space, Params]:
        """The space and the fixed values on a dataset of these sizes."""
        try:
            fixed = {name: sizes.resolve(value) for name, value in self.fixed.items()}
            return parse_space(self.space, sizes), fixed
        except InputError as error:
            raise InputError(f"method {self.name!r}: {error}") from None
