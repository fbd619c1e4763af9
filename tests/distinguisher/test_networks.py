"""The distinguisher and `recover` on the output of real networks."""

import numpy as np
import pytest

import nnbitgen
from nnbitgen import networks
from separability.cases import assert_proved, hard_states, random_bits

MAXIMAL = [networks.maximal, networks.orlitsky, networks.arimoto]


def trajectory(network, ticks):
    return network.run(network.start(1), ticks)


def orthogonal(n):
    return networks.orthogonal(n, seed=n)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("family", [*MAXIMAL, orthogonal])
def test_one_run_is_caught(family, n):
    states = trajectory(family(n), 4 * n)
    verdict = nnbitgen.distinguish(states.ravel(), n)
    assert verdict.is_network is True
    assert_proved(verdict, states[:-1], states[1:, 0])


@pytest.mark.parametrize("n", [25, 52, 100])
@pytest.mark.parametrize("family", MAXIMAL[:2])
def test_rows_are_caught_however_large_the_weights(family, n):
    network = family(n)
    states = np.vstack([hard_states(n), random_bits(1, n, n)])
    labels = [network.step(state)[0] for state in states]
    verdict = nnbitgen.distinguish(np.column_stack([states, labels]), n)
    assert verdict.is_network is True
    assert_proved(verdict, states, labels)


def test_a_neuron_that_nearly_copies_another_takes_more_rows():
    network = networks.arimoto(25)
    states = np.vstack([hard_states(25), random_bits(1, 1000, 25)])
    rows = np.column_stack([states, [network.step(state)[0] for state in states]])
    assert np.mean(rows[:, 1] == rows[:, 25]) > 0.8
    assert nnbitgen.distinguish(rows[:125], 25).is_network is None
    assert nnbitgen.distinguish(rows, 25).is_network is True


def test_hiding_neurons_defeats_it():
    network = networks.shift_register(31, 3)
    start = network.start(1)
    assert nnbitgen.distinguish(network.run(start, 500).ravel(), 33).is_network is True
    assert nnbitgen.distinguish(network.with_visible([0]).run(start, 9000).ravel(), 33).overlap


@pytest.mark.parametrize(("n", "ticks"), [(1, 5), (7, 2), (30, 3000), (100, 300)])
@pytest.mark.parametrize("family", [networks.maximal, orthogonal])
def test_a_recovered_network_repeats_the_trajectory(family, n, ticks):
    states = trajectory(family(n), ticks)
    np.testing.assert_array_equal(nnbitgen.recover(states).run(states[0], ticks - 1), states[1:])


def test_a_whole_cycle_gives_back_the_maximal_period():
    states = trajectory(networks.maximal(10), 2**10 + 1)
    recovered = nnbitgen.recover(states)
    assert len(np.unique(recovered.run([0] * 10, 2**10), axis=0)) == 2**10


def test_a_long_run_predicts_unseen_steps():
    states = trajectory(orthogonal(40), 2200)
    recovered = nnbitgen.recover(states[:2000])
    predicted = [recovered.step(state) for state in states[2000:-1]]
    assert np.mean(predicted == states[2001:]) > 0.95


def test_recover_names_the_neuron_that_does_not_fit():
    states = trajectory(orthogonal(30), 200)
    noisy = np.column_stack([states, random_bits(2, 200)])
    with pytest.raises(ValueError, match="neuron 30 is not a threshold function"):
        nnbitgen.recover(noisy)


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ([0, 1, 0], r"shape \(ticks, n\)"),
        ([[0, 1]], "at least 2 ticks"),
        ([[], []], "at least 1, not 0"),
        ([[0, 1], [1, -1]], r"states\[1, 1\] is -1"),
    ],
)
def test_bad_states(states, message):
    with pytest.raises(ValueError, match=message):
        nnbitgen.recover(states)
