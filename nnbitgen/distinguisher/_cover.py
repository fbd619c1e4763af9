"""How often random labels are separable (T. M. Cover's counting theorem, 1965)."""

import math
from bisect import bisect_left
from functools import cache

from nnbitgen._checks import integer

#: Separable data is called a network's only if random data is separable at most this often.
SIGNIFICANCE = 0.001


def separable_chance(points: int, n: int) -> float:
    """Bound the chance that random labels on distinct points are linearly separable.

    This is Cover's formula, ``2**(1 - points) * sum(comb(points - 1, i) for i in range(n + 1))``,
    rounded up. It is the exact chance where the points are in general position.

    Parameters
    ----------
    points : int
        The number of distinct points.
    n : int
        Their dimension.

    Returns
    -------
    float
        The bound, which is never 0.

    Examples
    --------
    >>> separable_chance(42, 20)
    0.5
    """
    points, n = integer(points, "points", 0), integer(n, "n", 0)
    if points <= n + 1:
        return 1.0
    ways = separable_count(points, n)
    if points - ways.bit_length() >= 1074:  # below every positive float
        return math.ulp(0.0)
    return rounded_up(ways, 1 << points)


def separable_count(points: int, n: int) -> int:
    """Bound how many labellings of one or more distinct points in `n` dimensions are separable."""
    return 2 * sum(math.comb(points - 1, i) for i in range(n + 1))


def rounded_up(numerator: int, denominator: int) -> float:
    """Return the least float that is no less than a fraction, which is at most 1."""
    nearest = numerator / denominator
    top, bottom = nearest.as_integer_ratio()
    return nearest if top * denominator >= numerator * bottom else math.nextafter(nearest, 1.0)


@cache
def points_needed(n: int) -> int:
    """Return the fewest distinct points that random labels separate rarely enough."""
    return bisect_left(
        range(3 * n + 64), True, key=lambda points: separable_chance(points, n) <= SIGNIFICANCE
    )
