"""Uniform, normal and exponential values: their tails, their layers and their buffers."""

import numpy as np
import pytest

from oracle import EDGES, Pair
from reference_stream import state_giving

pytestmark = pytest.mark.usefixtures("own_path")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("method", ["standard_normal", "standard_exponential"])
def test_long_runs_reach_the_tails(method, dtype):
    pair = Pair(1)
    assert np.abs(getattr(Pair(1).ours, method)(2_000_000, dtype)).max() > 4.5
    pair.check(method, 2_000_000, dtype)
    for _ in range(3000):  # short blocks, where a miss is often the last draw
        pair.call(method, 17, dtype)
    pair.check_state()


@pytest.mark.parametrize("method", ["laplace", "logistic", "gumbel", "uniform"])
@pytest.mark.parametrize("size", [None, 5])
def test_extreme_uniforms(method, size):
    pair = Pair()
    for loc in (0.0, -0.0):
        for rng in (pair.ours, pair.numpys):
            rng.bit_generator.state = state_giving([0, 2**63, 0, 2**11, 2**64 - 1, 2**63 + 2**11])
        for _ in range(4):
            pair.check(method, loc, 1, size)


@pytest.mark.parametrize(
    ("method", "dtype", "layer_shift", "magnitude_shift", "bits"),
    [
        ("standard_normal", "f8", 0, 9, 52),
        ("standard_normal", "f4", 0, 9, 23),
        ("standard_exponential", "f8", 3, 11, 53),
        ("standard_exponential", "f4", 1, 9, 23),
    ],
)
def test_either_side_of_every_layers_bound(method, dtype, layer_shift, magnitude_shift, bits):
    pair = Pair()

    def script(rng, layer, magnitude):
        word = magnitude << magnitude_shift | layer << layer_shift
        rng.bit_generator.state = state_giving([word, 1 << 63, 12345])

    def numpy_misses(layer, magnitude):
        script(pair.numpys, layer, magnitude)
        getattr(pair.numpys, method)(dtype=dtype)
        state = pair.numpys.bit_generator.state
        return not state["has_uint32"] if dtype == "f4" else next_word(pair.numpys) != 1 << 63

    def next_word(rng):
        return rng.bit_generator.random_raw()

    for layer in range(0, 256, 5):
        low, high = 0, (1 << bits) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if numpy_misses(layer, middle) else (middle + 1, high)
        for magnitude in (max(low - 1, 0), low):
            for size in (None, 16):
                script(pair.ours, layer, magnitude)
                script(pair.numpys, layer, magnitude)
                pair.check(method, size, dtype)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("method", ["random", "standard_normal", "standard_exponential"])
def test_out_is_filled_whole_and_no_further(method, dtype):
    pair = Pair(4)
    for length in (*range(40), *EDGES):
        for offset in range(16):
            array = np.full(length + 48, np.nan, dtype)
            out = array[offset : offset + length]
            getattr(pair.ours, method)(dtype=dtype, out=out)
            assert out.tobytes() == getattr(pair.numpys, method)(length, dtype).tobytes()
            assert np.isnan(array).sum() == 48
