"""Runs the tests of values on processors that this machine does not have, under qemu-user.

The AArch64 Python is conda-forge's, with NumPy's own wheel, so that the samplers are compared with
a real ARM build of NumPy.
"""

from pathlib import Path

import environment
from environment import BUILD, OLDEST_PYTHON, PYTHON, ROOT, VALUE_TESTS, pytest

COMPILER = "aarch64-linux-gnu-gcc"
C_LIBRARY = "/usr/aarch64-linux-gnu"
FOLDER = BUILD / "aarch64"
FEWER_EXAMPLES = "--hypothesis-profile=emulated"


def main(arguments: list[str]) -> None:
    environment.require(**{COMPILER: "gcc-aarch64-linux-gnu", "qemu-aarch64": "qemu-user"})
    environment.install_groups("values")
    environment.install_editable(ROOT)
    without_avx(PYTHON, "tests/test_neural_stream.py")
    neon(arguments or [VALUE_TESTS])


def without_avx(python: Path, *tests: str) -> None:
    # Nehalem is the oldest model that current NumPy wheels run on. An OpenBLAS kernel chosen for
    # the real processor would not run there.
    pytest(
        ["qemu-x86_64", "-cpu", "Nehalem", python],
        "nnbitgen.backend() == 'sse2'",
        *(FEWER_EXAMPLES, *tests),
        OPENBLAS_CORETYPE="Nehalem",
    )


def neon(tests: list[str]) -> None:
    system = environment.from_conda_forge(
        FOLDER / "python", f"python={OLDEST_PYTHON}", "libstdcxx", platform="linux-aarch64"
    )
    packages = environment.unpack_wheels(
        FOLDER / "packages",
        *("numpy", *environment.requirements("values")),
        platforms=("manylinux_2_28_aarch64", "manylinux2014_aarch64"),
    )
    site = environment.build_apart(
        FOLDER,
        CC=COMPILER,
        LDSHARED=f"{COMPILER} -shared",
        CFLAGS=f"-DNDEBUG -Werror -I{system}/include/python{OLDEST_PYTHON}",
        SETUPTOOLS_EXT_SUFFIX=".so",
    )
    pytest(
        ["qemu-aarch64", "-cpu", "cortex-a72", "-L", C_LIBRARY, system / "bin/python"],
        "nnbitgen.backend() == 'neon'",
        *(FEWER_EXAMPLES, *tests),
        PYTHONPATH=f"{site}:{packages}",
        OPENBLAS_CORETYPE="ARMV8",
    )
