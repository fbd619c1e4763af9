"""Finds the cached normal value inside NumPy's `RandomState`, so that our samplers use that one.

Inherited methods, `get_state` and `set_state` then need no help. NumPy does not publish the
object's layout, so the place is found by trial, and confirmed by reading and by writing. Without
it every method is NumPy's.
"""

import numpy as np

from nnbitgen.generators._neural import NeuralBitGen

from libc.stdint cimport uintptr_t
from numpy.random.bit_generator cimport bitgen_t

from nnbitgen._stream.base cimport BufferedBitGenerator


cdef Py_ssize_t find_cache() except -1:
    cdef BufferedBitGenerator source = NeuralBitGen(0)
    trial = np.random.RandomState(source)
    cdef int marked = 0x5EED
    cdef double value = 0.1234
    trial.set_state({**source.state, "has_gauss": marked, "gauss": value})
    cdef uintptr_t start = <uintptr_t><void *>trial, size = type(trial).__basicsize__, offset
    cdef NormalCache *cache
    for offset in range(0, size - sizeof(NormalCache) + 1, sizeof(void *)):
        cache = <NormalCache *>(start + offset)
        if cache.held != marked or cache.value != value:
            continue
        if <uintptr_t>cache.bitgen - start > size - sizeof(bitgen_t):
            continue
        cache.value = -value
        drawn = trial.standard_normal()
        if drawn == -value and cache.held == cache.value == 0:
            return offset if cache.bitgen.state == source.stream else 0
    return 0


cdef object kept_class = np.random.RandomState
numpys_class = <PyTypeObject *>kept_class
cache_offset = find_cache()


cdef Engine new_engine(owner, bit_generator):
    # Threads could not share the cache.
    return Engine(owner, bit_generator if cache_offset else None, 1)
