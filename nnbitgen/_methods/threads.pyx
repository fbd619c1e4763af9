"""Shares a large fill among threads. No pool outlives a fill, so forking stays safe."""

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)

from nnbitgen._samplers.job cimport fill
from nnbitgen._stream.buffer cimport copy_stream, free_stream, settle


cdef extern from "pythread.h":
    unsigned long PyThread_start_new_thread(void (*function)(void *) noexcept nogil, void *) nogil
    const unsigned long PYTHREAD_INVALID_THREAD_ID

cdef enum:
    # A smaller share is done before a thread has started and skipped to it.
    LEAST_WORDS_A_THREAD = 1 << 20
    # Shares of this many items start on a whole word and a cache line.
    SHARE_STEP = 512

cdef struct Share:
    Stream *stream
    Job job
    char *out
    size_t count
    bint filled
    PyThread_type_lock running


cdef void do_share(void *address) noexcept nogil:
    cdef Share *share = <Share *>address
    share.filled = fill(share.stream, &share.job, share.out, share.count)
    PyThread_release_lock(share.running)


cdef bint run_shares(Share *shares, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint filled = True
    for i in reversed(range(count)):
        PyThread_acquire_lock(shares[i].running, WAIT_LOCK)
        if i == 0 or PyThread_start_new_thread(do_share, &shares[i]) == PYTHREAD_INVALID_THREAD_ID:
            do_share(&shares[i])
    for i in range(count):
        PyThread_acquire_lock(shares[i].running, WAIT_LOCK)
        PyThread_release_lock(shares[i].running)
        filled &= shares[i].filled
    return filled


cdef size_t share_out(
    Stream *stream, const Job *job, char *out, size_t count, size_t threads
) except? 0:
    """Write as many of the first items as are worth sharing out, and return how many."""
    threads = min(threads, count // 64 * job.item_bits // LEAST_WORDS_A_THREAD)
    if threads < 2 or stream.skip == NULL or job.sampler != NULL and job.settings == NULL:
        return 0
    cdef size_t i, lead = 32 // job.item_bits if stream.has_half else 0
    cdef size_t each = (count - lead) // threads // SHARE_STEP * SHARE_STEP
    cdef size_t words = each // 64 * job.item_bits
    cdef Job first = job[0]
    cdef bint filled
    cdef Share *shares = <Share *>PyMem_RawCalloc(threads, sizeof(Share))
    if shares == NULL:
        raise MemoryError
    try:
        if not fill(stream, &first, out, lead):
            raise MemoryError
        settle(stream)
        for i in range(threads):
            shares[i] = Share(
                copy_stream(stream), job[0], out + (lead + i * each) * job.item_size, each, False,
                PyThread_allocate_lock(),
            )
            if shares[i].stream == NULL or shares[i].running == NULL:
                raise MemoryError
            stream.skip(stream.state, words)
        with nogil:
            filled = run_shares(shares, threads)
        if not filled:
            raise MemoryError
    finally:
        for i in range(threads):
            free_stream(shares[i].stream)
            if shares[i].running != NULL:
                PyThread_free_lock(shares[i].running)
        PyMem_RawFree(shares)
    return lead + threads * each
