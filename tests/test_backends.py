import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

import nnbitgen

ROOT = Path(__file__).parents[1]
VALUE_TESTS = "@tests/of_values.txt"


def run_on(backend, *arguments):
    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"NNBITGEN_BACKEND": backend},
        capture_output=True,
        text=True,
        cwd=ROOT,
    )


@pytest.mark.parametrize("backend", [b for b in nnbitgen.backends() if b != nnbitgen.backend()])
def test_each_other_back_end_gives_the_same_values(backend):
    named = run_on(backend, "-c", "import nnbitgen; print(nnbitgen.backend())")
    assert named.stdout.strip() == backend
    result = run_on(backend, "-m", "pytest", "-q", "-x", VALUE_TESTS)
    assert result.returncode == 0, result.stdout


@pytest.mark.skipif(
    nnbitgen._stream.backend.VARIANT != "avx512_vbmi2", reason="needs AVX-512 VBMI2"
)
def test_avx512_without_vbmi2_gives_the_same_values(monkeypatch):
    monkeypatch.setenv("NNBITGEN_NO_VBMI2", "1")
    named = run_on("avx512", "-c", "import nnbitgen; print(nnbitgen._stream.backend.VARIANT)")
    assert named.stdout.strip() == "avx512"
    result = run_on("avx512", "-m", "pytest", "-q", "-x", VALUE_TESTS)
    assert result.returncode == 0, result.stdout


def test_the_widest_back_end_is_the_default():
    widest = run_on("", "-c", "import nnbitgen; print(nnbitgen.backend())").stdout.strip()
    assert widest == nnbitgen.backends()[0]
    if platform.machine() == "x86_64" and sys.platform == "linux":
        flags = set(Path("/proc/cpuinfo").read_text().split())
        avx512 = {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags
        avx2 = {"avx2", "bmi2", "fma"} <= flags
        assert widest == ("avx512" if avx512 else "avx2" if avx2 else "sse2")


@pytest.mark.parametrize("name", ["fastest", "sse2" if "neon" in nnbitgen.backends() else "neon"])
def test_an_unusable_back_end_is_an_error_that_lists_the_usable(name):
    message = run_on(name, "-c", "import nnbitgen").stderr.splitlines()[-1]
    assert f"NNBITGEN_BACKEND='{name}'" in message
    assert message.endswith(", ".join(nnbitgen.backends()))
