"""A small network as the truth tables of its neurons, and in Ueda form (§3.1.1)."""

from typing import Any

import numpy as np

from nnbitgen._checks import integer
from nnbitgen._separability import PointSet
from nnbitgen.networks._boolean import MAX_VARIABLES, corners, truth_table
from nnbitgen.networks._inputs import Bits, sequence
from nnbitgen.networks._network import Network, check_network


def truth_tables(network: Network) -> Bits:
    """The function of each neuron, for a network of n ≤ 20 neurons.

    Returns
    -------
    ndarray of int8, of shape ``(n, 2**n)``
        Item ``[i, k]`` is neuron i one tick after the state in which ``x[j] = k >> j & 1``.
    """
    n = integer(len(check_network(network)), "the number of neurons", 1, MAX_VARIABLES)
    half = n // 2
    low, high = corners(half).astype(object), corners(n - half).astype(object)
    tables = np.empty((n, 1 << n), np.int8)
    for i, row in enumerate(network.weights.astype(object)):
        # Exact numbers are slow, so only each half's sums are made, and their ranks are compared.
        sums, needed = low @ row[:half], network.thresholds.item(i) - high @ row[half:]
        _, ranks = np.unique(np.concatenate([sums, needed]), return_inverse=True)
        tables[i] = (ranks[: len(sums)] >= ranks[len(sums) :, None]).ravel()
    return tables


def ueda_form(network: Network) -> Bits:
    """The Ueda form of a network of at most 20 self-dual neurons (Definition 3.4).

    Row i is the truth table of f_i, which is 1 where neuron i fires and stops in the next tick.
    So the neuron flips just where f_i holds of the state or of its complement.

    Examples
    --------
    >>> ueda_form(arimoto(2)).tolist()
    [[0, 1, 0, 0], [0, 0, 0, 1]]
    """
    tables = truth_tables(network)
    for i, table in enumerate(tables):
        if (table == table[::-1]).any():
            raise ValueError(f"the Ueda form needs self-dual neurons, but neuron {i} is not one")
    return corners(len(tables)).T & ~tables


def from_ueda_form(functions: Any) -> Network:
    """The network of self-dual neurons that has this Ueda form (Theorem 3.1), in integer weights.

    Parameters
    ----------
    functions : sequence of n ≤ 20 callables or truth tables
        Each is a threshold function of n bits, and f_i is 0 wherever ``x[i]`` is.
    """
    functions = sequence(functions, "functions")
    n = integer(len(functions), "the number of functions", 1, MAX_VARIABLES)
    states = corners(n)
    points, weights, thresholds = PointSet(states.view(np.uint8)), [], []
    for i, function in enumerate(functions):
        table, _ = truth_table(function, n)
        if (table > states[:, i]).any():
            raise ValueError(f"function {i} of a Ueda form must be 0 wherever x[{i}] is 0")
        neuron = points.separate((states[:, i] ^ (table | table[::-1])).view(np.uint8))
        if not neuron.separable:
            raise ValueError(f"function {i} is not a threshold function")
        weights.append(neuron.weights)
        thresholds.append(neuron.threshold)
    return Network(weights, thresholds)
