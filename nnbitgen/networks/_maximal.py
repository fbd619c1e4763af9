"""The maximal network Φ of §3.1.3, and positions on its cycle."""

from typing import Any

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks import _inputs
from nnbitgen.networks._inputs import Bits
from nnbitgen.networks._maximal_weights import maximal_rows, self_dual_thresholds
from nnbitgen.networks._network import Network

# There are n * n weights of up to n bits each.
MAX_MAXIMAL_NEURONS = 1024


def self_dual(rows: Any) -> Network:
    """The network that commutes with complement, given integer rows whose sums are odd."""
    return Network(rows, self_dual_thresholds(rows))


def maximal(n: int) -> Network:
    """The network Φ of §3.1.3, which passes through all ``2**n`` states in one cycle.

    A tick sets the longest alternating prefix of the state to the complement of its last bit.
    Every state is a valid start.

    Parameters
    ----------
    n : int
        The number of neurons, at most 1,024.
    """
    return self_dual(maximal_rows(integer(n, "n", 1, MAX_MAXIMAL_NEURONS)))


def rank(x: Any) -> int:
    """The number of ticks that ``maximal(len(x))`` takes from all zeros to the state `x`."""
    number = _inputs.number_of(_inputs.bits(x, "the state"))
    return number ^ (number >> 1)


def unrank(ticks: int, n: int) -> Bits:
    """The state of ``maximal(n)`` after `ticks` ticks from all zeros: the inverse of `rank`.

    `ticks` may be any integer, and counts modulo ``2**n``.
    """
    n = integer(n, "n", 1, _inputs.MAX_NEURONS)
    digits = _inputs.bits_of(integer(ticks, "ticks") % (1 << n), n)
    return np.bitwise_xor.accumulate(digits[::-1])[::-1].copy()
