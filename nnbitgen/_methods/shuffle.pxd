from nnbitgen._methods.engine cimport Engine


cdef bint shuffle_in_place(Engine engine, x, axis) except -1
cdef object permuted_copy(Engine engine, x, axis)
