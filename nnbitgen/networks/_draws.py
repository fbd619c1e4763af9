"""Random choices for starting states.

They come from raw words, which NumPy keeps the same for a seed, as it does not promise for the
methods of its Generator. A seed's state must never change: it seeds `nnbitgen.bit_generator`.
"""

import numpy as np

from nnbitgen.networks._inputs import Bits, Seed, number_of, unpack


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
