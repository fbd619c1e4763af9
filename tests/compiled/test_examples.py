"""The examples in Cython and C build and run outside the checkout, against what is installed."""

import math
import shutil
from pathlib import Path

import nnbitgen
from compiled.probe import python_in

EXAMPLES = Path(__file__).parents[2] / "examples/compiled"
RUN = """
import escape_c, escape_cython, nnbitgen
for module in escape_c, escape_cython:
    rng = nnbitgen.default_rng(1)
    print(module.mean_time(rng, 50, 0.01), rng.random())
"""
BUILD_FOR_ANOTHER_VERSION = """
import nnbitgen
from setuptools import Extension, setup

extension = Extension(
    "escape_c", ["escape_c.c"], [nnbitgen.get_include()], [("NNBITGEN_INTERFACE", "0")]
)
setup(name="stale", ext_modules=[extension], script_args=["-q", "build_ext", "--inplace"])
try:
    import escape_c
except ImportError as error:
    print(error)
"""


def test_both_examples_give_pythons_result(tmp_path):
    rng, steps = nnbitgen.default_rng(1), 0
    for _ in range(50):
        x = 0
        while abs(x) < 1:
            x, steps = x + rng.normal(0, math.sqrt(0.01)), steps + 1
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    python_in(tmp_path, "setup.py", "-q", "build_ext", "--inplace", CFLAGS="-O0")
    expected = f"{steps * 0.01 / 50} {rng.random()}"
    assert python_in(tmp_path, "-c", RUN).splitlines() == [expected] * 2


def test_a_caller_built_for_another_version_is_told_to_rebuild(tmp_path):
    shutil.copy(EXAMPLES / "escape_c.c", tmp_path)
    printed = python_in(tmp_path, "-c", BUILD_FOR_ANOTHER_VERSION, CFLAGS="-O0")
    assert "compiled for version 0" in printed
    assert "rebuild it" in printed
