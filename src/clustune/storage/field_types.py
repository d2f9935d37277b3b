"""Check that records read from a file hold what their annotations say."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

# JSON has no tuples, and does not tell 1 from 1.0.
_STORED_AS: dict[Any, type | UnionType] = {
    **dict.fromkeys([list, tuple, Sequence], list | tuple),
    **dict.fromkeys([dict, Mapping], dict),
    **dict.fromkeys([bool, int], int),
    float: int | float,
    str: str,
    NoneType: NoneType,
    np.ndarray: np.ndarray,
}


def check_type(value: Any, annotation: Any) -> None:
    """At every depth. An annotation that is not of plain data or of a dataclass allows anything."""
    outer, inner = get_origin(annotation) or annotation, get_args(annotation)
    if outer in (Union, UnionType):
        for one in inner:
            with suppress(TypeError):
                check_type(value, one)
                return
        raise TypeError(f"a {type(value).__name__} is no {annotation}")
    is_record = isinstance(outer, type) and is_dataclass(outer)
    expected: Any = outer if is_record else _STORED_AS.get(outer, object)
    if not isinstance(value, expected):
        raise TypeError(f"a {type(value).__name__} is no {annotation}")
    parts: Iterable[tuple[Any, Any]] = ()
    if is_record:
        parts = ((getattr(value, field.name), field.type) for field in fields(value))
    elif inner and outer in (list, Sequence):
        parts = ((item, inner[0]) for item in value)
    elif inner and outer in (dict, Mapping):
        parts = ((item, inner[1]) for item in value.values())
    elif inner and outer is tuple and ... not in inner:
        parts = zip(value, inner, strict=True)
    for part in parts:
        check_type(*part)
