"""A network's visible bits, as words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import NDArray

if TYPE_CHECKING:
    from nnbitgen.networks import Network


class NetworkRun:
    """The stream of ``bit_generator(network)``, with as much of its interface as views need.

    That refuses huge weights and short cycles, which a battery should be allowed to see and fail.
    """

    def __init__(self, network: Network, seed: int | SeedSequence) -> None:
        self.seed_seq = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
        self._network = network
        self._state = network._pack(network.start(self.seed_seq))
        self._unread: NDArray[np.uint64] = np.empty(0, np.uint64)

    def spawn(self, count: int) -> list[NetworkRun]:
        return [NetworkRun(self._network, child) for child in self.seed_seq.spawn(count)]

    def random_raw(self, count: int) -> NDArray[np.uint64]:
        visible, kept = len(self._network.visible), len(self._unread)
        rounds = max(0, -((kept - count) // visible))  # 64 ticks fill one word per visible neuron
        words = np.zeros(kept + rounds * visible, np.uint64)
        words[:kept] = self._unread
        self._network._kernel.advance(self._state, 64 * rounds, words[kept:])
        self._unread = words[count:]
        return words[:count]
