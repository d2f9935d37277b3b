"""Limit the threads of BLAS and OpenMP, quickly enough for a call on one row."""

import os
import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


def thread_limits(limits: int | dict[str, int]) -> AbstractContextManager[object]:
    return _controller(len(sys.modules)).limit(limits=limits)


def limit_process(threads: int) -> None:
    """For good: in the libraries that are loaded, and in those that will be."""
    pools = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
    os.environ.update({f"{pool}_NUM_THREADS": str(threads) for pool in pools})
    os.environ.update(VECLIB_MAXIMUM_THREADS="1")  # Accelerate's threads do not survive a fork.
    thread_limits(threads)


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the libraries takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
