"""How often noise fits threshold functions, when it may be biased or slow to change.

A neuron's labels count as noise if each depends on at most one earlier bit, at any two rates.
Given how many are 1 where that bit is 0 and where it is 1, every arrangement of them is then as
likely as any other, and Cover's count bounds how many of those can fit.
"""

import math
from fractions import Fraction

import numpy as np

from nnbitgen._separability import Bits

from ._cover import rounded_up, separable_count

_BLOCK_ROWS = 1 << 12
# Exact binomials take quadratic time, and past this many bits they no longer change the answer.
_DECISIVE_BITS = 1100


def noise_chance(states: Bits, successors: Bits) -> float:
    """Bound the chance that noise like `successors` fits the distinct `states`, in every column.

    A column may depend on any bit of the state or on an earlier column, so its bound holds
    whatever those columns are, and the bounds multiply.
    """
    m, n = states.shape
    if not m:
        return 1.0
    fitting = separable_count(m, _dimension(states))
    bits = np.hstack([states, successors])
    ones = bits.sum(axis=0, dtype=np.int64)
    both = np.zeros((successors.shape[1], bits.shape[1]), np.int64)
    for start in range(0, m, _BLOCK_ROWS):
        block = bits[start : start + _BLOCK_ROWS].astype(np.float32)
        both += (block[:, n:].T @ block).astype(np.int64)

    chance = Fraction(1)
    for column, shared in enumerate(both, n):
        # For each earlier bit: (samples, ones among their labels) where it is 1, and where 0.
        splits = [
            ((size, inside), (m - size, int(ones[column]) - inside))
            for size, inside in zip(ones[:column].tolist(), shared[:column].tolist(), strict=True)
        ]
        likeliest = min(splits, key=lambda split: sum(_log2_comb(*part) for part in split))
        log2_ways = sum(_log2_comb(*part) for part in likeliest)
        if log2_ways - math.log2(fitting) > _DECISIVE_BITS:
            return math.ulp(0.0)
        chance *= min(1, Fraction(fitting, math.prod(math.comb(*part) for part in likeliest)))
        if chance < math.ulp(0.0):
            break
    return rounded_up(chance.numerator, chance.denominator)


def _dimension(states: Bits) -> int:
    """Count the neurons that change, and that do not just equal or oppose another."""
    changes = np.packbits(states ^ states[0], axis=0).T
    return len({column.tobytes() for column in changes if column.any()})


def _log2_comb(n: int, k: int) -> float:
    return (math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)) / math.log(2)
