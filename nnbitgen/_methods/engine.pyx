"""Runs a sampler's job on a stream: the lock, the GIL, threads, and the check on first use.

A fast path takes only arguments that are plainly valid. For any other it returns None, having
drawn nothing, and NumPy's own method runs: so errors are NumPy's by construction.
"""

import numpy as np

from nnbitgen._methods import selfcheck as _selfcheck
from nnbitgen._stream.fields import checked_integer

cimport cython
cimport numpy as cnp
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)

from nnbitgen._stream.base cimport SkippingBitGenerator
from nnbitgen._stream.buffer cimport settle


cdef extern from "pythread.h":
    unsigned long PyThread_start_new_thread(void (*function)(void *) noexcept nogil, void *) nogil
    const unsigned long PYTHREAD_INVALID_THREAD_ID

cnp.import_array()

cdef enum:
    MOST_THREADS = 1024
    # A smaller share is done before a thread has started and skipped to it.
    LEAST_WORDS_A_THREAD = 1 << 20
    # Shares of this many items start on a whole word and a cache line.
    SHARE_STEP = 512

PATHS = {}


cdef class Path:
    """One accelerated method, with the calls by which it is checked against NumPy."""

    def __init__(self, str name, *probes):
        self.name = name
        self.probes = probes
        PATHS[name] = self

    cpdef bint check(self) except -1:
        """Return whether the fast path agrees with NumPy, finding out on the first call."""
        global numpy_fuses
        if self.status == UNCHECKED:
            numpy_fuses = _selfcheck.numpy_fuses()
            self.status = AGREES if _selfcheck.agrees(self.name, self.probes) else HANDED_OVER
        return self.status == AGREES


def fast_paths():
    """Return which accelerated methods are in use with the installed NumPy.

    Returns
    -------
    dict of str to bool
        False for a method whose values differ from this NumPy's, and which NumPy runs instead.
    """
    return {name: bool(PATHS[name].check()) for name in sorted(PATHS)}


cdef void produce_all(Stream *stream, const Job *job, char *out, size_t count) noexcept nogil:
    cdef size_t made
    while count:
        made = job.produce(stream, job.settings, out, count)
        out += made * job.item_size
        count -= made


cdef struct Work:
    Stream *stream
    const Job *job
    char *out
    size_t count
    PyThread_type_lock running


cdef void do_work(void *address) noexcept nogil:
    cdef Work *work = <Work *>address
    produce_all(work.stream, work.job, work.out, work.count)
    PyThread_release_lock(work.running)


@cython.final
@cython.internal
cdef class Share:
    """Part of a fill, for a thread of its own. No pool outlives a fill, so forking stays safe."""

    cdef BufferedBitGenerator source
    cdef Work work

    def __dealloc__(self):
        if self.work.running != NULL:
            PyThread_free_lock(self.work.running)


cdef Share new_share(BufferedBitGenerator source, const Job *job, char *out, size_t count):
    cdef Share share = Share()
    share.source = type(source).__new__(type(source))
    state = bytearray((<char *>source.stream.state)[:source.stream.state_size])
    share.source._adopt(state, None, None)
    share.work = Work(share.source.stream, job, out, count, PyThread_allocate_lock())
    if share.work.running == NULL:
        raise MemoryError
    PyThread_acquire_lock(share.work.running, WAIT_LOCK)
    return share


cdef int run_in_shares(
    SkippingBitGenerator source, const Job *job, char *out, size_t count, size_t threads
) except -1:
    cdef Stream *stream = source.stream
    cdef size_t lead = 32 // job.item_bits if stream.has_half else 0
    cdef size_t each = (count - lead) // threads // SHARE_STEP * SHARE_STEP
    cdef Share share
    cdef list shares = []
    produce_all(stream, job, out, lead)
    out += lead * job.item_size
    count -= lead
    settle(stream)
    for _ in range(threads - 1):
        shares.append(new_share(source, job, out, each))
        source._skip(stream.state, each // 64 * job.item_bits)
        out += each * job.item_size
        count -= each
    # Nothing from here on can raise, so no thread outlives the memory that it writes.
    for share in shares:
        with nogil:
            if PyThread_start_new_thread(do_work, &share.work) == PYTHREAD_INVALID_THREAD_ID:
                do_work(&share.work)
    with nogil:
        produce_all(stream, job, out, count)
    for share in shares:
        with nogil:
            PyThread_acquire_lock(share.work.running, WAIT_LOCK)
        PyThread_release_lock(share.work.running)
    return 0


cdef class Engine:
    """A Generator's access to its bit generator's stream."""

    def __cinit__(self, bit_generator, threads):
        threads = checked_integer(threads, "threads")
        if not 1 <= threads <= MOST_THREADS:
            raise ValueError(f"threads must be from 1 to {MOST_THREADS}")
        self.threads = threads
        if isinstance(bit_generator, BufferedBitGenerator):
            self.source = bit_generator
            self.source._require_seeded()
            self.stream = self.source.stream
            # Bound once: `with lock` would cost more than the rest of a single draw.
            self.acquire = bit_generator.lock.acquire
            self.release = bit_generator.lock.release

    cdef int run(self, const Job *job, void *out, size_t count) except -1:
        cdef size_t threads = min(self.threads, count // 64 * job.item_bits // LEAST_WORDS_A_THREAD)
        self.acquire()
        try:
            if count < WORTH_RELEASING_GIL:
                produce_all(self.stream, job, <char *>out, count)
            elif threads > 1 and isinstance(self.source, SkippingBitGenerator):
                run_in_shares(self.source, job, <char *>out, count, threads)
            else:
                with nogil:
                    produce_all(self.stream, job, <char *>out, count)
        finally:
            self.release()
        return 0


cdef object new_array(size, int type_number):
    """Return an empty array, or None for a size that NumPy will refuse in its own words."""
    cdef cnp.npy_intp length
    try:
        if type(size) is int:
            length = size
            return cnp.PyArray_SimpleNew(1, &length, type_number)
        return np.empty(size, cnp.PyArray_DescrFromType(type_number))
    except Exception:
        return None


cdef object output_array(size, int type_number, out):
    """Return the array to fill, or None unless `size` and `out` are plainly valid."""
    if out is None:
        return new_array(size, type_number)
    if not cnp.PyArray_Check(out):
        return None
    cdef cnp.ndarray array = <cnp.ndarray>out
    if (
        cnp.PyArray_TYPE(array) == type_number
        and cnp.PyArray_ISBEHAVED(array)
        and cnp.PyArray_ISONESEGMENT(array)
        and (size is None or _is_shape(size, out.shape))
    ):
        return out
    return None


cdef bint _is_shape(size, shape) except -1:
    if type(size) is int:
        return (size,) == shape
    return type(size) is tuple and all([type(length) is int for length in size]) and size == shape
