"""What a try costs: its own seconds, and the shared work that it rests on. Compiling is free."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any

Costs = dict[str, float]  # the seconds of each piece of shared work


@dataclass
class Bill:
    seconds: float = 0.0  # less those of the bills that were opened within it
    shared: Costs = field(default_factory=dict)


class _Open(threading.local):
    def __init__(self) -> None:
        self.bills: list[tuple[Bill, float]] = []

    def push(self) -> Bill:
        self.bills.append((Bill(), time.perf_counter()))
        return self.bills[-1][0]

    def pop(self) -> None:
        bill, start = self.bills.pop()
        elapsed = time.perf_counter() - start
        bill.seconds += elapsed
        if self.bills:
            self.bills[-1][0].seconds -= elapsed


_open = _Open()


@contextmanager
def metered() -> Iterator[Bill]:
    """Time a block, and keep that time off any bill around it."""
    if "numba" in sys.modules:
        _exempt_numba()
    try:
        yield _open.push()
    finally:
        _open.pop()


@contextmanager
def unbilled() -> Iterator[None]:
    """No try pays for this block, such as an import."""
    with metered():
        yield
        if "numba" in sys.modules:  # The block may have imported it.
            _exempt_numba()


def measured(key: str, build: Callable[[], Any]) -> tuple[Any, Costs]:
    """Do a piece of shared work. Its costs include those of the pieces that it used."""
    with metered() as bill:
        value = build()
    return value, bill.shared | {key: bill.seconds}


def charge(value: Any, costs: Costs) -> Any:
    """Note that the work in hand uses `value`, and return it."""
    if _open.bills:
        _open.bills[-1][0].shared.update(costs)
    return value


def imported(module: str) -> Any:
    with unbilled():
        return import_module(module)


@cache
def _exempt_numba() -> None:
    from numba.core import event

    class Compiling(event.Listener):
        def on_start(self, _: Any) -> None:
            _open.push()

        def on_end(self, _: Any) -> None:
            _open.pop()

    event.register("numba:compiler_lock", Compiling())  # held to compile, or to load from disk
