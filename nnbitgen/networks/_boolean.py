"""Properties of single Boolean functions (§2.2 and §3.1.6)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen._separability import separate
from nnbitgen.networks._inputs import Bits, bits
from nnbitgen.networks._tables import tabulate

MAX_VARIABLES = 20


def truth_table(function: Any, n: int | None) -> tuple[Bits, int]:
    table, n = tabulate(function, n, MAX_VARIABLES)
    return bits(table, "the truth table"), n


def corners(n: int) -> Bits:
    """Every state of n bits, in the order of a truth table."""
    return np.indices((2,) * n, np.int8).reshape(n, 1 << n)[::-1].T


def edge_steps(table: Bits, i: int) -> Bits:
    """The change in a function's value along each edge on which variable i rises."""
    return np.diff(table.reshape(-1, 2, 1 << i), axis=1)


def is_threshold(function: Any, n: int | None = None) -> bool:
    """Whether one neuron can compute a Boolean function. The answer is exact.

    Parameters
    ----------
    function : callable or sequence
        A function from a tuple of n bits to a bit, or its truth table of ``2**n`` bits. Item k
        of a table is the value where ``x[i] = k >> i & 1``.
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
        steps = edge_steps(table, i)
        if steps.min() < 0 < steps.max():
            return False
    return separate(corners(n), table).separable


def is_self_dual(function: Any, n: int | None = None) -> bool:
    """Whether complementing every input of a Boolean function complements its value.

    The parameters are those of `is_threshold`.
    """
    table, _ = truth_table(function, n)
    return bool((table != table[::-1]).all())


def dual(function: Any, n: int | None = None) -> Bits:
    """The truth table of the dual: the complement of the value at the complement (Definition 2.7).

    The parameters are those of `is_threshold`.

    Examples
    --------
    >>> dual([0, 0, 0, 1]).tolist()
    [0, 1, 1, 1]
    """
    table, _ = truth_table(function, n)
    return 1 - table[::-1]


def self_dualised(function: Any, n: int | None = None, *, index: int = 0) -> Bits:
    """The truth table of the self-dual function that Lemma 2.3 makes of g, with one more variable.

    Where the new variable is 1, the value is the complement of g; where it is 0, it is g of the
    complement. The result is a threshold function just when g is one.

    Parameters
    ----------
    function, n
        g, as for `is_threshold`.
    index : int, optional
        The place of the new variable, from 0 to n.

    Examples
    --------
    >>> self_dualised([1, 0, 0, 0]).tolist()  # from "neither" to the majority of three
    [0, 0, 0, 1, 0, 1, 1, 1]
    """
    table, n = truth_table(function, n)
    shape = -1, 1 << integer(index, "index", 0, n)
    return np.hstack([table[::-1].reshape(shape), 1 - table.reshape(shape)]).ravel()


def influence(function: Any, n: int | None = None) -> NDArray[np.int64]:
    """For each variable, the number of points at which flipping it changes the value.

    This is Definition 3.8. The parameters are those of `is_threshold`.

    Examples
    --------
    >>> influence(lambda x: x[0] | x[1] & x[2], 3).tolist()
    [6, 2, 2]
    """
    table, n = truth_table(function, n)
    return np.array([2 * np.count_nonzero(edge_steps(table, i)) for i in range(n)], np.int64)
