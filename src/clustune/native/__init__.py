"""The loops that are compiled when the package is built, as `compiled.<name>`.

Each is declared by EXPORT in a .cpp file beside the module that calls it. hatch_build.py builds
them all into one extension: once for any processor, and on x86-64 once more for AVX2.
"""

from importlib import import_module

import numpy as np


def _has_avx2() -> bool:
    extensions = np.show_config(mode="dicts")["SIMD Extensions"]
    usable = {*extensions.get("baseline", []), *extensions.get("found", [])}
    return "X86_V3" in usable or {"AVX2", "FMA3"} <= usable  # as numpy named them before 2.4


compiled = import_module(f"{__name__}._avx2" if _has_avx2() else f"{__name__}._portable")
