"""A network of the thesis's families: shift registers and permuted maximal cores, and gadgets.

The sources are bijections, and the other neurons only follow them, at most `depth` ticks behind.
So the sources' bits, `depth` ticks ago, fix a state that is on its cycle. Here a state is a number,
with neuron i as bit i.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnbitgen.networks._family_kernel import FamilyKernel, Source
from nnbitgen.networks._tick import Kernel

# From any state, a register's helpers agree with its cells after so many ticks.
SETTLING_TICKS = 3


@dataclass(frozen=True)
class Family:
    tick: Kernel
    sources: list[Source]
    depth: int
    #: None if a visible neuron is no xor of the sources' neurons, as a gadget's counter is not.
    kernel: FamilyKernel | None

    def step(self, x: int, ticks: int) -> int:
        words = np.frombuffer(x.to_bytes(8 * self.tick.words, "little"), "<u8").astype(np.uint64)
        self.tick.advance(words, ticks)
        return int.from_bytes(words.astype("<u8").tobytes(), "little")

    def sources_behind(self, x: int, ticks: int = 0) -> list[int]:
        """The sources' bits that fix where, on the cycle that `x` joins, it was `ticks` ago."""
        settled = self.step(x, SETTLING_TICKS)
        ticks += SETTLING_TICKS + self.depth
        return [
            source.before(settled >> source.first & (1 << source.n) - 1, ticks)
            for source in self.sources
        ]

    def state_from(self, numbers: list[int], ticks: int = 0) -> int:
        """The state that these bits of the sources fix, or the one `ticks` after it."""
        pairs = zip(self.sources, numbers, strict=True)
        x = sum(source.with_helpers(number) << source.first for source, number in pairs)
        return self.step(x, self.depth + ticks)

    def transient(self, x: int, numbers: list[int]) -> int:
        """The ticks that `x` takes to join its cycle, given ``sources_behind(x)``."""
        on_cycle, ticks = self.state_from(numbers), 0
        while x != on_cycle:
            x, on_cycle, ticks = self.step(x, 1), self.step(on_cycle, 1), ticks + 1
        return ticks

    def cycle(
        self, x: int, limit: int | None, report: Callable[[int], None]
    ) -> tuple[int, int] | None:
        """``(transient, period)``, or None if their sum is above `limit`."""
        numbers = self.sources_behind(x)
        transient, period = self.transient(x, numbers), 1
        for source, number in zip(self.sources, numbers, strict=True):
            found = source.period(number, 1 << 64 if limit is None else limit, report)
            if found is None:
                return None
            period = math.lcm(period, found)
            if limit is not None and transient + period > limit:
                return None
        return transient, period
