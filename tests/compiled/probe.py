"""A Cython extension that calls every function of nnbitgen's .pxd, built as a user would."""

import importlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import nnbitgen

PACKAGE = Path(nnbitgen.get_include()).parent
DECLARED = {
    name: (result, [each.strip() for each in parameters.split(",")][1:])
    for result, name, parameters in re.findall(
        r'(\w+) (\w+) "\w+"\(([^)]*)\)\n', (PACKAGE / "__init__.pxd").read_text("utf-8")
    )
    if name != "failed"
}
DTYPES = {"double": "f8", "float": "f4", "int64_t": "i8", "uint64_t": "u8", "uint32_t": "u4"}
# The header must give Python's values even where the compiler may fuse and reorder.
RECKLESS = ["-O1", "-fexpensive-optimizations", "-ffp-contract=fast", "-ffast-math", "-g0"]

SOURCE = """
cimport nnbitgen
from libc.stdint cimport int64_t, uint32_t, uint64_t

nnbitgen.import_api()

def call(generator, int which, size_t cells, size_t out, size_t count, meanwhile=None):
    cdef nnbitgen.Rng rng
    cdef size_t i
    nnbitgen.acquire(&rng, generator)
    try:
        with nogil:
            if which < 0:
                pass
{cases}
        if meanwhile is not None:
            meanwhile(nnbitgen.failed(&rng))
    finally:
        nnbitgen.release(&rng)
"""
SETUP = """
import nnbitgen
from Cython.Build import cythonize
from setuptools import Extension, setup

extension = Extension(
    "probe", ["probe.pyx"], include_dirs=[nnbitgen.get_include()], extra_compile_args={flags}
)
setup(ext_modules=cythonize(extension, quiet=True))
"""


def python_in(folder, *arguments, **variables):
    """Run Python outside the checkout, on the nnbitgen that is under test."""
    paths = [PACKAGE.parent, Path(__file__).parents[1]]
    variables |= {"PYTHONPATH": os.pathsep.join(map(str, paths)), "PYTHONSAFEPATH": ""}
    environment = os.environ | variables
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _case(number, name):
    result, parameters = DECLARED[name]
    arguments = ["&rng"]
    for position, parameter in enumerate(parameters):
        kind, label = re.fullmatch(r"(.*?)(\w+)", parameter).groups()
        special = {"out": f"<{kind}>out", "items": "<void *>out", "count": "count"}
        arguments.append(special.get(label, f"(<{kind}*>cells)[{position}]"))
    call = f"nnbitgen.{name}({', '.join(arguments)})"
    body = call if result == "void" else f"for i in range(count): (<{result} *>out)[i] = {call}"
    return f"            elif which == {number}:\n                {body}"


def build_probe(folder):
    cases = "\n".join(_case(number, name) for number, name in enumerate(DECLARED))
    flags = [] if sys.platform == "win32" else RECKLESS
    if flags and platform.machine() == "x86_64" and "avx2" in nnbitgen.backends():
        flags = [*flags, "-mfma"]
    (folder / "probe.pyx").write_text(SOURCE.format(cases=cases))
    (folder / "setup.py").write_text(SETUP.format(flags=flags))
    python_in(folder, "setup.py", "-q", "build_ext", "--inplace")
    return Probe(folder)


class Probe:
    def __init__(self, folder):
        self.folder = folder
        sys.path.insert(0, str(folder))
        self.module = importlib.import_module("probe")
        sys.path.remove(str(folder))

    def call(self, generator, name, *arguments, count=1, out=None, meanwhile=None):
        """Make `count` single draws, or one fill. A vector's length is added for it."""
        result, parameters = DECLARED[name]
        cells, arguments, shape, vector = np.zeros(6, "i8"), list(arguments), (count,), None
        for position, parameter in enumerate(parameters):
            kind, label = parameter.removeprefix("const ").split()
            if label == "*out":
                result = kind
            elif label == "length":
                cells[position], shape = len(vector), (count, len(vector))
            elif parameter.startswith("const"):
                vector = np.array(arguments.pop(0), DTYPES[kind])
                cells[position] = vector.ctypes.data
            elif label not in ("count", "*items"):
                cells.view(DTYPES.get(kind, "u8"))[position] = arguments.pop(0)
        out = np.full(shape, 77, DTYPES[result]) if out is None else out
        which = list(DECLARED).index(name)
        self.module.call(generator, which, cells.ctypes.data, out.ctypes.data, count, meanwhile)
        return out
