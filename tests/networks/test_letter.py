"""The letter's equations, against the simulated perceptron."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnbitgen import networks as nn


def summed_field(n, q, phi, frequency):
    """The fields of the first half wave, by Equation 3."""
    weights = nn.Perceptron.single_mode(n, q, phi).weights / 2**48
    rate = Fraction(2 * frequency) / n
    steps = math.ceil(1 / rate)
    signs = [(-1) ** (math.floor(rate * t) % 2) for t in range(-n, steps - 1)]
    return np.convolve(signs, weights, "valid") / n


@st.composite
def waves(draw):
    n = draw(st.integers(1, 40))
    nudge = Fraction(draw(st.integers(-1, 1)), 10**30)
    rate = min(max(draw(st.fractions(0, 1, max_denominator=200)) + nudge, 0), 1)
    return n, Fraction(rate) * n / 2


@given(waves(), st.integers(0, 300))
def test_equation_4(wave, length):
    n, frequency = wave
    expected = [(-1) ** (2 * frequency * t // n) for t in range(length)]
    assert nn.square_wave(n, frequency, length).tolist() == expected


@pytest.mark.parametrize(("n", "q"), [(2, 1), (15, 4), (24, 1), (24, 3), (24, 12), (24, 23)])
@pytest.mark.parametrize("phi", [0, 0.13, 0.5, 0.81, -7.2])
def test_equation_7_is_exact_for_whole_wavelengths(n, q, phi):
    for half in range(1, n + 1):
        arguments = n, q, phi, Fraction(n, 2 * half)
        assert np.allclose(nn.perceptron_field(*arguments), summed_field(*arguments), 0, 1e-13)


@pytest.mark.parametrize(("q", "half"), [(1, 7001), (5000, 3), (8191, 5001), (16_383, 16_383)])
def test_rounding_stays_far_below_the_least_field(q, half):
    arguments = 2**14, q, 0.3, Fraction(2**13, half)
    assert np.allclose(nn.perceptron_field(*arguments), summed_field(*arguments), 0, 1e-12)


@pytest.mark.parametrize("n", [1000, 10_000])
def test_equation_7_nears_the_truth_for_other_wavelengths(n):
    arguments = n, 3, 0.3, Fraction(3217, 1000)
    assert np.allclose(nn.perceptron_field(*arguments), summed_field(*arguments), 0, 10 / n)


@pytest.mark.parametrize("k", [1, 4, 32])
def test_equation_8(k):
    angles = np.pi * k / 1024 * (2 * np.arange(512 // k) + 1)
    printed = 2 * k / (1024 * np.sin(np.pi * k / 1024)) * np.sin(angles)
    assert np.allclose(nn.perceptron_field(1024, k, 0, k), printed, 0, 1e-14)


@pytest.mark.parametrize(("n", "q"), [(12, 2), (45, 1), (64, 1), (64, 5), (120, 3)])
def test_equation_9_lists_just_the_waves_that_the_perceptron_keeps(n, q):
    found = 0
    for phi in np.arange(20) / 20:
        perceptron, kept = nn.Perceptron.single_mode(n, q, phi), []
        for frequency in (Fraction(n, 2 * half) for half in range(n, 0, -1)):
            wave = nn.square_wave(n, frequency, 3 * n)
            if np.array_equal(perceptron.sequence(wave[:n], 2 * n), wave[n:]):
                kept.append(frequency)
        assert nn.perceptron_frequencies(n, q, phi) == kept
        found += len(kept)
    assert found > 3


def test_equation_9_as_printed_admits_waves_that_die():
    assert not nn.perceptron_field(64, 1, 0.1, 4).round(12).any()
    perceptron, wave = nn.Perceptron.single_mode(64, 1, 0.1), nn.square_wave(64, 4, 128)
    assert not np.array_equal(perceptron.sequence(wave[:64], 64), wave[64:])


@pytest.mark.parametrize("q", [1, 2, 5])
@pytest.mark.parametrize("phi", [Fraction(1, 10), Fraction(9, 20), Fraction(7, 10)])
def test_the_branches_are_all_the_printed_solutions(q, phi):
    for k in range(q, q + 8):
        roots = [q * (2 * k + 1) / (2 * z - 2 * phi - 1) for z in range(1, 40)]
        frequency = nn.perceptron_branch(q, phi, k)
        assert [root for root in roots if k < root < k + 1] == [frequency] * bool(frequency)
        if frequency:
            field = nn.perceptron_field(10**5, q, phi, frequency)
            assert field.min() > -1e-4
            assert field.max() > 1e-3


@pytest.mark.parametrize(("q", "least"), [(1, 48), (5, 43), (27, 36)])
def test_random_starts_reach_the_lowest_branch_and_mostly_its_locked_period(q, least):
    agreed = 0
    for seed, phi in enumerate(np.arange(1, 100, 2) / 200):
        perceptron = nn.Perceptron.single_mode(1024, q, phi)
        start, frequency = perceptron.start(seed), nn.perceptron_branch(q, phi)
        period, peak = perceptron.cycle(start).period, perceptron.spectrum(start).peak
        assert abs(peak - frequency) < 0.02
        assert nn.locked_period(1024, peak) == nn.first_repeat(1024, peak) == period
        agreed += nn.locked_period(1024, frequency) == period
    assert agreed >= least


def test_the_perceptron_keeps_a_higher_branch():
    frequency = nn.perceptron_branch(5, 0.2, k=6)
    orbit = nn.Perceptron.single_mode(1024, 5, 0.2).cycle(nn.square_wave(1024, frequency))
    assert orbit == (0, nn.locked_period(1024, frequency)) == (0, 167)


@given(waves())
def test_equation_10(wave):
    n, frequency = wave
    signs = nn.square_wave(n, frequency, 3 * n).tolist()
    runs = [signs[t : t + n] for t in range(2 * n + 1)]
    distances = [t - runs.index(run) for t, run in enumerate(runs)]
    assert nn.first_repeat(n, frequency) == next(filter(None, distances))
    period = nn.locked_period(n, frequency)
    assert period <= n or (period % 2 == 0 and period <= 2 * n)


def test_equation_12():
    a1, a2, a3 = 3, 7, 16
    found = nn.convergents(1 / (a1 + 1 / (a2 + Fraction(1, a3))))
    assert found[:3] == [0, Fraction(1, a1), 1 / (a1 + Fraction(1, a2))]
    assert [s.denominator for s in found] == [1, a1, a1 * a2 + 1, (a1 * a2 + 1) * a3 + a1]


@pytest.mark.parametrize("length", [nn.locked_period, nn.first_repeat])
@pytest.mark.parametrize("a1", [1, 2, 19, 20, 21, 500])
def test_equation_13(length, a1):
    assert length(20, Fraction(10, a1)) == (1 if a1 > 20 else 2 * a1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.square_wave(8, 4.5), "frequency must be from 0 to n / 2"),
        (lambda: nn.square_wave(8, 1, 2**26 + 1), "length must be at most"),
        (lambda: nn.locked_period(0, 0), "n must be at least 1"),
        (lambda: nn.first_repeat(8, np.nan), "frequency must be finite"),
        (lambda: nn.perceptron_field(8, 8, 0, 1), "q must be at most 7"),
        (lambda: nn.perceptron_field(8, 1, 0, 0), "at least 1 / 2"),
        (lambda: nn.perceptron_frequencies(2**14 + 1, 1, 0), "at most 16,384"),
        (lambda: nn.perceptron_branch(2, 0.1, k=1), "k must be at least 2"),
        (lambda: nn.perceptron_branch(2, 1.5), "phi must be from 0 to 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
