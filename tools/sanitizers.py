"""Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, with gcc on Linux."""

import subprocess

import environment
from environment import BUILD, PYTHON, pytest

FLAGS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
# Among these, test_backends.py repeats the tests of values on every other back end.
TESTS = ["--ignore=tests/test_ecosystem.py", "--ignore=tests/test_docs.py"]
QUICK_TESTS = ["tests/test_contract.py", "tests/methods/values", "tests/test_fuzz.py"]


def main(arguments: list[str]) -> None:
    environment.install_groups("test")
    site = environment.build_apart(
        BUILD / "sanitize", CC="gcc", CFLAGS=FLAGS, LDFLAGS=FLAGS, NNBITGEN_CFLAGS="-g1 -O1"
    )
    # Matplotlib throws C++ exceptions, which AddressSanitizer must find at start-up.
    libraries = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so.6")
    ]
    tests = QUICK_TESTS if arguments == ["--quick"] else arguments or TESTS
    options = ["--capture=sys", "-m", "not measures_memory"]
    pytest(
        [PYTHON],
        "'sanitize' in nnbitgen._stream.backend.__file__",
        *(*options, *tests),
        PYTHONPATH=str(site),
        PYTHONMALLOC="malloc",
        LD_PRELOAD=" ".join(libraries),
        ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1",
    )
