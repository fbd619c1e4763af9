"""The public Generator, put together from its methods."""

import copyreg
import sys

import numpy as np

from nnbitgen._methods import arrangements, distributions
from nnbitgen._methods.engine import Engine
from nnbitgen.generators._neural import NeuralBitGen

Base = np.random.Generator
PATHS = distributions.PATHS | arrangements.PATHS

cdef dict MODULES = sys.modules
cdef bint numba_told = False


cdef inline int tell_numba() except -1:
    """Numba loads extensions when it first compiles, but typed lists need ours before that."""
    global numba_told
    if not numba_told and "numba.core.entrypoints" in MODULES:
        numba_told = True
        getattr(MODULES["numba.core.entrypoints"], "init_all", bool)()
    return 0


class Generator(distributions.Distributions, arrangements.Arrangements):
    """Generator(bit_generator, *, threads=1)

    A `numpy.random.Generator` that gives the same values, faster.

    Every sequence of calls returns what ``np.random.Generator(bit_generator)`` would, and leaves
    the same state. Over a bit generator that is not nnbitgen's, it runs NumPy's own code.

    Parameters
    ----------
    bit_generator : BitGenerator
    threads : int, optional
        How many threads may share a large fill with scalar parameters: from 1 to 1024, or -1 for
        every core that the process may use. The values and the final state do not depend on it.

    See Also
    --------
    default_rng, fast_paths
    """

    __slots__ = ("__weakref__", "_engine")
    __module__ = "nnbitgen"

    def __init__(self, bit_generator, *, threads=1):
        tell_numba()
        engine = Engine(Generator, bit_generator, threads)
        Base(bit_generator)  # NumPy's __init__ would refuse it only after changing `self`
        Base.__init__(self, bit_generator)
        self._engine = engine

    @property
    def threads(self):
        """How many threads a large fill may use; -1 means every core."""
        return self._engine.threads

    def __reduce__(self):
        slots = {
            name: getattr(self, name)
            for name in copyreg._slotnames(type(self))
            if name != "_engine" and hasattr(self, name)
        }
        state = (self.threads, getattr(self, "__dict__", {})) + ((slots,) if slots else ())
        if type(self) is Generator:
            return Generator, (self.bit_generator,), state
        # A subclass's own __new__ and __init__ may take anything, so they are passed by.
        return copyreg._reconstructor, (type(self), Generator, self.bit_generator), state

    def __setstate__(self, state):
        if isinstance(state, dict):
            return Base.__setstate__(self, state)
        threads, attributes, *slots = state
        engine = Engine(Generator, self.bit_generator, threads)
        if attributes != {}:
            vars(self).update(attributes)
        for name, value in dict(*slots).items():
            object.__setattr__(self, name, value)
        self._engine = engine

    def spawn(self, n_children):
        children = Base.spawn(self, n_children)
        for child in children:
            child._engine = Engine(Generator, child.bit_generator, self.threads)
        return children


for _name in {"spawn"} | {path.method for path in PATHS.values()}:
    _method = getattr(Generator, _name)
    _method.__doc__ = getattr(Base, _name).__doc__
    _method.__module__, _method.__qualname__ = "nnbitgen", f"Generator.{_name}"
    setattr(Generator, _name, _method)


def fast_paths():
    """Return which accelerated methods are in use with the installed NumPy.

    Returns
    -------
    dict of str to bool
        False for a method whose values differ from this NumPy's, and which NumPy runs instead.
    """
    in_use = {}
    for path in PATHS.values():
        in_use[path.method] = path.check(Generator) and in_use.get(path.method, True)
    return dict(sorted(in_use.items()))


def default_rng(seed=None, *, threads=1):
    """Return a fast `Generator` on a `NeuralBitGen`.

    Parameters
    ----------
    seed : None, int, array_like of ints, SeedSequence, BitGenerator, Generator or RandomState
        As for `numpy.random.default_rng`. A bit generator is wrapped, as is a `RandomState`'s.
        A `Generator` is returned as it is; with other `threads` than 1, its bit generator is
        wrapped.
    threads : int, optional
        See `Generator`.

    Examples
    --------
    >>> nnbitgen.default_rng(0).random()
    0.9893786600078359
    """
    if isinstance(seed, Base):
        if type(threads) is int and threads == 1:
            return seed
        seed = seed.bit_generator
    elif isinstance(seed, np.random.RandomState):
        seed = seed._bit_generator
    elif not hasattr(seed, "capsule"):
        seed = NeuralBitGen(seed)
    return Generator(seed, threads=threads)


default_rng.__module__ = fast_paths.__module__ = "nnbitgen"
