"""nnbitgen.Generator against its oracle, NumPy's Generator. Runs on every back end."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nnbitgen
from oracle import Made, Pair
from reference_stream import state_giving

INTEGER_TYPES = [bool, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]
EDGES = [7, 8, 9, 15, 16, 17, 63, 64, 65, 255, 256, 257, 1023, 1024, 1025, 2048, 2049, 8193]
PARAMETER_COUNTS = {
    "uniform": 2,
    "normal": 2,
    "lognormal": 2,
    "laplace": 2,
    "logistic": 2,
    "gumbel": 2,
    "gamma": 2,
    "f": 2,
    "geometric": 1,
    "exponential": 1,
    "rayleigh": 1,
    "weibull": 1,
    "pareto": 1,
    "standard_gamma": 1,
    "chisquare": 1,
    "standard_t": 1,
    "poisson": 1,
    "standard_cauchy": 0,
}

lengths = st.integers(0, 40) | st.sampled_from(EDGES) | st.integers(0, 5000)
shapes = st.lists(st.integers(0, 12), max_size=3).map(tuple)
sizes = st.none() | lengths | shapes
numbers = (
    st.floats(0.01, 1)
    | st.floats(1, 50)
    | st.integers(0, 30)
    | st.sampled_from([0.0, 1.0, 1e-5, 1e8, -1.5])
)


@st.composite
def parameters(draw):
    if draw(st.integers(0, 2)):
        return draw(numbers)
    shape = draw(st.sampled_from([(), (1,), (3,), (5, 1), (5, 3), (1000, 3)]))
    array = np.resize(draw(st.lists(numbers, min_size=1, max_size=5)), shape)
    array = array.astype(draw(st.sampled_from(["f8", "f8", "f4", ">f8", "i8"])))
    return draw(st.sampled_from([array, array.tolist(), np.array(array, order="F")]))


@st.composite
def standard_calls(draw):
    method = draw(st.sampled_from(["random", "standard_normal", "standard_exponential"]))
    dtype = draw(st.sampled_from([np.float64, np.float32, float, "f4"]))
    size = draw(sizes)
    if size is not None and draw(st.booleans()):
        out = np.zeros(size, dtype, draw(st.sampled_from("CF")))
        return method, (draw(st.sampled_from([None, size])),), {"dtype": dtype, "out": out}
    return method, (size, dtype), {}


@st.composite
def distribution_calls(draw):
    method = draw(st.sampled_from(sorted(PARAMETER_COUNTS)))
    args = tuple(draw(parameters()) for _ in range(PARAMETER_COUNTS[method]))
    size = draw(sizes | st.sampled_from([(5, 3), (2, 1000, 3)]))
    return (method, args, {"size": size}) if draw(st.booleans()) else (method, (*args, size), {})


@st.composite
def integer_calls(draw):
    dtype = draw(st.sampled_from([*INTEGER_TYPES, int, np.int64, np.longlong]))
    least, most = (0, 1) if dtype is bool else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    bounds = st.integers(least, most) | st.sampled_from([least, 0, 1, most, most + 1, most // 2])
    low, high = sorted([draw(bounds), draw(bounds)])
    if draw(st.booleans()):
        high = min(high, low + draw(st.sampled_from([1, 10, 1000, 2**32 - 1, 2**32, 2**32 + 1])))
    return "integers", (low, high, draw(sizes), dtype), {"endpoint": draw(st.booleans())}


@st.composite
def array_bound_calls(draw):
    def bounds(values):
        shape = draw(st.sampled_from([(), (3,), (5, 1), (5, 3), (1000, 3)]))
        array = np.resize(draw(st.lists(st.sampled_from(values), min_size=1, max_size=4)), shape)
        return draw(st.sampled_from([array, array.tolist(), np.array(array, order="F")]))

    low, high = bounds([0, 0, -7, 1]), bounds([1, 2, 10, 1000, 3 << 30, 2**32 - 1, 2**32])
    size = draw(st.sampled_from([None, None, 3, (5, 3), (2, 1000, 3)]))
    return "integers", (low, high, size), {"endpoint": draw(st.booleans())}


@st.composite
def reorder_calls(draw):
    method = draw(st.sampled_from(["shuffle", "permutation", "permuted"]))
    shape = draw(lengths.map(lambda n: (n,)) | shapes)
    dtype = draw(st.sampled_from(["i8", "f4", "u1", "i2", "c16", "S3", "U19", object]))
    array = np.arange(np.prod(shape, dtype=int)).astype(dtype).reshape(shape)
    forms = [array, np.array(array, order="F"), array.tolist(), array.size]
    if shape:
        forms += [Made(lambda: array.copy()[::-2]), Made(lambda: array.copy()[..., ::2])]
    return method, (draw(st.sampled_from(forms)),), {"axis": draw(st.sampled_from([0, 0, 1, -1]))}


@st.composite
def choice_calls(draw):
    count = draw(st.integers(1, 30) | st.sampled_from([1000, 10000, 10001, 30000]))
    items = np.arange(count) * 1.5
    a = draw(st.sampled_from([count, items, range(count), np.c_[items, items], [None] * count]))
    weights = np.resize(draw(st.lists(st.integers(0, 99), max_size=9)), count) ** 3 + (items == 0)
    p = weights / weights.sum()
    p = draw(st.sampled_from([None, None, p, p.tolist(), p.astype("f4")]))
    return "choice", (a, draw(sizes), draw(st.booleans()), p), {"shuffle": draw(st.booleans())}


calls = st.one_of(
    standard_calls(),
    distribution_calls(),
    integer_calls(),
    array_bound_calls(),
    reorder_calls(),
    choice_calls(),
    st.tuples(st.just("bytes"), st.tuples(lengths | st.just(20001)), st.just({})),
)


@settings(max_examples=3 * settings.default.max_examples)
@given(st.integers(0, 2**32), st.lists(calls, min_size=4, max_size=10))
def test_any_sequence_of_calls(seed, sequence):
    pair = Pair(seed)
    for method, args, kwargs in sequence:
        pair.call(method, *args, **kwargs)
    pair.check_state()


def test_no_path_has_handed_over():
    paths = nnbitgen.fast_paths()
    assert {"random", "integers", "normal", "gamma", "shuffle", "choice"} <= paths.keys()
    assert [name for name, in_use in paths.items() if not in_use] == []


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("method", ["standard_normal", "standard_exponential"])
def test_long_runs_reach_the_tails(method, dtype):
    pair = Pair(1)
    assert np.abs(getattr(Pair(1).ours, method)(2_000_000, dtype)).max() > 4.5
    pair.check(method, 2_000_000, dtype)
    for _ in range(3000):  # short blocks, where a miss is often the last draw
        pair.call(method, 17, dtype)
    pair.check_state()


@pytest.mark.parametrize("shape", [1e-3, 0.5, 1.0, 1.0000001, 1.5, 4.0, 100.0, 1e6, 1e9, 1e15])
@pytest.mark.parametrize("method", ["standard_gamma", "standard_t"])
def test_long_runs_of_gamma(method, shape):
    Pair(2).check(method, shape, 200_000)


@pytest.mark.parametrize("lam", [0, 1e-3, 1, 9.99, 10, 12.5, 100, 3000, 1e6, 1e12])
def test_long_runs_of_poisson(lam):
    Pair(2).check("poisson", lam, 200_000)


@pytest.mark.parametrize("method", ["laplace", "logistic", "gumbel", "uniform"])
@pytest.mark.parametrize("size", [None, 5])
def test_extreme_uniforms(method, size):
    pair = Pair()
    for loc in (0.0, -0.0):
        for rng in (pair.ours, pair.numpys):
            rng.bit_generator.state = state_giving([0, 2**63, 0, 2**11, 2**64 - 1, 2**63 + 2**11])
        for _ in range(4):
            pair.check(method, loc, 1, size)


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_lemire_at_its_worst_ranges(dtype):
    half = np.iinfo(dtype).max // 2 + 1
    pair = Pair(3)
    for high in (half + 1, half + half // 2, 2 * half - 1, 2 * half, half // 2 + 1):
        for size in (100_001, *range(20), None):
            pair.call("integers", high, size=size, dtype=dtype)
    pair.check_state()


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


@pytest.mark.parametrize("size", [None, 1, 30, (20, 20), 990, 991])
def test_choice_by_weight_without_replacement(size):
    p = 0.97 ** np.arange(1000.0) * (np.arange(1000) % 100 != 7)
    Pair(6).check("choice", 1000, size, replace=False, p=p / p.sum())


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_give_the_same_values(threads):
    pair = Pair(5, threads=threads)
    words = threads * 2**20 + 12345
    for _ in range(2):  # with and without a spare half
        pair.call("random", words)
        pair.call("uniform", -1, 3, words)
        pair.call("random", 2 * words, np.float32)
        pair.call("bytes", 8 * words - 1)
        pair.call("integers", 16, size=8 * words, dtype="i1")
        pair.call("integers", 2**40, size=words)
        pair.call("choice", 3, words, p=[0.2, 0.3, 0.5])
        pair.check("random", None, np.float32)
