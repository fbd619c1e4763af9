"""The parts of a network, which say what a valid starting state is.

They are plain data, so that they last through composition, pickling and files.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from nnbitgen.networks._cores import draw_core_20, draw_core_31
from nnbitgen.networks._draws import below, random_bits
from nnbitgen.networks._inputs import Bits, bits_of, number_of

Kind: TypeAlias = Literal["free", "register", "embedding", "gadget", "core_20", "core_31", "cycle"]
MAX_EMBEDDED_BITS = 20
# From one waypoint to the next. Files and seeds rest on it.
LEG_TICKS = 1 << 20


class Part(NamedTuple):
    """A run of neighbouring neurons that one rule starts.

    ``free`` takes any `n` bits. ``register`` takes `n` bits, not all zero, and adds the two
    helpers of z**n + z**m + 1. ``embedding`` takes `n` bits, and adds the 2**n hidden neurons.
    ``gadget`` is `n` neurons that start at rest. ``core_20`` and ``core_31``, the thesis's two
    permuted cores, take any bits but draw them from a cycle that passes SmallCrush. So does
    ``cycle``, of any `n` neurons that nothing else feeds, from the cycle of `period` ticks through
    its `waypoints`. The part then runs for `warm_up` ticks, which fills the gadgets that it feeds.
    """

    kind: Kind
    n: int
    m: int = 0
    warm_up: int = 0
    period: int = 0
    waypoints: tuple[int, ...] = ()  # neuron i is bit i

    @property
    def neurons(self) -> int:
        if self.kind == "embedding":
            return self.n + (1 << self.n)
        return self.n + 2 if self.kind == "register" else self.n

    @property
    def free_bits(self) -> int:
        return 0 if self.kind == "gadget" else self.n

    def draw(self, source: np.random.BitGenerator, step: Callable[[Bits, int], Bits]) -> Bits:
        """Random free bits. `step` moves a state of this part's neurons on by some ticks."""
        if self.kind == "cycle":
            leg, ticks = divmod(below(source, self.period), LEG_TICKS)
            return step(bits_of(self.waypoints[leg], self.n), ticks)
        if self.kind in ("core_20", "core_31"):
            return draw_core_20(source) if self.kind == "core_20" else draw_core_31(source)
        while True:
            chosen = random_bits(source, self.free_bits)
            if self.kind != "register" or chosen.any():
                return chosen

    def complete(self, chosen: Bits) -> Bits:
        state = np.zeros(self.neurons, np.int8)
        state[: len(chosen)] = chosen
        if self.kind == "register":
            if not chosen.any():
                raise ValueError("a shift register must not start from all zeros: it stays there")
            stream = np.append(chosen, chosen[0] ^ chosen[self.m])
            state[self.n :] = stream[1] & stream[self.m + 1], stream[self.n]
        elif self.kind == "embedding":
            state[self.n + number_of(chosen)] = 1
        return state
