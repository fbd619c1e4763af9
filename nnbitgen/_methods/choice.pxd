from nnbitgen._methods.engine cimport Engine


cdef object NUMPYS

cdef object choose(Engine engine, a, size, replace, p, axis, shuffle)
