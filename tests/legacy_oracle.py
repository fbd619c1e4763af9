"""As oracle.py, scripted.py and handovers.py, for RandomState."""

from contextlib import contextmanager
from unittest import mock

import numpy as np

import nnbitgen
from nnbitgen._methods import fallback
from nnbitgen._methods.random_state import PATHS
from oracle import Pair
from scripted import Scripted, ScriptedPair

ACCELERATED = sorted({*PATHS, "rand", "randn", "random"})


def check_paths():
    return {name: path.check(nnbitgen.RandomState) for name, path in PATHS.items()}


class LegacyPair(Pair):
    def __init__(self, seed=0, bit_generator=nnbitgen.NeuralBitGen):
        self.ours = nnbitgen.RandomState(bit_generator(seed))
        self.numpys = np.random.RandomState(bit_generator(seed))

    def check_state(self):
        states = [each.get_state(legacy=False) for each in (self.ours, self.numpys)]
        np.testing.assert_equal(*states)


class LegacyScripted(Scripted):
    def run(self, *args, **options):
        self.rng.set_state(self.start)  # which empties the cache
        return super().run(*args, **options)

    def next_draws(self):
        return self.rng.standard_normal(), self.source.random_raw()


class LegacyScriptedPair(ScriptedPair):
    def __init__(self):
        check_paths()
        self.ours = LegacyScripted(nnbitgen.RandomState)
        self.numpys = LegacyScripted(np.random.RandomState)


@contextmanager
def own_methods_only():
    """A call that is left to NumPy's method fails."""
    check_paths()  # the checks on first use are no handovers
    with mock.patch.object(fallback, "Legacy", None):
        yield
