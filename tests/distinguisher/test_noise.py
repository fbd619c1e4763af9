"""Noise is never called a network, however it is biased and however seldom it changes."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from nnbitgen import networks
from nnbitgen.distinguisher import distinguish, separable_chance, separate
from separability.cases import assert_proved, random_bits, threshold_labels


def rare(rng, rate, shape):
    return rng.random(shape) < rate


NOISES = {
    "few ones": rare,
    "few zeros": lambda *arguments: ~rare(*arguments),
    "each neuron seldom flips": lambda *arguments: rare(*arguments).cumsum(axis=0) % 2,
    "each neuron nearly always flips": lambda *arguments: (~rare(*arguments)).cumsum(axis=0) % 2,
    "long runs": lambda rng, rate, shape: rare(rng, rate, shape).cumsum().reshape(shape) % 2,
}


def test_biased_bits_are_proved_to_be_no_network():
    bits = np.random.default_rng(1).random(3600) < 0.1
    states = bits.reshape(120, 30)
    assert separate(states[:-1], states[1:, 0]).separable
    verdict = distinguish(bits, 30)
    assert (verdict.is_network, verdict.separable) == (False, False)
    assert_proved(verdict, states[:-1], states[1:, verdict.neuron])


@pytest.mark.parametrize("neuron", [1, 13, 29])
def test_any_one_neuron_that_does_not_fit_is_the_proof(neuron):
    states = np.ones((200, 30), int)
    states[:, neuron:] = random_bits(1, 200, 30 - neuron)
    verdict = distinguish(states.ravel(), 30)
    assert (verdict.is_network, verdict.neuron) == (False, neuron)
    assert f"neuron     {neuron}\n" in str(verdict)
    assert_proved(verdict, states[:-1], states[1:, neuron])


def test_the_bits_of_an_unfinished_state_are_tried_too():
    network = networks.maximal(8)
    bits = network.run(network.start(1), 300).ravel()[:-3]
    assert distinguish(bits, 8).is_network is True
    bits[-1] ^= 1
    assert distinguish(bits, 8).neuron == 4


@pytest.mark.parametrize("form", ["rows", "sequence"])
@pytest.mark.parametrize("noise", NOISES)
def test_no_noise_passes(noise, form):
    rng = np.random.default_rng(2)
    verdicts = []
    for rate, ticks in itertools.product([0.01, 0.03, 0.1, 0.2], [70, 100, 200]):
        states = NOISES[noise](rng, rate, (ticks, 20))
        rows = np.column_stack([states[:-1], states[1:, 0]])
        verdicts.append(distinguish(rows if form == "rows" else states.ravel(), 20))
    assert not any(verdict.is_network for verdict in verdicts)
    assert all(verdict.chance > 0.001 for verdict in verdicts if verdict.separable)


@pytest.mark.parametrize("flips", [0, 1, 2])
@pytest.mark.parametrize("follows", [None, 0, 7])
def test_labels_that_are_nearly_constant_or_nearly_a_copy_are_no_evidence(follows, flips):
    points = random_bits(3, 120, 30)
    labels = (np.arange(120) < flips) ^ (0 if follows is None else points[:, follows])
    verdict = distinguish(np.column_stack([points, labels]), 30)
    assert separable_chance(120, 30) < 0.001
    assert (verdict.separable, verdict.is_network, verdict.chance) == (True, None, 1.0)
    assert "more varied" in " ".join(str(verdict).split())


def test_the_chance_is_covers_count_over_the_fewest_arrangements():
    points = random_bits(4, 150, 20)
    labels = threshold_labels(points, 5)
    arrangements = min(
        math.prod(math.comb(len(part), part.sum()) for part in (labels[bit], labels[~bit]))
        for bit in points.T == 1
    )
    exact = Fraction(2 * sum(math.comb(149, i) for i in range(21)), arrangements)
    chance = distinguish(np.column_stack([points, labels]), 20).chance
    assert math.nextafter(chance, 0) < exact <= chance < 0.001


def test_a_biased_neuron_is_found_with_enough_data():
    points = random_bits(6, 1000, 20)
    labels = points.sum(axis=1) >= 14
    assert labels.mean() < 0.1
    assert distinguish(np.column_stack([points, labels]), 20).is_network is True
