"""Compile the package's C++ into clustune/native/: in a wheel, or in place if it is editable."""

import platform
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from functools import partial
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


def build(name: str, flags: list[str], target: str) -> str:
    """Returns the extension module's path under `target`. One that is up to date is kept."""
    extension = Extension(
        f"clustune.native.{name}",
        sorted(map(str, PACKAGE.rglob("*.cpp"))),
        depends=[__file__, *map(str, PACKAGE.rglob("*.h"))],
        include_dirs=[str(PACKAGE)],
        define_macros=[("Py_LIMITED_API", OLDEST_PYTHON), ("INITIALIZER", f"PyInit_{name}")],
        extra_compile_args=flags,
        py_limited_api=True,
    )
    command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
    with TemporaryDirectory() as scratch:
        command.build_temp, command.build_lib = scratch, target
        command.ensure_finalized()
        command.run()
    return command.get_ext_filename(extension.name)


class Kernels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        builds = {"_portable": FLAGS}
        if platform.machine().lower() in ("x86_64", "amd64"):
            builds["_avx2"] = FLAGS + AVX2_FLAGS
        self._staging = TemporaryDirectory()
        target = str(PACKAGE.parent) if version == "editable" else self._staging.name
        with ThreadPoolExecutor() as pool:
            modules = list(pool.map(partial(build, target=target), builds, builds.values()))
        if version != "editable":
            build_data["force_include"] |= {str(Path(target, path)): path for path in modules}
            system = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"cp311-abi3-{system}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()
