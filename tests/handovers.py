"""Shows whether nnbitgen's Generator has left a call to NumPy's own method."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

import nnbitgen
from nnbitgen._methods import fallback
from regimes import METHODS


@contextmanager
def numpys_methods(fail=True):
    """Yield a list that gains the name of each method handed over. With `fail`, the call fails."""
    nnbitgen.fast_paths()  # the checks on first use are no handovers
    handed_over = []

    def watched(name):
        def method(*args, **kwargs):
            handed_over.append(name)
            assert not fail, f"{name} was left to NumPy"
            return getattr(np.random.Generator, name)(*args, **kwargs)

        return method

    with mock.patch.object(
        fallback, "Numpys", type("Numpys", (), {n: watched(n) for n in METHODS})
    ):
        yield handed_over
    assert not (fail and handed_over), f"{handed_over} were left to NumPy"
