"""Any map of bit vectors as the visible part of a network (Theorem 4.3)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnbitgen.networks import _inputs
from nnbitgen.networks._network import Network
from nnbitgen.networks._parts import MAX_EMBEDDED_BITS, Part
from nnbitgen.networks._tables import tabulate


def embed(function: Any, n: int | None = None) -> Network:
    """A network whose n visible neurons follow any map G of n bits (Theorem 4.3, corrected).

    After them come ``2**n`` hidden neurons, one for each state, of which just one fires. Take the
    state from `Network.start`, or from `Network.start_from` with the n bits.

    Parameters
    ----------
    function : callable or sequence
        G, as a function from a tuple of n bits to n bits, or as a table of its ``2**n`` values.
        State number k has ``x[i] = k >> i & 1``; a value is n bits, or such a number.
    n : int, optional
        The number of bits, at most 20. A table implies it.

    Examples
    --------
    >>> network = embed(lambda x: (x[1], x[0] ^ x[1]), 2)
    >>> network.run(network.start_from([0, 1]), 3).tolist()
    [[1, 1], [1, 0], [0, 1]]
    """
    table, n = tabulate(function, n, MAX_EMBEDDED_BITS)
    successors = state_numbers(table, n)
    shown, shown_by = np.nonzero([(successors >> i & 1).astype(bool) for i in range(n)])
    targets = np.concatenate([shown, n + successors])
    sources = n + np.concatenate([shown_by, np.arange(1 << n)])
    return Network._assemble(
        targets,
        sources,
        np.ones(len(targets), np.int64),
        np.ones(n + (1 << n), np.int64),
        range(n),
        [Part("embedding", n)],
    )


def state_numbers(table: Any, n: int) -> NDArray[np.int64]:
    name = "each value of the function"
    try:
        values = np.asarray(table)
    except ValueError:
        raise ValueError(f"{name} must have {n} bits, but their lengths differ") from None
    if values.ndim == 1:
        numbers = _inputs.exact_vector(values, name)
        if numbers.dtype == object or numbers.min() < 0 or numbers.max() >= 1 << n:
            raise ValueError(f"{name} must be {n} bits, or a whole number below {1 << n}")
        return numbers
    if values.shape[1:] != (n,):
        raise ValueError(f"{name} must have {n} bits, not the shape {values.shape[1:]}")
    return _inputs.bits(values.ravel(), name).reshape(-1, n) @ (1 << np.arange(n))
