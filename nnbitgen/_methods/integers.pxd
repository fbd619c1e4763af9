from nnbitgen._methods.engine cimport Engine


# Each returns None, having drawn nothing, if the call is NumPy's. RandomState's draws are `masked`.
cdef object draw_integers(Engine engine, low, high, size, dtype, bint endpoint, bint masked)
cdef object draw_bytes(Engine engine, length)
