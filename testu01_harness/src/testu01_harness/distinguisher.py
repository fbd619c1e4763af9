"""The battery that looks for a fully visible threshold network, of each size in turn."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nnbitgen.distinguisher import separable_chance, separate
from nnbitgen.views import Blocks
from testu01_harness.results import Run

TESTS = 8
SIZES_PER_TEST = 16


class StateReader:
    """Cuts a stream of 32-bit values, bit 0 first, into the states of a supposed network.

    `blocks` begins with the value that holds the stream's bit number `position`.
    """

    def __init__(self, blocks: Blocks, position: int = 0) -> None:
        self._blocks = blocks
        self._unread: NDArray[np.uint8] = np.empty(0, np.uint8)
        self._first = position - position % 32  # the number of the first unread bit
        self.position = position

    def sequence(self, n: int, samples: int) -> NDArray[np.uint8]:
        """Return fresh states of `n` bits, end to end, and the one bit that follows them."""
        # States begin at multiples of n from the stream's start.
        skipped = self.position + -self.position % n - self._first
        end = skipped + samples * n + 1
        while len(self._unread) < end:
            octets = np.ascontiguousarray(next(self._blocks), "<u4").view(np.uint8)
            self._unread = np.append(self._unread, np.unpackbits(octets, bitorder="little"))
        bits, self._unread = self._unread[skipped:end], self._unread[end:]
        self.position = self._first = self._first + end
        return bits


def start(blocks: Blocks, bits: int | None, position: int) -> Callable[[int], tuple[Run, int]]:
    """Test 1 tries networks of 1 to 16 neurons, test 2 those of 17 to 32, and so on."""
    reader = StateReader(blocks, position)

    def p_value(n: int) -> float:
        samples = 5 * n + 64  # so many that separable data is an outright failure
        bits = reader.sequence(n, samples)
        # The thesis's test: the first neuron alone, against fair bits.
        if not separate(bits[:-1].reshape(samples, n), bits[n::n]).separable:
            return 1.0
        # Repeated states count too, since random labels would have to agree on them. So a
        # network is caught even if it is tiny, or stuck in a short cycle.
        return separable_chance(samples, n)

    def run_test(test: int) -> tuple[Run, int]:
        sizes = range((test - 1) * SIZES_PER_TEST + 1, test * SIZES_PER_TEST + 1)
        return [(f"Separable, n = {n}", p_value(n)) for n in sizes], reader.position

    return run_test
