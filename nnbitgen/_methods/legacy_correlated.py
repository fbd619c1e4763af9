"""RandomState's `multivariate_normal`, with the covariance's factor remembered."""

from typing import Any

import numpy as np

from nnbitgen._methods.factors import Matrix, _rebuilds, factor_of


def by_right_vectors(covariance: Matrix, tol: float | None) -> tuple[Matrix, bool]:
    _, values, right = np.linalg.svd(covariance)
    return np.sqrt(values)[:, None] * right, _rebuilds(covariance, values, right, tol)


def correlated(
    state: np.random.RandomState, mean: Any, cov: Any, size: Any, check_valid: Any, tol: Any
) -> Matrix | None:
    """Return the values, or None, having drawn nothing, if they are NumPy's to draw."""
    shape = () if size is None else size if type(size) is tuple else (size,)
    if not all(type(length) is int and length > 0 for length in shape):
        return None
    if type(check_valid) is not str or check_valid not in ("warn", "raise", "ignore"):
        return None
    if type(tol) is not float or not 0 <= tol <= 1e8:
        return None
    mean, cov = np.array(mean), np.array(cov)
    if mean.ndim != 1 or cov.shape != mean.shape * 2 or not mean.size:
        return None
    if mean.dtype.kind not in "fi" or cov.dtype.kind not in "fi" or cov.itemsize > 8:
        return None
    cov = cov.astype(np.float64, copy=False)
    factor = factor_of(cov, by_right_vectors, None if check_valid == "ignore" else tol)
    if factor is None:
        return None
    shape += mean.shape
    rows: Matrix = np.dot(state.standard_normal(shape).reshape(-1, mean.size), factor)
    rows += mean
    return rows.reshape(shape)
