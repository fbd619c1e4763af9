"""RandomState as a class: odd arguments, seeding, pickles, subclasses, threads and signals."""

import copy
import inspect
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nnbitgen
from legacy_oracle import ACCELERATED, LegacyPair, check_paths, own_methods_only
from nnbitgen import NeuralBitGen, RandomState
from oracle import Made

ODD = [
    None, True, 0, 1, 3, -1, 0.0, -0.0, 0.5, 2.0, -1.5, np.nan, "3", 1j, [], (), [2], (2, 3),
    [0.25, 0.75], [[1], [2]], [0.5, -0.5], range(3), ["a", "bc"], np.int8(3), np.uint64(2),
    np.float32(0.5), np.array(3), np.array(0.5), np.arange(3), np.eye(2), np.zeros((2, 0)),
    np.array([None, 1]), np.arange(3, dtype=">i4"), int, bool, "u1", ">i4",
]  # fmt: skip


@settings(max_examples=1500)
@given(st.sampled_from(ACCELERATED), st.lists(st.sampled_from(ODD), max_size=4))
def test_odd_arguments_give_numpys_result_or_error(method, args):
    pair = LegacyPair()
    try:
        inspect.signature(getattr(pair.ours, method)).bind(*args)
    except TypeError:  # Python counts `self` among the arguments, and NumPy's message does not
        with pytest.raises(TypeError):
            getattr(pair.numpys, method)(*args)
    else:
        pair.check(method, *args)


def test_the_class_and_its_seeds():
    assert isinstance(RandomState(), np.random.RandomState)
    assert str(RandomState(1)) == "RandomState(NeuralBitGen)"
    for seed in 5, [1, 2], np.uint32(7), np.random.SeedSequence(3):
        assert RandomState(seed).rand() == np.random.RandomState(NeuralBitGen(seed)).rand()


def test_import_does_not_load_it():
    code = "import sys, nnbitgen; assert not [m for m in sys.modules if 'legacy_' in m]"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("cls", [NeuralBitGen, nnbitgen.XorParity40, np.random.PCG64])
def test_seed_restarts_the_stream_and_empties_the_cache(cls):
    rs = RandomState(cls(1))
    for _ in range(2):
        rs.seed(5)
        assert rs.randn() == np.random.RandomState(cls(5)).randn()
    before = rs.get_state(legacy=False)
    with pytest.raises(ValueError, match="negative"):
        rs.seed(-1)
    assert rs.get_state(legacy=False) == before


def test_over_mt19937_it_is_the_stock_class():
    ours, stock = RandomState(np.random.MT19937()), np.random.RandomState(5)
    ours.seed(5)
    assert ours.randn(3).tolist() == stock.randn(3).tolist()
    assert pickle.loads(pickle.dumps(ours)).randn() == stock.randn()


def test_numpys_unbound_methods_use_the_same_cache():
    ours, numpys = RandomState(1), np.random.RandomState(NeuralBitGen(1))
    drawn = [ours.randn(), np.random.RandomState.normal(ours), np.random.RandomState.normal(ours)]
    assert [*drawn, ours.randn()] == numpys.randn(4).tolist()


def test_two_on_one_bit_generator_have_a_cache_each():
    def draws(cls):
        source = NeuralBitGen(1)
        return [each.randn(33).tolist() for each in [cls(source), cls(source)] * 2]

    assert draws(RandomState) == draws(np.random.RandomState)


def test_a_method_refuses_an_object_of_another_class():
    with pytest.raises(TypeError, match="RandomState"):
        RandomState.randn(nnbitgen.default_rng(1))


class Tagged(RandomState):
    __slots__ = ("__dict__", "slot")

    def __init__(self, tag):
        super().__init__(1)
        self.tag = self.slot = tag


@pytest.mark.parametrize("make", [lambda: RandomState(1), lambda: Tagged("x")])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda rs: pickle.loads(pickle.dumps(rs))])
def test_a_copy_is_whole(make, clone):
    rs = make()
    rs.randn()
    other = clone(rs)
    assert type(other) is type(rs)
    assert [getattr(other, name, None) for name in ("tag", "slot")] == [
        getattr(rs, "tag", None)
    ] * 2
    with own_methods_only():
        assert other.randn(9).tolist() == rs.randn(9).tolist()


def test_a_shallow_copy_shares_the_stream_as_numpys_does():
    def draws(rs):
        rs.randn()
        return copy.copy(rs).randn(3).tolist(), rs.randn(3).tolist()

    assert type(copy.copy(RandomState(1))) is RandomState
    assert draws(RandomState(1)) == draws(np.random.RandomState(NeuralBitGen(1)))


def test_a_stored_pickle_opens():
    stored = (Path(__file__).parents[1] / "data/0.2.0/RandomState.pickle").read_bytes()
    rs = pickle.loads(stored)  # of RandomState(2015), after one normal value
    assert type(rs) is RandomState
    assert rs.randn(3) == pytest.approx(RandomState(2015).randn(4)[1:], rel=1e-14)
    assert b"_methods" not in stored


@pytest.mark.parametrize(
    "overridden", ["random_sample", "standard_normal", "randint", "shuffle", "permutation", "rand"]
)
def test_an_override_is_called_wherever_numpy_would_call_it(overridden):
    def calls_in(base):
        calls = []

        def method(self, *args, **kwargs):
            calls.append((len(args), kwargs))
            return getattr(base, overridden)(self, *args, **kwargs)

        rs = type("Sub", (base,), {overridden: method})(NeuralBitGen(1))
        results = [rs.rand(2), rs.randn(2), rs.random(), rs.bytes(3), rs.permutation(4)]
        for replace in True, False:
            results += [rs.choice(2, 2, replace, p) for p in (None, [0.5, 0.5])]
        return calls, repr(results)

    assert calls_in(RandomState) == calls_in(np.random.RandomState)


@pytest.mark.filterwarnings("ignore")
def test_shuffles_of_odd_layouts():
    def fields(shape):
        return np.array([(i, i) for i in range(6)], "u1,u1").reshape(shape)[["f0"]]

    pair = LegacyPair()
    for shape in 6, (3, 2):
        ours, numpys = fields(shape), fields(shape)
        pair.ours.shuffle(ours)
        pair.numpys.shuffle(numpys)
        assert ours.base.tolist() == numpys.base.tolist()
    for made in (
        Made(lambda: np.broadcast_arrays(np.arange(3), np.eye(3))[0]),
        Made(np.ma.arange, 5),
    ):
        pair.check("shuffle", made)
        pair.check("permutation", made)


def test_impossible_calls_are_refused_before_the_work():
    pair = LegacyPair()
    assert pair.check("laplace", np.zeros((40000, 1)), np.ones(40000), size=3)[0] is ValueError
    assert pair.check("choice", 5, 2 * 10**8, replace=False)[0] is ValueError


def test_threads_share_out_the_same_values():
    rs = RandomState(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.concatenate(list(pool.map(rs.randn, [1, 3001, 2, 999] * 20)))
    expected = np.random.RandomState(NeuralBitGen(1)).randn(len(drawn))
    assert np.array_equal(np.sort(drawn), np.sort(expected))


def test_a_small_stack_is_enough():
    check_paths()
    rs = RandomState(1)
    try:
        usual = threading.stack_size(32768 if sys.version_info < (3, 14) else 65536)
    except ValueError:
        pytest.skip("this platform's stacks are larger")
    calls = [(rs.poisson, 9e8), (rs.binomial, 400, 0.5), (rs.beta, 2, 3), (rs.normal, 0, 1)]
    try:
        with ThreadPoolExecutor(1) as pool:
            assert all(pool.submit(*call, 99999).result().size for call in calls)
    finally:
        threading.stack_size(usual)


def test_an_interrupt_while_numpy_settles_a_near_tie_reaches_the_caller():
    check_paths()
    rs, whole = RandomState(1), RandomState(1)
    # NumPy's `poisson` calls this, and there a signal's handler would run.
    interrupt = mock.patch.object(np, "isscalar", side_effect=KeyboardInterrupt)
    with interrupt as interrupted, pytest.raises(KeyboardInterrupt):
        rs.poisson(9e8, 10**6)
    assert interrupted.call_count < 5  # the fill stopped
    rs.seed(1)
    assert np.array_equal(rs.poisson(9e8, 10**5), whole.poisson(9e8, 10**5))


def test_a_first_use_at_shutdown():
    code = """
import nnbitgen
class Late:
    rs = nnbitgen.RandomState(1)
    def __del__(self):
        print(self.rs.gamma(2.0), self.rs.randint(9), self.rs.randn())
late = Late()
"""
    rs = RandomState(1)
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == f"{rs.gamma(2.0)} {rs.randint(9)} {rs.randn()}"
