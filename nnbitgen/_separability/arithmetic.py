"""Exact integer linear algebra, with most of the work done by floating-point hardware."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Integers of any size: int64 where they are known to fit, Python's own otherwise.
Integers = NDArray[Any]

_BLOCK_ENTRIES = 1 << 16
_BITS_PER_REFINEMENT = 20


def limb_bits(terms: int) -> int:
    """Return how many bits each of `terms` integers may have for float64 to add them exactly."""
    return 53 - terms.bit_length()


def exact_product(matrix: NDArray[Any], vector: Integers) -> Integers:
    """Return ``matrix @ vector`` for a matrix of -1, 0 and 1, and integers of any size.

    The vector is cut into limbs so short that no partial sum is rounded, in any order.
    """
    height, width = matrix.shape
    bits = limb_bits(width)
    vector = vector.astype(object)
    count = max(vector.max(initial=1), -vector.min(initial=0)).bit_length() // bits + 1
    limbs = np.empty((width, count))
    for place in range(count - 1):
        limbs[:, place] = vector & ((1 << bits) - 1)
        vector >>= bits
    limbs[:, -1] = vector

    product = np.empty(height, np.int64 if count == 1 else object)
    step = _BLOCK_ENTRIES // (width + 1)
    for start in range(0, height, step):
        block = matrix[start : start + step].astype(np.float64)
        sums = (block @ limbs).astype(np.int64).astype(product.dtype, copy=False)
        total = sums[:, -1]
        for place in reversed(range(count - 1)):
            total = (total << bits) + sums[:, place]
        product[start : start + step] = total
    return product


def dependence(rows: NDArray[np.int8]) -> Integers | None:
    """Propose integers ``c``, with a positive sum, such that ``c @ rows == 0``.

    This is iterative refinement with exact residuals: each floating-point solution adds 20 bits,
    until there are enough to tell which fractions they spell. It gives None where the rows are
    badly conditioned, and nonsense where they are independent: the caller checks the answer.
    """
    size = rows.shape[1] + 1
    if not 0 < len(rows) <= size:
        return None
    # Arbitrary columns make the system square. If the rows cancel, those columns go unused.
    system = np.random.default_rng(0).integers(-8, 9, (size, size))
    system[:-1, : len(rows)], system[-1, : len(rows)] = rows.T, 1
    log_determinant = np.linalg.slogdet(system).logabsdet
    if log_determinant < -1:
        return None
    inverse = np.linalg.inv(system)
    denominator_bits = int(log_determinant / np.log(2)) + 2

    residual = np.zeros(size, np.int64)
    residual[-1] = 1
    scaled, precision = np.zeros(size, object), 0
    while precision < 2 * denominator_bits + 48:
        residual <<= _BITS_PER_REFINEMENT
        digits = np.rint(inverse @ residual)
        if np.abs(digits).max() > 2.0**48:
            return None
        residual -= system @ digits.astype(np.int64)
        if np.abs(residual).max() > 8 * size:
            return None
        scaled = (scaled << _BITS_PER_REFINEMENT) + digits.astype(np.int64).astype(object)
        precision += _BITS_PER_REFINEMENT

    denominator, scaled = 1, scaled[: len(rows)]
    for value in scaled:
        # After the first few values the denominator is complete, and this costs little.
        limit = max((1 << denominator_bits) // denominator, 1)
        fraction = Fraction(value * denominator, 1 << precision)
        denominator *= fraction.limit_denominator(limit).denominator
    return rounded_quotient(scaled * denominator, 1 << precision)


def rounded_quotient(numerators: Integers, denominator: int) -> Integers:
    """Divide by a positive integer, and round to the nearest integers."""
    quotients: Integers = (2 * numerators + denominator) // (2 * denominator)
    return quotients
