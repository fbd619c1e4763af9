"""Runs a job on a stream: the check on first use, the lock, the GIL, signals and threads."""

from sys import is_finalizing

from nnbitgen._checks import integer
from nnbitgen._methods import selfcheck

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.time cimport time, time_t

from nnbitgen._methods.threads cimport MOST_THREADS, share_out
from nnbitgen._samplers.job cimport begin, finish, some
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen._stream.lock cimport hold, let_go


cdef enum:
    # The most items between looks at the clock, for each word of a refill. It is a multiple of 32,
    # so that items smaller than a draw never end in the middle of one.
    ITEMS_A_REFILL_WORD = 512

cdef object finalizing = is_finalizing  # a module's own names may be gone by then


@cython.final
cdef class Path:
    """One accelerated method, with a function that lists the calls by which it is checked."""

    def __init__(self, str method, probes):
        self.method = method
        self.probes = probes

    cpdef bint check(self, owner) except -1:
        """Return whether this agrees with NumPy in the class `owner`, finding out only once."""
        if self.status == UNCHECKED and not finalizing():
            agrees = selfcheck.agrees(owner, self.method, self.probes())
            self.status = AGREES if agrees else HANDED_OVER
        return self.status == AGREES


cdef struct Filling:
    Stream *stream
    Job *job
    char *out
    size_t left
    size_t left_in_stretch
    NextStretch next_stretch
    void *context
    size_t grain
    bint needs_gil


cdef inline Filling plain_filling(Job *job, void *out, size_t count) noexcept:
    return Filling(NULL, job, <char *>out, count, count, NULL, NULL, 0, False)


cdef void advance(Filling *filling, bint timed) noexcept nogil:
    """Fill to the end or, if `timed`, until the clock's second changes."""
    cdef size_t made, most = ITEMS_A_REFILL_WORD * (BUFFER_WORDS - filling.stream.first)
    cdef time_t second = time(NULL) if timed else 0
    while filling.left and not filling.job.out_of_memory:
        if not filling.left_in_stretch:
            filling.left_in_stretch = filling.next_stretch(filling.context, filling.job)
        made = some(filling.stream, filling.job, filling.out, min(filling.left_in_stretch, most))
        filling.out += made * filling.job.item_size
        filling.left -= made
        filling.left_in_stretch -= made
        if timed and time(NULL) != second:
            return


cdef int complete(Filling *filling) except -1:
    if not begin(filling.job, filling.left):
        raise MemoryError
    try:
        if filling.left * filling.job.length < WORTH_RELEASING_GIL:
            advance(filling, False)
        while filling.left and not filling.job.out_of_memory:
            # Ctrl-C is heard once a second: taking the GIL back can cost milliseconds.
            if filling.needs_gil:
                advance(filling, True)
            else:
                with nogil:
                    advance(filling, True)
            if filling.left:
                PyErr_CheckSignals()
    finally:
        finish(filling.job)
    if filling.job.out_of_memory:
        raise MemoryError("there is not enough memory for this distribution's working space")
    return 0


@cython.final
cdef class Engine:
    """The access that an instance of the class `owner` has to its bit generator's stream."""

    def __cinit__(self, owner, bit_generator, threads):
        self.owner = owner
        self.threads = integer(threads, "threads", 1, MOST_THREADS)
        if isinstance(bit_generator, BufferedBitGenerator):
            self.source = bit_generator
            self.source._require_seeded()
            self.lock = self.source.lock
            self.stream = self.source.stream

    cdef int run(self, Job *job, void *out, size_t count) except -1:
        """Write `count` items. Array parameters are contiguous."""
        return self.run_in_grains(job, out, count, job.sampler != NULL)

    cdef int run_in_grains(self, Job *job, void *out, size_t count, size_t grain) except -1:
        """As `run`, for a job that keeps nothing but its place in the stream from each multiple
        of `grain` items to the next, so that threads may share it. A grain of 0 promises nothing.
        """
        cdef Filling filling = plain_filling(job, out, count)
        filling.grain = grain
        return complete_locked(self, &filling)

    cdef int run_with_gil(self, Job *job, void *out, size_t count) except -1:
        """As `run`, for a job that moves Python objects."""
        cdef Filling filling = plain_filling(job, out, count)
        filling.needs_gil = True
        return complete_locked(self, &filling)

    cdef int run_stretches(
        self, Job *job, void *out, size_t count, NextStretch next_stretch, void *context
    ) except -1:
        cdef Filling filling = plain_filling(job, out, count)
        filling.left_in_stretch, filling.next_stretch, filling.context = 0, next_stretch, context
        return complete_locked(self, &filling)


cdef inline int complete_locked(Engine engine, Filling *filling) except -1:
    cdef size_t done
    filling.stream = engine.stream
    hold(engine.lock)
    try:
        if engine.threads > 1 and filling.next_stretch == NULL:
            done = share_out(engine.stream, filling.job, filling.out, filling.left, engine.threads)
            filling.out += done * filling.job.item_size
            filling.left -= done
            filling.left_in_stretch -= done
        complete(filling)
    finally:
        let_go(engine.lock)
    return 0
