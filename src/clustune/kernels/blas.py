"""SciPy's BLAS, for the loops that call it."""

from functools import cache
from typing import Any

from clustune.core.costs import imported
from clustune.native import compiled


@cache
def with_blas() -> Any:
    """`compiled`, once it has the routines."""
    routines = imported("scipy.linalg.cython_blas").__pyx_capi__
    compiled.use_blas(*(routines[name] for name in ("ddot", "dgemv", "dgemm", "sgemm")))
    return compiled
