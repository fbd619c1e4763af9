"""Any sequence of calls, valid or not, ends as it does with NumPy's Generator."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from oracle import EDGES, Made, Pair
from regimes import EXTREMES, PARAMETER_COUNTS, REGIMES

INTEGER_TYPES = [bool, "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]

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
def regime_calls(draw):
    regime = draw(st.sampled_from(REGIMES + EXTREMES))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = draw(sizes if regime.parts < 10 else st.none() | shapes)
    return regime.method, *regime.call(rng, size, arrays=draw(st.booleans()))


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
    regime_calls(),
    integer_calls(),
    array_bound_calls(),
    reorder_calls(),
    choice_calls(),
    st.tuples(st.just("bytes"), st.tuples(lengths | st.just(20001)), st.just({})),
)


@given(st.integers(0, 2**32), st.lists(calls, min_size=4, max_size=10))
def test_any_sequence_of_calls(seed, sequence):
    pair = Pair(seed)
    for method, args, kwargs in sequence:
        pair.call(method, *args, **kwargs)
    pair.check_state()
