"""Feeds chosen words to our Generator and to NumPy's, by writing them into the stream's buffer."""

import ctypes

import numpy as np

import nnbitgen
from nnbitgen._samplers.numpys import deferrals

BUFFER_WORDS = 256
BUFFER_OFFSET = 128  # in a Stream, whose first field is the index
UNITS = 2**53  # a word's top bits, as a uniform value, count in these


def word_of(units, low_bits=0):
    return units << 11 | low_bits & 0x7FF


class Scripted:
    def __init__(self, generator_class):
        self.source = nnbitgen.NeuralBitGen(0)
        self.start = self.source.state
        self.rng = generator_class(self.source)
        self.address = self.source.ctypes.state_address

    def run(self, words, method, args, *, at_end=False, **options):
        """Return a call's result and the buffer's index. The stream's words follow the script."""
        self.source.state = self.start
        self.source.random_raw()
        first = BUFFER_WORDS - len(words) if at_end else 0
        ctypes.c_size_t.from_address(self.address).value = first
        script = (ctypes.c_uint64 * len(words)).from_address(
            self.address + BUFFER_OFFSET + 8 * first
        )
        script[:] = words
        result = np.asarray(getattr(self.rng, method)(*args, **options))
        return result, ctypes.c_size_t.from_address(self.address).value

    def next_draws(self):
        return self.rng.integers(2**32), self.source.random_raw()


class ScriptedPair:
    def __init__(self):
        nnbitgen.fast_paths()
        self.ours, self.numpys = Scripted(nnbitgen.Generator), Scripted(np.random.Generator)

    def check(self, words, method, args, **options):
        """Require NumPy's values and position. Return whether NumPy's C sampler was asked."""
        before = deferrals()
        ours, _ = self.ours.run(words, method, args, **options)
        asked = deferrals() > before
        expected, _ = self.numpys.run(words, method, args, **options)
        assert ours.tobytes() == expected.tobytes(), (method, args, words, options)
        assert self.ours.next_draws() == self.numpys.next_draws(), (method, args, words, options)
        return asked


def bisect(outcome, low, high):
    """Return a number at which `outcome` differs from that of the one before, or None."""
    first = outcome(low)
    if first == outcome(high):
        return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if outcome(middle) == first else (low, middle)
    return high
