"""The thesis's two permuted maximal cores, and the states on their cycles that pass SmallCrush."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnbitgen.networks._draws import below
from nnbitgen.networks._inputs import Bits, unpack
from nnbitgen.networks._layout import lay_out
from nnbitgen.networks._maximal_weights import maximal_rows, self_dual_thresholds
from nnbitgen.networks._tick import Kernel

# fmt: off
PERMUTATION_31 = (
    29, 24, 12, 8, 2, 9, 10, 21, 25, 16, 19, 27, 17, 0, 20, 22,
    6, 1, 11, 23, 13, 14, 5, 4, 18, 7, 26, 3, 30, 28, 15,
)
PERMUTATION_20 = (4, 17, 15, 19, 18, 3, 14, 13, 10, 16, 6, 7, 8, 0, 11, 2, 9, 1, 5, 12)
# fmt: on
# The shift register that the 40-neuron network joins to its core.
REGISTER_40 = (15, 11)

# Two cycles have this length: the one through state 1, and its complement.
GOOD_PERIOD_20 = 106_651
# The cycle through all zeros. Its second half is the complement of its first.
GOOD_PERIOD_31 = 2_021_490_384
# The states of that first half, at this spacing, with neuron i as bit i.
WAYPOINTS_31 = Path(__file__).parent / "data" / "permuted_maximal_waypoints.npy"
WAYPOINT_SPACING = 1 << 15


@cache
def waypoints_31() -> NDArray[np.uint64]:
    states: NDArray[np.uint64] = np.load(WAYPOINTS_31).astype(np.uint64)
    states.flags.writeable = False
    return states


@cache
def core_kernel(permutation: tuple[int, ...]) -> Kernel:
    rows = np.array(maximal_rows(len(permutation)), np.int64)[list(permutation)]
    targets, sources = (axis.astype(np.int32) for axis in np.nonzero(rows))
    thresholds = np.array(self_dual_thresholds(rows), np.int64)
    visible = np.zeros(1, np.int32)
    return Kernel(lay_out(targets, sources, rows[targets, sources], thresholds, visible))


def core_after(permutation: tuple[int, ...], state: int, ticks: int) -> Bits:
    words = np.array([state], np.uint64)
    core_kernel(permutation).advance(words, ticks)
    return unpack(words, len(permutation))


def good_state_20(tick: int, inverted: int = 0) -> Bits:
    """The 20-neuron core at a tick of its cycle through state 1, or the complement of that."""
    return core_after(PERMUTATION_20, 1, tick) ^ inverted


def good_state_31(tick: int) -> Bits:
    """The 31-neuron core at a tick of its longest cycle."""
    inverted, tick = divmod(tick % GOOD_PERIOD_31, GOOD_PERIOD_31 // 2)
    leg, tick = divmod(tick, WAYPOINT_SPACING)
    return core_after(PERMUTATION_31, int(waypoints_31()[leg]), tick) ^ inverted


def draw_core_20(source: np.random.BitGenerator) -> Bits:
    return good_state_20(*divmod(below(source, 2 * GOOD_PERIOD_20), 2))


def draw_core_31(source: np.random.BitGenerator) -> Bits:
    return good_state_31(below(source, GOOD_PERIOD_31))
