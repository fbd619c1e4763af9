"""The analytic solution of the letter *Limit cycles of a perceptron*, by its equation numbers.

It supposes that ``Perceptron.single_mode(n, q, phi)`` follows a square wave, whose frequency k + τ
counts the waves in n steps.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Bits, exact
from nnbitgen.networks._perceptron import MAX_INPUTS

MAX_WAVE_LENGTH = 1 << 26
# Up to this size, rounding moves a field by far less than LEAST_FIELD.
MAX_SCANNED_INPUTS = 1 << 14
LEAST_FIELD = 1e-11


def flips_per_step(n: int, frequency: Any) -> Fraction:
    """2 (k + τ) / N, the left of Equation 11."""
    rate = Fraction(2 * exact(frequency, "frequency"), integer(n, "n", 1, MAX_INPUTS))
    if not 0 <= rate <= 1:
        raise ValueError(f"frequency must be from 0 to n / 2, which is {n / 2}")
    return rate


def square_wave(n: int, frequency: Any, length: int | None = None) -> Bits:
    """The signs of ``sin(2π frequency t / n)`` from t = 0 on (Equation 4), exactly.

    A zero takes the sign that follows it.

    Parameters
    ----------
    n : int
        The number of the perceptron's inputs, at most 2**20.
    frequency : real
        From 0 to n / 2. A float is the decimal that it prints as.
    length : int, optional
        At most 2**26. By default n, which makes a start for `Perceptron.cycle`.

    Examples
    --------
    >>> square_wave(8, 1.6).tolist()
    [1, 1, 1, -1, -1, 1, 1, 1]
    """
    rate = flips_per_step(n, frequency)
    length = integer(n if length is None else length, "length", 0, MAX_WAVE_LENGTH)
    # This has the same signs so far, and its products fit 64 bits: it is the greatest fraction of
    # a denominator up to `length` that is not above the rate.
    rate = fraction_below(rate, length + 1)
    flips = np.arange(length, dtype=np.int64) * rate.numerator // rate.denominator
    return 1 - 2 * (flips & 1).astype(np.int8)


def fraction_below(x: Fraction, limit: int) -> Fraction:
    nearest = x.limit_denominator(limit)
    if nearest <= x:
        return nearest
    # Its neighbour a / b in the Farey sequence has top * b - bottom * a = 1.
    top, bottom = nearest.as_integer_ratio()
    b = limit - (limit - pow(top, -1, bottom)) % bottom
    return Fraction((top * b - 1) // bottom, b)


def field_at(n: int, q: int, phi: float, half_wave: Any, steps: Any) -> NDArray[np.float64]:
    """Equation 7, with its angles in units of π. `half_wave` is N / (2 (k + τ))."""
    flips = np.floor((n - steps) / half_wave)
    angle = q * half_wave / n + 0.5
    # sin((flips + 1) angle) / sin(angle), in a form that also holds where both are zero.
    whole = np.rint(angle)
    rest = angle - whole
    ratio = (-1) ** (whole * flips) * (flips + 1) * np.sinc((flips + 1) * rest) / np.sinc(rest)
    phase = (q * (2 * steps + 1)) % (2 * n) / n + phi + (whole * flips) % 2 + rest * flips
    scale = n * math.sin(math.pi * q / n)
    even = 2 / n * math.cos(math.pi * phi) + math.sin(math.pi * (phi - q / n)) / scale
    field: NDArray[np.float64] = ratio * np.sin(np.pi * phase) / scale - even * (1 - flips % 2)
    return field


def checked_mode(n: int, q: int, phi: Any) -> tuple[int, float]:
    return integer(q, "q", 1, n - 1), float(exact(phi, "phi") % 2)


def perceptron_field(n: int, q: int, phi: Any, frequency: Any) -> NDArray[np.float64]:
    """The mean field over a half wave, if the perceptron follows a square wave (Equations 7, 8).

    Item t is the field that decides step t of `square_wave`, which is +1. The next half wave has
    the opposite field. The formula is exact, but for rounding, where ``n / (2 * frequency)`` is
    a whole number. Elsewhere it is the letter's extension, which nears the truth as n grows.

    Parameters
    ----------
    n, q, phi
        As for `Perceptron.single_mode`, with q a whole number from 1 to n - 1.
    frequency : real
        From 1 / 2 to n / 2.
    """
    n = integer(n, "n", 2, MAX_INPUTS)
    rate = flips_per_step(n, frequency)
    if rate * n < 1:
        raise ValueError("frequency must be at least 1 / 2")
    steps = np.arange(math.ceil(1 / rate))
    return field_at(n, *checked_mode(n, q, phi), float(1 / rate), steps)


def perceptron_frequencies(n: int, q: int, phi: Any) -> list[Fraction]:
    """The frequencies ``n / (2 * i)``, for whole i up to n, that the perceptron keeps (Equation 9).

    For these, the lowest first, `square_wave` is a cycle. The field must be positive throughout: a
    zero would give +1 in both half waves. The parameters are those of `perceptron_field`, with n
    at most 16,384.

    Examples
    --------
    >>> [str(frequency) for frequency in perceptron_frequencies(64, 1, 0.1)]
    ['16/15']
    """
    n = integer(n, "n", 2, MAX_SCANNED_INPUTS)
    mode = checked_mode(n, q, phi)
    halves = np.arange(n, 0, -1)
    # Nearly all fail at one end of the half wave.
    ends = field_at(n, *mode, halves, np.stack([0 * halves, halves - 1]))
    return [
        Fraction(n, 2 * half)
        for half in halves[ends.min(axis=0) > LEAST_FIELD].tolist()
        if field_at(n, *mode, half, np.arange(half)).min() > LEAST_FIELD
    ]


def perceptron_branch(q: int, phi: Any, k: int | None = None) -> Fraction | None:
    """The frequency k + τ that Equation 9 allows as n grows without end, or None if it allows none.

    That is ``q * (2*k + 1) / (2*q + 1 - 2*phi)``, where it lies from k to below k + 1.

    Parameters
    ----------
    q : int
        The frequency of the weights, at least 1.
    phi : real
        Their phase, from 0 to 1.
    k : int, optional
        The branch, at least q. By default the lowest, k = q, which random starts reach.

    Examples
    --------
    >>> perceptron_branch(1, 0.1), perceptron_branch(1, 0.1, k=2)
    (Fraction(15, 14), None)
    """
    q, phi = integer(q, "q", 1), exact(phi, "phi")
    k = q if k is None else integer(k, "k", q)
    if not 0 <= phi <= 1:
        raise ValueError("phi must be from 0 to 1")
    # The letter's integer z is q + 1: no other gives a τ from 0 to below 1.
    frequency = Fraction(q * (2 * k + 1)) / (2 * q + 1 - 2 * phi)
    # At τ = 0, the field of every branch but the lowest vanishes.
    return frequency if k < frequency < k + 1 or frequency == k == q else None


def each_convergent(x: Fraction) -> Iterator[Fraction]:
    top, bottom = x.as_integer_ratio()
    (p, last_p), (q, last_q) = (1, 0), (0, 1)
    while bottom:
        term, rest = divmod(top, bottom)
        top, bottom = bottom, rest
        p, last_p, q, last_q = term * p + last_p, p, term * q + last_q, q
        yield Fraction(p, q)


def convergents(x: Any) -> list[Fraction]:
    """The continued fraction of x, cut off at each depth in turn: the s_i of Equations 11 and 12.

    Their denominators are the l_i. A float is the decimal that it prints as.

    Examples
    --------
    >>> [str(s) for s in convergents(0.35)]
    ['0', '1/2', '1/3', '7/20']
    """
    return list(each_convergent(Fraction(exact(x, "x"))))


def locked_period(n: int, frequency: Any) -> int:
    """The length of the cycle that a perceptron of n inputs locks into, near this frequency.

    The continued fraction of ``2 * frequency / n`` is cut off at its last denominator up to n. The
    period is that denominator, doubled if the numerator is odd, so it is at most 2n. Equation 13
    is the case of one term. The parameters are those of `square_wave`.

    Examples
    --------
    >>> locked_period(1024, perceptron_branch(1, 0.1))
    956
    """
    rate = flips_per_step(n, frequency)
    *_, locked = takewhile(lambda s: s.denominator <= n, each_convergent(rate))
    return (locked / 2).denominator


def first_repeat(n: int, frequency: Any) -> int:
    """The distance between the first two equal runs of n signs in a square wave (Equation 10).

    It is at most 2n. The parameters are those of `square_wave`. A perceptron's cycle more often
    has the length of `locked_period`.
    """
    # A run depends only on which of 2n arcs its phase lies in. The arcs end at -j * rate, modulo 1.
    top, bottom = fraction_below(flips_per_step(n, frequency), 3 * n).as_integer_ratio()
    ends = np.sort(-np.arange(n, dtype=np.int64) * top % bottom)
    flips, phases = np.divmod(np.arange(2 * n + 1, dtype=np.int64) * top, bottom)
    arcs = 2 * np.searchsorted(ends, phases, "right") + flips % 2
    _, firsts, kinds = np.unique(arcs, return_index=True, return_inverse=True)
    distances = np.arange(len(arcs)) - firsts[kinds]
    return int(distances[np.argmax(distances > 0)])
