"""RandomState gives the values and the state of NumPy's class, by its own samplers."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnbitgen
from legacy_oracle import (
    ACCELERATED,
    LegacyPair,
    LegacyScriptedPair,
    check_paths,
    own_methods_only,
)
from nnbitgen._samplers.numpys import deferrals
from oracle import EDGES
from regimes import EXTREMES, REGIMES, regime
from scripted import UNITS, bisect, word_of

WIDE_LONG = np.dtype("long").itemsize == 8
RENAMED = {"integers": "randint", "random": "random_sample"}


def for_random_state(regimes):
    for case in regimes:
        method, options = RENAMED.get(case.method, case.method), case.options
        only_generators = {"method", "endpoint"} & set(options) or np.float32 in [
            options.get("dtype")
        ]
        if method in ACCELERATED and not only_generators:
            wide = {"dtype": np.int64} if method == "randint" else {}
            yield case._replace(method=method, options=wide | options)


def takes_arrays(case):
    return case.takes_arrays and case.method != "multinomial"


# A sparse choice permutes the whole population.
LEFT_OUT = ["no replacement, sparse"] + ([] if WIDE_LONG else ["BTPE, mean above 300"])
OURS = [
    *(case for case in for_random_state(REGIMES) if case.branch not in LEFT_OUT),
    regime("randint", "C longs", [(-1000, 0), (1, 10**9)]),
    regime("uniform", "either order", [(-5.0, 5.0), (-5.0, 5.0)]),
    regime("binomial", "often nothing", lambda d: (d.whole(0, 3), d.whole(0, 2) / 2)),
    regime("geometric", "either method", [(0.05, 1.0)]),
    regime("standard_gamma", "often negative roots", [(1.0001, 1.01)]),
]
INHERITED = [case for case in REGIMES if case.method in ("wald", "noncentral_f", "zipf")]
# NumPy's own method takes huge numbers of trials, and can take for ever over them.
FAR = [
    case
    for case in for_random_state(EXTREMES)
    if "nomial" not in case.method or "huge" not in case.branch
]


def test_every_method_is_in_use():
    assert all(check_paths().values())


@pytest.mark.parametrize("case", OURS, ids=str)
def test_each_regime(case):
    pair, parameters = LegacyPair(1), np.random.default_rng(2)
    with own_methods_only():
        for size in [None, 1, 5, 13, 129, 600, 2501]:
            for arrays in {False, takes_arrays(case) and size is not None}:
                if size is None and case.options.get("replace") is False:
                    continue
                args, options = case.call(parameters, size, arrays)
                pair.check_valid(case.method, *args, **options)
                pair.check_valid("standard_normal")


@pytest.mark.parametrize("case", FAR, ids=str)
def test_extreme_parameters(case):
    pair, parameters = LegacyPair(3), np.random.default_rng(4)
    for size, arrays in (None, False), (300, False), (300, takes_arrays(case)):
        args, options = case.call(parameters, size, arrays)
        pair.check(case.method, *args, **options)


SIZES = st.sampled_from([1, 2, 3, (2, 3), *EDGES[:-1]])


@given(st.integers(0, 2**32), st.lists(st.tuples(st.sampled_from(OURS + INHERITED), SIZES)))
def test_sequences_of_calls_share_one_cache(seed, calls):
    pair, parameters = LegacyPair(seed), np.random.default_rng(seed)
    with own_methods_only():
        for case, size in calls:
            arrays = takes_arrays(case) and bool(parameters.integers(2))
            args, options = case.call(parameters, size, arrays)
            # Reading the state empties the buffer, so it is compared only at the end.
            assert not isinstance(pair.call(case.method, *args, **options)[0], type)
            pair.call(["rand", "randn", "random"][parameters.integers(3)])
    pair.check_state()


@pytest.mark.parametrize("bit_generator", [nnbitgen.XorParity40, nnbitgen.CombinedShiftRegister75])
def test_other_bit_generators_of_ours(bit_generator):
    pair = LegacyPair(5, bit_generator)
    with own_methods_only():
        for method, *args in ("randn", 301), ("gamma", 2.5, 1.0, 301), ("poisson", 30.0, 301):
            pair.check_valid(method, *args)


@pytest.mark.parametrize("held", [0, 1, 7])
@pytest.mark.parametrize("size", [None, 0, 1, 2, 40, 41])
def test_a_cache_that_set_state_has_filled(held, size):
    for method, *args in ("standard_normal",), ("standard_gamma", 3.0), ("standard_cauchy",):
        pair = LegacyPair()
        state = pair.numpys.get_state(legacy=False) | {"has_gauss": held, "gauss": 0.25}
        pair.check("set_state", state)
        with own_methods_only():
            pair.check_valid(method, *args, size)


# A method, its parameters, and whether a near tie is NumPy's to settle.
THRESHOLDS = [
    ("standard_normal", (), False),
    ("standard_gamma", (1.2,), True),
    ("standard_gamma", (0.4,), False),
    ("beta", (0.5, 0.7), False),
    ("poisson", (10.5,), True),
    ("poisson", (9e6,), True),
    ("geometric", (0.4,), True),
    ("geometric", (0.1,), False),
    ("binomial", (40, 0.2), True),
    ("binomial", (10**6, 2e-5), True),
    ("binomial", (70, 0.5), True),
    ("binomial", (999, 0.7), True),
]


@pytest.mark.parametrize(("method", "args", "defers"), THRESHOLDS, ids=str)
def test_words_at_numpys_thresholds(method, args, defers):
    pair, chooser, asked = LegacyScriptedPair(), random.Random(f"{method}{args}"), []
    with own_methods_only():
        while len(asked) < 200:
            words = [chooser.getrandbits(64) for _ in range(6)]
            free = chooser.randrange(3)

            def script(units, words=words, free=free):
                word = word_of(min(max(units, 0), UNITS - 1))
                return [*words[:free], word, *words[free + 1 :]]

            def outcome(units, script=script):
                value, index = pair.numpys.run(script(units), method, args)
                return index, int(value) if value.dtype.kind == "i" else 0

            threshold = bisect(outcome, chooser.randrange(UNITS), UNITS - 1)
            if threshold is None:
                continue
            for offset in -(2**30), -(2**8), -1, 0, 2**8, 2**30:
                near = script(threshold + offset)
                asked.append(pair.check(near, method, args))
                pair.check(near, method, args, size=400)
                pair.check(near, method, [np.full(40, each) for each in args])
    assert any(asked) == defers


def test_the_centre_of_the_circle_is_rejected():
    pair, centre = LegacyScriptedPair(), [word_of(UNITS // 2)] * 2
    with own_methods_only():
        for size in None, 99:
            pair.check(centre, "standard_normal", (), size=size)
            pair.check(centre, "standard_gamma", (2.0,), size=size)


@pytest.mark.parametrize(("n", "p"), [(200, 0.3), (400, 0.5), (2000, 0.1), (999, 0.7)])
def test_long_binomial_fills_keep_the_tails_that_generator_has_changed(n, p):
    with own_methods_only():
        LegacyPair(4).check_valid("binomial", n, p, 500_000)


def test_near_ties_are_settled_one_by_one_unless_every_value_would_be_one():
    pair = LegacyPair(4)
    with own_methods_only():
        before = deferrals()
        pair.check_valid("poisson", 9e8, 200_000)
    asked = deferrals()
    pair.check_valid("binomial", 78400, 0.5, 99)
    assert before < asked == deferrals()


@pytest.mark.parametrize(
    ("n", "chances"),
    [(0, [0.5, 0.5]), (9, [0, 0.5, 0.5]), (9, [0.5, 0.5, 0]), (9, [1, 0]), (9, [1])],
)
def test_multinomial_rows_with_nothing_to_draw(n, chances):
    """NumPy 2.5 began to take a word for these."""
    LegacyPair().check_valid("multinomial", n, chances, 99)
