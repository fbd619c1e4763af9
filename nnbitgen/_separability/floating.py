"""Solvers in floating point. They are quick and can be wrong, so their answers are only guesses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NEWTON_STEPS = 60
_RIDGE = 1e-6


class Guess(NamedTuple):
    """A vector that may separate the signed rows, and the rows that decide the matter."""

    normal: Floats
    support: NDArray[np.intp]


def guesses(rows: NDArray[np.int8]) -> Iterator[Guess]:
    """Yield the answers of SciPy's solvers, quickest first; none without SciPy."""
    centred = _centred(rows)
    for solver in (_least_distance, _linear_program):
        try:
            for normal, support in solver(centred):
                if np.isfinite(normal).all():
                    yield Guess(_uncentred(normal), support)
        except ImportError:
            return
        except (RuntimeError, ValueError):  # too many iterations, or a singular matrix
            continue


def any_normal(rows: NDArray[np.int8]) -> Floats | None:
    """Look for a separating vector, whatever its margin, quickly and with NumPy alone.

    This is Newton's method on the squares of what each row's product lacks of 1.
    """
    centred = _centred(rows)
    normal, products = np.zeros(rows.shape[1]), np.zeros(len(rows))
    ridge = _RIDGE * np.eye(len(normal))
    for _ in range(_NEWTON_STEPS):
        short = centred[products < 1]
        step = np.linalg.solve(short.T @ short + ridge, short.sum(axis=0)) - normal
        change = centred @ step
        lengths = 0.5 ** np.arange(8)
        lacks = np.maximum(1 - products - lengths[:, None] * change, 0)
        length = lengths[np.argmin((lacks * lacks).sum(axis=1))]
        normal += length * step
        products += length * change
        if products.min() > 0:
            return _uncentred(normal)
    return None


def _centred(rows: NDArray[np.int8]) -> Floats:
    """Centre the cube on the origin, where a wide margin means small weights."""
    centred = 2 * rows - rows[:, -1:]
    return centred.astype(np.float64)


def _uncentred(normal: Floats) -> Floats:
    weights, bias = normal[:-1], normal[-1]
    return np.append(2 * weights, bias - weights.sum())


def _least_distance(rows: Floats) -> Iterator[Guess]:
    """Find the shortest normal whose products with the rows all reach 1."""
    from scipy.optimize import nnls

    system = np.vstack([rows.T, np.ones(len(rows))])
    target = np.append(np.zeros(rows.shape[1]), 1.0)
    multiples = nnls(system, target)[0]
    support = np.flatnonzero(multiples > 0)
    yield Guess(multiples @ rows, support)
    # The same direction, more slowly, with twice as many correct digits.
    normal = np.linalg.lstsq(rows[support], np.ones(len(support)))[0]
    yield Guess(normal.astype(np.float64), support)


def _linear_program(rows: Floats) -> Iterator[Guess]:
    """Maximize the least product with a row, over normals in the unit box."""
    from scipy.optimize import linprog

    height, width = rows.shape
    result = linprog(
        np.append(np.zeros(width), -1.0),
        A_ub=np.hstack([-rows, np.ones((height, 1))]),
        b_ub=np.zeros(height),
        # Left to its default, linprog would allow no negative weight.
        bounds=[(-1.0, 1.0)] * width + [(None, None)],
        method="highs-ds",
        options={"presolve": False, "maxiter": 50 * width},
    )
    if result.status == 0 and result.x is not None:
        yield Guess(result.x[:width], np.flatnonzero(result.ineqlin.marginals < 0))
