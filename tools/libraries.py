"""Runs tests/libraries, with libraries that are too heavy for .venv or need a newer Python."""

import environment
from environment import BUILD, QUICK_BUILD, ROOT, pytest

PYTHON_VERSION = "3.13"


def main(arguments: list[str]) -> None:
    python = environment.other_python(BUILD / "libraries", PYTHON_VERSION, "values", "libraries")
    # Installed in earnest, since PyInstaller finds its hook through an entry point.
    options = ["--no-build-isolation", "--no-deps", "--root-user-action=ignore"]
    environment.pip(*options, ROOT, python=python, **QUICK_BUILD)
    tests = ["-Wignore", *(arguments or ["tests/libraries"])]  # their warnings are not ours to mend
    pytest([python], "'site-packages' in nnbitgen.__file__", *tests)
