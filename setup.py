"""Builds the compiled core. Each ``.pyx`` file of the package becomes the module of its name."""

import os
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")

# Contraction would fuse multiplies with adds, and values would differ between back ends.
GCC_FLAGS = [
    "-O3",
    "-Wall",
    "-falign-functions=64",
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
]
if "CFLAGS" not in os.environ:
    GCC_FLAGS.append("-g0")  # Python's own flags ask for debug data, which triples the wheel
MSVC_FLAGS = ["/O2", "/fp:precise", "/std:c11"]


class BuildExtensions(build_ext):
    def build_extensions(self) -> None:
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GCC_FLAGS
        for extension in self.extensions:
            extension.extra_compile_args = flags
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()


def extension(pyx: Path) -> Extension:
    kernels, headers = [], sorted(SOURCE.glob("*.h"))
    if pyx.stem == "backend":
        kernels, headers = sorted(SOURCE.glob("simd/*.c")), sorted(SOURCE.rglob("*.h"))
    return Extension(
        ".".join(pyx.with_suffix("").parts),
        [path.as_posix() for path in (pyx, *kernels)],
        depends=[path.as_posix() for path in headers],
        include_dirs=[str(SOURCE), numpy.get_include()],
        define_macros=[
            ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
            ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
        ],
    )


setup(
    cmdclass={"build_ext": BuildExtensions},
    ext_modules=cythonize(
        [extension(pyx) for pyx in sorted(Path("nnbitgen").rglob("*.pyx"))],
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "freethreading_compatible": True,
        },
    ),
)
