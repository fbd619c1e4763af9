"""Valid parameters in every dtype, stride and broadcast give NumPy's values, from our own code."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handovers import numpys_methods
from oracle import Made, Pair
from regimes import PARAMETER_COUNTS

# Any choice of whole numbers, or of chances, from these ranges is valid.
CHANCE = (0.05, 0.95)
RANGES = {method: [(1, 40)] * count for method, count in PARAMETER_COUNTS.items() if count} | {
    "uniform": [(0, 9), (10, 99)],
    "triangular": [(0, 9), (10, 19), (20, 99)],
    "integers": [(0, 9), (10, 99)],
    "binomial": [(0, 127), CHANCE],
    "negative_binomial": [(1, 40), CHANCE],
    "hypergeometric": [(20, 99), (20, 99), (0, 40)],
    "geometric": [CHANCE],
    "logseries": [CHANCE],
    "zipf": [(2, 5)],
}
COUNTS = {"binomial", "hypergeometric", "integers"}
SHAPES = [(), (1,), (7,), (300,), (3, 1), (2, 700), (700, 3), (4, 1, 5), (3, 40, 11)]


def unaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


LAYOUTS = [
    np.array,
    lambda array: np.array(array, order="F"),
    lambda array: np.flip(np.array(np.flip(array))),
    lambda array: np.stack([array, array], axis=-1)[..., 0],
    lambda array: np.broadcast_to(array[(slice(1),) * array.ndim], array.shape),
    lambda array: array.tolist(),
    lambda array: array[()],
]
RARE_LAYOUTS = [
    unaligned,
    lambda array: array.astype(array.dtype.newbyteorder()),
    lambda array: array.astype(object),
    lambda array: np.ma.array(array),
    lambda array: memoryview(np.array(array)),
]


@st.composite
def calls(draw, layouts):
    """A method, parameters whose shapes broadcast together, and a size that holds them."""
    method = draw(st.sampled_from(sorted(RANGES)))
    rng, whole = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.sampled_from(SHAPES))
    args = []
    for low, high in RANGES[method]:
        shape = [draw(st.sampled_from([n, n, 1])) for n in whole[draw(st.integers(0, 2)) :]]
        dtypes = ["i8", "i4", "i2", "u1", "u4"] if isinstance(low, int) else []
        dtypes += [] if dtypes and method in COUNTS else ["f8", "f8", "f4", "f2"]
        array = rng.uniform(low, high, shape).astype(draw(st.sampled_from(dtypes)))
        args.append(Made(draw(st.sampled_from(layouts)), array))
    return method, args, draw(st.sampled_from([None, None, whole, (2, *whole)]))


@settings(max_examples=4 * settings.default.max_examples)
@given(calls(LAYOUTS))
def test_usual_layouts(call):
    method, args, size = call
    with numpys_methods():
        Pair(1).check_valid(method, *args, size=size)


@settings(max_examples=2 * settings.default.max_examples)
@given(calls(LAYOUTS[:1] + RARE_LAYOUTS))
def test_rare_layouts(call):
    method, args, size = call
    Pair(1).check(method, *args, size=size)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_vectors_of_parameters(layout, own_path):
    pair, rng = Pair(2), np.random.default_rng(2)
    for size in (None, (), 0, 5, (2, 5)):
        for dtype in ("f8", "f4", "i4"):
            vector = Made(layout, np.array([3, 1, 20], dtype))
            pair.check_valid("dirichlet", vector, size)
            pair.check_valid("multivariate_normal", vector, np.eye(3, dtype=dtype) + 1, size)
        for dtype in ("i8", "u1"):
            colors = Made(layout, np.array([30, 10, 200], dtype))
            pair.check_valid("multivariate_hypergeometric", colors, np.int8(25), size)
    for n_shape, rows, size in [
        ((), (), (2, 5)),
        ((5,), (), None),
        ((), (5,), None),
        ((4, 1), (5,), None),
        ((5,), (4, 1), (2, 4, 5)),
    ]:
        n, chances = rng.integers(200, size=n_shape), rng.dirichlet([1, 1, 1], rows) / 2
        for dtype in ("f8", "f4"):
            pvals = Made(layout, chances.astype(dtype))
            pair.check_valid("multinomial", Made(layout, n), pvals, size)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_out(dtype, order):
    pair, out = Pair(3), np.zeros((30, 50), dtype, order)
    shapes = np.geomspace(0.1, 30, 1500, dtype=dtype).reshape(out.shape)
    # NumPy refuses Fortran's order for some of these.
    with numpys_methods(fail=order == "C"):
        for size in (None, out.shape):
            pair.check("standard_exponential", size, dtype, "inv", out)
            for shape in (0.5, 1, 2.5, shapes, shapes[0], shapes[:, :1]):
                pair.check("standard_gamma", shape, size, dtype, out)


def test_out_may_be_the_parameters():
    pair = Pair(4)
    for view in (lambda a: a[:-1], lambda a: a[1:], lambda a: a[:0:-1]):
        ours, numpys = np.linspace(1, 30, 2001), np.linspace(1, 30, 2001)
        pair.ours.standard_gamma(view(ours), out=ours[1:])
        pair.numpys.standard_gamma(view(numpys), out=numpys[1:])
        assert np.array_equal(ours, numpys)
