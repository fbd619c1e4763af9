"""Elyada and Horn's random orthogonal networks (§3.2.3)."""

import math

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._draws import generator_for
from nnbitgen.networks._inputs import Seed
from nnbitgen.networks._maximal import self_dual
from nnbitgen.networks._network import Network

MAX_ORTHOGONAL_NEURONS = 2048
# Unit vectors at this scale have dot products that fit 64 bits.
WORKING_BITS = 30


def orthogonal(n: int, seed: Seed, *, precision: int = 20) -> Network:
    """A network with a random orthogonal matrix and self-dual neurons (§3.2.3).

    Rows of normal variates are orthogonalised in integer arithmetic, so that a seed's weights do
    not depend on the machine's linear algebra. Each row's sum is made odd, so no state lands
    on a threshold. Every state is a valid start.

    Parameters
    ----------
    n : int
        The number of neurons, at most 2,048.
    seed
        Anything that `numpy.random.default_rng` takes.
    precision : int, optional
        The weights are the matrix times ``2**precision``, rounded. From 4 to 28.
    """
    n = integer(n, "n", 1, MAX_ORTHOGONAL_NEURONS)
    precision = integer(precision, "precision", 4, 28)
    normal = generator_for(seed).standard_normal((n, n))
    rows = np.rint(np.ldexp(normal, 26 - n.bit_length() // 2)).astype(np.int64)

    def shorten(values: np.typing.NDArray[np.int64], bits: int) -> np.typing.NDArray[np.int64]:
        return (values + (1 << (bits - 1))) >> bits

    for i, row in enumerate(rows):
        # The second round removes what rounding left of the earlier rows in the first.
        for _ in range(2):
            overlaps = shorten(np.einsum("ij,j->i", rows[:i], row), WORKING_BITS)
            row -= shorten(np.einsum("i,ij->j", overlaps, rows[:i]), WORKING_BITS)
            row[:] = (row << WORKING_BITS) // max(1, math.isqrt(int(row @ row)))
    weights = shorten(rows, WORKING_BITS - precision)
    weights[np.diag_indices(n)] += 1 - weights.sum(axis=1) % 2
    return self_dual(weights.tolist())
