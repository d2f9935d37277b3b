"""Spread work over threads. Kernels and BLAS release Python's lock."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def in_parallel(work: Callable[[Any], Any], parts: Iterable[Any], threads: int) -> list[Any]:
    """The parts are the same for any number of threads, and so are the results."""
    if threads == 1:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, parts))
