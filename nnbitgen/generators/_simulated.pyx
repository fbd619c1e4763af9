"""Any network's visible bits, as words: by its family's kernel, or else by the general tick."""

import numpy as np

from nnbitgen._stream.fields import dict_field, integer_field, list_field
from nnbitgen.generators._early_repeats import check_start
from nnbitgen.networks._inputs import bits_of, number_of

from libc.stdint cimport INT64_MAX, UINT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy, memset

from nnbitgen._stream.base cimport BufferedBitGenerator
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen._stream.laps cimport COLLAPSE_WORDS, Laps, count_words, is_known, watch_for_collapse
from nnbitgen.generators._scout cimport (
    SCOUT_SCRATCH, Orbit, far_enough, look_ahead, scout_words, start_scout
)
from nnbitgen.networks._family_kernel cimport FamilyKernel
from nnbitgen.networks._tick cimport Kernel


cdef enum:
    # A refill takes about this share of a batch of ticks, which is some milliseconds.
    REFILLS_A_BATCH = 512

# What is the same in all states of a class. Sizes are in words.
cdef struct Plan:
    void *kernel
    void *family  # its kernel, or NULL
    const int64_t *visible
    size_t columns  # visible neurons
    size_t words  # of the network's state
    size_t source_words
    size_t finder_words  # of what finds the lap: the family's room, or a scout

# The network's state follows this, and then its sources'. With a family, the first of those runs
# only for the first 64 ticks, in which its gadgets may show anything.
cdef struct Head:
    Laps laps
    Plan plan
    uint64_t unread  # visible neurons of that state, the last ones, that no word has shown yet

# The stream's room starts with this. The state where the count began follows it; then the finder,
# and scratch.
cdef struct Origin:
    uint64_t unread
    uint64_t transient  # with a family
    uint64_t lap  # as in Laps, but a checkpoint does not forget it


cdef inline uint64_t *neurons_of(const Head *head) noexcept nogil:
    return <uint64_t *>(head + 1)


cdef inline uint64_t *sources_of(const Head *head) noexcept nogil:
    return neurons_of(head) + head.plan.words


cdef inline Origin *origin_of(const Head *head) noexcept nogil:
    return <Origin *>(sources_of(head) + head.plan.source_words)


cdef inline uint64_t *finder_of(const Head *head) noexcept nogil:
    return <uint64_t *>(origin_of(head) + 1) + head.plan.words


cdef inline uint64_t *scratch_of(const Head *head) noexcept nogil:
    return finder_of(head) + head.plan.finder_words


cdef inline void show(
    const Head *head, uint64_t first, uint64_t count, uint64_t *out, uint64_t position
) noexcept nogil:
    """Or `count` visible neurons, from the `first` on, into `out`, from bit `position` up."""
    cdef const uint64_t *neurons = neurons_of(head)
    cdef uint64_t i, neuron, bit
    for i in range(count):
        neuron, bit = head.plan.visible[first + i], position + i
        out[bit // 64] |= (neurons[neuron // 64] >> neuron % 64 & 1) << bit % 64


cdef void simulate(Head *head, uint64_t *out, size_t count) noexcept nogil:
    cdef uint64_t visible = head.plan.columns, unread = head.unread
    cdef uint64_t bits = 64 * <uint64_t>count, first = min(unread, bits)
    cdef uint64_t ticks = (bits - first) // visible, last = (bits - first) % visible
    memset(out, 0, count * sizeof(uint64_t))
    show(head, visible - unread, first, out, 0)
    (<Kernel>head.plan.kernel).emit(neurons_of(head), scratch_of(head), ticks, out, first)
    if last:
        (<Kernel>head.plan.kernel).emit(neurons_of(head), scratch_of(head), 1, NULL, 0)
        show(head, 0, last, out, bits - last)
    head.unread = visible - last if last else unread - first


cdef inline uint64_t ticks_in(const Plan *plan, uint64_t words) noexcept nogil:
    """At least as many ticks as so many words show."""
    return (words // plan.columns) * 64 + (words % plan.columns) * 64 // plan.columns + 1


cdef inline uint64_t lap_of(const Head *head, Orbit orbit) noexcept nogil:
    """The whole words that are shown before a state comes again."""
    cdef uint64_t columns = head.plan.columns, lead_in = 0
    if orbit.period == 0 or orbit.period > INT64_MAX // columns:
        return UINT64_MAX
    if orbit.transient:
        lead_in = origin_of(head).unread + (orbit.transient - 1) * columns
    return max((lead_in + orbit.period * columns) // 64, 1ULL)


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Head *head = <Head *>state
    cdef const Plan *plan = &head.plan
    cdef Origin *origin = origin_of(head)
    cdef uint64_t made = head.laps.made
    cdef Orbit orbit = Orbit(origin.transient, 0)
    if plan.family != NULL:
        (<FamilyKernel>plan.family).words(
            sources_of(head), finder_of(head), origin.unread, made, out, count
        )
        if made < plan.columns:
            simulate(head, out, min(count, <size_t>(plan.columns - made)))
        if origin.lap == UINT64_MAX:
            orbit.period = (<FamilyKernel>plan.family).period(finder_of(head))
    else:
        simulate(head, out, count)
        if origin.lap == UINT64_MAX and not is_known(&head.laps):
            orbit = look_ahead(
                <Kernel>plan.kernel, finder_of(head), scratch_of(head), ticks_in(plan, made + count)
            )
    origin.lap = min(origin.lap, lap_of(head, orbit))
    head.laps.length = min(head.laps.length, origin.lap)
    watch_for_collapse(&head.laps, out, count)
    count_words(&head.laps, out, count)


cdef dict fields_of(Kernel kernel, const uint64_t *words, uint64_t unread):
    cdef Py_ssize_t i
    neurons = [words[i // 64] >> i % 64 & 1 for i in range(kernel.neurons)]
    return {"neurons": neurons, "unread": unread}


cdef class NetworkBitGenerator(BufferedBitGenerator):
    """Abstract base of the classes that `nnbitgen.bit_generator` makes."""

    # These own the memory that `plan` points to.
    cdef Kernel kernel
    cdef FamilyKernel family_kernel
    cdef const int64_t[::1] visible
    cdef Plan plan
    cdef object network, family

    _network = None

    def __cinit__(self):
        self.network = type(self)._network
        if self.network is None:
            return
        self.kernel, family = self.network._kernel, self.network._family
        self.visible = self.network.visible.astype(np.int64)
        cdef size_t words = self.kernel.words, columns = self.kernel.visible, kept, refill
        self.plan = Plan(<void *>self.kernel, NULL, &self.visible[0], columns, words, 0, 0)
        if family is None or family.kernel is None:
            self.plan.finder_words = kept = scout_words(words)
            refill = self.kernel.batch * columns // (64 * REFILLS_A_BATCH)
        else:
            self.family, self.family_kernel = family, family.kernel
            self.plan.family = <void *>self.family_kernel
            self.plan.source_words = self.family_kernel.state_words
            self.plan.finder_words = self.family_kernel.room_words
            kept = self.family_kernel.kept_words
            refill = columns * min(self.family_kernel.batch, BUFFER_WORDS // columns or 1)
        self.kept_room = sizeof(Origin) + (words + kept) * sizeof(uint64_t)
        self._attach(
            fill,
            sizeof(Head) + (words + self.plan.source_words) * sizeof(uint64_t),
            max(<size_t>1, min(refill, <size_t>BUFFER_WORDS)),
            sizeof(Origin)
            + ((1 + SCOUT_SCRATCH) * words + self.plan.finder_words) * sizeof(uint64_t),
        )
        self._count_laps(None)

    cdef int _put(self, Head *head, x, uint64_t unread) except -1:
        cdef const uint64_t[::1] words = self.network._pack(x)
        head.unread = unread
        memcpy(neurons_of(head), &words[0], self.plan.words * sizeof(uint64_t))
        return 0

    cdef int _begin(self, Head *head, x, uint64_t unread) except -1:
        """Start a count of laps at the state `x`."""
        head.plan = self.plan
        self._put(head, x, unread)
        cdef Origin *origin = origin_of(head)
        origin[0] = Origin(unread, 0, UINT64_MAX)
        memcpy(origin + 1, neurons_of(head), self.plan.words * sizeof(uint64_t))
        if self.family is None:
            start_scout(finder_of(head), neurons_of(head), self.plan.words)
            return 0
        x = number_of(x)
        numbers = self.family.sources_behind(x)
        origin.transient = self.family.transient(x, numbers)
        self.family_kernel.load(sources_of(head), numbers)
        return self.family_kernel.mark(sources_of(head), finder_of(head))

    cdef tuple _round_so_far(self, const Head *head):
        """Return the ticks that words have shown since the last multiple of 64, and `unread`."""
        cdef int64_t columns = self.plan.columns
        cdef int64_t bits = 64 * (head.laps.made % self.plan.columns) - origin_of(head).unread
        cdef int64_t ticks = (bits + columns - 1) // columns
        return ticks, ticks * columns - bits

    cdef int _seed(self, void *state, seed_seq) except -1:
        x = self.network.start(seed_seq)
        check_start(self.network, x)
        return self._begin(<Head *>state, x, 0)

    cdef dict _export(self, const void *state):
        cdef const Head *head = <const Head *>state
        if self.family is None or head.laps.made < self.plan.columns:
            return fields_of(self.kernel, neurons_of(head), head.unread)
        ticks, unread = self._round_so_far(head)
        x = self.family.state_from(self.family_kernel.numbers(sources_of(head)), ticks)
        return {"neurons": bits_of(x, self.kernel.neurons).tolist(), "unread": unread}

    cdef int _import(self, void *state, dict fields) except -1:
        x = np.array(list_field(fields, "neurons", self.kernel.neurons, 0, 2), np.int8)
        unread = integer_field(fields, "unread", 0, self.plan.columns)
        return self._begin(<Head *>state, x, unread)

    cdef dict _export_count(self, const void *state):
        """The origin and the words drawn fix the rest, which only spares running them again."""
        cdef const Head *head = <const Head *>state
        cdef const Origin *origin = origin_of(head)
        cdef size_t i
        count = BufferedBitGenerator._export_count(self, state)
        count["origin"] = fields_of(self.kernel, <const uint64_t *>(origin + 1), origin.unread)
        count["lap"] = min(head.laps.length, origin.lap)
        count["last"], count["equal"] = head.laps.last, head.laps.equal
        if self.family is None:
            count["scout"] = [finder_of(head)[i] for i in range(self.plan.finder_words)]
        else:
            count["periods"] = self.family_kernel.periods(finder_of(head))
        return count

    cdef int _import_count(self, void *state, dict count) except -1:
        cdef Head *head = <Head *>state
        cdef size_t i
        now = self._export(state)
        self._import(state, dict_field(count, "origin"))
        BufferedBitGenerator._import_count(self, state, count)
        head.laps.length = origin_of(head).lap = integer_field(count, "lap", 1, 1 << 64)
        head.laps.last = integer_field(count, "last", 0, 1 << 64)
        head.laps.equal = integer_field(count, "equal", 0, COLLAPSE_WORDS + 1)
        self._put(head, now["neurons"], now["unread"])
        if self.family is None:
            scout = list_field(count, "scout", self.plan.finder_words, 0, 1 << 64)
            for i, word in enumerate(scout):
                finder_of(head)[i] = word
            behind = finder_of(head)[0] < far_enough(ticks_in(&self.plan, head.laps.made))
            if behind and head.laps.made and not is_known(&head.laps):
                raise ValueError("state field 'scout' is behind the words that were drawn")
            return 0
        periods = list_field(count, "periods", len(self.family.sources), 0, 1 << 64)
        self.family_kernel.set_periods(finder_of(head), periods)
        if head.laps.made >= self.plan.columns:
            x, (ticks, _) = number_of(now["neurons"]), self._round_so_far(head)
            self.family_kernel.load(sources_of(head), self.family.sources_behind(x, ticks))
        return 0
