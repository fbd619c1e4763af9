"""The factors of covariance matrices, as NumPy finds them. The last few are remembered."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

MOST_REMEMBERED = 8
MOST_BYTES = 32 << 20  # in all: enough for one covariance of 1,400 rows and its factor

Matrix = np.ndarray[Any, np.dtype[np.floating[Any]]]
# Returns what multiplies rows of standard normals, and whether the covariance passes at `tol`.
Method = Callable[[Matrix, float | None], tuple[Matrix, bool]]


class Factored(NamedTuple):
    key: tuple[Method, float | None, bytes]
    factor: Matrix | None
    faults: set[str]  # of floating point, on the way


_recent: tuple[Factored, ...] = ()  # replaced whole, so that threads need no lock


def _rebuilds(covariance: Matrix, values: Matrix, right: Matrix, tol: float | None) -> bool:
    if tol is None:
        return True
    errors = np.abs(np.dot(right.T * values, right) - covariance)
    return bool((errors <= tol + tol * np.abs(covariance)).all())


def by_svd(covariance: Matrix, tol: float | None) -> tuple[Matrix, bool]:
    left, values, right = np.linalg.svd(covariance)
    return (left * np.sqrt(values)).T, _rebuilds(covariance, values, right, tol)


def by_eigh(covariance: Matrix, tol: float | None) -> tuple[Matrix, bool]:
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.sqrt(np.abs(values))).T, tol is None or bool(values.min() >= -tol)


def by_cholesky(covariance: Matrix, tol: float | None) -> tuple[Matrix, bool]:
    return np.linalg.cholesky(covariance).T, True


def factor_of(covariance: Matrix, method: Method, tol: float | None) -> Matrix | None:
    """Return None if NumPy would warn or raise. A `tol` of None passes any finite covariance."""
    global _recent
    key, recent = (method, tol, covariance.tobytes()), _recent
    for found in recent:
        if found.key == key:
            break
    else:
        found = _factored(covariance, key)
    if not recent or found is not recent[0]:
        _recent = _within_limits([found, *(other for other in recent if other is not found)])
    if found.faults and any(
        fault in found.faults and action != "ignore" for fault, action in np.geterr().items()
    ):
        return None
    return found.factor


def _factored(covariance: Matrix, key: tuple[Method, float | None, bytes]) -> Factored:
    faults: set[str] = set()

    def note(fault: str, _: Any) -> None:
        faults.add(fault.split()[0].removesuffix("flow"))  # as `np.geterr` names it

    method, tol, _ = key
    try:
        with np.errstate(all="call", call=note):
            factor, passes = method(covariance, tol)
    except np.linalg.LinAlgError:
        return Factored(key, None, faults)
    return Factored(key, factor if passes else None, faults)


def _within_limits(newest_first: list[Factored]) -> tuple[Factored, ...]:
    kept, room = [], MOST_BYTES
    for entry in newest_first[:MOST_REMEMBERED]:
        size = 2 * len(entry.key[2])
        if size <= room:
            kept.append(entry)
            room -= size
    return tuple(kept)
