"""Limit the threads of BLAS and OpenMP, quickly enough for a call on one row."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


def thread_limits(limits: int | dict[str, int]) -> AbstractContextManager[object]:
    return _controller(len(sys.modules)).limit(limits=limits)


@lru_cache(maxsize=1)
def _controller(modules: int) -> ThreadpoolController:
    """Finding the libraries takes milliseconds, and only an import can add one."""
    return ThreadpoolController()
