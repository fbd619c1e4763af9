"""The check on first use, against NumPys that differ from the installed one."""

import subprocess
import sys

import numpy as np
import pytest

from nnbitgen import NeuralBitGen
from nnbitgen._methods import selfcheck
from nnbitgen._methods.generator import PATHS

MISMATCH = """
import numpy as np, nnbitgen
from nnbitgen._methods import selfcheck

class Changed(np.random.Generator):
    def normal(self, *args, **kwargs):
        return np.nextafter(super().normal(*args, **kwargs), 0)

selfcheck.reference = lambda _, source: Changed(source)
assert [name for name, in_use in nnbitgen.fast_paths().items() if not in_use] == ["normal"]

# Pointing only NumPy's half of the object at another stream shows which half has drawn.
rng = nnbitgen.default_rng(1)
np.random.Generator.__init__(rng, np.random.PCG64(5))
assert rng.normal(size=9).tolist() == np.random.default_rng(5).normal(size=9).tolist()
assert rng.random() == nnbitgen.default_rng(1).random()
"""


def test_a_path_that_differs_from_numpy_hands_over():
    subprocess.run([sys.executable, "-c", MISMATCH], check=True)


FUSED = """
from fractions import Fraction
import numpy as np, nnbitgen
from nnbitgen._methods import selfcheck

fma = np.vectorize(lambda x, y, z: float(Fraction(x) * Fraction(y) + Fraction(z)))

class Fusing(np.random.Generator):
    def uniform(self, low, high, size=None):
        width = np.subtract(high, low)
        values = fma(width, self.random(size or width.shape), low)
        return values if values.ndim else values.item()

selfcheck.reference = lambda _, source: Fusing(source)
for args in [(0.1, 7.7, 500), ([0.1, 0.2], 7.7, (250, 2))]:
    ours = nnbitgen.default_rng(1).uniform(*args)
    assert np.array_equal(ours, Fusing(nnbitgen.NeuralBitGen(1)).uniform(*args))
    units = nnbitgen.default_rng(1).random(args[2])
    assert not np.array_equal(ours, args[0] + np.subtract(7.7, args[0]) * units)
"""


def test_rounding_follows_a_numpy_that_fuses_multiplies_and_adds():
    subprocess.run([sys.executable, "-c", FUSED], check=True)


@pytest.mark.parametrize(
    ("name", "tail_start"), [("standard_normal", 3.6542), ("standard_exponential", 7.6972)]
)
def test_the_self_check_reaches_the_tails(name, tail_start):
    tails = {"float64": 0, "float32": 0}
    for path in (PATHS[name], PATHS[f"{name}:float32"]):
        rng = np.random.Generator(NeuralBitGen(selfcheck.SEED))
        for (keywords,) in path.probes():
            values = np.asarray(getattr(rng, name)(**keywords))
            tails[values.dtype.name] += np.sum(np.abs(values) > tail_start)
    assert min(tails.values()) >= 5


NO_C_SAMPLERS = """
import numpy as np, nnbitgen
from nnbitgen._samplers import numpys

numpys.ROUTINE_NAMES += ("absent",)
assert not any(nnbitgen.fast_paths().values())
expected = np.random.Generator(nnbitgen.NeuralBitGen(1)).poisson(30, 99)
assert np.array_equal(nnbitgen.default_rng(1).poisson(30, 99), expected)
"""


def test_a_numpy_without_its_c_samplers_runs_the_methods_itself():
    subprocess.run([sys.executable, "-c", NO_C_SAMPLERS], check=True)
