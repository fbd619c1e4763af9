"""The base of the classes that `bit_generator` makes. Its kernel is the tick of any network."""

import numpy as np

from nnbitgen._stream.fields import integer_field, list_field

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from nnbitgen.networks._tick cimport Kernel
from nnbitgen._stream.base cimport BufferedBitGenerator
from nnbitgen._stream.buffer cimport BUFFER_WORDS


cdef enum:
    # A seed is refused if, by this tick, its output has begun to repeat itself.
    WATCHED_TICKS = 1 << 16
    # Most outputs show within this many more ticks that they have not.
    GLANCE_TICKS = 1 << 8
    # A refill takes about this share of a batch of ticks, which is some milliseconds.
    REFILLS_A_BATCH = 512

# The words of the network's state follow this.
cdef struct Head:
    void *kernel
    const int64_t *visible
    uint64_t *scratch
    uint64_t unread  # visible neurons of that state, the last ones, that no word has shown yet


cdef inline uint64_t *neurons_of(const void *state) noexcept nogil:
    return <uint64_t *>(<Head *>state + 1)


cdef inline void show(
    const Head *head, uint64_t first, uint64_t count, uint64_t *out, uint64_t position
) noexcept nogil:
    """Or `count` visible neurons, from the `first` on, into `out`, from bit `position` up."""
    cdef const uint64_t *neurons = neurons_of(head)
    cdef uint64_t i, neuron, bit
    for i in range(count):
        neuron, bit = head.visible[first + i], position + i
        out[bit // 64] |= (neurons[neuron // 64] >> neuron % 64 & 1) << bit % 64


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Head *head = <Head *>state
    cdef uint64_t visible = (<Kernel>head.kernel).visible, unread = head.unread
    cdef uint64_t bits = 64 * <uint64_t>count, first = min(unread, bits)
    cdef uint64_t ticks = (bits - first) // visible, last = (bits - first) % visible
    memset(out, 0, count * sizeof(uint64_t))
    show(head, visible - unread, first, out, 0)
    (<Kernel>head.kernel).emit(neurons_of(state), head.scratch, ticks, out, first)
    if last:
        (<Kernel>head.kernel).emit(neurons_of(state), head.scratch, 1, NULL, 0)
        show(head, 0, last, out, bits - last)
    head.unread = visible - last if last else unread - first


cdef int watch(
    Kernel kernel, uint64_t[::1] state, const uint64_t[::1] visible, uint64_t[::1] digests
) except -1:
    """Move `state` on, and write a digest of the neurons in the mask `visible` for each tick."""
    cdef uint64_t[::1] scratch = np.empty(kernel.words, np.uint64)
    cdef uint64_t *now = &state[0]
    cdef uint64_t *after = &scratch[0]
    cdef Py_ssize_t tick = 0, stop, i
    cdef uint64_t digest
    while tick < digests.shape[0]:
        stop = min(tick + kernel.batch, digests.shape[0])
        with nogil:
            while tick < stop:
                kernel.tick(now, after)
                now, after = after, now
                digest = 0
                for i in range(kernel.words):
                    digest = (digest ^ digest >> 32) * 0x9E3779B97F4A7C15ULL + (now[i] & visible[i])
                digests[tick] = digest
                tick += 1
        PyErr_CheckSignals()
    if now != &state[0]:
        state[:] = scratch
    return 0


cdef Py_ssize_t shortest_lag(const uint64_t[::1] items, Py_ssize_t start) except -1:
    """Return the least lag at which the items from `start` on repeat earlier ones, or 0.

    This is Knuth, Morris and Pratt's search, for the last match that starts before `start`.
    """
    cdef const uint64_t[::1] wanted = items[start:]
    cdef Py_ssize_t length = wanted.shape[0], matched = 0, lag = 0, i
    cdef Py_ssize_t[::1] borders = np.zeros(length + 1, np.intp)
    for i in range(1, length):
        while matched and wanted[i] != wanted[matched]:
            matched = borders[matched]
        matched += wanted[i] == wanted[matched]
        borders[i + 1] = matched
    matched = 0
    for i in range(items.shape[0] - 1):
        while matched and items[i] != wanted[matched]:
            matched = borders[matched]
        matched += items[i] == wanted[matched]
        if matched == length:
            lag = items.shape[0] - 1 - i
            matched = borders[matched]
    return lag


cdef Py_ssize_t early_period(network, x) except -1:
    """Return the period that the output from `x` has by WATCHED_TICKS, or 0 if it has none."""
    mask = np.zeros(len(network), np.int8)
    mask[network.visible] = 1
    state, visible = network._pack(x), network._pack(mask)
    digests = np.empty(2 * WATCHED_TICKS, np.uint64)
    glanced = WATCHED_TICKS + GLANCE_TICKS
    watch(network._kernel, state, visible, digests[:glanced])
    if not shortest_lag(digests[:glanced], WATCHED_TICKS):
        return 0
    watch(network._kernel, state, visible, digests[glanced:])
    return shortest_lag(digests, WATCHED_TICKS)


cdef class NetworkBitGenerator(BufferedBitGenerator):
    """Abstract base of the classes that `nnbitgen.bit_generator` makes."""

    # These own the memory that `head` points to.
    cdef Kernel kernel
    cdef const int64_t[::1] visible
    cdef uint64_t[::1] scratch
    cdef Head head
    cdef object network

    _network = None

    def __cinit__(self):
        self.network = network = type(self)._network
        if network is None:
            return
        self.kernel = network._kernel
        self.visible = network.visible.astype(np.int64)
        self.scratch = np.empty(self.kernel.words, np.uint64)
        self.head = Head(<void *>self.kernel, &self.visible[0], &self.scratch[0], 0)
        words = self.kernel.batch * len(network.visible) // (64 * REFILLS_A_BATCH)
        self._attach(
            fill,
            sizeof(Head) + self.kernel.words * sizeof(uint64_t),
            max(1, min(words, <object>BUFFER_WORDS)),
        )

    cdef int _place(self, void *state, x, uint64_t unread) except -1:
        cdef const uint64_t[::1] words = self.network._pack(x)
        (<Head *>state)[0] = self.head
        (<Head *>state).unread = unread
        memcpy(neurons_of(state), &words[0], self.kernel.words * sizeof(uint64_t))
        return 0

    cdef int _seed(self, void *state, seed_seq) except -1:
        x = self.network.start(seed_seq)
        cdef Py_ssize_t period = early_period(self.network, x)
        if period:
            how = "constant" if period == 1 else f"periodic, with a period of {period:,} ticks,"
            raise ValueError(
                f"from this seed, the network's output turns {how} within {WATCHED_TICKS:,} ticks"
            )
        return self._place(state, x, 0)

    cdef dict _export(self, const void *state):
        cdef const uint64_t *words = neurons_of(state)
        cdef Py_ssize_t i
        return {
            "neurons": [words[i // 64] >> i % 64 & 1 for i in range(self.kernel.neurons)],
            "unread": (<const Head *>state).unread,
        }

    cdef int _import(self, void *state, dict fields) except -1:
        x = list_field(fields, "neurons", self.kernel.neurons, 0, 2)
        return self._place(state, x, integer_field(fields, "unread", 0, self.kernel.visible))
