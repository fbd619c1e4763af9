"""Scratch memory does not grow with the size of a call."""

import tracemalloc

import numpy as np
import pytest

import nnbitgen
from regimes import PARAMETER_COUNTS, REGIMES

COUNT = 1_200_000  # so that even a byte for each value would show


@pytest.mark.parametrize("method", [*PARAMETER_COUNTS, "integers", "random", "standard_normal"])
def test_memory_beyond_the_result_is_under_a_megabyte(method, own_path):
    regime = next(regime for regime in REGIMES if regime.method == method and not regime.options)
    rng = nnbitgen.default_rng(1)
    calls = [regime.call(rng, COUNT)]
    if regime.takes_arrays:
        # Narrow types, which must not be converted all at once.
        args, _ = regime.call(rng, 1000, arrays=True)
        narrow = [np.asarray(a, "f4" if np.asarray(a).dtype.kind == "f" else "i4") for a in args]
        calls.append(([np.resize(arg, COUNT) for arg in narrow], {}))
    for args, kwargs in calls:
        tracemalloc.start()
        try:
            result = getattr(rng, method)(*args, **kwargs)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert 0 <= peak - result.nbytes < 2**20
