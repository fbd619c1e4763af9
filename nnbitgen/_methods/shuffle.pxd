from nnbitgen._methods.engine cimport Engine


# Each returns False or None, having drawn nothing, if the call is NumPy's.
cdef bint shuffle_in_place(Engine engine, x, axis) except -1
cdef object shuffled_copy(Engine engine, x, axis)
cdef object permuted_apart(Engine engine, x, axis, out)
