"""nnbitgen.Generator as an object: construction, copies, bad arguments, and handing over."""

import copy
import inspect
import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

import nnbitgen
from nnbitgen import NeuralBitGen
from nnbitgen._methods import selfcheck as _selfcheck
from nnbitgen._methods.generator import PATHS
from oracle import Made, Pair

NAN, INF = float("nan"), float("inf")


def read_only(array):
    array.flags.writeable = False
    return array


def test_default_rng_takes_what_numpys_takes():
    expected = np.random.Generator(NeuralBitGen(42)).random()
    bit_generators = [NeuralBitGen(42), np.random.RandomState(NeuralBitGen(42))]
    for seed in (42, [42], np.random.SeedSequence(42), *bit_generators):
        rng = nnbitgen.default_rng(seed)
        assert type(rng) is nnbitgen.Generator
        assert rng.random() == expected
    assert nnbitgen.default_rng().random() != nnbitgen.default_rng().random()
    for rng in (nnbitgen.default_rng(), np.random.default_rng()):
        assert nnbitgen.default_rng(rng) is np.random.default_rng(rng) is rng
        assert nnbitgen.default_rng(rng, threads=2).bit_generator is rng.bit_generator
    with pytest.raises(ValueError, match="seed"):
        nnbitgen.default_rng(-1)


@pytest.mark.parametrize("threads", [0, -1, 1025, 2**70, 1.0, "2", None])
@pytest.mark.parametrize("seed", [1, np.random.default_rng(1)])
def test_bad_threads(seed, threads):
    with pytest.raises((TypeError, ValueError), match="threads"):
        nnbitgen.default_rng(seed, threads=threads)


def test_a_failed_init_changes_nothing():
    rng = nnbitgen.default_rng(1)
    for bad in (None, 5, NeuralBitGen, NeuralBitGen.__new__(NeuralBitGen)):
        with pytest.raises((AttributeError, ValueError)):
            rng.__init__(bad)
    assert rng.beta(2, 3) == nnbitgen.default_rng(1).beta(2, 3)
    with pytest.raises(AttributeError):
        nnbitgen.Generator.__new__(nnbitgen.Generator).random()


@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_copies_keep_the_class_and_threads(copier):
    twin = copier(nnbitgen.default_rng(1, threads=3))
    assert (type(twin), twin.threads) == (nnbitgen.Generator, 3)
    assert twin.random() == nnbitgen.default_rng(1).random()


def test_spawn_keeps_the_class_and_threads():
    children = nnbitgen.default_rng(1, threads=3).spawn(2)
    assert [(type(child), child.threads) for child in children] == [(nnbitgen.Generator, 3)] * 2
    assert children[1].random() == Pair(1).numpys.spawn(2)[1].random()


@pytest.mark.parametrize("name", sorted({path.method for path in PATHS.values()}))
def test_signatures_and_docstrings_are_numpys(name):
    ours, numpys = getattr(nnbitgen.Generator, name), getattr(np.random.Generator, name)
    assert ours is not numpys
    assert ours.__doc__ == numpys.__doc__
    if np.lib.NumpyVersion(np.__version__) >= "2.4.0":  # earlier ones have no signatures
        assert inspect.signature(ours) == inspect.signature(numpys)


@pytest.mark.parametrize("cls", [np.random.PCG64, np.random.MT19937])
def test_is_correct_over_other_bit_generators(cls):
    pair = Pair(1, cls, threads=2)
    for path in PATHS.values():
        *args, last = path.probes()[0]
        args, keywords = (args, last) if isinstance(last, dict) else ([*args, last], {})
        pair.check(path.method, *args, **keywords)


SIZES = [-1, 1.5, "3", (2, -1), (2, 1.5), 2**56, 2**62, 2**70, (2**40, 2**40), True, [2, 3]]
SIZES += [np.int8(3), np.array([2, 2]), np.array(3), (), 0, (0, 3), (1,) * 65]
VALUES = [-1, -0.0, 0, 5e-324, 1e308, -1e308, NAN, INF, -INF, 10**400, 1j, "1", "a", None, True]
VALUES += [Fraction(1, 2), np.float32(0.1), np.longdouble(1), np.array(2.0), np.ma.masked, []]
VALUES += [[1, -1], [1, NAN], [1, -0.0], [1, INF], [[1], [2, 3]], ["1"], [1, 2, 3], [10**30, 1]]
VALUES += [np.ma.array([1.0, 2.0], mask=[0, 1]), np.timedelta64(3, "s"), np.uint64(2**64 - 1), 2.5]
OUTS = [np.zeros(4, "f4"), np.zeros(4, ">f8"), np.zeros(4, "i8"), np.zeros(()), np.zeros(0)]
OUTS += [np.zeros((2, 3), order="F"), np.zeros(4), Made(lambda: np.zeros(8)[::2])]
OUTS += [Made(lambda: read_only(np.zeros(4))), Made(lambda: np.zeros(33, "u1")[1:].view("f8"))]
ONE_PARAMETER = ["exponential", "rayleigh", "weibull", "pareto", "standard_gamma", "chisquare"]
ONE_PARAMETER += ["standard_t", "poisson", "geometric"]
TWO_PARAMETERS = ["uniform", "normal", "lognormal", "laplace", "gamma", "integers"]
TWO_PARAMETERS += ["logistic", "gumbel", "f"]


@pytest.mark.parametrize("size", SIZES, ids=repr)
def test_odd_sizes(size):
    pair = Pair()
    for name in ("random", "standard_normal", "standard_exponential", "standard_cauchy", "bytes"):
        pair.check(name, size)
    for name in ONE_PARAMETER:
        pair.check(name, 0.5, size)
    for name in TWO_PARAMETERS:
        pair.check(name, 1, 3, size)
        pair.check(name, [1, 2], 3, size)
    pair.check("integers", 1, size=size)
    pair.check("choice", 5, size)
    pair.check("choice", [1, 2], size, p=[0.5, 0.5])
    pair.check("choice", 50, size, replace=False)


def test_bytes_past_memory_are_refused():
    try:
        np.empty(2**44, np.uint8)
    except MemoryError:
        assert issubclass(Pair().check("bytes", 2**44)[0], MemoryError)
    else:
        pytest.skip("this system grants any amount of memory")


@pytest.mark.parametrize("value", VALUES, ids=lambda value: repr(value)[:20])
def test_odd_parameters(value):
    pair = Pair()
    for size in (None, 2, 0):
        for name in ONE_PARAMETER:
            pair.check(name, value, size)
        for name in TWO_PARAMETERS:
            for other in (1, -1e308, [1, 2]):
                pair.check(name, value, other, size)
                pair.check(name, other, value, size)
        pair.check("integers", 5, size=size, endpoint=value)
        pair.check("choice", value, size)
        pair.check("choice", 2, size, p=value)
        pair.check("choice", [1, 2], size, axis=value)
        pair.check("choice", 5, size, replace=value, shuffle=value)
    for name in ("shuffle", "permutation", "permuted"):
        pair.check(name, value)
        pair.check(name, np.eye(3), axis=value)


@pytest.mark.parametrize("name", ["random", "standard_normal", "standard_exponential"])
def test_odd_outs_and_dtypes(name):
    pair = Pair()
    for out in OUTS:
        for size in (None, 4, (4,), 5, (2, 3), [4], 4.0):
            pair.check(name, size, out=out)
            pair.check("standard_gamma", 2, size, out=out)
    for dtype in ("i8", "f2", ">f8", ">i4", "nonsense", None, object, np.longlong, "m8[s]"):
        pair.check(name, 3, dtype)
        pair.check("integers", 5, size=3, dtype=dtype)
        pair.check("standard_gamma", 2, 3, dtype)


def test_odd_ranges_weights_and_arrays():
    pair = Pair()
    for low, high in [(5, 5), (5, 4), (0, None), (-1, 5), (0, 257), (0, 256), (255, 256)]:
        for endpoint in (False, True):
            pair.check("integers", low, high, 3, "u1", endpoint)
    for p in ([0.5, 0.4], [1.5, -0.5], [0.5, 0.5 + 1.2e-8], [0.5, 0.5 + 2e-8], [1], [[0.5, 0.5]]):
        pair.check("choice", 2, 3, p=p)
    pair.check("choice", 2, 3, replace=False)
    pair.check("choice", 2**40, 3)
    pair.check("choice", np.eye(3), 2, axis=1)
    pair.check("shuffle", Made(lambda: read_only(np.arange(5))))
    pair.check("shuffle", np.ma.array([1, 2, 3], mask=[0, 1, 0]))
    pair.check("shuffle", np.array([(1, "a"), (2, "b"), (3, "c")], "i1,O"))
    pair.check("shuffle", Made(lambda: np.array(["a" * 40, "b", "c"], np.dtypes.StringDType())))
    pair.check("shuffle", (1, 2, 3))
    pair.check("shuffle", bytearray(b"abcdef"))


MISMATCH = """
import numpy as np, nnbitgen
from nnbitgen._methods import selfcheck as _selfcheck

class Changed(np.random.Generator):
    def normal(self, *args, **kwargs):
        return np.nextafter(super().normal(*args, **kwargs), 0)

_selfcheck.reference = lambda _, source: Changed(source)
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
from nnbitgen._methods import selfcheck as _selfcheck

fma = np.vectorize(lambda x, y, z: float(Fraction(x) * Fraction(y) + Fraction(z)))

class Fusing(np.random.Generator):
    def uniform(self, low, high, size=None):
        width = np.subtract(high, low)
        values = fma(width, self.random(size or width.shape), low)
        return values if values.ndim else values.item()

_selfcheck.reference = lambda _, source: Fusing(source)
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
        rng = np.random.Generator(NeuralBitGen(_selfcheck.SEED))
        for (keywords,) in path.probes():
            values = np.asarray(getattr(rng, name)(**keywords))
            tails[values.dtype.name] += np.sum(np.abs(values) > tail_start)
    assert min(tails.values()) >= 5


@pytest.mark.parametrize(
    "call",
    [
        lambda rng, ones: rng.standard_normal(len(ones)),
        lambda rng, ones: rng.normal(ones, ones),
        lambda rng, ones: rng.uniform(0, ones),
        lambda rng, ones: rng.gamma(2, ones),
        lambda rng, ones: rng.integers(1000, size=len(ones)),
    ],
)
def test_memory_beyond_the_result_is_under_a_megabyte(call):
    rng, ones = nnbitgen.default_rng(1), np.ones(1_000_000, np.float32)
    tracemalloc.start()
    result = call(rng, ones)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak - result.nbytes < 2**20
