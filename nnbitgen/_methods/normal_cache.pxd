from cpython.object cimport PyObject_TypeCheck, PyTypeObject

from nnbitgen._methods.engine cimport Engine, engine_of
from nnbitgen._samplers.polar cimport NormalCache


cdef Py_ssize_t cache_offset  # 0 if the cache was not found
cdef PyTypeObject *numpys_class

cdef Engine new_engine(owner, bit_generator)


cdef inline NormalCache *cache_within(state) noexcept:
    """For an object whose `legacy_engine` has a stream. The bit generator's lock guards it."""
    return <NormalCache *>(<char *><void *>state + cache_offset)


cdef inline Engine legacy_engine(state):
    if not PyObject_TypeCheck(state, numpys_class):
        raise TypeError(f"this is a method of RandomState, not of {type(state).__name__}")
    cdef Engine engine = engine_of(state)
    if engine.stream != NULL and cache_within(state).bitgen.state != engine.stream:
        # np.random.set_bit_generator changes it behind our back.
        engine = state._engine = new_engine(engine.owner, state._bit_generator)
    return engine
