"""The installed NumPy's own C samplers, which settle every near tie.

NumPy's releases and builds round their comparisons in different ways. So a sampler of ours decides
only outside a margin that covers them all. Inside it, NumPy draws that one value from the same
words. Rejection methods forget their earlier trials, so only the last trial is replayed.

NumPy exports none of the samplers of `RandomState`, so those are reached by its methods, with the
GIL.
"""

import ctypes
import types

import numpy as np

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset
from numpy.random.bit_generator cimport bitgen_t

from nnbitgen._stream.backend cimport ZIGGURAT_SINGLE
from nnbitgen._stream.bits cimport load_shared, store_shared
from nnbitgen._stream.buffer cimport BUFFER_WORDS, HISTORY_WORDS, next_index, next_word, unit_double
from nnbitgen._stream.lock cimport Lock, PyThread_get_thread_ident

ROUTINE_NAMES = (
    "standard_exponential", "standard_normal", "standard_exponential_f", "standard_normal_f",
    "standard_gamma", "standard_gamma_f", "vonmises", "wald", "poisson", "geometric", "logseries",
    "zipf", "binomial", "hypergeometric",
)

# As numpy/random/distributions.h declares them.
ctypedef double (*Real)(bitgen_t *) noexcept nogil
ctypedef float (*Single)(bitgen_t *) noexcept nogil
ctypedef double (*RealOfOne)(bitgen_t *, double) noexcept nogil
ctypedef float (*SingleOfOne)(bitgen_t *, float) noexcept nogil
ctypedef double (*RealOfTwo)(bitgen_t *, double, double) noexcept nogil
ctypedef int64_t (*CountOfOne)(bitgen_t *, double) noexcept nogil
ctypedef int64_t (*CountOfThree)(bitgen_t *, int64_t, int64_t, int64_t) noexcept nogil
ctypedef int64_t (*Binomial)(bitgen_t *, double, int64_t, void *) noexcept nogil

cdef void *routines[<int>ROUTINE_COUNT]
cdef size_t deferred = 0
# A module's own names may be gone at shutdown.
cdef object RandomState = np.random.RandomState, Namespace = types.SimpleNamespace
cdef dict FAILURES = {}  # by thread
cdef object FAILURES_LOCK = Lock()

cdef struct Replay:
    bitgen_t bitgen
    Stream *stream  # which goes on after the words; NULL for the filler
    uint64_t filler
    uint64_t words[HISTORY_WORDS]
    size_t count
    size_t taken


cdef uint64_t replay_word(void *address) noexcept nogil:
    cdef Replay *replay = <Replay *>address
    replay.taken += 1
    if replay.taken <= replay.count:
        return replay.words[replay.taken - 1]
    return replay.filler if replay.stream == NULL else next_word(replay.stream)


cdef uint32_t replay_half(void *address) noexcept nogil:
    cdef Stream *stream = (<Replay *>address).stream
    if stream != NULL and stream.has_half:
        stream.has_half = False
        return stream.half
    cdef uint64_t word = replay_word(address)
    if stream != NULL:
        stream.has_half, stream.half = True, <uint32_t>(word >> 32)
    return <uint32_t>word


cdef double replay_double(void *address) noexcept nogil:
    return unit_double(replay_word(address))


cdef bitgen_t *replaying(Replay *replay, Stream *stream, size_t mark) noexcept nogil:
    """A trial outgrows the history only after several ziggurat misses in a row. With a near tie
    too, that is under 1e-16 of float64 values; NumPy then starts a new trial."""
    cdef size_t index, count = 0
    store_shared(&deferred, load_shared(&deferred) + 1)
    if stream != NULL:
        index = min(next_index(stream), <size_t>BUFFER_WORDS)
        count = stream.refilled + index - mark
        if count > HISTORY_WORDS:
            count = 0
        memcpy(replay.words, stream.buffer + index - count, count * sizeof(uint64_t))
    replay.bitgen = bitgen_t(replay, replay_word, replay_half, replay_double, replay_word)
    replay.stream, replay.filler, replay.count, replay.taken = stream, 0, count, 0
    return &replay.bitgen


cdef double numpys_real(
    Stream *stream, size_t mark, Routine routine, double a, double b
) noexcept nogil:
    cdef Replay replay
    cdef bitgen_t *words = replaying(&replay, stream, mark)
    if routine == NUMPY_GAMMA:
        return (<RealOfOne>routines[<int>routine])(words, a)
    if routine == NUMPY_GAMMA_32:
        return (<SingleOfOne>routines[<int>routine])(words, <float>a)
    return (<RealOfTwo>routines[<int>routine])(words, a, b)


cdef int64_t generators_count(
    Stream *stream, size_t mark, Routine routine, double a
) noexcept nogil:
    cdef Replay replay
    return (<CountOfOne>routines[<int>routine])(replaying(&replay, stream, mark), a)


cdef int64_t binomial_from(bitgen_t *words, int64_t n, double p) noexcept nogil:
    cdef uint64_t set_up[32]  # NumPy's binomial_t, of 17 words: empty when it is zeroed
    memset(set_up, 0, sizeof(set_up))
    return (<Binomial>routines[<int>NUMPY_BINOMIAL])(words, p, n, set_up)


cdef int64_t generators_binomial(Stream *stream, size_t mark, int64_t n, double p) noexcept nogil:
    cdef Replay replay
    return binomial_from(replaying(&replay, stream, mark), n, p)


cdef int64_t numpys_hypergeometric(
    Stream *stream, size_t mark, int64_t good, int64_t bad, int64_t sample
) noexcept nogil:
    cdef Replay replay
    cdef CountOfThree routine = <CountOfThree>routines[<int>NUMPY_HYPERGEOMETRIC]
    return routine(replaying(&replay, stream, mark), good, bad, sample)


cdef int64_t generators_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil:
    cdef Replay replay
    cdef bitgen_t *words = replaying(&replay, NULL, 0)
    replay.words[0], replay.count = word, 1
    return binomial_from(words, n, p)


cdef bint numpy_accepts_wedge(int kind, uint64_t draw, uint64_t height_draw) noexcept nogil:
    cdef Replay replay
    cdef bitgen_t *words = replaying(&replay, NULL, 0)
    replay.words[0], replay.words[1], replay.count = draw, height_draw, 2
    if kind & ZIGGURAT_SINGLE:
        (<Single>routines[kind])(words)
    else:
        (<Real>routines[kind])(words)
    return replay.taken == 2


cdef object ask_random_state(Replay *replay, str method, tuple parameters, normal=None):
    """Return what a method draws from the replay, with `normal` as its cached value."""
    global failures
    try:
        source = Namespace(
            capsule=PyCapsule_New(&replay.bitgen, "BitGenerator", NULL), lock=Lock()
        )
        legacy = RandomState(source)
        if normal is not None:
            legacy.set_state({"bit_generator": "", "state": 0, "has_gauss": 1, "gauss": normal})
        return getattr(legacy, method)(*parameters)
    except BaseException as error:
        with FAILURES_LOCK:
            FAILURES.setdefault(PyThread_get_thread_ident(), error)
            failures = len(FAILURES)
        return 0


cdef bint has_failed() noexcept nogil:
    if not failures:
        return False
    with gil:
        return PyThread_get_thread_ident() in FAILURES


cdef int raise_failure() except -1:
    global failures
    with FAILURES_LOCK:
        error = FAILURES.pop(PyThread_get_thread_ident(), None)
        failures = len(FAILURES)
    if error is not None:
        raise error from error.__cause__
    return 0


cdef int64_t legacy_poisson(Stream *stream, size_t mark, double mean) noexcept nogil:
    cdef Replay replay
    replaying(&replay, stream, mark)
    with gil:
        return ask_random_state(&replay, "poisson", (mean,))


cdef int64_t legacy_binomial(Stream *stream, size_t mark, int64_t n, double p) noexcept nogil:
    cdef Replay replay
    replaying(&replay, stream, mark)
    with gil:
        return ask_random_state(&replay, "binomial", (n, p))


cdef int64_t legacy_binomial_of(uint64_t word, int64_t n, double p) noexcept nogil:
    cdef Replay replay
    replaying(&replay, NULL, 0)
    replay.words[0], replay.count = word, 1
    with gil:
        return ask_random_state(&replay, "binomial", (n, p))


cdef bint legacy_accepts_gamma(double shape, double normal, uint64_t word) noexcept nogil:
    cdef Replay replay
    replaying(&replay, NULL, 0)
    replay.words[0], replay.count = word, 1
    replay.filler = 0xD9ULL << 56  # 0.85, which makes a small normal value and accepts it
    with gil:
        ask_random_state(&replay, "standard_gamma", (shape,), normal)
    return replay.taken <= 1


def find_routines():
    """Look up NumPy's samplers, as its CFFI example does. Return whether this build has them."""
    global before_numpy_2_1
    cdef int i
    try:
        library = ctypes.CDLL(np.random._generator.__file__)
        found = [getattr(library, f"random_{name}") for name in ROUTINE_NAMES]
    except (AttributeError, OSError):
        return False
    for i in range(len(found)):
        routines[i] = <void *><size_t>ctypes.cast(found[i], ctypes.c_void_p).value
    release = tuple([int(part) for part in np.lib.NumpyVersion(np.__version__).version.split(".")])
    before_numpy_2_1 = release < (2, 1, 0)
    tables.wald_cancels = release < (2, 3, 4)
    return True


def set_fusing(bint fuses):
    """Say whether NumPy's samplers round ``x * y + z`` once."""
    tables.numpy_fuses = fuses


def deferrals():
    """Return how often NumPy's samplers have been asked. Threads may lose a count."""
    return deferred
