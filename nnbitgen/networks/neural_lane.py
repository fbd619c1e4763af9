"""One lane of NeuralBitGen as a threshold network of 525 neurons.

The lane adds its registers one bit a tick, from bit 0 of each word up::

    s = a + b        t = s + c        out = (t, 27 ticks late) + s
"""

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._copies import side_by_side
from nnbitgen.networks._inputs import Bits, bits_of
from nnbitgen.networks._maximal import maximal, unrank
from nnbitgen.networks._network import Network
from nnbitgen.networks._parity import GADGET_DELAY, parity
from nnbitgen.networks._parts import Part
from nnbitgen.networks._shift_register import shift_register

TRINOMIALS = {"a": (97, 33), "b": (159, 31), "c": (215, 23)}
CLOCK_NEURONS = 6
WORD_TICKS = 1 << CLOCK_NEURONS
T_DELAY = 27


def with_neuron(network: Network, inputs: dict[int, int], threshold: int) -> tuple[Network, int]:
    """The network with one more neuron, given the weight of each input; and that neuron."""
    neuron = len(network)
    targets, sources, weights = network.synapses
    grown = Network._assemble(
        np.append(targets, [neuron] * len(inputs)),
        np.append(sources, list(inputs)),
        np.append(weights, list(inputs.values())),
        np.append(network.thresholds, threshold),
        network.visible,
        [*network._parts, Part("gadget", 1)],
    )
    return grown, neuron


def with_alarm(network: Network, clock: range, tick: int) -> tuple[Network, int]:
    """The network with a neuron that fires at this tick of each round of the clock."""
    before = unrank(tick - 1, CLOCK_NEURONS).tolist()
    weights = {neuron: 2 * bit - 1 for neuron, bit in zip(clock, before, strict=True)}
    return with_neuron(network, weights, sum(before))


def with_adder(network: Network, x: int, y: int, word_end: int) -> tuple[Network, int]:
    """The network with a serial adder, and the neuron that shows the sum two ticks late."""
    carry = len(network)
    network, _ = with_neuron(network, {x: 1, y: 1, carry: 1, word_end: -2}, 2)
    network = parity(network, [x, y, carry])
    return network, len(network) - 1


def neural_lane(a: int, b: int, c: int) -> tuple[Network, Bits]:
    """The network of one lane of `nnbitgen.NeuralBitGen`, and the state that gives its next words.

    Parameters
    ----------
    a, b, c : int
        The lane's registers as they stand in ``state["state"]``: their last 97, 159 and 215
        ticks, with the oldest in bit 0.

    Returns
    -------
    network : Network
        The three registers, a clock of period 64, two neurons that mark the end of a word, and
        the three adders, with a delay line before the last.
    x : ndarray
        The bits of ``network.run(x, ticks)`` fill the lane's words from bit 0 up.
    """
    registers = [shift_register(n, m) for n, m in TRINOMIALS.values()]
    starts = [
        register.start_from(bits_of(integer(value, name, 1, (1 << n) - 1), n))
        for register, value, (name, (n, _)) in zip(
            registers, (a, b, c), TRINOMIALS.items(), strict=True
        )
    ]
    network = side_by_side([*registers, maximal(CLOCK_NEURONS)])
    clock = range(len(network) - CLOCK_NEURONS, len(network))

    # At tick 0 the first adder is at bit 0 of the last word, whose `t` the next word needs.
    past_newest = np.cumsum([len(register) for register in registers]) - 2
    from_a, from_b, from_c = (past_newest - WORD_TICKS - [0, 0, GADGET_DELAY]).tolist()
    network, first_end = with_alarm(network, clock, WORD_TICKS - 1)
    network, later_end = with_alarm(network, clock, WORD_TICKS - 1 + GADGET_DELAY)
    network, s = with_adder(network, from_a, from_b, first_end)
    network, late_t = with_adder(network, s, from_c, later_end)
    for _ in range(T_DELAY - GADGET_DELAY):
        network, late_t = with_neuron(network, {late_t: 1}, 1)
    network, _ = with_adder(network, late_t, s, later_end)

    state = np.concatenate([*starts, np.zeros(len(network) - clock.start, np.int8)])
    # Stop one tick before bit 0 of the next word shows.
    return network, network.step(state, WORD_TICKS + 2 * GADGET_DELAY - 1)
