"""SciPy's solvers. They are quick and can be wrong, so their answers are only guesses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Guess(NamedTuple):
    """A vector that may separate the signed rows, and the rows that decide the matter."""

    normal: Floats
    support: NDArray[np.intp]


def guesses(rows: NDArray[np.int8]) -> Iterator[Guess]:
    """Yield the solvers' answers, quickest first; none without SciPy."""
    # With the cube centred on the origin, a wide margin means small weights.
    centred = rows.astype(np.float64)
    centred[:, :-1] = 2 * centred[:, :-1] - centred[:, -1:]
    for solver in (_least_distance, _linear_program):
        try:
            for normal, support in solver(centred):
                if np.isfinite(normal).all():
                    weights, bias = normal[:-1], normal[-1]
                    yield Guess(np.append(2 * weights, bias - weights.sum()), support)
        except ImportError:
            return
        except (RuntimeError, ValueError):  # too many iterations, or a singular matrix
            continue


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
