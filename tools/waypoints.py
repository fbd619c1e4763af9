"""Makes the arrays in the package's `data` folders, in about ten seconds.

Waypoints are every 32,768th state of half of a cycle, with neuron i as bit i. The generators'
streams rest on them, so running this must change no file.
"""

from collections.abc import Callable

import numpy as np

from nnbitgen.generators._placement import DATA, Placement
from nnbitgen.networks import orthogonal
from nnbitgen.networks._cores import WAYPOINT_SPACING, WAYPOINTS_31

# Found by tools/orthogonal_cycles.py.
ORTHOGONAL_SEED = 3
ORTHOGONAL_START = 0x729B13882213002
# Kernels take their waypoints in blocks of at most this many.
BLOCK = 64


def waypoints(cycle: Placement, start: int, next_waypoint: Callable[[int], int]) -> list[int]:
    blocks = -(-cycle.ticks // (2 * WAYPOINT_SPACING * BLOCK))
    states = [start]
    while len(states) < blocks * BLOCK:
        states.append(next_waypoint(states[-1]))
    return states


def main() -> None:
    weights = orthogonal(60, ORTHOGONAL_SEED, precision=13).weights
    np.save(DATA / "orthogonal_weights.npy", weights.astype("<i2"))

    # Importing the kernel reads those weights.
    from nnbitgen.generators import _orthogonal, _permuted_maximal

    states = waypoints(
        _orthogonal.CYCLE, ORTHOGONAL_START, lambda core: _orthogonal.walk([core], 1).item()
    )
    np.save(DATA / "orthogonal_waypoints.npy", np.array(states, "<u8"))
    states = waypoints(
        _permuted_maximal.CYCLE,
        0,
        lambda core: _permuted_maximal.walk([core], WAYPOINT_SPACING).item(),
    )
    np.save(WAYPOINTS_31, np.array(states, "<u4"))


if __name__ == "__main__":
    main()
