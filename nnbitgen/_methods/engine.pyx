"""Runs a job on a stream: the check on first use, the lock, the GIL, signals and threads."""

from sys import is_finalizing

from nnbitgen._checks import integer
from nnbitgen._methods import selfcheck

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.time cimport time, time_t

from nnbitgen._methods.threads cimport EVERY_CORE, MOST_THREADS, STRETCH_BYTES, share_out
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
    size_t grain  # 0, unless threads may share the job
    bint needs_gil


cdef inline Filling plain_filling(Job *job, void *out, size_t count) noexcept:
    return Filling(NULL, job, <char *>out, count, count, NULL, NULL, 0, False)


cdef inline void note_made(Filling *filling, size_t made) noexcept nogil:
    filling.out += made * filling.job.item_size
    filling.left -= made
    filling.left_in_stretch -= made


cdef void advance(Filling *filling, bint timed) noexcept nogil:
    """Fill to the end or, if `timed`, until the clock's second changes."""
    cdef size_t wanted, most = ITEMS_A_REFILL_WORD * (BUFFER_WORDS - filling.stream.first)
    cdef time_t second = time(NULL) if timed else 0
    while filling.left and not filling.job.out_of_memory:
        if not filling.left_in_stretch:
            filling.left_in_stretch = filling.next_stretch(filling.context, filling.job)
        wanted = min(filling.left_in_stretch, most)
        note_made(filling, some(filling.stream, filling.job, filling.out, wanted))
        if timed and time(NULL) != second:
            return


cdef int advance_for_a_second(Filling *filling, Sharing *sharing) except -1:
    cdef Job *job = filling.job
    cdef size_t made
    if filling.grain and sharing.threads != 1 and filling.stream.skip != NULL:
        made = share_out(sharing, filling.stream, job, filling.out, filling.left, &filling.grain)
        note_made(filling, made)
    elif filling.needs_gil:
        advance(filling, True)
    else:
        with nogil:
            advance(filling, True)
    return 0


cdef int complete(Engine engine, Filling *filling) except -1:
    filling.stream = engine.stream
    hold(engine.lock)
    if not begin(filling.job, filling.left):
        let_go(engine.lock)
        raise MemoryError
    try:
        if filling.left * filling.job.length < WORTH_RELEASING_GIL:
            advance(filling, False)
        while filling.left and not filling.job.out_of_memory:
            # Ctrl-C is heard once a second: taking the GIL back can cost milliseconds.
            advance_for_a_second(filling, &engine.sharing)
            if filling.left:
                PyErr_CheckSignals()
    finally:
        finish(filling.job)
        let_go(engine.lock)
    if filling.job.out_of_memory:
        raise MemoryError("there is not enough memory for this distribution's working space")
    return 0


@cython.final
cdef class Engine:
    """The access that an instance of the class `owner` has to its bit generator's stream."""

    def __cinit__(self, owner, bit_generator, threads):
        self.owner = owner
        threads = integer(threads, "threads", None, MOST_THREADS)
        if threads < 1 and threads != EVERY_CORE:
            raise ValueError("threads must be at least 1, or -1 for every core")
        self.sharing = Sharing(threads, STRETCH_BYTES, 0, 0)
        if isinstance(bit_generator, BufferedBitGenerator):
            self.source = bit_generator
            self.source._require_seeded()
            self.lock = self.source.lock
            self.stream = self.source.stream

    @property
    def threads(self):
        return self.sharing.threads

    cdef int run(self, Job *job, void *out, size_t count) except -1:
        """Write `count` items. Array parameters are contiguous."""
        cdef bint alike = job.settings != NULL if job.sampler != NULL else job.item_bits != 0
        return self.run_in_grains(job, out, count, alike)

    cdef int run_in_grains(self, Job *job, void *out, size_t count, size_t grain) except -1:
        """As `run`, for a job that keeps nothing but its place in the stream from each multiple
        of `grain` items to the next, so that threads may share it. A grain of 0 promises nothing.
        """
        cdef Filling filling = plain_filling(job, out, count)
        filling.grain = grain
        return complete(self, &filling)

    cdef int run_with_gil(self, Job *job, void *out, size_t count) except -1:
        """As `run`, for a job that moves Python objects."""
        cdef Filling filling = plain_filling(job, out, count)
        filling.needs_gil = True
        return complete(self, &filling)

    cdef int run_stretches(
        self, Job *job, void *out, size_t count, NextStretch next_stretch, void *context
    ) except -1:
        cdef Filling filling = plain_filling(job, out, count)
        filling.left_in_stretch, filling.next_stretch, filling.context = 0, next_stretch, context
        return complete(self, &filling)
