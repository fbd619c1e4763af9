"""Builds the compiled core. Each ``.pyx`` file of the package becomes the module of its name."""

import multiprocessing
import os
import shlex
import subprocess
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
PUBLIC_HEADERS = Path("nnbitgen/include")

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
# The samplers are one unit of inline functions, past the size at which GCC stops inlining.
NOT_FOR_CLANG = ["--param=inline-unit-growth=400"]
MSVC_FLAGS = ["/O2", "/fp:precise", "/FImsvc_no_fusing.h", "/std:c11"]


class BuildExtensions(build_ext):
    def run(self) -> None:
        remove_leftovers(Path(self.build_lib))
        if self.inplace:
            remove_leftovers(Path())
        super().run()

    def build_extensions(self) -> None:
        flags = self.flags()
        # CFLAGS come before ours, so that a distribution's -O2 does not slow the kernels.
        overriding = shlex.split(os.environ.get("NNBITGEN_CFLAGS", ""))
        for extension in self.extensions:
            extension.extra_compile_args = flags + overriding
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()

    def flags(self) -> list[str]:
        if self.compiler.compiler_type == "msvc":
            return MSVC_FLAGS
        version = subprocess.check_output([*self.compiler.compiler_so, "--version"])
        return GCC_FLAGS + (NOT_FOR_CLANG if b"Free Software Foundation" in version else [])


def remove_leftovers(built: Path) -> None:
    """Delete what an earlier build made of sources that are gone, lest it be shipped or run."""
    for path in list(built.glob("nnbitgen/**/*.*")):
        source = path.relative_to(built)
        if source.suffix in (".so", ".pyd"):
            source = source.with_name(source.name.split(".")[0] + ".pyx")
        if not source.exists():
            path.unlink()


def extension(pyx: Path) -> Extension:
    kernels, headers = [], sorted(SOURCE.glob("*.h"))
    if pyx.stem == "backend":
        kernels, headers = sorted(SOURCE.glob("simd/*.c")), sorted(SOURCE.rglob("*.h"))
    return Extension(
        ".".join(pyx.with_suffix("").parts),
        [path.as_posix() for path in (pyx, *kernels)],
        depends=[path.as_posix() for path in (*headers, *sorted(PUBLIC_HEADERS.rglob("*.h")))],
        include_dirs=[str(SOURCE), PUBLIC_HEADERS.as_posix(), numpy.get_include()],
        define_macros=[
            ("NPY_NO_DEPRECATED_API", "NPY_2_0_API_VERSION"),
            ("NPY_TARGET_VERSION", "NPY_2_0_API_VERSION"),
        ],
    )


def cython_processes() -> int:
    try:
        multiprocessing.Lock()
    except (ImportError, OSError):  # some sandboxes have no semaphores, which a pool needs
        return 0
    return min(os.cpu_count() or 1, 8)


# Where processes are spawned rather than forked, Cython's workers import this file.
if __name__ == "__main__":
    setup(
        cmdclass={"build_ext": BuildExtensions},
        ext_modules=cythonize(
            [extension(pyx) for pyx in sorted(Path("nnbitgen").rglob("*.pyx"))],
            # C that was made from one NumPy's .pxd files may not compile with another's headers.
            build_dir=f"build/cython-{numpy.__version__}",
            nthreads=cython_processes(),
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
