"""Runs the tests of values on both AVX-512 back ends, on any x86-64 processor.

Their sources are compiled as they are, over SIMDe's plain C intrinsics and the files of simde/.
That tests what we ask of each intrinsic, and not the instructions that a compiler makes of it.
"""

import shutil
import subprocess

import environment
from environment import BUILD, PYTHON, ROOT, VALUE_TESTS, pytest, run

FOLDER = BUILD / "avx512"
VARIANTS = {"avx512_vbmi2": "", "avx512": "1"}  # and the NNBITGEN_NO_VBMI2 that chooses each
FLAGS = ["-O1", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing", "-Wno-psabi"]
FLAGS += ["-Werror=implicit-function-declaration"]  # an intrinsic that simde/immintrin.h must add
ASK_PYTHON = """
import numpy, sysconfig
print(numpy.__version__, numpy.get_include(), sysconfig.get_path("include"), sep="\\n")
"""


def main(arguments: list[str]) -> None:
    environment.install_groups("values")
    environment.install_editable(ROOT)
    build()
    for variant, no_vbmi2 in VARIANTS.items():
        chosen = f"nnbitgen._stream.backend.VARIANT == '{variant}'"
        # The variants differ in one operation, which only the stream's kernel uses.
        tests = arguments or ["tests/test_neural_stream.py" if no_vbmi2 else VALUE_TESTS]
        pytest([PYTHON], chosen, *tests, PYTHONPATH=str(FOLDER), NNBITGEN_NO_VBMI2=no_vbmi2)


def build() -> None:
    """Copy the built package, and replace the one module that holds the kernels."""
    simde = environment.from_conda_forge(BUILD / "simde", "simde")
    shutil.rmtree(FOLDER, ignore_errors=True)
    left_out = shutil.ignore_patterns("__pycache__", "backend.*.so")
    shutil.copytree(ROOT / "nnbitgen", FOLDER / "nnbitgen", ignore=left_out)
    answer = subprocess.check_output([PYTHON, "-c", ASK_PYTHON], text=True)
    numpy_version, *headers = answer.splitlines()
    headers = ["tools/simde", f"{simde}/include", "src", "nnbitgen/include", *headers]
    sources = [f"src/simd/{variant}.c" for variant in VARIANTS]
    sources += [
        "tools/simde/dispatch.c",
        f"build/cython-{numpy_version}/nnbitgen/_stream/backend.c",
    ]
    module = FOLDER / "nnbitgen/_stream/backend.so"
    run("gcc", *FLAGS, *(f"-I{folder}" for folder in headers), "-shared", "-o", module, *sources)
