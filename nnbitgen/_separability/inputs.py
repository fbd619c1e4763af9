"""Checks on what callers pass in."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnbitgen._checks import integer

Bits = NDArray[np.uint8]

#: Exact arithmetic costs about the fifth power of the number of neurons.
MAX_NEURONS = 512


def as_bits(values: ArrayLike, name: str) -> Bits:
    """Return `values` as an array of 0s and 1s, or name the first entry that is neither."""
    if isinstance(values, str | bytes):
        raise TypeError(
            f"{name} must be an array of 0s and 1s, not {type(values).__name__}; "
            "read_bits reads a text file, and numpy.unpackbits unpacks bytes"
        )
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biufO" or array.ndim == 0:
        found = f"an array of {array.dtype}" if array.ndim else type(values).__name__
        raise TypeError(f"{name} must be an array of 0s and 1s, not {found}")
    ones = array == 1
    valid = ones | (array == 0)
    if not valid.all():
        place = np.unravel_index(np.argmin(valid), array.shape)
        index = ", ".join(map(str, place))
        raise ValueError(f"{name} must be 0 or 1, but {name}[{index}] is {array.item(*place)!r}")
    bits: Bits = ones.view(np.uint8)
    return bits


def as_neuron_count(n: int, least: int = 1) -> int:
    """Return `n` as an int, if it is a number of neurons that can be handled."""
    return integer(n, "the number of neurons", least, MAX_NEURONS)
