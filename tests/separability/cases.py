"""Data for the distinguisher's tests, and a check of its proofs that shares no code with it."""

import numpy as np


def assert_proved(result, points, labels):
    points, labels = np.asarray(points).tolist(), np.asarray(labels).tolist()
    if result.separable:
        assert result.overlap is None
        assert all(type(value) is int for value in (*result.weights, result.threshold))
        for point, label in zip(points, labels, strict=True):
            total = sum(w * x for w, x in zip(result.weights, point, strict=True))
            assert (total >= result.threshold) == label
        return
    assert result.weights is None
    assert result.threshold is None
    centres = []
    for label, mixture in enumerate([result.overlap.zeros, result.overlap.ones]):
        assert [tuple(points[i]) for i in mixture.indices] == list(mixture.points)
        assert {labels[i] for i in mixture.indices} == {label}
        assert min(mixture.coefficients) > 0
        assert sum(mixture.coefficients) == 1
        centres.append(np.array(mixture.coefficients) @ np.array(mixture.points, object))
    assert list(centres[0]) == list(centres[1])


def random_bits(seed, *shape):
    return np.random.default_rng(seed).integers(0, 2, shape)


def threshold_labels(points, seed):
    weights = np.random.default_rng(seed).integers(-1000, 1000, points.shape[1])
    return ((2 * points - 1) @ weights >= 0).astype(int)


def hard_states(n):
    """An alternating prefix, one repeated bit, and then all zeros or all ones."""
    states = []
    for length in range(1, n + 1):
        for first in (0, 1):
            prefix = [(first + i) % 2 for i in range(length)]
            states += [(prefix + prefix[-1:] + [rest] * n)[:n] for rest in (0, 1)]
    return np.array(states)


def maximal_first_bits(states):
    """The first neuron of the maximal network: the opposite of the alternating prefix's end."""
    ends = np.column_stack([states[:, 1:] == states[:, :-1], np.ones(len(states), bool)])
    return 1 - states[np.arange(len(states)), ends.argmax(axis=1)]
