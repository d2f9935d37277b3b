"""A `cached_property` for objects that work in several threads at once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazily(Generic[Value]):
    """Python 3.11's holds one lock for all objects of a class, so the threads would take turns."""

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make = make

    def __get__(self, owner: Any, _: Any = None) -> Value:
        return owner.__dict__.setdefault(self._make.__name__, self._make(owner))
