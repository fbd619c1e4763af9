"""Runs one of the project's jobs, in an environment that it sets up in .venv.

demo       price an option on NeuralBitGen, and show how long it takes
test       the tests; further arguments go to pytest, and leave out the harness's tests
lint       ruff, cython-lint, mypy, and the kernels under every C compiler that is installed
bench      ours beside every peer; further arguments go to benchmarks/compare.py
sanitize   the tests under AddressSanitizer and UndefinedBehaviorSanitizer; --quick for fewer
emulate    the tests of values on AArch64 and on x86-64 without AVX, under qemu-user
release    build an sdist and a wheel, and try them outside the checkout
"""

import argparse
import shutil
import subprocess
import sys

import emulation
import release
from environment import PYTHON, ROOT, build_apart, install_editable, install_groups, run


def demo(arguments: list[str]) -> None:
    install_groups()
    install_editable(ROOT)
    run(PYTHON, "examples/option_pricing.py", *arguments)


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
            run(compiler, "-std=c11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *kernels)


def bench(arguments: list[str]) -> None:
    install_groups("bench")
    install_editable(ROOT)
    run(PYTHON, "benchmarks/compare.py", *arguments)


def sanitize(arguments: list[str]) -> None:
    install_groups("test")
    flags = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    site = build_apart("sanitize", CC="gcc", CFLAGS=f"{flags} -g1 -O1", LDFLAGS=flags)
    # Matplotlib throws C++ exceptions, which AddressSanitizer must find at start-up.
    libraries = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so.6")
    ]
    # Among these, test_backends.py repeats the kernels' tests on every other back end.
    tests = [
        "--ignore=tests/test_ecosystem.py",
        "--ignore=tests/test_docs.py",
        "-m",
        "not measures_memory",
    ]
    if arguments == ["--quick"]:
        tests = ["tests/test_contract.py", "tests/test_generator_values.py", "tests/test_fuzz.py"]
    variables = {
        "PYTHONPATH": str(site),
        "PYTHONSAFEPATH": "1",
        "PYTHONMALLOC": "malloc",
        "LD_PRELOAD": " ".join(libraries),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
    }
    is_sanitized = "import nnbitgen; assert 'sanitize' in nnbitgen._stream.backend.__file__"
    run(PYTHON, "-c", is_sanitized, cwd=ROOT, **variables)
    run(PYTHON, "-m", "pytest", "--capture=sys", *tests, cwd=ROOT, **variables)


JOBS = {
    "demo": demo,
    "test": test,
    "lint": lint,
    "bench": bench,
    "sanitize": sanitize,
    "emulate": emulation.main,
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
