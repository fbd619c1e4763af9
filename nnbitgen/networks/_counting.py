"""The number of threshold functions (Table 2.1).

By Lemma 2.3, there are as many of n variables as there are self-dual ones of n + 1. Up to the order
and polarity of its variables, each of those has weights 0 ≤ w[0] ≤ w[1] ≤ …. Moving such weights
changes the function at one point and its complement at a time, so a search by that step finds all.
"""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from nnbitgen._checks import integer
from nnbitgen._separability import PointSet
from nnbitgen.networks._boolean import corners, influence
from nnbitgen.networks._inputs import Bits
from nnbitgen.networks._progress import reporter

# One more variable takes over a hundred times as long.
MAX_COUNTED_VARIABLES = 7


def sorted_self_dual_functions(n: int) -> Iterator[Bits]:
    """The table of each self-dual threshold function whose weights can be 0 ≤ w[0] ≤ w[1] ≤ …."""
    states = corners(n)
    points = PointSet(states.view(np.uint8))
    # A sum cannot rise as a 1 moves to the empty place below it, or drops off the end.
    upper, place = np.nonzero(np.diff(states, axis=1, prepend=0) == 1)
    lower = upper - (1 << place) + (1 << place >> 1)
    pending = [states[:, -1].copy()]
    seen = {pending[0].tobytes()}
    while pending:
        yield (table := pending.pop())
        least_ones = table.astype(bool)
        least_ones[upper[table[lower] == 1]] = False
        for point in np.flatnonzero(least_ones):
            near = table.copy()
            near[point], near[~point] = 0, 1
            if near.tobytes() not in seen and (near[lower] <= near[upper]).all():
                seen.add(near.tobytes())
                if points.separate(near.view(np.uint8)).separable:
                    pending.append(near)


def count_threshold_functions(n: int, *, progress: bool = True) -> int:
    """The number of threshold functions of n variables (Table 2.1), by an exact search.

    Parameters
    ----------
    n : int
        At most 7.
    progress : bool, optional
        Whether work that lasts over two seconds reports to standard error.

    Examples
    --------
    >>> [count_threshold_functions(n) for n in range(1, 6)]
    [4, 14, 104, 1882, 94572]
    """
    n = integer(n, "n", 0, MAX_COUNTED_VARIABLES)
    count = 0
    with reporter(progress, "count", "functions") as report:
        for table in sorted_self_dual_functions(n + 1):
            # Variables of one influence may be swapped, and those of none inverted, to no effect.
            alike = Counter(influence(table).tolist())
            orders = math.factorial(n + 1) // math.prod(map(math.factorial, alike.values()))
            count += orders << (n + 1 - alike[0])
            report(count)
    return count
