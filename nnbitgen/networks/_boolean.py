"""Properties of single Boolean functions (§2.2)."""

from typing import Any

import numpy as np

from nnbitgen._separability import separate
from nnbitgen.networks._inputs import Bits, bits
from nnbitgen.networks._tables import tabulate

MAX_VARIABLES = 20


def truth_table(function: Any, n: int | None) -> tuple[Bits, int]:
    table, n = tabulate(function, n, MAX_VARIABLES)
    return bits(table, "the truth table"), n


def is_threshold(function: Any, n: int | None = None) -> bool:
    """Whether one neuron can compute a Boolean function. The answer is exact.

    Parameters
    ----------
    function : callable or sequence
        A function from a tuple of n bits to a bit, or its truth table of ``2**n`` bits.
    n : int, optional
        The number of variables, at most 20. A table implies it.

    See Also
    --------
    nnbitgen.distinguisher.separate : Finds the weights, also for a function known only in part.

    Examples
    --------
    >>> is_threshold(lambda x: sum(x) >= 2, 3), is_threshold([0, 1, 1, 0])
    (True, False)
    """
    table, n = truth_table(function, n)
    # A threshold function only rises, or only falls, along each axis (Lemma 3.7).
    for i in range(n):
        steps = np.diff(table.reshape(-1, 2, 1 << i), axis=1)
        if steps.min() < 0 < steps.max():
            return False
    corners = np.indices((2,) * n, np.int8).reshape(n, -1).T
    return separate(corners, table).separable


def is_self_dual(function: Any, n: int | None = None) -> bool:
    """Whether complementing every input of a Boolean function complements its value.

    The parameters are those of `is_threshold`.
    """
    table, _ = truth_table(function, n)
    return bool((table != table[::-1]).all())
