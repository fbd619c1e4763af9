"""What importing the package loads, and what installers and freezers need of it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nnbitgen

SOURCES = Path(__file__).parents[1] / "nnbitgen"


def test_importing_loads_nothing_but_numpy():
    script = (
        "import sys, numpy.random; before = set(sys.modules); import nnbitgen\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})\n"
        "assert 'nnbitgen.networks' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    loaded = set(printed.split()) - sys.stdlib_module_names
    assert {name for name in loaded if "cython" not in name} - {"numpy"} == {"nnbitgen"}


def test_an_unbuilt_checkout_does_not_hide_the_installed_package(tmp_path):
    built = Path(nnbitgen.__file__).parent
    shutil.copytree(built, tmp_path / "nnbitgen", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    printed = subprocess.check_output(
        [sys.executable, "-c", "import nnbitgen; print(nnbitgen.default_rng(0).random())"],
        env=os.environ | {"PYTHONPATH": str(built.parent), "PYTHONSAFEPATH": ""},
        cwd=tmp_path,
    )
    assert float(printed) == nnbitgen.default_rng(0).random()


def test_pyinstallers_hook_lists_what_the_cython_files_import():
    paths = [path for suffix in ("pyx", "pxd", "pxi") for path in SOURCES.rglob(f"*.{suffix}")]
    cython = "".join(path.read_text("utf-8") for path in paths)
    statements = re.findall(r"^ *(?:import ([\w.]+)|from ([\w.]+) import )", cython, re.MULTILINE)
    imported = {"".join(names) for names in statements}
    outside = {name for name in imported if name.split(".")[0] not in ("nnbitgen", "numpy")}
    hook = (SOURCES / "_pyinstaller/hook-nnbitgen.py").read_text("utf-8")
    assert outside
    assert {name for name in outside if f'"{name}"' not in hook} == set()
