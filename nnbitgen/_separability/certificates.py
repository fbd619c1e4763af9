"""The two proofs of a verdict. Whichever solver proposed one, it is checked here."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arithmetic import Integers, exact_product
from .inputs import Bits


@dataclass(frozen=True)
class Mixture:
    """A convex combination of points of one class.

    Attributes
    ----------
    indices : tuple of int
        Where the points stand in the data.
    points : tuple of tuple of int
        The points themselves.
    coefficients : tuple of Fraction
        One for each point. They are positive, and add up to 1.
    """

    indices: tuple[int, ...]
    points: tuple[tuple[int, ...], ...] = field(repr=False)
    coefficients: tuple[Fraction, ...] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes in JSON's types, with each fraction as a string like "2/3"."""
        return {
            "indices": list(self.indices),
            "points": [list(point) for point in self.points],
            "coefficients": [str(coefficient) for coefficient in self.coefficients],
        }


@dataclass(frozen=True)
class Overlap:
    """Proof that no threshold function fits: a point in the convex hulls of both classes.

    Attributes
    ----------
    ones, zeros : Mixture
        That point as a combination of points labelled 1, and of points labelled 0.
    """

    ones: Mixture
    zeros: Mixture

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes in JSON's types."""
        return {"ones": self.ones.to_dict(), "zeros": self.zeros.to_dict()}


@dataclass(frozen=True)
class Separation:
    """Whether a threshold function fits some labelled points, with the proof.

    Attributes
    ----------
    separable : bool
        Whether one fits.
    weights : tuple of int or None
        If so, its weights: a label is 1 just where the weighted sum reaches `threshold`.
    threshold : int or None
        If so, its threshold.
    overlap : Overlap or None
        If not, points of the two classes whose convex hulls meet.
    """

    separable: bool
    weights: tuple[int, ...] | None = None
    threshold: int | None = None
    overlap: Overlap | None = None


def signed_rows(points: Bits, labels: Bits) -> NDArray[np.int8]:
    """Return ``(point, 1)`` for each label of 1, and its negative for each label of 0.

    By Gordan's theorem, either some vector has a positive product with every row (weights and a
    negated threshold), or a non-negative combination of the rows is zero (the hulls meet).
    """
    rows = np.ones((len(points), points.shape[1] + 1), np.int8)
    rows[:, :-1] = points
    rows *= 2 * labels.astype(np.int8)[:, None] - 1
    return rows


def separates(normal: Integers, rows: NDArray[np.int8]) -> bool:
    """Tell whether `normal` has a positive product with every row."""
    return bool((exact_product(rows, normal) > 0).all())


def cancels(multiples: Integers, rows: NDArray[np.int8]) -> bool:
    """Tell whether `multiples` are non-negative, not all zero, and add the rows up to zero."""
    if (multiples < 0).any() or not multiples.any():
        return False
    return not exact_product(rows.T, multiples).any()


def checked_weights(weights: Integers, points: Bits, labels: Bits) -> Separation | None:
    """Complete `weights` with a threshold midway between the classes, if there is a gap."""
    sums = exact_product(points, weights)
    below, above = int(sums[labels == 0].max()), int(sums[labels == 1].min())
    if below >= above:
        return None
    return Separation(True, tuple(map(int, weights)), (below + above + 1) // 2)


def checked_overlap(
    indices: NDArray[np.intp], multiples: Integers, points: Bits, labels: Bits
) -> Separation | None:
    """Turn `multiples` of the points at `indices` into an overlap, if they make one."""
    if not cancels(multiples, signed_rows(points[indices], labels[indices])):
        return None
    total = int(multiples.sum()) // 2

    def mixture(label: int) -> Mixture:
        used = np.flatnonzero((labels[indices] == label) & (multiples > 0))
        used = used[np.argsort(indices[used])]
        return Mixture(
            tuple(indices[used].tolist()),
            tuple(map(tuple, points[indices[used]].tolist())),
            tuple(Fraction(int(multiple), total) for multiple in multiples[used]),
        )

    return Separation(False, overlap=Overlap(mixture(1), mixture(0)))
