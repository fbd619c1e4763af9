"""Runs one of the project's jobs, in an environment that it sets up in .venv.

demo       three simulations beside NumPy's default generator
test       the tests; further arguments go to pytest, and leave out the harness's tests
lint       ruff, cython-lint, mypy, and the kernels under each C compiler found
bench      ours beside every peer; further arguments go to benchmarks/compare.py
long       10^8 values of every regime beside NumPy's; resumable
sanitize   the tests under AddressSanitizer and UndefinedBehaviorSanitizer; --quick for fewer
emulate    the tests of values on AArch64 and on x86-64 without AVX, under qemu-user
avx512     the tests of values on the AVX-512 back ends, simulated by SIMDe
numpy      the tests of values on the oldest NumPy and on the newest
libraries  the tests with PyMC, Mesa, PyInstaller and other heavy libraries
windows    build with mingw-w64, and run the tests under Wine
macos      compile for macOS, on both architectures
release    build an sdist and a wheel, and try them outside the checkout

For emulate, avx512, numpy, libraries and windows, further arguments go to pytest in place of the
usual tests.
"""

import argparse
import shutil
import subprocess
import sys

import avx512
import emulation
import libraries
import macos
import numpy_range
import release
import sanitizers
import windows
from environment import PYTHON, ROOT, install_editable, install_groups, run

# MSVC has no arrays of variable length, nor arithmetic on void pointers.
STRICT_C = ["-std=c11", "-Wall", "-Wextra", "-Wvla", "-Wpointer-arith", "-Werror"]


def demo(arguments: list[str]) -> None:
    install_groups()
    install_editable(ROOT)
    run(PYTHON, "examples/demo.py", *arguments)


def test(arguments: list[str]) -> None:
    install_groups("test", "ecosystem")
    install_editable(ROOT)
    if arguments:
        run(PYTHON, "-m", "pytest", *arguments)
        return
    has_testu01 = subprocess.run([PYTHON, ROOT / "tools/testu01.py"]).returncode == 0
    if has_testu01:
        install_editable(ROOT / "testu01_harness")
    run(PYTHON, "-m", "pytest")
    if not has_testu01:
        sys.exit("The harness's tests have not run: install TestU01 as described above.")
    run(PYTHON, "-m", "pytest", "testu01_harness/tests")


def lint(arguments: list[str]) -> None:
    install_groups("lint")
    run(PYTHON, "-m", "ruff", "check", *arguments)
    run(PYTHON, "-m", "ruff", "format", "--check")
    cython = [path.relative_to(ROOT) for path in ROOT.glob("nnbitgen/**/*.p[xy][dx]")]
    cython += [path.relative_to(ROOT) for path in ROOT.glob("testu01_harness/src/*/*.pyx")]
    run(PYTHON.with_name("cython-lint"), *sorted(cython))
    run(PYTHON, "-m", "mypy")
    kernels = sorted(path.relative_to(ROOT) for path in ROOT.glob("src/simd/*.c"))
    for compiler in ("gcc", "clang", "aarch64-linux-gnu-gcc", "x86_64-w64-mingw32-gcc"):
        if shutil.which(compiler):
            run(compiler, *STRICT_C, "-fsyntax-only", *kernels)


def bench(arguments: list[str]) -> None:
    install_groups("bench")
    install_editable(ROOT)
    run(PYTHON, "benchmarks/compare.py", *arguments)


def long(arguments: list[str]) -> None:
    install_groups()
    install_editable(ROOT)
    run(PYTHON, "tools/long_values.py", *arguments)


JOBS = {
    "demo": demo,
    "test": test,
    "lint": lint,
    "bench": bench,
    "long": long,
    "sanitize": sanitizers.main,
    "emulate": emulation.main,
    "avx512": avx512.main,
    "numpy": numpy_range.main,
    "libraries": libraries.main,
    "windows": windows.main,
    "macos": macos.main,
    "release": release.main,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    JOBS[options.job](options.arguments)
