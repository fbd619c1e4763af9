"""Runs the tests of values on the oldest NumPy that is supported, and on the newest that exists.

The oldest gets the usual build, as a wheel's users would. The newest needs a newer Python, which
comes from conda-forge, and so a build of its own.
"""

import environment
from environment import BUILD, PYTHON, QUICK_BUILD, ROOT, VALUE_TESTS, pytest

OLDEST_NUMPY = "2.0.0"
NEWEST_PYTHON = "3.15"
NEWEST_KNOWN_NUMPY = "2.6.0"
ERRORS_AND_LAYOUTS = ["tests/methods/test_bad_input.py", "tests/methods/test_layouts.py"]


def main(arguments: list[str]) -> None:
    tests = arguments or [VALUE_TESTS, *ERRORS_AND_LAYOUTS]
    environment.install_groups("values")
    environment.install_editable(ROOT)
    oldest(tests)
    newest(tests)


def oldest(tests: list[str]) -> None:
    numpy = environment.unpack_wheels(BUILD / "oldest", f"numpy=={OLDEST_NUMPY}")
    pytest([PYTHON], f"numpy.__version__ == '{OLDEST_NUMPY}'", *tests, PYTHONPATH=str(numpy))


def newest(tests: list[str]) -> None:
    folder = BUILD / "newest"
    python = environment.other_python(folder, NEWEST_PYTHON, "values")
    site = environment.build_apart(folder, python=python, **QUICK_BUILD)
    is_new = f"numpy.lib.NumpyVersion(numpy.__version__) >= '{NEWEST_KNOWN_NUMPY}'"
    pytest([python], is_new, *tests, PYTHONPATH=str(site))
