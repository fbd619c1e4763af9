"""Linear separability of labelled corners of the cube, decided exactly."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import floating, simplex
from .arithmetic import Integers, dependence, exact_product, limb_bits, rounded_quotient
from .certificates import (
    Separation,
    cancels,
    checked_overlap,
    checked_weights,
    separates,
    signed_rows,
)
from .inputs import Bits, as_bits, as_neuron_count
from .simplex import Solution

_ROWS_PER_UNKNOWN = 4


def separate(points: ArrayLike, labels: ArrayLike) -> Separation:
    """Decide whether one threshold function gives every point its label.

    There is always a verdict, and its proof has been checked in exact arithmetic. SciPy makes it
    faster, but is not needed.

    Parameters
    ----------
    points : array_like of 0 and 1, shape (m, n)
        One point a row, with n up to 512. Points may repeat.
    labels : array_like of 0 and 1, shape (m,)
        The value wanted at each point.

    Returns
    -------
    Separation
        Integer `weights` and a `threshold` if `separable`, and an `overlap` if not.

    Examples
    --------
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> separate(square, [0, 0, 0, 1])
    Separation(separable=True, weights=(1, 1), threshold=2, overlap=None)
    >>> separate(square, [0, 1, 1, 0]).overlap
    Overlap(ones=Mixture(indices=(1, 2)), zeros=Mixture(indices=(0, 3)))
    """
    points, labels = as_bits(points, "points"), as_bits(labels, "labels")
    if points.ndim != 2:
        raise ValueError(f"points must have shape (m, n), not {points.shape}")
    if labels.shape != points.shape[:1]:
        raise ValueError(f"labels must have shape ({len(points)},), not {labels.shape}")
    as_neuron_count(points.shape[1], least=0)
    return PointSet(points).separate(labels)


class PointSet:
    """Points whose repeats have been found, ready for any number of labellings."""

    def __init__(self, points: Bits) -> None:
        self.points = points
        packed = np.zeros((len(points), points.shape[1] // 8 + 1), np.uint8)
        packed[:, : -(-points.shape[1] // 8)] = np.packbits(points, axis=1)
        keys = packed.view(np.dtype((np.void, packed.shape[1]))).ravel()
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        self._first_copy = firsts[groups]
        #: The index of the first copy of each point.
        self.distinct = np.sort(firsts)

    def separate_quickly(self, labels: Bits) -> Separation:
        """Decide as `separate` does, but settle for any weights, however large."""
        if labels.any() and not labels.all():
            normal = floating.any_normal(self._signed_rows(labels))
            if normal is not None and (
                result := checked_weights(_in_integers(normal)[:-1], self.points, labels)
            ):
                return result
        return self.separate(labels)

    def separate(self, labels: Bits) -> Separation:
        """Do the work of `separate`, on labels that are known to be valid."""
        if labels.all() or not labels.any():
            return Separation(True, (0,) * self.points.shape[1], int(not labels.all()))
        if (clashes := np.flatnonzero(labels != labels[self._first_copy])).size:
            pair = np.array([self._first_copy[clashes[0]], clashes[0]])
            result = checked_overlap(pair, np.ones(2, object), self.points, labels)
        else:
            support, normal, multiples = _decide(self._signed_rows(labels))
            if multiples is not None:
                result = checked_overlap(self.distinct[support], multiples, self.points, labels)
            else:
                assert normal is not None
                result = _with_short_weights(normal[:-1], self.points, labels)
        if result is None:
            raise ArithmeticError("an exact solution failed its check: this is a bug in nnbitgen")
        return result

    def _signed_rows(self, labels: Bits) -> NDArray[np.int8]:
        return signed_rows(self.points[self.distinct], labels[self.distinct])


def _decide(rows: NDArray[np.int8]) -> Solution:
    """Decide any number of signed rows by solving a few, and adding those that come out worst."""
    batch = _ROWS_PER_UNKNOWN * rows.shape[1]
    working = np.linspace(0, len(rows) - 1, min(batch, len(rows))).round().astype(np.intp)
    while True:
        solution = _decide_few(rows[working])
        solution = solution._replace(support=working[solution.support])
        if solution.normal is None or len(working) == len(rows):
            return solution
        products = exact_product(rows, solution.normal)
        if (products > 0).all():
            return solution
        working = np.union1d(working, np.argpartition(products, batch)[:batch])


def _decide_few(rows: NDArray[np.int8]) -> Solution:
    """Return the first guess that checks, or else go on from the guesses in exact arithmetic."""
    start = np.empty(0, np.intp)
    for direction, support in floating.guesses(rows):
        if direction.any() and separates(normal := _in_integers(direction), rows):
            return Solution(support, normal=normal)
        multiples = dependence(rows[support])
        if multiples is not None and cancels(multiples, rows[support]):
            return Solution(support, multiples=multiples)
        start = start if start.size else support
    return simplex.solve(rows, start)


def _in_integers(direction: floating.Floats) -> Integers:
    """Scale and round a vector that is not zero, to the most bits that one limb holds."""
    scaled = direction / np.abs(direction).max() * 2.0 ** (limb_bits(len(direction)) - 2)
    integers: Integers = scaled.round().astype(np.int64).astype(object)
    return integers


def _with_short_weights(weights: Integers, points: Bits, labels: Bits) -> Separation | None:
    """Round separating weights to few bits, bisecting on how many they need."""
    largest = int(np.abs(weights).max())
    best, too_few, enough = None, -1, largest.bit_length()
    while enough - too_few > 1:
        bits = (too_few + enough) // 2
        rounded = rounded_quotient(weights << bits, largest)
        if result := checked_weights(rounded // np.gcd.reduce(rounded), points, labels):
            best, enough = result, bits
        else:
            too_few = bits
    return best or checked_weights(weights, points, labels)
