"""A network's words for a battery, which must be allowed to see a bad network fail."""

from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.random import SeedSequence
from numpy.typing import ArrayLike, NDArray

from nnbitgen._stream.base import BufferedBitGenerator
from nnbitgen.generators._simulated import NetworkBitGenerator
from nnbitgen.networks._inputs import Bits, bits
from nnbitgen.networks._network import Network, check_network


@lru_cache(maxsize=1)  # a battery starts one network many times
def unchecked_class(network: Network) -> Any:
    return type("UncheckedNetwork", (NetworkBitGenerator,), {"_network": network, "__slots__": ()})


def generator_at(network: Network, x: Bits) -> BufferedBitGenerator:
    cls = unchecked_class(network)
    generator: BufferedBitGenerator = cls.__new__(cls)
    generator.state = {
        "bit_generator": cls.__name__,
        "state": {"neurons": x, "unread": 0},
        "has_uint32": 0,
        "uinteger": 0,
    }
    return generator


class NetworkRun:
    """The words of ``bit_generator(network)``, from any start and for any network.

    Unlike that class, it takes weights of any size, and a start whose output soon repeats.

    Parameters
    ----------
    network : nnbitgen.networks.Network
    seed : None, int, array_like of ints, or SeedSequence, optional
        The run starts from ``network.start(seed)``.
    start : array_like of 0 and 1, optional
        In place of a seed: every neuron's state, one tick before the first that is shown.

    Attributes
    ----------
    network : nnbitgen.networks.Network
    start : ndarray
        Read-only.
    seed_seq : SeedSequence or None
        None with a `start`.
    """

    __module__ = "nnbitgen.generators"

    def __init__(
        self, network: Network, seed: Any = None, *, start: ArrayLike | None = None
    ) -> None:
        self.network = check_network(network)
        self.seed_seq: SeedSequence | None = None
        if start is None:
            self.seed_seq = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
            start = network.start(self.seed_seq)
        elif seed is not None:
            raise ValueError("give a seed or a start, not both")
        self.start = bits(start, "start", len(network))
        self.start.flags.writeable = False
        self._generator = generator_at(network, self.start)

    @property
    def lap(self) -> int | None:
        """The words before a state comes again, or None until that is about to happen."""
        return self._generator.lap

    @property
    def laps(self) -> float:
        """The words drawn, over `lap`; 0 while that is None."""
        return self._generator.laps

    def random_raw(self, size: int, *, wrap: bool = False) -> NDArray[np.uint64]:
        """Return the next words. Past the lap, raise `RuntimeError`, unless `wrap` is True."""
        return self._generator.random_raw(size, wrap=wrap)

    def spawn(self, n_children: int) -> list[Self]:
        """Return runs of the same network, from the seed's next children."""
        if self.seed_seq is None:
            raise TypeError("a run from a chosen start has no seed to spawn from")
        return [type(self)(self.network, child) for child in self.seed_seq.spawn(n_children)]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_generator": self._generator.__getstate__()}

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        vars(self).update(pickled, _generator=generator_at(pickled["network"], pickled["start"]))
        self._generator.__setstate__(pickled["_generator"])
