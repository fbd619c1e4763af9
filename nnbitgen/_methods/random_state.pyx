"""The public RandomState, put together from its methods."""

import copyreg

import numpy as np

from nnbitgen._methods import legacy_arrangements, legacy_distributions
from nnbitgen.generators._neural import NeuralBitGen

from nnbitgen._methods.engine cimport Engine
from nnbitgen._methods.normal_cache cimport cache_within, legacy_engine, new_engine
from nnbitgen._stream.base cimport BufferedBitGenerator


cdef object Base = np.random.RandomState

PATHS = legacy_distributions.PATHS | legacy_arrangements.PATHS


cdef int set_cache(state, int held, double value) except -1:
    cdef Engine engine = legacy_engine(state)
    with state._bit_generator.lock:
        if engine.stream == NULL:
            Base.set_state(state, {**state._bit_generator.state, "has_gauss": held, "gauss": value})
        else:  # setting the state would restart the count of laps
            cache_within(state).held, cache_within(state).value = held, value
    return 0


class RandomState(legacy_distributions.LegacyDistributions, legacy_arrangements.LegacyArrangements):
    """RandomState(seed=None)

    A fast `numpy.random.RandomState` on a `NeuralBitGen`.

    Every sequence of calls returns what ``np.random.RandomState(NeuralBitGen(seed))`` would, and
    leaves the same state. Those are not the values of ``np.random.RandomState(seed)``.

    Parameters
    ----------
    seed : None, int, array_like of ints, SeedSequence or BitGenerator
        A bit generator is wrapped. Over one that is not nnbitgen's, NumPy's own code runs.

    See Also
    --------
    patch_numpy_random
    """

    __slots__ = ("__weakref__", "_engine")
    __module__ = "nnbitgen"

    def __init__(self, seed=None):
        bit_generator = seed if hasattr(seed, "capsule") else NeuralBitGen(seed)
        engine = new_engine(RandomState, bit_generator)
        Base(bit_generator)  # NumPy's __init__ would refuse it only after changing `self`
        Base.__init__(self, bit_generator)
        self._engine = engine

    def seed(self, seed=None):
        """Start again, as a new bit generator of the same class would with this seed."""
        bit_generator = self._bit_generator
        if isinstance(bit_generator, BufferedBitGenerator):
            with bit_generator.lock:
                BufferedBitGenerator.__init__(bit_generator, seed)
                set_cache(self, False, 0)
        elif isinstance(bit_generator, np.random.MT19937):
            Base.seed(self, seed)
        else:
            Base.set_state(self, type(bit_generator)(seed).state)

    def __reduce__(self):
        position = Base.get_state(self, legacy=False)
        slots = {
            name: getattr(self, name)
            for name in copyreg._slotnames(type(self))
            if name != "_engine" and hasattr(self, name)
        }
        state = (position["has_gauss"], position["gauss"], getattr(self, "__dict__", {}), slots)
        if type(self) is RandomState:
            return RandomState, (self._bit_generator,), state
        # A subclass's own __new__ and __init__ may take anything, so they are passed by.
        return copyreg._reconstructor, (type(self), RandomState, self._bit_generator), state

    def __setstate__(self, state):
        if not (type(state) is tuple and len(state) == 4):  # NumPy's tuples have 3 or 5 items
            return Base.__setstate__(self, state)
        held, value, attributes, slots = state
        set_cache(self, held, value)
        if attributes != {}:
            vars(self).update(attributes)
        for name, value in slots.items():
            object.__setattr__(self, name, value)


for _name in {"rand", "randn", "random", *PATHS}:
    _method = getattr(RandomState, _name)
    _method.__doc__ = getattr(Base, _name).__doc__
    _method.__module__, _method.__qualname__ = "nnbitgen", f"RandomState.{_name}"
    setattr(RandomState, _name, _method)
