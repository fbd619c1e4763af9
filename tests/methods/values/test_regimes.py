"""Every branch of every method's algorithm gives NumPy's values, and from our own code."""

import zlib
from itertools import product

import numpy as np
import pytest

import nnbitgen
from handovers import numpys_methods
from nnbitgen._samplers.numpys import deferrals
from oracle import EDGES, Pair
from regimes import EXTREMES, METHODS, REGIMES


def compare(regime):
    """Return how many values were compared."""
    seed = zlib.crc32(str(regime).encode())
    pair, rng, parts = Pair(seed), np.random.default_rng(seed), regime.parts
    edges = [edge // parts + 1 for edge in rng.choice(EDGES, 2).tolist()]
    calls = [(size, False) for size in (None, None, None, 1, 3, 20, *edges, 25_000 // parts)]
    if regime.takes_arrays:
        calls += [(size, True) for size in (1, 5, edges[0], 10_000 // parts)]
    for size, arrays in calls:
        args, kwargs = regime.call(rng, size, arrays)
        pair.check_valid(regime.method, *args, **kwargs)
    return parts * sum(size or 1 for size, _ in calls)


@pytest.mark.parametrize("regime", REGIMES, ids=str)
def test_ordinary_parameters(regime, own_path):
    before = deferrals()
    count = compare(regime)
    assert deferrals() - before < count / 1000


@pytest.mark.parametrize("regime", EXTREMES, ids=str)
def test_extreme_parameters(regime):
    compare(regime)


def test_no_values_at_all():
    pair, rng = Pair(), np.random.default_rng(0)
    for regime, size, arrays in product(REGIMES, [0, (3, 0)], [False, True]):
        args, kwargs = regime.call(rng, size, arrays)
        pair.call(regime.method, *args, **kwargs)
    pair.check_state()


def test_every_method_has_a_regime_and_a_fast_path():
    assert {regime.method for regime in REGIMES} == set(METHODS)
    assert nnbitgen.fast_paths() == dict.fromkeys(METHODS, True)


def test_a_handover_is_noticed():
    with pytest.raises(AssertionError, match="normal was left to NumPy"), numpys_methods():
        nnbitgen.default_rng(1).normal(0, -1)
