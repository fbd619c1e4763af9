"""Orthogonal networks that are turned until their output is uncorrelated. They are ours."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Seed
from nnbitgen.networks._maximal import self_dual
from nnbitgen.networks._network import Network
from nnbitgen.networks._orthogonal import orthogonal

Matrix: TypeAlias = NDArray[np.float64]

MAX_WHITENED_NEURONS = 512
# The correlation of a normal variate with its sign: what a tick keeps of every correlation.
KEPT = math.sqrt(2 / math.pi)
TICKS = 12  # by then, correlations have faded to a fifteenth
STEPS = 100
MOMENTUM = 0.8
PRECISION = 10  # sums then fit 16 bits, which is fastest


def whitened(n: int, seed: Seed) -> Network:
    """``orthogonal(n, seed)``, turned so that its states, end to end, have no autocorrelation.

    Every neuron is visible, and a threshold neuron is always correlated with its inputs: with the
    orthogonal matrix W, states k ticks apart have about the correlations ``(√(2/π) W)**k``. But a
    test that reads the bits in one line sees only their sum at each lag, if n is odd. Gradient
    descent among orthogonal matrices brings those sums to nearly zero.

    The descent is in floating point, so on rare occasions another machine may round a weight the
    other way. `save` the network to keep it exactly.

    Parameters
    ----------
    n : int
        The number of neurons, at most 512.
    seed
        Anything that `numpy.random.default_rng` takes.
    """
    n = integer(n, "n", 1, MAX_WHITENED_NEURONS)
    matrix = orthogonal(n, seed, precision=28).weights / 2.0**28
    identity, velocity = np.eye(n), np.zeros((n, n))
    for _ in range(STEPS):
        turn = matrix.T @ slope(matrix)
        velocity = MOMENTUM * velocity + (turn - turn.T) / (8 * n)
        # Cayley's transform of a skew matrix is a rotation.
        matrix = matrix @ np.linalg.solve(identity + velocity, identity - velocity)
    weights = np.rint(np.ldexp(matrix, PRECISION)).astype(np.int64)
    weights[np.diag_indices(n)] += 1 - weights.sum(axis=1) % 2
    return self_dual(weights.tolist())


def slope(matrix: Matrix) -> Matrix:
    """The gradient of the squares, over all lags, of the summed correlations at a lag."""
    n = len(matrix)
    tick = KEPT * matrix
    powers = [np.eye(n)]
    for _ in range(TICKS):
        powers.append(tick @ powers[-1])
    offsets = np.subtract.outer(np.arange(n), np.arange(n))
    lags = [k * n + offsets for k in range(TICKS + 1)]
    sums = np.bincount(np.ravel(lags[1:]), np.ravel(powers[1:]))
    gradient, pull = np.zeros((n, n)), np.zeros((n, n))
    for k in range(TICKS, 0, -1):
        pull = sums[lags[k]] + tick.T @ pull
        gradient += pull @ powers[k - 1].T
    return gradient
