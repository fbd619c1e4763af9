import json
import math
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

from nnbitgen.distinguisher import distinguish, separable_chance, separate
from separability.cases import assert_proved, random_bits, threshold_labels


def cover(points, n):
    return Fraction(2 * sum(math.comb(points - 1, i) for i in range(n + 1)), 2**points)


def network_rows(m, n):
    points = random_bits(1, m, n)
    return np.column_stack([points, threshold_labels(points, 2)])


@pytest.mark.parametrize("n", [1, 5, 20, 100])
def test_the_chance_is_covers_formula_rounded_up(n):
    for points in [*range(1, 4 * n + 9), 1070, 1100, 1600, 1650, 5000]:
        chance = separable_chance(points, n)
        assert math.nextafter(chance, 0) < cover(points, n) <= chance
    assert separable_chance(2 * n + 2, n) == 0.5
    assert separable_chance(10**12, n) > 0


@pytest.mark.parametrize("m", [34, 42, 50])
def test_random_data_is_separable_as_often_as_cover_says(m):
    count = sum(distinguish(bits, 20).separable for bits in random_bits(m, 300, m, 21))
    assert binomtest(count, 300, float(cover(m, 20))).pvalue > 0.001


@pytest.mark.parametrize("extra", [1, 2, 10])
def test_a_sequence_is_cut_as_in_theorem_4_1(extra):
    bits = random_bits(3, 60 * 10 + extra)
    verdict = distinguish(bits, 10)
    assert (verdict.samples, verdict.is_network) == (60, False)
    assert "read as one sequence" in words(verdict)
    assert_proved(verdict, bits[:600].reshape(60, 10), bits[10::10])


def test_the_last_state_is_no_sample_without_a_bit_after_it():
    assert distinguish(random_bits(3, 600), 10).samples == 59


def test_a_verdict_comes_with_no_less_data_than_was_asked_for():
    rows = network_rows(200, 30)
    early = distinguish(rows[:40], 30)
    needed = early.distinct_needed
    assert (early.separable, early.is_network, early.bits_needed) == (True, None, needed * 31)
    assert f"needs at least {needed} distinct states ({needed * 31:,} bits)" in words(early)

    short, enough = distinguish(rows[: needed - 1], 30), distinguish(rows[:140], 30)
    assert (short.is_network, enough.is_network) == (None, True)
    assert enough.chance <= 0.001 < short.chance
    assert_proved(enough, rows[:140, :30], rows[:140, 30])


def test_bits_needed_for_a_sequence():
    early = distinguish(random_bits(4, 100), 30)
    assert distinguish(random_bits(4, early.bits_needed), 30).samples == early.distinct_needed
    assert distinguish(random_bits(4, early.bits_needed - 1), 30).samples < early.distinct_needed


def words(verdict):
    return " ".join(str(verdict).split())


def test_repeats_are_no_evidence():
    verdict = distinguish(np.tile(network_rows(25, 20), (100, 1)), 20)
    assert (verdict.samples, verdict.distinct, verdict.is_network) == (2500, 25, None)
    assert verdict.chance >= separable_chance(25, 20) > 0.99
    assert "States repeat" in words(verdict)


@pytest.mark.parametrize("bit", [0, 1])
def test_a_constant_sequence_is_undecided(bit):
    verdict = distinguish(np.full(50_000, bit), 100)
    assert (verdict.separable, verdict.is_network, verdict.chance) == (True, None, 1.0)


def test_a_tiny_network_has_too_few_states_for_any_verdict():
    assert "only 16 exist" in words(distinguish(network_rows(500, 4), 4))
    assert "no more states to try" in words(distinguish(network_rows(500, 5), 5))
    assert distinguish(network_rows(2000, 7), 7).is_network


def test_a_proof_against_needs_no_amount_of_data():
    verdict = distinguish([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], 2)
    assert verdict.is_network is False
    assert words(verdict).startswith("Not a network")
    assert words(verdict).endswith("next is 1 1 2 next is 0 0 3")
    assert verdict.to_dict()["overlap"]["ones"] == {
        "indices": [1, 2],
        "points": [[0, 1], [1, 0]],
        "coefficients": ["1/2", "1/2"],
    }


def test_a_million_bits():
    rows = network_rows(10_000, 100)
    verdict = distinguish(rows, np.int64(100))
    assert verdict.is_network is True
    assert_proved(verdict, rows[:, :100], rows[:, 100])
    assert words(verdict).startswith("A network")
    assert "read as rows of 101 bits" in words(verdict)
    assert f"threshold {verdict.threshold}" in words(verdict)


@pytest.mark.parametrize("rows", [network_rows(90, 20), random_bits(5, 90, 21)])
def test_verdicts_survive_json_and_pickle(rows):
    verdict = distinguish(rows, 20)
    assert json.loads(json.dumps(verdict.to_dict())) == verdict.to_dict()
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    assert b"._" not in pickle.dumps((verdict, distinguish, separate), protocol=0)


def test_the_pickles_of_0_1_0_open_whole():
    verdict, separation = pickle.loads((Path(__file__).parent / "data/0.1.0.pickle").read_bytes())
    today = distinguish([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], 2)
    assert (verdict.overlap, verdict.neuron, words(verdict)[:13]) == (
        today.overlap,
        0,
        "Not a network",
    )
    assert separation == separate([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])


@pytest.mark.parametrize(
    ("bits", "n", "error", "message"),
    [
        ([0, 1, 0], 0, ValueError, "at least 1, not 0"),
        ([0, 1, 0], 10**9, ValueError, "at most 512"),
        ([0, 1, 0], 2.0, TypeError, "must be an integer"),
        ([], 2, ValueError, "too few bits"),
        ([0, 1], 2, ValueError, r"too few bits \(2\)"),
        ([0, 1, 256], 1, ValueError, r"bits\[2\] is 256"),
        (np.zeros((5, 3)), 3, ValueError, r"rows of n \+ 1 = 4 bits.*ravel"),
        (np.zeros((5, 4, 4)), 3, ValueError, r"not of shape \(5, 4, 4\)"),
        ("0101", 1, TypeError, "read_bits"),
        (None, 1, TypeError, "not NoneType"),
    ],
)
def test_bad_input(bits, n, error, message):
    with pytest.raises(error, match=message):
        distinguish(bits, n)
