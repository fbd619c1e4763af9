cimport cython
from cpython.object cimport Py_TYPE, PyObject

from nnbitgen._methods.threads cimport Sharing
from nnbitgen._samplers.job cimport Job, Sampler
from nnbitgen._stream.base cimport BufferedBitGenerator
from nnbitgen._stream.buffer cimport Stream
from nnbitgen._stream.lock cimport Lock


cdef enum:
    WORTH_RELEASING_GIL = 512  # items; fewer take less time than handing the GIL over
    OWNERS = 2  # Generator and RandomState

cdef enum Status:
    UNCHECKED
    AGREES
    HANDED_OVER

# Where the instances of a class keep their engines.
cdef struct Slot:
    PyObject *owner
    Py_ssize_t offset

cdef Slot slots[OWNERS]

# Aims a job's array parameters at their next contiguous stretch, and returns its length.
ctypedef size_t (*NextStretch)(void *context, Job *job) noexcept nogil


@cython.final
cdef class Path:
    cdef readonly str method
    cdef readonly object probes
    cdef const Sampler *sampler  # NULL, if it is not a distribution's
    cdef Status status

    cpdef bint check(self, owner) except -1


@cython.final
cdef class Engine:
    cdef BufferedBitGenerator source
    cdef Stream *stream  # NULL for anyone else's bit generator
    cdef Lock lock
    cdef object owner
    cdef public Sharing sharing
    cdef public bint on_probation

    cdef inline bint takes(self, Path path) except -1:
        if self.stream == NULL:
            return False
        return path.status == AGREES or self.on_probation or path.check(self.owner)

    cdef inline bint keeps(self, generator, str method) except -1:
        """Whether the generator has not overridden this method of the owner's."""
        if type(generator) is self.owner:
            return True
        return getattr(getattr(generator, method), "__func__", None) is getattr(self.owner, method)

    cdef int run(self, Job *job, void *out, size_t count) except -1
    cdef int run_in_grains(self, Job *job, void *out, size_t count, size_t grain) except -1
    cdef int run_with_gil(self, Job *job, void *out, size_t count) except -1
    cdef int run_stretches(
        self, Job *job, void *out, size_t count, NextStretch next_stretch, void *context
    ) except -1


cdef inline Engine engine_of(generator):
    cdef PyObject *found = NULL
    cdef int i
    for i in range(OWNERS):
        if <PyObject *>Py_TYPE(generator) == slots[i].owner:
            found = (<PyObject **>(<char *><PyObject *>generator + slots[i].offset))[0]
            break
    engine = generator._engine if found == NULL else <object>found
    if type(engine) is not Engine:
        raise TypeError("this generator's engine has been replaced")
    return <Engine>engine
