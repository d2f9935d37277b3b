"""What the columns of an encoded table stand for."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np


class Role(IntEnum):
    NUMBER = 0
    AXIS = 1  # of a circle or a globe, whose axes must keep one scale
    CATEGORY = 2
    TEXT = 3


@dataclass(frozen=True)
class Layout:
    sources: np.ndarray  # for each column of the matrix, the table's column behind it
    roles: np.ndarray
    kind: str | None = None  # of data, where the values need not tell

    @classmethod
    def of_numbers(cls, width: int, kind: str | None = None) -> "Layout":
        return cls(np.arange(width), np.full(width, Role.NUMBER), kind)

    def take(self, columns: np.ndarray) -> "Layout":
        return replace(self, sources=self.sources[columns], roles=self.roles[columns])
