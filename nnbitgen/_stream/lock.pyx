# cython: binding=False
"""The bit generators' lock. NumPy's is not re-entrant before 2.4, and costs two Python calls."""

from time import monotonic

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)

from nnbitgen._stream.buffer cimport BUFFER_WORDS, free_stream, next_index
from nnbitgen._stream.laps cimport COLLAPSE_WORDS


cdef extern from "pythread.h":
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int signals) nogil

# Giving the lock back has no fence, so it can miss a thread that has just begun to wait. That
# thread then finds the lock free when its nap ends.
cdef double NAP_SECONDS = 0.005


cdef bint take_within(Mutex *mutex, double seconds) noexcept nogil:
    """Take the lock, or sleep until it may be free and try once more."""
    store_shared(&mutex.wanted, 1)
    if try_take(mutex):
        return True
    if PyThread_acquire_lock_timed(mutex.gate, <long long>(1e6 * min(seconds, NAP_SECONDS)), 0):
        store_shared(&mutex.opened, 0)
    store_shared(&mutex.wanted, 1)  # others may still be asleep
    return try_take(mutex)


cdef void wake_one(Mutex *mutex) noexcept nogil:
    store_shared(&mutex.wanted, 0)
    if compare_and_swap(&mutex.opened, 0, 1):
        PyThread_release_lock(mutex.gate)


cdef bint wait_for(Mutex *mutex, double seconds) except -1:
    """Wait without the GIL, for ever if `seconds` is negative. Return whether it was taken."""
    cdef double left = seconds if seconds >= 0 else NAP_SECONDS
    cdef double deadline = monotonic() + seconds if seconds >= 0 else 0
    cdef bint taken
    while left > 0:
        with nogil:
            taken = take_within(mutex, left)
        if taken:
            return True
        PyErr_CheckSignals()
        if seconds >= 0:
            left = deadline - monotonic()
    return False


cdef uint64_t words_drawn(Lock lock) noexcept nogil:
    """What a stream that counts its laps has made, less what is still in its buffer."""
    cdef uint64_t made = lock.laps.made
    cdef size_t waiting = BUFFER_WORDS - min(next_index(lock.stream), <size_t>BUFFER_WORDS)
    return made - min(made, <uint64_t>waiting)


cdef bint overran(Lock lock) noexcept nogil:
    """Whether a stream that counts its laps owes an error, which the caller must then give."""
    cdef uint64_t drawn = words_drawn(lock)
    if drawn <= max(lock.laps.length, lock.answered):
        return False
    lock.answered = drawn
    lock.stream.has_half = False  # it may be a stand-in's
    return True


cdef int let_go_counted(Lock lock) except -1:
    cdef Laps laps = lock.laps[0]
    cdef bint owed = overran(lock)
    give_back(&lock.mutex)
    if not owed:
        return 0
    cause = "would now repeat itself"
    if laps.equal >= COLLAPSE_WORDS:
        cause = f"has collapsed: the last {<int>COLLAPSE_WORDS:,} were equal"
    raise RuntimeError(
        f"this bit generator has given the {laps.length:,} words of its lap, and {cause}. "
        "For simulation, use nnbitgen.NeuralBitGen; to read on, use random_raw(size, wrap=True)"
    )


cdef int reset(Mutex *mutex) except -1:
    cdef PyThread_type_lock gate = PyThread_allocate_lock()
    if gate == NULL:
        raise MemoryError
    PyThread_acquire_lock(gate, WAIT_LOCK)
    mutex[0] = Mutex(0, 0, 0, 0, gate)
    return 0


@cython.final
cdef class Lock:
    """A re-entrant lock, with the methods of `threading.RLock`."""

    def __cinit__(self):
        reset(&self.mutex)

    def __dealloc__(self):
        free_stream(self.stream)
        if self.mutex.gate != NULL:
            wake_one(&self.mutex)  # some systems refuse to free a lock that is held
            PyThread_free_lock(self.mutex.gate)

    def acquire(self, bint blocking=True, double timeout=-1):
        """Take the lock, waiting up to `timeout` seconds. Return whether it was taken."""
        if timeout != -1 and not blocking:
            raise ValueError("can't specify a timeout for a non-blocking call")
        if timeout != -1 and not timeout >= 0:
            raise ValueError("timeout value must be a non-negative number")
        return try_take(&self.mutex) or (blocking and wait_for(&self.mutex, timeout))

    def release(self):
        """Undo one `acquire` of this thread's. Then raise, if a draw went past the lap."""
        require_owned(self)
        let_go(self)

    def locked(self):
        """Return whether any thread holds the lock."""
        return load_shared(&self.mutex.owner) != 0

    def __enter__(self):
        hold(self)
        return True

    def __exit__(self, kind, error, traceback):
        require_owned(self)
        if kind is None:
            let_go(self)
        else:
            give_back(&self.mutex)

    def __repr__(self):
        return f"<{'locked' if self.locked() else 'unlocked'} nnbitgen lock at {id(self):#x}>"

    def __reduce__(self):
        raise TypeError("cannot pickle a lock")

    # threading.Condition calls these three.
    def _is_owned(self):
        return load_shared(&self.mutex.owner) == PyThread_get_thread_ident()

    def _release_save(self):
        require_owned(self)
        depth, self.mutex.depth = self.mutex.depth, 1
        give_back(&self.mutex)
        return depth

    def _acquire_restore(self, size_t depth):
        # Signals wait: Condition.wait must come back with the lock, even to raise.
        with nogil:
            while not (try_take(&self.mutex) or take_within(&self.mutex, NAP_SECONDS)):
                pass
        self.mutex.depth = depth

    def _at_fork_reinit(self):
        reset(&self.mutex)


cdef inline int require_owned(Lock lock) except -1:
    if load_shared(&lock.mutex.owner) != PyThread_get_thread_ident():
        raise RuntimeError("cannot release un-acquired lock")
    return 0
