"""Random choices for starting states.

They come from raw words, which NumPy keeps the same for a seed, as it does not promise for the
methods of its Generator. A seed's state must never change: it seeds `nnbitgen.bit_generator`.
"""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from nnbitgen.networks._inputs import Bits, Seed, bits_of, number_of, unpack

if TYPE_CHECKING:
    from nnbitgen.networks._network import Network

# The 20-neuron core has two cycles of this length, the one through state 1 and its complement.
GOOD_PERIOD_20 = 106_651


def generator_for(seed: Seed) -> np.random.Generator:
    """As `numpy.random.default_rng`, but on PCG64 whatever NumPy's default may become."""
    if isinstance(seed, np.random.Generator | np.random.BitGenerator | np.random.RandomState):
        return np.random.default_rng(seed)
    return np.random.Generator(np.random.PCG64(seed))


def random_bits(source: np.random.BitGenerator, count: int) -> Bits:
    # Some generators, such as MT19937, fill only the low half of a word.
    words = source.random_raw(2 * -(-count // 64)) & np.uint64(0xFFFFFFFF)
    return unpack(words[::2] | words[1::2] << np.uint64(32), count)


def below(source: np.random.BitGenerator, bound: int) -> int:
    return number_of(random_bits(source, 128)) % bound


def good_core_31(source: np.random.BitGenerator) -> Bits:
    """A state on the longest cycle of the 37-neuron network's core."""
    from nnbitgen.generators._permuted_maximal import CYCLE, cores_at

    return bits_of(int(cores_at([below(source, CYCLE.ticks)])[0]), 31)


@cache
def core_20() -> "Network":
    from nnbitgen.networks import maximal, permuted, thesis

    return permuted(maximal(20), thesis.PERMUTATION_20)


def good_core_20(source: np.random.BitGenerator) -> Bits:
    """A state on a cycle of the 40-neuron network's core that passes SmallCrush."""
    ticks, inverted = divmod(below(source, 2 * GOOD_PERIOD_20), 2)
    return core_20().step(bits_of(1, 20) ^ inverted, ticks)
