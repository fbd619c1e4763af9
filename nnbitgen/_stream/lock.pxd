cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint64_t

from nnbitgen._stream.bits cimport compare_and_swap, load_shared, store_shared, unlikely
from nnbitgen._stream.buffer cimport Stream
from nnbitgen._stream.laps cimport Laps


cdef extern from "pythread.h":
    unsigned long PyThread_get_thread_ident() nogil

# Taking it costs one atomic instruction, and needs neither the GIL nor a system call.
cdef struct Mutex:
    size_t owner  # a thread's identity, or 0
    size_t depth
    size_t wanted  # set by threads that wait
    size_t opened  # whether the gate is open
    PyThread_type_lock gate  # where they sleep


@cython.final
cdef class Lock:
    cdef Mutex mutex
    cdef Stream *stream  # what it guards, and frees: it may outlive its bit generator
    cdef Laps *laps  # that stream's count, if it keeps one
    cdef uint64_t answered  # words drawn for which no error is owed
    cdef object __weakref__


cdef bint take_within(Mutex *mutex, double seconds) noexcept nogil
cdef bint wait_for(Mutex *mutex, double seconds) except -1
cdef void wake_one(Mutex *mutex) noexcept nogil
cdef uint64_t words_drawn(Lock lock) noexcept nogil
cdef bint overran(Lock lock) noexcept nogil
cdef int let_go_counted(Lock lock) except -1


cdef inline bint try_take(Mutex *mutex) noexcept nogil:
    cdef size_t thread = PyThread_get_thread_ident()
    if compare_and_swap(&mutex.owner, 0, thread) or load_shared(&mutex.owner) == thread:
        mutex.depth += 1
        return True
    return False


cdef inline void give_back(Mutex *mutex) noexcept nogil:
    if unlikely(mutex.depth > 1):
        mutex.depth -= 1
        return
    mutex.depth = 0
    store_shared(&mutex.owner, 0)
    if unlikely(load_shared(&mutex.wanted)):
        wake_one(mutex)


cdef inline int hold(Lock lock) except -1:
    """Take the lock, with the GIL. A signal's handler may raise while this waits."""
    if unlikely(not try_take(&lock.mutex)):
        wait_for(&lock.mutex, -1)
    return 0


cdef inline int let_go(Lock lock) except -1:
    """Give the lock back, and then raise if its stream has been drawn past its lap."""
    if unlikely(lock.laps != NULL):
        return let_go_counted(lock)
    give_back(&lock.mutex)
    return 0
