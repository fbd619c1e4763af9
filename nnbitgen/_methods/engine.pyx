"""Runs a job on a stream: the check on first use, the lock, the GIL, signals and threads."""

from sys import is_finalizing
from types import MemberDescriptorType

from nnbitgen._checks import integer
from nnbitgen._methods import selfcheck

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport Py_INCREF
from cpython.time cimport monotonic_ns
from libc.stdint cimport int64_t

from nnbitgen._methods.threads cimport (
    EVERY_CORE,
    MOST_THREADS,
    SPELL_NS,
    STRETCH_BYTES,
    share_out,
)
from nnbitgen._samplers.job cimport begin, finish, some
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen._stream.lock cimport hold, let_go


cdef extern from *:
    """
    #include "structmember.h"
    #ifdef Py_GIL_DISABLED  /* where another thread may be replacing what a slot holds */
    #define slot_offset(member) 0
    #else
    #define slot_offset(member) (((PyMemberDescrObject *)(member))->d_member->offset)
    #endif
    """
    Py_ssize_t slot_offset(object member)

cdef enum:
    # The work between looks at the clock, in items for each word of a refill. It is a multiple of
    # 32, so that items smaller than a draw never end in the middle of one.
    ITEMS_A_REFILL_WORD = 64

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


cdef inline size_t items_between_looks(const Filling *filling) noexcept nogil:
    return ITEMS_A_REFILL_WORD * (BUFFER_WORDS - filling.stream.first)


cdef inline bint is_laborious(const Job *job) noexcept nogil:
    return job.sampler != NULL and job.sampler.laborious


cdef void advance(Filling *filling) noexcept nogil:
    """Fill to the end, or for a spell."""
    cdef Job *job = filling.job
    cdef size_t made, work = 0, most = items_between_looks(filling)
    cdef int64_t deadline = 0
    if 0 < job.item_bits < 32:
        most *= 32 // job.item_bits
    while filling.left and not job.out_of_memory:
        if work >= most:  # small fills never read the clock
            if not deadline:
                deadline = monotonic_ns() + SPELL_NS
            elif monotonic_ns() > deadline:
                return
            work = 0
        if not filling.left_in_stretch:
            filling.left_in_stretch = filling.next_stretch(filling.context, job)
        made = some(filling.stream, job, filling.out, min(filling.left_in_stretch, most))
        note_made(filling, made)
        work += most if is_laborious(job) else (made + 1) * job.length


cdef inline bint is_brief(const Filling *filling) noexcept:
    cdef size_t limit = min(<size_t>WORTH_RELEASING_GIL, items_between_looks(filling))
    return filling.left * filling.job.length < limit and not is_laborious(filling.job)


cdef int advance_for_a_spell(Filling *filling, Sharing *sharing) except -1:
    cdef Job *job = filling.job
    cdef size_t made
    if filling.grain and sharing.threads != 1 and filling.stream.skip != NULL:
        made = share_out(sharing, filling.stream, job, filling.out, filling.left, &filling.grain)
        note_made(filling, made)
    elif filling.needs_gil:
        advance(filling)
    else:
        with nogil:
            advance(filling)
    return 0


cdef int complete(Engine engine, Filling *filling) except -1:
    filling.stream = engine.stream
    hold(engine.lock)
    if not begin(filling.job, filling.left):
        let_go(engine.lock)
        raise MemoryError
    try:
        if is_brief(filling):
            advance(filling)
        while filling.left and not filling.job.out_of_memory:
            advance_for_a_spell(filling, &engine.sharing)
            if filling.left:
                PyErr_CheckSignals()
    finally:
        finish(filling.job)
        let_go(engine.lock)
    if filling.job.out_of_memory:
        raise MemoryError("there is not enough memory for this distribution's working space")
    return 0


cdef int note_slot(owner) except -1:
    """Let `engine_of` read the slot `_engine` of this class's instances without looking it up."""
    cdef int i
    for i in range(OWNERS):
        if slots[i].owner == <PyObject *>owner:
            return 0
        if slots[i].owner == NULL:
            member = getattr(owner, "_engine", None)
            if type(member) is MemberDescriptorType and slot_offset(member):
                Py_INCREF(owner)
                slots[i] = Slot(<PyObject *>owner, slot_offset(member))
            return 0
    return 0


@cython.final
cdef class Engine:
    """The access that an instance of the class `owner` has to its bit generator's stream."""

    def __cinit__(self, owner, bit_generator, threads):
        self.owner = owner
        note_slot(owner)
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
        return self.run_in_grains(job, out, count, alike and not is_laborious(job))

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
