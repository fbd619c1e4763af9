"""multivariate_normal remembers factors, and still gives NumPy's values, warnings and errors."""

from unittest import mock

import numpy as np
import pytest

import nnbitgen
from nnbitgen._methods import factors
from oracle import Pair

every_method = pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
NAN, INF = float("nan"), float("inf")
GOOD = [[2.0, 0.5], [0.5, 1.0]]


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    nnbitgen.fast_paths()
    monkeypatch.setattr(factors, "_recent", ())


@every_method
@pytest.mark.parametrize("length", [1, 2, 3, 17, 70])
def test_values(method, length, own_path):
    pair, root = Pair(1), np.random.default_rng(length).normal(size=(length, 2 * length))
    for covariance in (root @ root.T, np.asfortranarray(root @ root.T + np.eye(length))):
        for size in (None, 1, 2, 333, (4, 5), [2, 1], 0, (), np.int8(3)):
            pair.check_valid("multivariate_normal", root[:, 0], covariance, size, method=method)


@every_method
def test_a_covariance_is_factored_once_and_known_by_its_bytes(method, own_path):
    rng, covariance = nnbitgen.default_rng(1), np.array(GOOD)
    with mock.patch.object(np.linalg, method, wraps=getattr(np.linalg, method)) as factoring:
        for same in (covariance, GOOD, covariance.astype("f4"), covariance):
            rng.multivariate_normal([0, 0], same, method=method)
        assert factoring.call_count == 1
        covariance *= 1e6
        assert rng.multivariate_normal([0, 0], covariance, 50, method=method).std() > 100
        rng.multivariate_normal([0, 0], GOOD, method=method)
        assert factoring.call_count == 2


def test_what_is_remembered_is_bounded(monkeypatch):
    rng = nnbitgen.default_rng(1)
    for scale in range(1, 30):
        rng.multivariate_normal([0], [[scale]])
    assert len(factors._recent) == factors.MOST_REMEMBERED
    monkeypatch.setattr(factors, "MOST_BYTES", 4000)
    for length in (10, 11, 12, 30):
        rng.multivariate_normal(np.zeros(length), np.eye(length))
        held = [len(entry.key[2]) + entry.factor.nbytes for entry in factors._recent]
        assert 1600 <= sum(held) <= 4000


@every_method
@pytest.mark.parametrize("faults", ["ignore", "warn", "raise"])
def test_warnings_and_errors_come_every_time(method, faults):
    covariances = [GOOD, [[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[1, 1], [1, 1]], np.zeros((2, 2))]
    covariances += [[[1, 0], [0, x]] for x in (-1e-9, -1e-7, NAN, 1e308, 1e300, 1e-320, 1j)]
    covariances += [[[1, 1e-305], [1e-305, 1]], [[1, 0]], [1, 1], np.eye(3), [[1], [1, 2]], "ab"]
    pair = Pair(2)
    with np.errstate(all=faults):
        for covariance in covariances:
            for check in ("ignore", "warn", "raise", "warn", "other", None):
                for tol in (1e-8, 1e-6, 0.0, -1.0, 1, NAN):
                    pair.call(
                        "multivariate_normal", [1, 2], covariance, 2, check, tol, method=method
                    )
        for mean in ([INF, NAN], [1.8e308, 0], [1j, 0], [], [[0, 0]], 0, [True, False], [None, 0]):
            pair.call("multivariate_normal", mean, GOOD, method=method)
    pair.check("multivariate_normal", [0, 0], GOOD, method="other")
    pair.check("multivariate_normal", np.ma.array([1, 2], mask=[0, 1]), np.ma.array(GOOD))
