"""Each margin against exact arithmetic.

The exact threshold and the installed NumPy's must both lie where we leave the value to NumPy. So
neither our error nor NumPy's outgrows the margin. The bounds that margins rest on follow.
"""

import math
from decimal import Decimal, getcontext
from fractions import Fraction

import numpy as np
import pytest

from scripted import UNITS, ScriptedPair, bisect, word_of

D = Decimal
HALF = D("0.5")
PI = D("3.14159265358979323846264338327950288419716939937510")


@pytest.fixture(autouse=True)
def fifty_digits(monkeypatch):
    monkeypatch.setattr(getcontext(), "prec", 50)


def log_factorial(count):
    if count < 1000:
        return (+D(math.factorial(count))).ln()
    x = D(count)
    return (x + HALF) * x.ln() - x + (2 * PI).ln() / 2 + 1 / (12 * x) - 1 / (360 * x**3)


def binomial_probability(n, p, count):
    ways = log_factorial(n) - log_factorial(count) - log_factorial(n - count)
    return (ways + count * D(p).ln() + (n - count) * (1 - D(p)).ln()).exp()


def normal_of(word):
    return D(float(ScriptedPair().numpys.run([word], "standard_normal", ())[0]))


# Each of these returns the words before the one that decides, and that one's exact uniform value.


def poisson_test(mean):
    u = D("0.046875")
    b = D("0.931") + D("2.53") * D(mean).sqrt()
    a = D("0.02483") * b - D("0.059")
    count = int((2 * a / u + b) * (u - HALF) + D(mean) + D("0.43"))
    probability = (count * D(mean).ln() - D(mean) - log_factorial(count)).exp()
    inverse_alpha = D("1.1239") + D("1.1328") / (b - D("3.4"))
    return [word_of(int(u * UNITS))], probability * (a / u**2 + b) / inverse_alpha


def binomial_inversion(n, p):
    return [], sum(binomial_probability(n, p, count) for count in range(int(n * p) + 2))


def btpe_band(n, p):
    across = D("0.9")
    r, q = D(p), 1 - D(p)
    peak = n * r + r
    m, p1 = int(peak), int(D("2.195") * (n * r * q).sqrt() - D("4.6") * q) + HALF
    left, right, c = m + HALF - p1, m + HALF + p1, D("0.134") + D("20.5") / (D("15.3") + m)
    slopes = (peak - left) / (peak - left * r), (right - peak) / (right * q)
    p4 = p1 * (1 + 2 * c) + sum(c / (a * (1 + a / 2)) for a in slopes)
    units = int((p1 + 2 * c * p1 * across + c / 3) / p4 * UNITS)
    x = left + (p4 * units / UNITS - p1) / c
    ratio = binomial_probability(n, p, int(x)) / binomial_probability(n, p, m)
    return [word_of(units)], (ratio - 1 + abs(m + HALF - x) / p1) / c


def hypergeometric_floor(good, bad, sample):
    u = D("0.25")
    p, total = D(good) / (good + bad), good + bad
    a, c = sample * p + HALF, ((total - sample) * sample * p * (1 - p) / (total - 1) + HALF).sqrt()
    h = D(1.7155277699214135) * c + D(0.8989161620588988)
    return [word_of(int(u * UNITS))], HALF + (int(a + c) - a) * u / h


def gamma_test(shape, word=0x1E00000000000010):
    x, d = normal_of(word), D(shape - 1 / 3)
    cube = (1 + x / (9 * d).sqrt()) ** 3
    return [word], (x * x / 2 + d * (1 - cube + cube.ln())).exp()


def wald_choice(mean, scale, word=0x0900000000000050):
    mean, scale = D(mean), D(scale)
    y = mean * normal_of(word) ** 2
    return [word], mean / (mean + mean + mean / (2 * scale) * (y - (4 * scale * y + y * y).sqrt()))


def vonmises_test(_, kappa):
    kappa = D(kappa)
    r = 1 + (1 + 4 * kappa**2).sqrt()
    rho = (r - (2 * r).sqrt()) / (2 * kappa)
    s = (1 + rho**2) / (2 * rho)
    y = kappa * (s * s - 1) / (s + HALF.sqrt())  # at u = 1/4
    return [1 << 62], y * (1 - y).exp()


def geometric_search(p):
    return [], 1 - (1 - D(p)) ** 7


def logseries_floor(p):
    v = D("0.125")
    return [word_of(int(v * UNITS))], (1 - (v.ln() / 4).exp()).ln() / (1 - D(p)).ln()


@pytest.mark.parametrize(
    ("method", "args", "exact"),
    [
        *[("poisson", (mean,), poisson_test) for mean in (10.5, 130.0, 9e3, 9e6, 1e10)],
        *[("binomial", args, binomial_inversion) for args in [(40, 0.2), (10**9, 2e-8)]],
        *[("binomial", args, btpe_band) for args in [(70, 0.5), (2000, 0.35), (10**9, 0.1)]],
        ("hypergeometric", (300, 500, 60), hypergeometric_floor),
        ("hypergeometric", (10**8, 9 * 10**8, 10**7), hypergeometric_floor),
        *[("standard_gamma", (shape,), gamma_test) for shape in (1.2, 40.0)],
        ("wald", (1.5, 2.0), wald_choice),
        ("vonmises", (0.0, 3.0), vonmises_test),
        ("geometric", (0.4,), geometric_search),
        ("logseries", (0.9,), logseries_floor),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_the_margin_holds_the_exact_threshold_and_numpys(method, args, exact):
    pair = ScriptedPair()
    before, threshold = exact(*args)
    units, reach = int(threshold * UNITS), UNITS >> (7 if exact is btpe_band else 20)
    if exact is poisson_test:
        reach = UNITS >> 9

    def outcome(units):
        value, *position = pair.numpys.run([*before, word_of(units)], method, args)
        return float(value), position

    def asked(units):
        return pair.check([*before, word_of(units)], method, args)

    numpys = bisect(outcome, units - reach, units + reach)
    assert numpys is not None
    assert asked(units)
    assert asked(numpys)
    assert not asked(units - 4 * reach)


def spread(seed, low, high):
    return np.exp(np.random.default_rng(seed).uniform(np.log(low), np.log(high), 12)).tolist()


BTPE = [(61, 0.5), (31000, 0.001)]
BTPE += [
    (int(mean / p) + 1, p) for mean, p in zip(spread(1, 30, 300), spread(2, 0.02, 0.5), strict=True)
]


@pytest.mark.parametrize(("n", "p"), BTPE)
def test_the_bounds_on_a_binomials_log_probability(n, p):
    """Our series, and the quick tests of NumPy's that we take to agree with its last."""
    m, mean, variance, skew = int(n * p + p), n * p, n * p * (1 - p), 1 - 2 * p

    def series(d):
        return d / variance * (d * (skew * d / variance / 6 - 0.5) - skew / 2)

    odds = Fraction(p) / (1 - Fraction(p))
    for count in range(math.ceil(mean - variance / 2), math.floor(mean + variance / 2) + 1):
        ways = Fraction(math.comb(n, count), math.comb(n, m))
        exact = math.log(ways.numerator) - math.log(ways.denominator) + (count - m) * math.log(odds)
        d, k = abs(count - mean), abs(count - m)
        error = 0.07 / variance + (d / variance) ** 2 * (0.125 * d * d / variance + 0.6)
        assert abs(series(count - mean) - series(m - mean) - exact) < error
        if 20 < k < variance / 2 - 1:
            rho = k / variance * ((k * (k / 3 + 0.625) + 1 / 6) / variance + 0.5)
            assert abs(exact + k * k / (2 * variance)) < rho


@pytest.mark.parametrize("n", [20, 100, 10**6])
def test_inversion_leaves_little_past_numpys_bound(n):
    for mean in np.geomspace(1e-3, min(30, n / 2), 25):
        bound = int(mean + 10 * math.sqrt(mean * (1 - mean / n) + 1))
        counts = range(bound + 1, min(n, bound + 12) + 1)
        assert sum(binomial_probability(n, mean / n, count) for count in counts) < 0.5e-12
