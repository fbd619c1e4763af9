"""Very many values in one call, and very many generators."""

import os
import subprocess
import sys

import numpy as np
import pytest

import nnbitgen

pytestmark = [
    pytest.mark.measures_memory,
    pytest.mark.skipif(sys.platform != "linux", reason="asks Linux about memory"),
]


@pytest.mark.parametrize("threads", [1, 2])
def test_more_than_2_to_the_32_values_in_one_call(threads):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 12 * 2**30:
        pytest.skip("needs 12 GB of memory")
    rng = nnbitgen.default_rng(1, threads=threads)
    values = rng.integers(128, size=2**32 + 1000, dtype=np.int8)
    for start in (0, 2**31 - 496, 2**32):
        numpys = np.random.Generator(nnbitgen.NeuralBitGen(1).advance(start // 8))
        assert np.array_equal(values[start:][:1000], numpys.integers(128, size=1000, dtype="i1"))
    assert rng.bit_generator.state == numpys.bit_generator.state


MAKE_AND_DROP = """
import numpy as np, nnbitgen

def resident_pages():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1])

def churn(count):
    seed = np.random.SeedSequence(1)
    for i in range(count):
        rng = nnbitgen.default_rng(seed)
        rng.random()
        if i % 50 == 0:
            rng.normal([1.0, 2.0]), rng.integers([3, 4]), rng.choice(3, 9, p=[0.5, 0.5, 0])
            rng.permutation(9), rng.choice(99, 5, replace=False), rng.bit_generator.jumped().state

churn(20_000)
before = resident_pages()
churn(1_000_000)
print(resident_pages() - before)
"""


def test_a_million_generators_leave_no_memory_behind():
    pages = int(subprocess.check_output([sys.executable, "-c", MAKE_AND_DROP]))
    assert pages * os.sysconf("SC_PAGE_SIZE") < 500_000
