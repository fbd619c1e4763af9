"""A shift register whose feedback is a majority vote. It is ours, not the thesis's."""

from collections.abc import Iterable

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import indices
from nnbitgen.networks._network import Network
from nnbitgen.networks._parts import Part

MAX_CELLS = 1024
# Any state of the neurons stands for a state of the cells after two ticks, and is on a cycle
# after three.
SETTLING_TICKS = 3


def majority_register(n: int, taps: Iterable[int], inverted: Iterable[int]) -> Network:
    """A ring of `n` cells with two xors in it, in ``n + 1 + (len(taps) + 1) // 2`` neurons.

    In a tick, cell i takes the bit of cell i + 1, and cell n - 1 that of cell 0. On the way, the
    taps are xored into cell 1, and a majority vote into cell n - 1. The voters are cells 1 to
    n - 1, or 2 to n - 1 if n is odd. That is a bijection of the cells' states. Cell 0 is visible.

    The xors are cheap because no neuron holds them: the neurons that need one read it as a sum.
    ``x ^ vote`` is ``(x | vote) - (x & vote)``, which are neurons n - 1 and n. The xor of several
    bits is their sum, which the ring still holds a tick later, less two for each pair of ones,
    which the last neurons count.

    `Network.start_from` takes any bits for all the neurons, and runs three ticks, to a cycle.

    Parameters
    ----------
    n : int
        The number of cells, from 4 to 1,024.
    taps : sequence of int
        Cells from 3 to n - 1.
    inverted : sequence of int
        The voters that vote for the opposite of their bit.
    """
    n = integer(n, "n", 4, MAX_CELLS)
    tapped, against = indices(taps, "taps", n), indices(inverted, "inverted", n)
    first_voter = 1 + n % 2
    for name, cells, lowest in ("taps", tapped, 3), ("inverted", against, first_voter):
        if (cells < lowest).any():
            raise ValueError(f"{name} must be cells from {lowest} to {n - 1}, not {cells.min()}")
    pairs = (len(tapped) + 1) // 2
    neurons = n + 1 + pairs

    cell = np.eye(n, neurons, dtype=np.int64)  # each cell's bit, as a sum of neurons
    cell[n - 1, n] = -1
    cell[1, tapped - 1] = 1
    cell[1, n + 1 :] = -2

    voters = n - first_voter
    ballot = cell[first_voter:].sum(axis=0) - 2 * cell[against].sum(axis=0) + voters * cell[0]
    majority = voters // 2 + 1 - len(against)
    rows = np.vstack([cell[1:], ballot, ballot, *[cell[2] + cell[tapped].sum(axis=0)] * pairs])
    thresholds = [*[1] * (n - 1), majority, majority + voters, *range(2, 2 * pairs + 1, 2)]
    targets, sources = np.nonzero(rows)
    parts = [Part("free", neurons, warm_up=SETTLING_TICKS)]
    return Network._assemble(targets, sources, rows[targets, sources], thresholds, [0], parts)
