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

    log2_factorial = np.append(0, np.log2(np.arange(1, m + 1)).cumsum())
    chance = Fraction(1)
    for column, shared in enumerate(both, n):
        # The samples where each earlier bit is 1 and where it is 0, and the ones in their labels.
        sizes = np.array([ones[:column], m - ones[:column]])
        counts = np.array([shared[:column], ones[column] - shared[:column]])
        log2_ways = log2_factorial[sizes] - log2_factorial[counts] - log2_factorial[sizes - counts]
        likeliest = log2_ways.sum(axis=0).argmin()
        if log2_ways[:, likeliest].sum() - math.log2(fitting) > _DECISIVE_BITS:
            return math.ulp(0.0)
        ways = math.prod(map(math.comb, sizes[:, likeliest], counts[:, likeliest]))
        chance *= Fraction(min(fitting, ways), ways)
        if chance < math.ulp(0.0):
            break
    return rounded_up(chance.numerator, chance.denominator)


def _dimension(states: Bits) -> int:
    """Count the neurons that change, and that do not just equal or oppose another."""
    changes = np.packbits(states ^ states[0], axis=0).T
    return len({column.tobytes() for column in changes if column.any()})
