"""Functions of n bits, given as callables or as tables."""

import itertools
from typing import Any

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import sequence


def tabulate(function: Any, n: int | None, limit: int) -> tuple[Any, int]:
    """The function's values and its n. Item k is the value where ``x[i] = k >> i & 1``."""
    if n is not None:
        n = integer(n, "n", 1, limit)
    if callable(function):
        if n is None:
            raise TypeError("n, the number of bits, must be given with a callable")
        return [function(x[::-1]) for x in itertools.product((0, 1), repeat=n)], n
    if hasattr(function, "__len__") and len(function) > 1 << limit:
        raise ValueError(f"a table has at most 2**{limit} values, not {len(function):,}")
    table = sequence(function, "the function")
    if n is None:
        n = integer(max(1, len(table).bit_length() - 1), "n", 1, limit)
    if len(table) != 1 << n:
        raise ValueError(f"a table must have 2**n values, such as {1 << n}, not {len(table)}")
    return table, n
