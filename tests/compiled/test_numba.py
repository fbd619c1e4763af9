"""Numba's functions give Python's values from our generators. Compiling is slow, so each function
here does many things."""

import gc
import itertools
import sys
import threading

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError
from numba.experimental import jitclass
from numba.np.random.generator_core import next_double, next_uint32, next_uint64
from numba.typed import List

import nnbitgen
from compiled.cases import INLINE, assert_same, both
from compiled.probe import python_in
from nnbitgen._compiled import handover
from nnbitgen.networks import shift_register
from regimes import PARAMETER_COUNTS, REGIMES

pytestmark = pytest.mark.usefixtures("extended")
NUMBAS_TYPE = numba.typeof(np.random.default_rng(0))


def jitted(source, **options):
    names = {"np": np}
    exec(source, names)
    return numba.njit(names["function"], **options)


def assert_like_python(function, *arguments, seed=1):
    ours, numpys = generators = both(seed)
    results, expected = function(ours, *arguments), function.py_func(numpys, *arguments)
    for number, (result, value) in enumerate(zip(results, expected, strict=True)):
        assert np.asarray(result).tolist() == np.asarray(value).tolist(), number
        assert not isinstance(value, np.ndarray) or result.dtype == value.dtype, number
    assert_same(None, None, generators)


def test_every_method_of_numbers_gives_numpys_values(own_samplers):
    regimes = [r for r in REGIMES if r.method in PARAMETER_COUNTS and not r.options]
    methods, lines = list(PARAMETER_COUNTS), ["def function(rng, which, p):"]
    for number, method in enumerate(methods):
        call = f"rng.{method}(" + "".join(f"p[{i}], " for i in range(PARAMETER_COUNTS[method]))
        lines.append(f"  if which == {number}: return float({call})), {call}300).view(np.int64)")
    function = jitted("\n".join([*lines, "  raise IndexError"]))
    ours, numpys = generators = both()
    for regime in regimes:
        arguments, _ = regime.call(np.random.default_rng(0), None)
        which, padded = methods.index(regime.method), np.array([*arguments, 0], float)
        expected = function.py_func(numpys, which, arguments)
        assert_same(function(ours, which, padded), expected, generators, regime)


INLINE_CALLS = [f"{name}{arguments}" for name, arguments in INLINE.items()] + [
    "random(dtype=np.float32)",
    "standard_normal(dtype=np.float32)",
    "standard_exponential(dtype=np.float32)",
    "integers(-2**50, 2**50)",
    "integers(3, 250, dtype=np.uint8)",
    "integers(-9, 999, dtype=np.int16)",
    "integers(0, 1, dtype=np.bool_, endpoint=True)",
]


def test_the_common_cases_are_read_inline_and_agree_even_under_fastmath(table_calls, own_samplers):
    lines = ["def function(rng, which, out):", "  for i in range(len(out)):"]
    lines += [f"    if which == {i}: out[i] = rng.{call}" for i, call in enumerate(INLINE_CALLS)]
    function = jitted("\n".join(lines), fastmath=True)
    ours, numpys = generators = both()
    for which, call in enumerate(INLINE_CALLS):
        values, expected = np.empty((2, 5001))
        table_calls.clear()
        function(ours, which, values)
        function.py_func(numpys, which, expected)
        assert_same(values, expected, generators, call)
        assert 0 < table_calls.total() < 0.05 * len(values), call


def test_defaults_keywords_sizes_and_dtypes(own_samplers):
    @numba.njit
    def function(rng, method, scale=2):
        return (
            rng.normal(scale=scale),
            rng.gamma(np.float32(2.5), size=(2, 3)),
            rng.uniform(size=()),
            rng.poisson(True, None),
            rng.random(0),
            rng.binomial(9.9, p=0.5),
            rng.standard_gamma(0.5, 40, np.float32),
            rng.standard_exponential(method=method),
            rng.standard_exponential(9, np.float32, method),
            rng.integers(7),
            rng.permutation(9),
            rng.integers(5, 0, 0),
        )

    assert_like_python(function, "zig")
    assert_like_python(function, "inv")
    with pytest.raises(ValueError, match="'zig' or 'inv'"):
        function(nnbitgen.default_rng(1), "other")


def test_integers_at_the_edges_of_their_types(own_samplers):
    @numba.njit
    def function(rng, low, high, big, endpoint):
        return (
            rng.integers(low, high, None, np.int64, endpoint),
            rng.integers(low, high, 33, np.int64, endpoint),
            rng.integers(0, big, dtype=np.uint64, endpoint=endpoint),
            rng.integers(-128, 127, None, np.int8, endpoint),
            rng.integers(0, 129, None, np.uint8, endpoint),
            rng.integers(-(2**31), 2**31 - 1, None, np.int32, endpoint),
            rng.integers(0, 40_000, 9, np.uint16, endpoint),
            rng.integers(0, 1, 70, np.bool_, endpoint),
        )

    spans = [1, 2, 3 << 30, 2**32 - 1, 2**32, 2**32 + 1, 3 << 62, 2**64 - 1]
    for seed, span in enumerate(spans * 20):
        bounds = -(2**63), span - 2**63, np.uint64(span)
        assert_like_python(function, *bounds, seed % 3 == 0, seed=seed)


@pytest.mark.parametrize("source", [nnbitgen.NeuralBitGen, np.random.PCG64])
def test_shuffles_along_any_axis_of_any_layout(source):
    shuffle = jitted("def function(rng, x, axis): rng.shuffle(x, axis)")
    shuffle.compile((numba.typeof(nnbitgen.default_rng(0)), numba.int16[:, :, :], numba.int64))
    shuffle.disable_compile()
    ours, numpys = generators = [np.random.Generator(source(1)) for _ in range(2)]
    before = handover.handovers()
    views = [np.s_[:], np.s_[::-2, 1:, ::3], np.s_[:0], np.s_[:1]]
    for view, order, axis in itertools.product(views, "CF", [0, 1, -1]):
        x, expected = (np.arange(630, dtype="i2").reshape(9, 7, 10, order=order) for _ in range(2))
        shuffle(ours, x[view], axis)
        numpys.shuffle(expected[view], axis)
        assert_same(x, expected, generators, (view, order, axis))
    assert (handover.handovers() > before) == (source is np.random.PCG64)
    with pytest.raises(IndexError, match="axis"):
        shuffle(ours, x, 3)


def test_the_bit_generators_words_are_read_inline(table_calls):
    @numba.njit
    def function(rng):
        source = rng.bit_generator
        return next_uint64(source), next_uint32(source), next_double(source), next_uint32(source)

    ours, numpys = generators = both()
    for _ in range(200):
        word, low = numpys.bit_generator.random_raw(), int(numpys.integers(2**32))
        expected = word, low, numpys.random(), int(numpys.integers(2**32))
        assert function(ours) == expected
    assert_same(None, None, generators)
    assert table_calls.total() == 3  # the refills


@numba.njit(nogil=True)
def risky(rng, which, value):
    if which == 0:
        return rng.normal(0, value)
    if which == 1:
        return rng.uniform(0, value, 3)[0]
    if which == 2:
        return rng.binomial(value, 0.5)
    if which == 3:
        return rng.integers(0, int(value), dtype=np.uint8)
    if which == 4:
        return rng.integers(0, int(value), 3, np.int8)[0]
    try:
        return rng.gamma(value)
    except Exception:
        return -1


@pytest.mark.parametrize(
    ("which", "value", "error", "message"),
    [
        (0, -0.0, ValueError, "normal needs scale >= 0"),
        (1, -1.0, ValueError, "uniform needs high - low"),
        (1, np.inf, OverflowError, "uniform needs high - low"),
        (2, np.nan, ValueError, "binomial needs n >= 0"),
        (2, 1e19, ValueError, "binomial needs n >= 0"),
        (3, 0.0, ValueError, "integers needs low < high"),
        (3, 257.0, ValueError, "range of the dtype"),
        (4, 129.0, ValueError, "range of the dtype"),
    ],
)
def test_bad_parameters_raise_and_take_nothing(which, value, error, message):
    ours, untouched = generators = both()
    assert_same(ours.random(), untouched.random(), generators)
    with pytest.raises(error, match=message):
        risky(ours, which, value)
    assert_same(ours.random(), untouched.random(), generators)


def test_errors_can_be_caught_and_odd_parameters_give_numpys_values():
    ours, numpys = generators = both()
    assert risky(ours, 5, -1.0) == -1
    for value in np.inf, np.nan:
        assert_same(risky(ours, 0, value), numpys.normal(0, value), generators)


def test_a_draw_past_the_lap_raises():
    rng = nnbitgen.Generator(nnbitgen.bit_generator(shift_register(17, 3))(0))
    rng.random(19 * (2**17 - 1) // 64 - 3)
    risky(rng, 1, 1.0)
    with pytest.raises(RuntimeError, match="lap"):
        risky(rng, 0, 1.0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("normal(np.zeros(3))", "loc must be a number"),
        ("random(2.5)", "size must be"),
        ("random(dtype=np.int32)", "dtype must be"),
        ("integers(0, 2.5)", "high must be an integer"),
        ("beta(1)", "missing a required argument"),
    ],
)
def test_arguments_of_the_wrong_type_are_named(call, message):
    with pytest.raises(TypingError, match=message):
        jitted(f"def function(rng): return rng.{call}")(nnbitgen.default_rng(1))


def test_only_a_generator_over_our_bit_generator_gets_our_type():
    assert numba.typeof(nnbitgen.Generator(np.random.PCG64(1))) == NUMBAS_TYPE
    assert numba.typeof(nnbitgen.default_rng(1)) != NUMBAS_TYPE
    foreign = nnbitgen.Generator(np.random.PCG64(1))
    assert numba.njit(lambda rng: rng.random())(foreign) == np.random.default_rng(1).random()


@pytest.mark.parametrize("declared", [nnbitgen.default_rng, np.random.default_rng])
def test_signatures_and_fields_of_either_type_take_either_generator(declared):
    kind = numba.typeof(declared(0))

    @numba.njit((kind,))
    def explicit(rng):
        return rng.random(), rng.random(), rng

    outer = numba.njit(lambda rng: explicit(rng))
    for make in nnbitgen.default_rng, np.random.default_rng:
        for function in explicit, outer:
            rng = make(1)
            references = sys.getrefcount(rng)
            assert function(rng) == (*make(1).random(2), rng)
            assert sys.getrefcount(rng) == references


def test_a_jitclass_keeps_its_generator_alive():
    @jitclass([("rng", numba.typeof(nnbitgen.default_rng(0)))])
    class Walker:
        def __init__(self, rng):
            self.rng = rng

        def step(self):
            return self.rng.normal(), self.rng.integers(0, 9)

    for make in nnbitgen.default_rng, np.random.default_rng:
        walker, expected = Walker(make(1)), make(1)
        gc.collect()
        assert walker.step() == (expected.normal(), expected.integers(0, 9))


def test_spawned_generators_in_prange():
    @numba.njit(parallel=True)
    def function(children, out):
        for i in numba.prange(len(children)):
            rng = children[np.intp(i)]
            for j in range(out.shape[1]):
                out[i, j] = rng.normal(1, 2)

    out = np.empty((4, 999))
    function(List(nnbitgen.default_rng(1).spawn(4)), out)
    assert out.tolist() == [c.normal(1, 2, 999).tolist() for c in nnbitgen.default_rng(1).spawn(4)]


def test_a_race_on_one_generator_gives_values_in_range():
    @numba.njit(nogil=True)
    def function(rng, order):
        valid = True
        for _ in range(1500):
            for _ in range(50):
                valid &= 0 <= rng.random() < 1 and 0 <= rng.integers(0, 9) < 9
                valid &= abs(rng.standard_normal()) < 99 and rng.gamma(0.5) >= 0
            valid &= rng.poisson(4.0, 99)[98] >= 0 and rng.gamma(3.0, 1.0, 99)[98] >= 0
            rng.shuffle(order)
        return valid

    rng, results, orders = nnbitgen.default_rng(1), [], [np.arange(99) for _ in range(3)]
    function(rng, orders[0])
    threads = [
        threading.Thread(target=lambda x=x: results.append(function(rng, x))) for x in orders
    ]
    for action in threading.Thread.start, threading.Thread.join:
        for thread in threads:
            action(thread)
    assert results == [True] * 3
    assert all(sorted(order) == list(range(99)) for order in orders)


CACHED = """
import sys
import nnbitgen
assert "numba" not in sys.modules
import numba

nnbitgen.__version__ += sys.argv[1]
rng = nnbitgen.default_rng(1)
name = str(numba.typeof(rng))

@numba.njit(cache=True)
def function(rng):
    return rng.normal(), rng.gamma(2.0)

expected = nnbitgen.default_rng(1)
assert function(rng) == function.py_func(expected)
print(name.split("(")[0], sum(function.stats.cache_hits.values()))
"""
ENTRY_POINT = "[numba_extensions]\ninit = nnbitgen._compiled.entry_point:init\n"


def test_the_cache_serves_a_fresh_process_but_not_another_release(tmp_path):
    (tmp_path / "cached.py").write_text(CACHED)
    metadata = tmp_path / "checkout-0.dist-info"  # a bare checkout has no entry point
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: checkout\nVersion: 0\n")
    (metadata / "entry_points.txt").write_text(ENTRY_POINT)
    printed = [python_in(tmp_path, "cached.py", suffix).split() for suffix in ("", "", ".post1")]
    assert printed == [["nnbitgen.Generator", hits] for hits in "010"]
