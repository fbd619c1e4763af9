"""Shares a large fill among threads, with the values and the final state that one would give.

The stream is cut into stretches. Where each item takes a fixed part of it, a stretch's place in
the result is known. Elsewhere a thread starts a little before its stretch, at a guessed word, and
fills a buffer: two readings of a stream soon fall on the same boundary, and agree from there.
The threads then take turns. If one entered its stretch just where the last stretch ended, it copies
its buffer out. If not, it draws the stretch again from there, so a bad guess costs only time.

No thread outlives `share_out`, so signals' handlers and forks never meet one of their own call.
"""

import os

from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree, PyMem_RawMalloc
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from cpython.time cimport monotonic_ns
from libc.stdint cimport UINT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset

from nnbitgen._methods.readers cimport (
    Mark,
    catch_up,
    go_to,
    mark_of,
    new_reader,
    read_until,
    same_place,
    with_half,
)
from nnbitgen._samplers.job cimport begin, finish
from nnbitgen._stream.bits cimport compare_and_swap, load_shared
from nnbitgen._stream.buffer cimport free_stream, settle


cdef extern from "pythread.h":
    unsigned long PyThread_start_new_thread(void (*function)(void *) noexcept nogil, void *)
    const unsigned long PYTHREAD_INVALID_THREAD_ID

cdef enum:
    EXACT_STEP = 512  # so many items end on a whole word and a cache line
    LEAST_BUFFERED_ITEMS = 256
    LEAST_STRETCHES = 4  # for each thread: new memory costs more than a skip

cdef object affinity = getattr(os, "sched_getaffinity", None)
cdef object cpu_count = getattr(os, "process_cpu_count", os.cpu_count)

cdef struct Team

cdef struct Worker:
    Team *team
    size_t number
    Job *job
    Job own_job
    Stream *reader
    char *buffer
    uint64_t run_up  # how many words before its stretch the present reading started
    PyThread_type_lock turn
    PyThread_type_lock finished

cdef struct Team:
    Stream *origin
    char *out
    size_t count
    size_t grain
    int64_t deadline  # when the team stops, so that signals are heard
    Worker *workers
    size_t planned_size
    size_t size
    size_t done  # with exact stretches, the items that have been claimed
    size_t stretch_items  # in the first exact ones; expected, in guessed ones
    double words_an_item
    # For guessed stretches:
    uint64_t stretch_words
    size_t capacity  # of a buffer
    # These, and `done`, belong to the worker whose turn it is.
    Mark mark  # where the items so far end
    size_t redone
    uint64_t run_up  # for later readings
    bint stopped
    bint hopeless


cdef inline size_t read(Worker *worker, uint64_t goal, char *out, size_t room) noexcept nogil:
    cdef const Team *team = worker.team
    return read_until(worker.reader, worker.job, goal, team.words_an_item, team.grain, out, room)


cdef inline Mark exact_mark(const Team *team, const Job *job, size_t items) noexcept nogil:
    return with_half(team.origin, items // 64 * job.item_bits)


cdef void do_exact_stretches(Worker *worker) noexcept nogil:
    """Stretches grow while they are quick, which saves skips, and shrink towards the end."""
    cdef Team *team = worker.team
    cdef size_t start, items, longest = team.stretch_items
    cdef int64_t began, now = 0
    while now < team.deadline:
        start = load_shared(&team.done)
        items = max((team.count - start) // team.planned_size, team.stretch_items // 4)
        items = min(items, longest, team.count - start) // EXACT_STEP * EXACT_STEP
        if not items:
            return
        if compare_and_swap(&team.done, start, start + items):
            began = monotonic_ns()
            go_to(worker.reader, team.origin, exact_mark(team, worker.job, start))
            read(worker, UINT64_MAX, team.out + start * worker.job.item_size, items)
            now = monotonic_ns()
            longest = 4 * items if now - began < SPELL_NS // 16 else items


cdef size_t join(Worker *worker, Mark entry, uint64_t end, size_t made) noexcept nogil:
    """Add a stretch to the team's items. Return how many are still to come from the buffer."""
    cdef Team *team = worker.team
    cdef size_t buffered = made, room = team.count - team.done
    cdef bint met = same_place(entry, team.mark)
    if not met:
        team.hopeless = 8 * worker.run_up > team.stretch_words
        team.run_up = max(team.run_up, 4 * worker.run_up)
    if not met or made > room:
        go_to(worker.reader, team.origin, team.mark)
        made, buffered = read(worker, end, team.out + team.done * worker.job.item_size, room), 0
        team.redone += made
    team.done += made
    team.mark = mark_of(worker.reader)
    team.stopped = team.mark.words < end or team.hopeless or monotonic_ns() > team.deadline
    return buffered


cdef void do_guessed_stretches(Worker *worker) noexcept nogil:
    cdef Team *team = worker.team
    cdef uint64_t start = worker.number * team.stretch_words
    cdef size_t made, size = worker.job.item_size, generous = team.stretch_items * 33 // 32
    cdef size_t room, before = worker.number * generous
    cdef bint stopped = False
    cdef Mark entry
    cdef char *out
    while not stopped:
        # The last stretch stops a little short, rather than draw more than will fit.
        room = min(team.capacity, team.count - min(before, team.count))
        entry = with_half(team.origin, start - min(worker.run_up, start))
        go_to(worker.reader, team.origin, entry)
        read(worker, start, worker.buffer, team.capacity)
        entry = mark_of(worker.reader)
        made = read(worker, start + team.stretch_words, worker.buffer, room)

        PyThread_acquire_lock(worker.turn, WAIT_LOCK)
        out = team.out + team.done * size
        made = 0 if team.stopped else join(worker, entry, start + team.stretch_words, made)
        before, stopped = team.done + (team.size - 1) * generous, team.stopped
        worker.run_up = team.run_up
        start += team.size * team.stretch_words
        PyThread_release_lock(team.workers[(worker.number + 1) % team.size].turn)
        memcpy(out, worker.buffer, made * size)


cdef void work(void *address) noexcept nogil:
    cdef Worker *worker = <Worker *>address
    if worker.job.item_bits:
        do_exact_stretches(worker)
    else:
        do_guessed_stretches(worker)
    PyThread_release_lock(worker.finished)


cdef PyThread_type_lock held_lock() noexcept:
    cdef PyThread_type_lock lock = PyThread_allocate_lock()
    if lock != NULL:
        PyThread_acquire_lock(lock, WAIT_LOCK)
    return lock


cdef void free_lock(PyThread_type_lock lock) noexcept:
    if lock != NULL:  # some systems refuse to free one that is held
        PyThread_acquire_lock(lock, NOWAIT_LOCK)
        PyThread_release_lock(lock)
        PyThread_free_lock(lock)


cdef bint hire(Team *team, Job *job) noexcept:
    """Add a worker. The first is the calling thread, which keeps its job."""
    cdef Worker *worker = &team.workers[team.size]
    worker.team, worker.number, worker.run_up = team, team.size, team.run_up
    worker.reader, worker.turn, worker.finished = new_reader(team.origin), held_lock(), held_lock()
    worker.buffer = <char *>PyMem_RawMalloc(team.capacity * job.item_size)
    if not (worker.reader and worker.turn and worker.finished and worker.buffer):
        return False
    if not team.size:
        worker.job = job
        return True
    worker.own_job = job[0]
    if not begin(&worker.own_job, team.count):
        return False
    worker.job = &worker.own_job
    return PyThread_start_new_thread(work, worker) != PYTHREAD_INVALID_THREAD_ID


cdef void dismiss(Worker *worker) noexcept:
    if worker.job == &worker.own_job:
        finish(worker.job)
    free_stream(worker.reader)
    PyMem_RawFree(worker.buffer)
    free_lock(worker.turn)
    free_lock(worker.finished)


cdef void run_team(Team *team, Job *job, size_t threads) noexcept:
    """Work with as many of the threads as can be had."""
    cdef size_t i
    team.workers = <Worker *>PyMem_RawCalloc(threads, sizeof(Worker))
    if team.workers == NULL:
        return
    team.planned_size, team.deadline = threads, monotonic_ns() + SPELL_NS
    while team.size < threads and hire(team, job):
        team.size += 1
    if team.size:
        with nogil:
            PyThread_release_lock(team.workers[0].turn)
            work(team.workers)
            for i in range(team.size):
                PyThread_acquire_lock(team.workers[i].finished, WAIT_LOCK)
    for i in range(threads):
        dismiss(&team.workers[i])
    PyMem_RawFree(team.workers)


cdef bint start_alone(Team *team, Job *job, size_t items) noexcept:
    """Draw the first items here, noting the words that one takes, and leave the origin past them
    with its buffer spent. Return False if memory ran out."""
    cdef Stream *reader = new_reader(team.origin)
    if reader == NULL:
        return False
    settle(team.origin)
    go_to(reader, team.origin, with_half(team.origin, 0))
    items = read_until(reader, job, UINT64_MAX, 1, team.grain, team.out, items)
    team.words_an_item = <double>mark_of(reader).words / max(items, <size_t>1)
    team.out += items * job.item_size
    team.count -= items
    catch_up(team.origin, reader)
    free_stream(reader)
    return not job.out_of_memory


cdef size_t threads_for(const Sharing *sharing, double shares) except? 0:
    if shares < 2:
        return 1
    cdef size_t threads = sharing.threads
    if sharing.threads == EVERY_CORE:
        threads = min(len(affinity(0)) if affinity else cpu_count() or 1, <int>MOST_THREADS)
    return <size_t>min(<double>threads, shares)


cdef size_t plan_exact(Team *team, const Sharing *sharing, Job *job) except? 0:
    """Return how many threads should work."""
    cdef size_t bits = job.item_bits, size = sharing.stretch_bytes
    # A smaller share is done before a thread has started and skipped to it.
    cdef size_t threads = threads_for(sharing, team.count / 64.0 * bits / (size // 2))
    if threads < 2:
        return 1
    team.grain = max(32 // bits, <size_t>1)
    if not start_alone(team, job, 32 // bits if team.origin.has_half else 0):
        return 1
    team.words_an_item = bits / 64.0
    team.stretch_items = max(size // max(job.item_size, bits // 8), <size_t>(4 * EXACT_STEP))
    return threads


cdef size_t plan_guessed(Team *team, const Sharing *sharing, Job *job) except? 0:
    """Return how many threads should work."""
    cdef size_t size = sharing.stretch_bytes
    team.capacity = size // job.item_size
    cdef size_t first = max(team.capacity // 64, <size_t>32)
    if team.capacity < LEAST_BUFFERED_ITEMS or team.count < 8 * first:
        return 1
    # A sampler with a workspace carries more than its place from item to item.
    if not start_alone(team, job, first) or job.workspace != NULL:
        return 1
    team.count -= team.grain  # a reading may take the rejected trials of the item after it
    # Integers take hardly longer to draw than to copy, so they need a larger share.
    cdef size_t least_words = size // 4 if job.sampler != NULL else size
    cdef size_t threads = threads_for(sharing, team.count * team.words_an_item / least_words)
    if threads < 2:
        return 1
    # A stretch fits the buffer, and is short even for a slow generator. Threads get equally many.
    cdef size_t most = <size_t>min(team.capacity * 0.875, size / 4.0 / team.words_an_item) + 1
    cdef size_t stretches = max(team.count // (threads * most) + 1, <size_t>LEAST_STRETCHES)
    team.stretch_items = team.count // (threads * stretches)
    # Where all trials, or all items, take the same number of words, only a multiple ever meets.
    cdef uint64_t step = 12 * max(<uint64_t>(team.words_an_item + 0.5), <uint64_t>1)
    team.stretch_words = (<uint64_t>(team.stretch_items * team.words_an_item) // step + 1) * step
    team.run_up = (team.stretch_words // 128 // step + 1) * step
    return threads


cdef size_t share_out(
    Sharing *sharing, Stream *stream, Job *job, char *out, size_t count, size_t *grain
) except? 0:
    """Write some of a begun job's items, for up to a spell, and return how many.

    This sets `grain` to 0 once the rest is not worth sharing.
    """
    cdef Team team
    memset(&team, 0, sizeof(team))
    team.origin, team.out, team.count, team.grain = stream, out, count, grain[0]
    cdef size_t threads = (plan_exact if job.item_bits else plan_guessed)(&team, sharing, job)
    if threads > 1:
        team.mark = with_half(stream, 0)
        run_team(&team, job, threads)
        if job.item_bits:
            team.mark = exact_mark(&team, job, team.done)
        stream.skip(stream.state, team.mark.words)
        stream.has_half, stream.half = team.mark.has_half, team.mark.half
    if team.size > 1:
        sharing.shared += team.done
        sharing.redone += team.redone
    if team.size < 2 or team.hopeless:
        grain[0] = 0
    return (team.out - out) // job.item_size + team.done
