"""patch_numpy_random, with the real SciPy and scikit-learn."""

# ruff: noqa: NPY002

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest

from legacy_oracle import own_methods_only
from nnbitgen import NeuralBitGen, RandomState, patch_numpy_random


def identities():
    return {name: id(value) for name, value in vars(np.random).items()}


def test_a_block_points_the_functions_at_one_generator():
    stock, expected = np.random.RandomState, RandomState(1)
    with patch_numpy_random(1) as rs, own_methods_only():
        assert np.random.rand.__self__ is np.random.zipf.__self__ is rs
        assert np.random.RandomState is stock
        assert (np.random.randn(), np.random.ranf()) == (expected.randn(), expected.rand())
        assert np.random.get_bit_generator() is rs._bit_generator


def test_its_functions_take_keywords_and_pickle():
    with patch_numpy_random(1):
        assert [*inspect.signature(np.random.normal).parameters] == ["loc", "scale", "size"]
        copied = pickle.loads(pickle.dumps(np.random.normal))
        assert np.random.normal(1, size=2).tolist() == copied(1, size=2).tolist()


def test_seed_get_state_and_set_state_act_on_it():
    with patch_numpy_random():
        for _ in range(2):
            np.random.seed(5)
            assert np.random.randn() == RandomState(5).randn()
        state = np.random.get_state(legacy=False)
        first = np.random.randn(4)
        np.random.set_state(state)
        assert np.array_equal(np.random.randn(4), first)


def test_blocks_restore_everything_when_nested_or_after_an_error():
    np.random.seed(3)
    np.random.randn()
    names, stock, expected = identities(), np.random.RandomState(3), RandomState(1)
    with patch_numpy_random(1):
        np.random.randn()
        with pytest.raises(ZeroDivisionError), patch_numpy_random(2):
            np.random.randn() / 0
        assert np.random.randn(3).tolist() == expected.randn(4)[1:].tolist()
    assert identities() == names
    assert np.random.mtrand._rand is np.random.rand.__self__
    assert np.random.randn(3).tolist() == stock.randn(4)[1:].tolist()


def test_a_bad_seed_changes_nothing():
    names = identities()
    with pytest.raises(ValueError, match="negative"):
        patch_numpy_random(-1)
    assert identities() == names


def test_a_function_that_was_imported_earlier_follows_the_seed():
    randn = np.random.randn
    with patch_numpy_random():
        for _ in range(2):
            np.random.seed(5)
            assert randn() == RandomState(5).randn()


@pytest.mark.parametrize("cls", [NeuralBitGen, np.random.PCG64])
def test_set_bit_generator_acts_on_it(cls):
    with patch_numpy_random(1):
        np.random.set_bit_generator(cls(2))
        assert np.random.randn(9).tolist() == np.random.RandomState(cls(2)).randn(9).tolist()


def test_a_plain_call_lasts_and_import_alone_replaces_nothing():
    code = """
import numpy as np
rand = np.random.rand
import nnbitgen
from nnbitgen import RandomState, patch_numpy_random
assert np.random.rand is rand
patch_numpy_random(1)
assert np.random.rand() == RandomState(1).rand()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_scipy_follows_it_in_and_out():
    stats = pytest.importorskip("scipy.stats")

    def draws(distributions, **options):
        return [each.rvs(size=3, **options).tolist() for each in distributions]

    earlier = [stats.norm, stats.gamma(2.5), stats.multivariate_normal([0, 1])]
    with patch_numpy_random(1) as rs, own_methods_only():
        both = [*earlier, stats.norm(1, 2), stats.dirichlet([2, 3])]
        assert all(each.random_state is rs for each in both)
        assert draws(both) == draws(both, random_state=np.random.RandomState(NeuralBitGen(1)))
    np.random.seed(2)
    assert draws(both) == draws(both, random_state=np.random.RandomState(2))


def test_scikit_learn_takes_it_clones_it_and_follows_the_patch():
    pytest.importorskip("sklearn")
    from sklearn import base, cluster, datasets

    def centres(random_state):
        points, _ = datasets.make_blobs(99, random_state=random_state)
        return cluster.kmeans_plusplus(points, 3, random_state=random_state)[0].tolist()

    expected = centres(np.random.RandomState(NeuralBitGen(1)))
    with own_methods_only():
        assert centres(RandomState(1)) == expected
        with patch_numpy_random(1):
            assert centres(None) == expected
    cloned = base.clone(cluster.KMeans(random_state=RandomState(1))).random_state
    assert type(cloned) is RandomState
    assert centres(cloned) == expected


def test_numba_compiles_np_random_during_a_patch_and_after_it():
    pytest.importorskip("numba")
    code = """
import numba, numpy as np, nnbitgen
def draw():
    np.random.seed(1)
    return np.random.rand()
for _ in range(2):  # Numba first compiles during the first patch
    with nnbitgen.patch_numpy_random(2):
        during = numba.njit(draw)()
    assert during == numba.njit(draw)() == draw()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
