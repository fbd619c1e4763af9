"""The simplex method in integers, which always decides, and needs no SciPy.

It looks for a normal whose product with every signed row is at least 1. The basis is a set of
independent rows on which the product is exactly 1. A row on the wrong side is written in terms of
the basis: if no coefficient is positive the rows cancel, and otherwise it replaces a basic row.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .arithmetic import Integers, exact_product

_UNFILLED = -1


class Solution(NamedTuple):
    """A separating normal, or else multiples of the rows in `support` that cancel."""

    support: NDArray[np.intp]
    normal: Integers | None = None
    multiples: Integers | None = None


def solve(rows: NDArray[np.int8], start: NDArray[np.intp]) -> Solution:
    """Decide the signed `rows`, beginning with as many of those in `start` as are independent."""
    basis = _Basis(rows.shape[1])
    waiting = start.tolist()
    while True:
        filled = basis.members != _UNFILLED
        if is_given := bool(waiting):
            entering = waiting.pop()
        else:
            normal = basis.inverse[filled].sum(axis=0)
            products = exact_product(rows, normal)
            wrong = np.flatnonzero(products <= 0)
            if not wrong.size:
                return Solution(basis.members[filled], normal=normal)
            entering = wrong[basis.steepest(rows[wrong], products[wrong])]

        coefficients = basis.express(rows[entering])
        if (openings := np.flatnonzero(~filled & (coefficients != 0))).size:
            basis.fill(openings[0], entering, coefficients)
        elif (coefficients <= 0).all():
            multiples = np.append(-coefficients[filled], np.array([basis.scale], object))
            return Solution(np.append(basis.members[filled], entering), multiples=multiples)
        elif not is_given:
            basis.replace(basis.leaving(coefficients), entering, coefficients)


class _Basis:
    """Basic rows, padded with unit vectors, and their inverse times the integer `scale`."""

    def __init__(self, size: int) -> None:
        self.members = np.full(size, _UNFILLED, np.intp)
        self.scale = 1
        # The first column holds the multiples of the basic rows that make up the objective.
        self._tableau: Integers = np.eye(size, size + 1, 1, dtype=np.int64).astype(object)

    @property
    def inverse(self) -> Integers:
        return self._tableau[:, 1:]

    def express(self, row: NDArray[np.int8]) -> Integers:
        """Return the multiples of the basic rows that add up to `scale` times `row`."""
        coefficients: Integers = self.inverse[:, row != 0].sum(axis=1) * int(row[-1])
        return coefficients

    def steepest(self, rows: NDArray[np.int8], products: Integers) -> int:
        """Choose a row to enter. Any would do, so floating point is good enough."""
        inverse, shortfalls = self.inverse, self.scale - products.astype(object)
        if (excess := self.scale.bit_length() - 64) > 0:
            inverse, shortfalls = inverse >> excess, shortfalls >> excess
        try:
            with np.errstate(all="ignore"):
                lengths = np.linalg.norm(rows @ inverse.astype(np.float64).T, axis=1)
                return int(np.argmax(shortfalls.astype(np.float64) / lengths))
        except OverflowError:
            return int(np.argmax(shortfalls))

    def leaving(self, coefficients: Integers) -> int:
        """Apply the lexicographic ratio test, under which no basis comes round twice."""
        places: list[int] = np.flatnonzero(coefficients > 0).tolist()
        for column in self._tableau.T:
            ratios = {place: Fraction(column[place], coefficients[place]) for place in places}
            least = min(ratios.values())
            places = [place for place in places if ratios[place] == least]
            if len(places) == 1:
                break
        return places[0]

    def fill(self, place: int, member: int, coefficients: Integers) -> None:
        """Replace a unit vector, which never returns, and start on a new objective."""
        self.replace(place, member, coefficients)
        self._tableau[:, 0] = self.scale

    def replace(self, place: int, member: int, coefficients: Integers) -> None:
        """Pivot without fractions: every entry is a minor, so the division is exact."""
        pivot, pivot_row = coefficients[place], self._tableau[place].copy()
        if pivot < 0:
            pivot, pivot_row = -pivot, -pivot_row
        self._tableau = (self._tableau * pivot - np.outer(coefficients, pivot_row)) // self.scale
        self._tableau[place] = pivot_row
        self.scale = pivot
        self.members[place] = member
