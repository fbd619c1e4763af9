"""The networks that the thesis tests in §4.2, and its tables. Indices start at 0."""

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks import _cores
from nnbitgen.networks._copies import copies
from nnbitgen.networks._inputs import Seed
from nnbitgen.networks._maximal import maximal
from nnbitgen.networks._network import Network
from nnbitgen.networks._orthogonal import orthogonal
from nnbitgen.networks._parity import combine, parity
from nnbitgen.networks._parts import Part
from nnbitgen.networks._permuted import permuted
from nnbitgen.networks._shift_register import shift_register

__all__ = [
    "PERMUTATION_20",
    "PERMUTATION_31",
    "TABLE_4_1",
    "TABLE_4_2",
    "TABLE_4_3",
    "combined_shift_register_52",
    "combined_shift_register_75",
    "many_visible_1184",
    "orthogonal_66",
    "permuted_maximal_37",
    "xor_parity_40",
]

# fmt: off
#: The permutation of the 37-neuron network's core (§4.2.1).
PERMUTATION_31 = _cores.PERMUTATION_31
#: The permutation of the 40-neuron network's core (Table 4.4).
PERMUTATION_20 = _cores.PERMUTATION_20
#: The (n, m) of the shift registers that pass 7 of SmallCrush's 10 tests.
TABLE_4_1 = (
    (71, 18), (71, 51), (71, 53), (73, 42), (84, 13), (84, 71), (87, 13),
    (87, 74), (89, 38), (89, 51), (94, 21), (94, 73), (95, 84), (98, 87),
)
#: The pairs of shift registers, of 52 neurons, that pass all but MatrixRank.
TABLE_4_2 = (
    ((20, 3), (25, 22)), ((20, 17), (25, 7)), ((20, 17), (25, 18)), ((22, 1), (23, 18)),
)
#: The triples of shift registers, of 75 neurons, that passed from the thesis's seeds.
TABLE_4_3 = (
    ((11, 2), (25, 3), (29, 2)), ((11, 2), (25, 7), (29, 27)), ((11, 2), (25, 18), (29, 2)),
    ((11, 2), (25, 18), (29, 27)), ((11, 9), (25, 3), (29, 2)), ((11, 9), (25, 3), (29, 27)),
    ((11, 9), (25, 18), (29, 27)), ((11, 9), (25, 22), (29, 2)), ((17, 3), (23, 5), (25, 18)),
    ((17, 3), (23, 9), (25, 7)), ((17, 3), (23, 9), (25, 18)), ((17, 3), (23, 9), (25, 22)),
    ((17, 3), (23, 14), (25, 7)), ((17, 3), (23, 18), (25, 3)), ((17, 3), (23, 18), (25, 18)),
    ((17, 5), (23, 9), (25, 3)), ((17, 5), (23, 18), (25, 7)), ((17, 6), (23, 9), (25, 3)),
    ((17, 6), (23, 9), (25, 22)), ((17, 6), (23, 18), (25, 18)), ((17, 11), (23, 9), (25, 3)),
    ((17, 11), (23, 9), (25, 7)), ((17, 11), (23, 9), (25, 22)), ((17, 11), (23, 18), (25, 22)),
    ((17, 12), (23, 5), (25, 22)), ((17, 12), (23, 9), (25, 7)), ((17, 12), (23, 9), (25, 22)),
    ((17, 12), (23, 14), (25, 22)), ((17, 12), (23, 18), (25, 7)), ((17, 12), (23, 18), (25, 18)),
    ((17, 14), (23, 5), (25, 3)), ((17, 14), (23, 5), (25, 18)), ((17, 14), (23, 9), (25, 18)),
    ((17, 14), (23, 14), (25, 7)), ((17, 14), (23, 14), (25, 22)), ((17, 14), (23, 18), (25, 3)),
    ((17, 14), (23, 18), (25, 7)),
)
# fmt: on


def permuted_maximal_37() -> Network:
    """The smallest network of the thesis that passes SmallCrush (§4.2.1), in the printed order.

    Neuron 0 is the visible one, 1 to 5 are the gadget's counters, and the rest are the core,
    ``permuted(maximal(31), PERMUTATION_31)``, whose first five neurons are tapped.

    `Network.start` picks a state on the core's longest cycle, which passes SmallCrush. One
    uniformly random core in 17 is on a short cycle; `Network.start_from` takes any core.
    """
    network = parity(permuted(maximal(31), PERMUTATION_31), range(5))
    printed_order = [36, *range(31, 36), *range(31)]
    place = np.argsort(printed_order)
    targets, sources, weights = network.synapses
    thresholds = network.thresholds[printed_order]
    core, gadget = network._parts
    return Network._assemble(
        place[targets],
        place[sources],
        weights,
        thresholds,
        [0],
        [gadget, core._replace(kind="core_31")],
    )


def xor_parity_40() -> Network:
    """``shift_register(15, 11)`` combined with Table 4.4's permuted ``maximal(20)`` (§4.2.2).

    `Network.start` puts the core on one of its two cycles of 106,651 states, which pass
    SmallCrush. Four cores in five are on other cycles; `Network.start_from` takes any core.
    """
    core = permuted(maximal(20), PERMUTATION_20)
    marked = Network._assemble(*core.synapses, core.thresholds, None, [Part("core_20", 20)])
    return combine(shift_register(*_cores.REGISTER_40), marked)


def combined_shift_register_52(row: int = 0) -> Network:
    """The two shift registers of a row of Table 4.2, combined. They fail only MatrixRank."""
    pair = TABLE_4_2[integer(row, "row", 0, len(TABLE_4_2) - 1)]
    return combine(*(shift_register(n, m) for n, m in pair))


def combined_shift_register_75(row: int = 0) -> Network:
    """The three shift registers of a row of Table 4.3, combined.

    Whether such a network passes MatrixRank depends on its starting state.
    """
    triple = TABLE_4_3[integer(row, "row", 0, len(TABLE_4_3) - 1)]
    return combine(*(shift_register(n, m) for n, m in triple))


def orthogonal_66(seed: Seed) -> Network:
    """``orthogonal(60, seed)`` with the xor of its first five neurons (§4.2.1).

    The thesis does not print its own matrix.
    """
    return parity(orthogonal(60, seed), range(5))


def many_visible_1184() -> Network:
    """32 copies of `permuted_maximal_37`, which show 32 bits a tick (§4.2.3)."""
    return copies(permuted_maximal_37(), 32)
