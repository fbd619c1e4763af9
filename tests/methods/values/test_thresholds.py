"""Scripted words on each side of NumPy's thresholds, and in the margins around them.

The thresholds are found by bisection on the installed NumPy, so they follow its release and build.
"""

import random

import numpy as np
import pytest

from oracle import Pair
from scripted import UNITS, ScriptedPair, bisect, word_of

pytestmark = pytest.mark.usefixtures("own_path")

FLOAT32 = {"dtype": np.float32}
# A method, its parameters and options, and whether a near tie is NumPy's to settle.
CASES = [
    ("standard_gamma", (1.2,), {}, True),
    ("standard_gamma", (3e5,), {}, True),
    ("standard_gamma", (0.4,), {}, False),
    ("standard_gamma", (1.2,), FLOAT32, True),
    ("beta", (1.1, 2.0), {}, True),
    ("beta", (0.5, 0.7), {}, False),
    ("wald", (1.5, 2.0), {}, True),
    ("vonmises", (0.3, 3.0), {}, True),
    ("vonmises", (0.0, 9e5), {}, True),
    ("poisson", (4.2,), {}, False),
    ("poisson", (10.5,), {}, True),
    ("poisson", (9e3,), {}, True),
    ("poisson", (9e6,), {}, True),
    ("negative_binomial", (0.3, 0.2), {}, False),
    ("binomial", (40, 0.2), {}, True),
    ("binomial", (10**9, 2e-8), {}, True),
    ("binomial", (70, 0.5), {}, True),
    ("binomial", (999, 0.7), {}, True),
    ("binomial", (10**8, 0.1), {}, True),
    ("geometric", (0.4,), {}, True),
    ("geometric", (0.1,), {}, False),
    ("hypergeometric", (300, 500, 60), {}, True),
    ("hypergeometric", (10**8, 10**7, 10**4), {}, True),
    ("logseries", (0.9,), {}, True),
    ("zipf", (1.3,), {}, False),
    ("zipf", (4.0,), {}, False),
]
OFFSETS = [-1, 0, 1, *(sign << bits for bits in (6, 14, 22, 30, 38, 44) for sign in (-1, 1))]
BLOCK = 400  # enough for tables


def scripts(pair, method, args, options, count, at_end=False):
    """Yield functions from an offset to words, where one word is that far from a threshold."""
    chooser = random.Random(f"{method}{args}")
    for _ in range(200 * count):
        words = [chooser.getrandbits(64) for _ in range(1 if at_end else 6)]
        free = chooser.randrange(min(len(words), 3))

        def script(units, words=words, free=free):
            units = min(max(units, 0), UNITS - 1)
            return [*words[:free], word_of(units, words[free]), *words[free + 1 :]]

        def outcome(units, script=script):
            value, *position = pair.numpys.run(
                script(units), method, args, at_end=at_end, **options
            )
            step = value > args[0] if method == "wald" else value if value.dtype.kind == "i" else 0
            return int(step), position

        low = chooser.randrange(UNITS)
        threshold = bisect(outcome, low, chooser.choice([UNITS - 1, chooser.randrange(low, UNITS)]))
        if threshold is not None:
            yield lambda offset, script=script, threshold=threshold: script(threshold + offset)
            count -= 1
            if not count:
                return
    raise AssertionError("too few thresholds were found")


@pytest.mark.parametrize(("method", "args", "options", "has_margin"), CASES, ids=str)
def test_each_side_of_each_threshold(method, args, options, has_margin):
    pair, asked = ScriptedPair(), []
    arrays = tuple(np.full(24, parameter) for parameter in args)
    for script in scripts(pair, method, args, options, 6):
        asked.append(pair.check(script(0), method, args, **options))
        for offset in OFFSETS:
            pair.check(script(offset), method, args, **options)
            pair.check(script(offset), method, args, size=BLOCK, **options)
            pair.check(script(offset), method, arrays, **options)
    assert any(asked) or not has_margin


@pytest.mark.parametrize(
    ("method", "args"), [("poisson", (77.0,)), ("binomial", (999, 0.7)), ("logseries", (0.9,))]
)
def test_a_trial_is_replayed_across_a_refill(method, args):
    pair = ScriptedPair()
    asked = [
        pair.check(script(offset), method, args, at_end=True, size=size)
        for script in scripts(pair, method, args, {}, 4, at_end=True)
        for offset in (-1, 0)
        for size in (None, BLOCK)
    ]
    assert any(asked)


@pytest.mark.parametrize("options", [{}, FLOAT32], ids=["float64", "float32"])
@pytest.mark.parametrize("method", ["standard_normal", "standard_exponential"])
def test_each_side_of_a_ziggurats_curve(method, options):
    pair, chooser = ScriptedPair(), random.Random(method)
    width = 32 if options else 64
    shift = 0 if method == "standard_normal" else 1 if options else 3
    for _ in range(6):
        # Layer 1 is all wedge.
        draw = chooser.getrandbits(width) & ~(0xFF << shift) | 1 << shift

        def script(units, draw=draw):
            return [word_of(units) >> 32 << 32 | draw] if options else [draw, word_of(units)]

        def outcome(units, script=script):
            return pair.numpys.run(script(units), method, (), **options)[1:]

        threshold = bisect(outcome, 0, UNITS - 1)
        for size in (None, BLOCK):
            assert pair.check(script(threshold), method, (), size=size, **options)
            for offset in OFFSETS:
                units = min(max(threshold + offset, 0), UNITS - 1)
                pair.check(script(units), method, (), size=size, **options)


EXTREME_WORDS = [0, 1 << 11, 1 << 63, 2**64 - 1]


@pytest.mark.parametrize(
    ("method", "args"),
    [
        *[case[:2] for case in CASES if not case[2] and case[0] != "geometric"],
        *[(name, (0.3, 2.0)) for name in ("laplace", "logistic", "gumbel", "lognormal")],
        *[(name, (0.1,)) for name in ("weibull", "power", "pareto", "geometric")],
        ("triangular", (0.0, 1.0, 2.0)),
    ],
    ids=str,
)
def test_the_least_and_greatest_words(method, args):
    pair = ScriptedPair()
    arrays = tuple(np.full(24, parameter) for parameter in args)
    for words in ([first, second] for first in EXTREME_WORDS for second in EXTREME_WORDS):
        if method == "hypergeometric" and words == [0, 1 << 63]:
            continue  # NumPy indexes a table by 0 / 0, in one trial of 2**106
        pair.check(words, method, args)
        pair.check(words, method, args, size=BLOCK)
        pair.check(words, method, arrays)


def test_a_threshold_that_numpy_2_6_moved():
    Pair(4).check("poisson", 9e6, 448471)
