"""Compile the package's C++ into src/clustune/native/, for a wheel or an editable install."""

import platform
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

PACKAGE = Path("src/clustune")
OLDEST_PYTHON = "0x030B0000"  # One wheel serves 3.11 and later.
if sys.platform == "win32":
    FLAGS, AVX2_FLAGS = ["/std:c++17", "/O2"], ["/arch:AVX2"]
else:
    # Each sum must round as written: a fused multiply-add would part from scipy in the last bit.
    FLAGS = ["-std=c++17", "-O3", "-g0", "-fvisibility=hidden", "-ffp-contract=off"]
    FLAGS += ["-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]  # so that loops vectorize
    AVX2_FLAGS = ["-mavx2", "-mfma"]


def build(name: str, flags: list[str]) -> str:
    """Returns the path of the extension module."""
    with TemporaryDirectory() as scratch:
        extension = Extension(
            f"clustune.native.{name}",
            sorted(map(str, PACKAGE.rglob("*.cpp"))),
            include_dirs=[str(PACKAGE)],
            define_macros=[("Py_LIMITED_API", OLDEST_PYTHON), ("INITIALIZER", f"PyInit_{name}")],
            extra_compile_args=flags,
            py_limited_api=True,
        )
        command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
        command.build_temp, command.build_lib, command.force = scratch, str(PACKAGE.parent), True
        command.ensure_finalized()
        command.run()
        return Path(command.get_ext_fullpath(extension.name)).as_posix()


class Kernels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        builds = {"_portable": FLAGS}
        if platform.machine().lower() in ("x86_64", "amd64"):
            builds["_avx2"] = FLAGS + AVX2_FLAGS
        with ThreadPoolExecutor() as pool:
            build_data["artifacts"] += pool.map(build, builds, builds.values())
        system = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"cp311-abi3-{system}")
