from nnbitgen._methods.engine cimport Engine


cdef object NUMPYS  # in place of a result, since a chosen item may be None

# RandomState's draws are `masked`; its even ones without replacement are left to NumPy.
cdef object choose(Engine engine, a, size, replace, p, axis, shuffle, bint masked)
