"""Networks that differ only in the order and the polarity of their neurons (§3.1.4)."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks import _inputs
from nnbitgen.networks._layout import row_sums
from nnbitgen.networks._network import Network, check_network
from nnbitgen.networks._statistics import stretches

MAX_SEARCHED_NEURONS = 24


class Isomorphism(NamedTuple):
    """How one maximal network turns into another (Definition 3.5).

    With both started from all zeros, neuron i of the first at tick t is neuron ``permutation[i]``
    of the second at tick ``t + shift``, inverted if i is in `flipped`.
    """

    shift: int
    permutation: tuple[int, ...]
    flipped: tuple[int, ...]


def relabelled(
    network: Network, permutation: Iterable[int] | None = None, flipped: Iterable[int] = ()
) -> Network:
    """The isomorphic network whose neuron i is neuron ``permutation[i]``, inverted if flipped.

    Unlike `permuted`, this moves rows and columns alike, and keeps every cycle's length. The
    same indices are visible, and `Network.start` of the result takes any state as valid.

    Parameters
    ----------
    network : Network
    permutation : sequence of int, optional
        Each of 0 to ``len(network) - 1``, once. By default, no neuron moves.
    flipped : sequence of int, optional
        The new indices of the neurons that are inverted.
    """
    n = len(check_network(network))
    order = np.arange(n) if permutation is None else _inputs.permutation(permutation, n)
    is_flipped = np.zeros(n, bool)
    is_flipped[order[_inputs.indices(flipped, "flipped", n)]] = True
    targets, sources, weights = network.synapses
    weights, thresholds = weights.astype(object), network.thresholds.astype(object)
    fan_in = np.bincount(targets, minlength=n)
    # An inverted input is 1 - x.
    thresholds -= row_sums(weights * is_flipped[sources], fan_in)
    # An inverted neuron fires when its old sum, a multiple of 1 / scale, is below the threshold.
    rows = np.split(weights, np.cumsum(fan_in)[:-1])
    for i in np.flatnonzero(is_flipped):
        scale = math.lcm(*{weight.denominator for weight in rows[i]})
        thresholds[i] = Fraction(1 - math.ceil(thresholds[i] * scale), scale)
    weights = np.where(is_flipped[sources] != is_flipped[targets], -weights, weights)
    place = np.argsort(order)
    return Network.from_synapses(
        place[targets], place[sources], weights, thresholds[order], network.visible
    )


def tour(network: Network, name: str) -> NDArray[np.int32]:
    """The states of a maximal network from all zeros, as numbers."""
    n = len(network)
    powers = 1 << np.arange(n, dtype=np.int32)
    runs = stretches(network, [0] * n, 1 << n, progress=False)
    numbers = np.concatenate([states[1:] @ powers for _, states in runs])
    if numbers[-1] != 0 or not numbers[:-1].all():
        raise ValueError(f"{name} must be a maximal network, with one cycle of 2**{n} states")
    return np.roll(numbers, 1)


def isomorphism(first: Network, second: Network) -> Isomorphism | None:
    """Find the isomorphism of least shift between two maximal networks, or None if there is none.

    Parameters
    ----------
    first, second : Network
        Maximal networks of at most 24 neurons. At any size, `relabelled` applies an isomorphism.

    Examples
    --------
    >>> from nnbitgen.networks import arimoto, maximal
    >>> isomorphism(maximal(4), arimoto(4))
    Isomorphism(shift=1, permutation=(0, 1, 2, 3), flipped=(1, 3))
    """
    n = len(check_network(first, "first"))
    if len(check_network(second, "second")) != n:
        return None
    integer(n, "the number of neurons", 1, MAX_SEARCHED_NEURONS)
    ours, theirs = tour(first, "first"), tour(second, "second")
    last = len(ours) - 1

    def changes(shifts: NDArray[np.intp], tick: int) -> NDArray[np.int32]:
        return np.asarray(theirs[(shifts + tick) & last] ^ theirs[shifts])

    def keeping_distance(shifts: NDArray[np.intp], tick: int) -> NDArray[np.intp]:
        kept: NDArray[np.intp] = shifts[
            np.bitwise_count(changes(shifts, tick)) == np.bitwise_count(ours[tick])
        ]
        return kept

    # At these ticks just one neuron differs from the start, which shows where it must go.
    lone = [int(np.argmax(ours == 1 << i)) for i in range(n)]
    shifts = np.arange(len(ours))
    for tick in lone:
        shifts = keeping_distance(shifts, tick)
    while len(shifts):
        images = [int(changes(shifts[:1], tick)[0]) for tick in lone]
        # mapped[k] is the state of the second network that stands for state k of the first.
        mapped = theirs[shifts[:1]]
        for image in images:
            mapped = np.concatenate([mapped, mapped ^ image])
        wrong = mapped[ours] != np.roll(theirs, -shifts[0])
        if not wrong.any():
            return Isomorphism(
                int(shifts[0]),
                tuple(image.bit_length() - 1 for image in images),
                tuple(i for i, image in enumerate(images) if mapped[0] & image),
            )
        shifts = keeping_distance(shifts[1:], int(wrong.argmax()))
    return None
