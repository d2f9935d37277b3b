"""Compile a function with numba at its first call, once for an installation.

numba keeps the result beside the source or, if that is read-only, in the user's cache.
"""

import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from clustune.core.costs import imported
from clustune.core.source_digest import source_digest

Function = Callable[..., Any]

# For sums whose rounding decides nothing. Free to reorder them, the compiler can vectorize.
REORDERED = frozenset({"reassoc", "nsz", "contract"})

_compiling = threading.Lock()


def kernel(
    signature: str, fastmath: frozenset[str] = frozenset()
) -> Callable[[Function], Function]:
    """For a function that Python calls. Arguments of any other type raise a TypeError."""

    def decorate(function: Function) -> Function:
        @cache
        def compiled() -> Function:
            # numba's cache misses a change in another file or in a setting, but goes by this name.
            function.__qualname__ = f"{function.__name__}_{_build()}"
            njit, options = imported("numba").njit, _options(fastmath)
            try:
                return njit(signature, cache=True, **options)(function)
            except RuntimeError:  # No folder for the cache can be written to.
                return njit(signature, **options)(function)

        @wraps(function)
        def call(*arguments: Any) -> Any:
            with _compiling:
                ready = compiled()
            return ready(*arguments)

        return call

    return decorate


def helper(fastmath: frozenset[str] = frozenset()) -> Callable[[Function], Function]:
    """For a function that only kernels call. It is compiled and kept as a part of them."""
    # Python never calls it, and the wrappers for that take as long to compile as a small loop.
    return imported("numba").njit(no_cpython_wrapper=True, forceinline=True, **_options(fastmath))


def _options(fastmath: frozenset[str]) -> dict[str, Any]:
    return {
        "nogil": True,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "fastmath": set(fastmath) or False,
    }


@cache
def _build() -> str:
    checked = imported("numba").config.BOUNDSCHECK
    return source_digest(Path(__file__).parent)[:8] + "_checked" * bool(checked)
