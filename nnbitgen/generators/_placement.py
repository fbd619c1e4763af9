"""Where seeds, siblings and jumps land on a generator's one cycle."""

import functools
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import SeedSequence
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

DATA = Path(__file__).parent / "data"


# Neither of these two fractions is near one with a small denominator. So however many steps of
# that size are taken round a circle, n of them stay 1 / 3n of it apart.
def silver(length: int) -> int:
    """``length * (√2 - 1)``, rounded down."""
    return math.isqrt(2 * length**2) - length


def golden(length: int) -> int:
    """``length * (√5 - 1) / 2``, rounded down."""
    return (math.isqrt(5 * length**2) - length) // 2


class Placement(NamedTuple):
    """A cycle, and how it is shared out. Streams rest on every one of these numbers."""

    ticks: int
    starts: range  # the ticks at which a seed may start, which siblings go round
    sibling_ticks: int
    jump_words: int
    ticks_a_word: int = 64

    @property
    def period(self) -> int:
        return self.ticks // math.gcd(self.ticks, self.ticks_a_word)

    def positions(self, seed_seq: ISeedSequence, count: int = 1) -> list[int]:
        """The tick at which a seed starts, or several that are independent of each other."""
        steps = 0
        if isinstance(seed_seq, SeedSequence) and seed_seq.spawn_key:
            *ancestors, birth = seed_seq.spawn_key
            if isinstance(birth, int | np.integer):
                steps = int(birth) + 1
                seed_seq = SeedSequence(
                    seed_seq.entropy, spawn_key=ancestors, pool_size=seed_seq.pool_size
                )
        words = [int(word) for word in seed_seq.generate_state(2 * count, np.uint64)]
        first, stop = self.starts.start, self.starts.stop
        return [
            first + ((high << 64 | low) + steps * self.sibling_ticks) % (stop - first)
            for low, high in zip(words[::2], words[1::2], strict=True)
        ]


def whole_cycle(ticks: int, showings: int = 1) -> Placement:
    """A cycle that seeds may start anywhere on, and that shows its bits `showings` times."""
    return Placement(
        ticks, range(ticks), silver(ticks) // showings, golden(ticks) // (64 * showings)
    )


@functools.cache
def stored(name: str) -> NDArray[Any]:
    """An array that tools/waypoints.py made, read-only, with 64-bit items."""
    narrow = np.load(DATA / f"{name}.npy")
    array: NDArray[Any] = narrow.astype(f"{narrow.dtype.kind}8")
    array.flags.writeable = False
    return array
