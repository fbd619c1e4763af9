"""Finds the cycles into which random states of a 60-neuron orthogonal network fall.

    python tools/orthogonal_cycles.py --matrices 0 31 --starts 8
    python tools/orthogonal_cycles.py --matrices 3 3 --starts 1000

The first is how Orthogonal66's matrix was chosen, and the second is the evidence for its seeding.
Each start leaves a trail of every 32,768th state. Now and then all its next 32,768 states are
looked up in the trails, which shows whether it has met one. The networks are self-dual, so a
state and its complement count as one.
"""

import argparse
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnbitgen.generators._orthogonal import walk
from nnbitgen.networks import Network, orthogonal
from nnbitgen.networks._cores import WAYPOINT_SPACING

NEURONS = 60
ALL_ONES = 2**NEURONS - 1
TOGETHER = 4  # starts that the kernel runs at once
LEGS_BETWEEN_LOOKS = 64


class Mark(NamedTuple):
    start: int
    tick: int
    state: int


class Loop(NamedTuple):
    ticks: int  # until the state or its complement is back
    complemented: bool
    state: int  # one that is on it


def up_to_complement(states: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return np.where(states >> np.uint64(NEURONS - 1), states ^ np.uint64(ALL_ONES), states)


def next_states(network: Network, state: int, ticks: int) -> NDArray[np.uint64]:
    shown = network.run([state >> i & 1 for i in range(NEURONS)], ticks)
    return np.packbits(shown, axis=1, bitorder="little").view("<u8")[:, 0]


def follow(network: Network, starts: list[int]) -> list[Loop]:
    """The loop that each start ends in."""
    trails: dict[int, Mark] = {}
    joins: dict[int, int] = {}
    loops: dict[int, Loop] = {}
    waiting = [Mark(start, 0, state) for start, state in enumerate(starts)][::-1]
    heads: list[Mark] = []
    while heads or waiting:
        while waiting and len(heads) < TOGETHER:
            heads.append(waiting.pop())
        states = walk([head.state for head in heads], LEGS_BETWEEN_LOOKS, network.weights)
        walking = []
        for head, trail in zip(heads, states.T.tolist(), strict=True):
            for state in trail:
                head = Mark(head.start, head.tick + WAYPOINT_SPACING, state)
                key = min(state, state ^ ALL_ONES)
                if key not in trails or trails[key].start >= head.start:
                    trails[key] = head
            ahead = next_states(network, head.state, WAYPOINT_SPACING)
            keys = up_to_complement(ahead).tolist()
            met = [(trails[key], i) for i, key in enumerate(keys) if key in trails]
            # A start joins only an earlier one, so no two wait for each other.
            if earlier := [mark.start for mark, _ in met if mark.start < head.start]:
                joins[head.start] = earlier[0]
            elif laps := [
                Loop(head.tick + i + 1 - mark.tick, int(ahead[i]) != mark.state, mark.state)
                for mark, i in met
                if mark.start == head.start
            ]:
                loops[head.start] = min(laps)
            else:
                walking.append(head)
        heads = walking
    for start in sorted(joins):
        loops[start] = loops[joins[start]]
    return list(loops.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matrices", type=int, nargs=2, required=True, metavar=("FIRST", "LAST"))
    parser.add_argument("--starts", type=int, required=True)
    arguments = parser.parse_args()
    starts = np.random.default_rng(0).integers(2**NEURONS, size=arguments.starts).tolist()
    print("matrix  starts        cycle  before a repeat or complement  a state on it")
    for seed in range(arguments.matrices[0], arguments.matrices[1] + 1):
        loops = Counter(follow(orthogonal(NEURONS, seed, precision=13), starts))
        for (ticks, complemented, state), count in sorted(loops.items(), reverse=True):
            cycle = 2 * ticks if complemented else ticks
            print(f"{seed:6} {count:7} {cycle:12,} {ticks:30,}  {state:#017x}", flush=True)


if __name__ == "__main__":
    main()
