"""What takes the place of one of ``np.random``'s functions."""

import functools

cimport cython
from cpython.object cimport PyObject


cdef extern from "Python.h":
    ctypedef object (*vectorcallfunc)(object, PyObject *const *, size_t, PyObject *)
    object PyObject_Vectorcall(object, PyObject *const *, size_t, PyObject *)
    const unsigned long Py_TPFLAGS_HAVE_VECTORCALL

    ctypedef struct TypeSlots "PyTypeObject":
        Py_ssize_t tp_vectorcall_offset
        unsigned long tp_flags


@cython.final
@cython.no_gc_clear
cdef class StandIn:
    """Calls `function`, but is equal to `original`.

    Numba knows ``np.random.rand`` by looking it up in a dict, which it fills when it first
    compiles. Anything unequal would stop it from compiling, either during a patch or after one.
    """

    cdef vectorcallfunc call
    cdef object function, original, __weakref__
    cdef dict __dict__

    def __cinit__(self, function, original, owner):
        self.call, self.function, self.original = forward, function, original
        functools.update_wrapper(self, function)
        self.__self__ = owner

    def __call__(self, *args, **kwargs):
        return self.function(*args, **kwargs)

    def __eq__(self, other):
        if type(other) is StandIn:
            other = (<StandIn>other).original
        return other is self.original

    def __hash__(self):
        return hash(self.original)

    def __reduce__(self):
        return getattr, (self.__self__, self.__name__)

    def __repr__(self):
        return f"<{self.__name__} of {self.__self__!r}>"


cdef object forward(stand_in, PyObject *const *args, size_t count, PyObject *names):
    return PyObject_Vectorcall((<StandIn>stand_in).function, args, count, names)


# `__call__` packs its arguments, which takes as long as a draw. Cython cannot declare these slots.
cdef StandIn example = StandIn(hash, hash, None)
(<TypeSlots *>StandIn).tp_vectorcall_offset = <char *>&example.call - <char *><PyObject *>example
(<TypeSlots *>StandIn).tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL
