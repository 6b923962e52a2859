"""Builds libHoneC.so into the wheel. CMake reads CXX, MLIR_DIR and its other variables.

If HONE_PREBUILT_LIBRARY names an existing libHoneC.so, the wheel holds that file instead.
"""

import os
import re
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# By default setuptools would use build/, and ship whatever lies in build/lib.
BUILD = "build-wheel"


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        library = os.environ.get("HONE_PREBUILT_LIBRARY") or self.build_library()
        self.copy_file(library, f"{self.build_lib}/hone_mlir/libHoneC.so")

    def build_library(self) -> str:
        directory = f"{BUILD}/cmake"
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        self.spawn(["cmake", "-S", ".", "-B", directory, "-DHONE_BUILD_TESTS=OFF"])
        self.spawn(["cmake", "--build", directory, "--target", "HoneC", "--parallel", jobs])
        return f"{directory}/lib/libHoneC.so"


setup(
    version=re.findall(r"project\(Hone VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithLibrary},
    options={
        "build": {"build_base": BUILD},
        # The library is for one platform, but for any Python.
        "bdist_wheel": {"plat_name": sysconfig.get_platform()},
    },
)
