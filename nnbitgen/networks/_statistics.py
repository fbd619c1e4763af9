"""Statistics of a trajectory: Hamming sequences (§3.1.4) and cross-correlation (§3.1.6)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Bits, bits
from nnbitgen.networks._network import Network, check_network
from nnbitgen.networks._progress import reporter

STRETCH_BITS = 1 << 22
MAX_HAMMING_TICKS = 1 << 32
MAX_CORRELATED_NEURONS = 1 << 14


def stretches(network: Network, x: Any, ticks: int, progress: bool) -> Iterator[tuple[int, Bits]]:
    """The whole states at ticks 0 to `ticks`, as ``(first tick, states)`` that share their ends."""
    whole = network.with_visible(None)
    state = bits(x, "the state", len(network))
    length = max(STRETCH_BITS // len(network), 1)
    with reporter(progress, "trajectory", "ticks", ticks) as report:
        for first in range(0, ticks, length):
            states = np.vstack([state, whole.run(state, min(length, ticks - first))])
            state = states[-1]
            yield first, states
            report(first)


def hamming_sequence(
    network: Network, x: Any, ticks: int, *, progress: bool = True
) -> NDArray[np.int32]:
    """How many neurons, hidden ones included, change in each of ticks 1 to `ticks` from `x`.

    Isomorphic networks have the same sequence but for a shift in time (Lemma 3.5).
    """
    check_network(network)
    distances = np.empty(integer(ticks, "ticks", 0, MAX_HAMMING_TICKS), np.int32)
    for first, states in stretches(network, x, len(distances), progress):
        changes = states[1:] ^ states[:-1]
        distances[first : first + len(changes)] = np.einsum("ij->i", changes, dtype=np.int32)
    return distances


def cross_correlation(
    network: Network, x: Any, ticks: int | None = None, *, progress: bool = True
) -> NDArray[np.float64]:
    """The cross-correlation of every pair of neurons, with a lag of one tick (Definition 3.9).

    Parameters
    ----------
    network : Network
        Of at most 16,384 neurons.
    x : array_like
        The state at tick 0.
    ticks : int, optional
        Average over this many ticks from `x`. By default, the average is over one round of the
        cycle that `x` runs into.
    progress : bool, optional
        Whether work that lasts over two seconds reports to standard error.

    Returns
    -------
    ndarray of shape (n, n)
        Item ``[i, j]`` is the mean of ``s[j](t) * s[i](t + 1)``, where ``s = 2 * x - 1``.
    """
    n = integer(len(check_network(network)), "the number of neurons", 1, MAX_CORRELATED_NEURONS)
    if ticks is None:
        transient, ticks = network.cycle(x, progress=progress)
        x = network.step(x, transient)
    ticks = integer(ticks, "ticks", 1, 1 << 53)
    total = np.zeros((n, n))
    for _, states in stretches(network, x, ticks, progress):
        # A stretch has fewer than 2**24 ticks, so its sums are exact in float32.
        signs = (2 * states - 1).astype(np.float32)
        total += signs[1:].T @ signs[:-1]
    return total / ticks
