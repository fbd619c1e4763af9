"""nnbitgen.Generator as an object: construction, copies, bad arguments, and handing over."""

import copy
import inspect
import pickle

import numpy as np
import pytest

import nnbitgen
from nnbitgen import NeuralBitGen
from nnbitgen._methods.generator import PATHS
from oracle import Made, Pair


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


@pytest.mark.parametrize("threads", [0, -2, 1025, 2**70, 1.0, "2", None])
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


def test_bytes_past_memory_are_refused():
    try:
        np.empty(2**44, np.uint8)
    except MemoryError:
        assert issubclass(Pair().check("bytes", 2**44)[0], MemoryError)
    else:
        pytest.skip("this system grants any amount of memory")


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


class Seeded(nnbitgen.Generator):
    __slots__ = ("__dict__", "label")

    def __new__(cls, seed):
        return super().__new__(cls)

    def __init__(self, seed):
        super().__init__(NeuralBitGen(seed), threads=2)
        self.label, self.notes = "mine", [seed]


@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_a_subclass_keeps_its_position_attributes_and_slots(copier):
    rng = Seeded(5)
    rng.random(3)
    twin = copier(rng)
    assert (type(twin), twin.label, twin.notes, twin.threads) == (Seeded, "mine", [5], 2)
    assert twin.random() == nnbitgen.default_rng(5).random(4)[3]
