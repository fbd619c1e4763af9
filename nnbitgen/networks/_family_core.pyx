"""Any permuted maximal network of up to 64 neurons, in a few table look-ups a tick.

It is kept as its rank r = x ^ x >> 1, to which Φ adds one: that flips the trailing ones of r, and
the zero above them. The permutation is a linear map L of ranks. With f for the flips, the next
rank is L r ^ L f, and L of that is L² r ^ L² f. So the slow look-ups, those of L² r, have two
ticks to finish in.
"""

from collections import defaultdict

from libc.stdint cimport uint64_t

from nnbitgen._stream.bits cimport trailing_zeros, unlikely
from nnbitgen.networks._family_bits cimport parities
from nnbitgen.networks._family_kernel cimport Rows, Source, row_of


cdef enum:
    TRAIL_ROUNDS = 8
    MOST_LEAD = 64

cdef struct Tables:
    uint64_t twice[8][256]  # L² of each byte of a rank
    # L f and L² f: by the rank's low byte, or if that is all ones, by how many trail.
    uint64_t by_byte[2][256]
    uint64_t by_ones[2][64]
    uint64_t columns[64]  # of L
    uint64_t top  # the rank's highest bit, in which a state and its complement differ

cdef struct Marks:
    uint64_t period
    uint64_t rank


cdef inline uint64_t rank_of(uint64_t x) noexcept nogil:
    return x ^ x >> 1


cdef inline uint64_t state_of(uint64_t rank) noexcept nogil:
    cdef int i
    for i in range(6):
        rank ^= rank >> (1 << i)
    return rank


cdef inline uint64_t mapped(const Tables *tables, uint64_t rank) noexcept nogil:
    cdef uint64_t image = 0
    while rank:
        image ^= tables.columns[trailing_zeros(rank)]
        rank &= rank - 1
    return image


cdef inline uint64_t twice_of_pair(const Tables *tables, int first, size_t bytes) noexcept nogil:
    return tables.twice[first][bytes & 255] ^ tables.twice[first + 1][bytes >> 8 & 255]


cdef inline void walk(
    const Tables *tables, Marks *marks, uint64_t passed, uint64_t *trail, size_t ticks, int pairs
) noexcept nogil:
    """Write the ranks that follow trail[0], which is `passed` ticks after the mark."""
    cdef uint64_t rank = trail[0], image = mapped(tables, rank), later, rest
    # It is self-dual, so the complement comes half way round, if at all.
    cdef uint64_t marked = marks.rank, complement = marks.rank ^ tables.top
    cdef uint64_t *place = trail
    cdef size_t low
    cdef int pair
    while place != trail + ticks:
        later, rest, low = 0, rank, rank & 255
        for pair in range(pairs):
            later ^= twice_of_pair(tables, 2 * pair, <size_t>rest)
            rest >>= 16
        if unlikely(low == 255):
            low = trailing_zeros(~rank | tables.top)
            rank, image = image ^ tables.by_ones[0][low], later ^ tables.by_ones[1][low]
        else:
            rank, image = image ^ tables.by_byte[0][low], later ^ tables.by_byte[1][low]
        place += 1
        place[0] = rank
        if unlikely(rank == marked or rank == complement) and not marks.period:
            marks.period = (passed + (place - trail)) * (1 if rank == marked else 2)


cdef class Core(Source):
    """The neurons of ``permuted(maximal(n), permutation)``.

    A term's `which` is the bits of the rank whose parity it adds.
    """

    cdef Tables tables
    cdef int permutation[64]
    cdef size_t lead

    def __cinit__(self, size_t first, permutation):
        cdef size_t i, byte, n = len(permutation)
        cdef uint64_t x = 0
        cdef Tables *tables = &self.tables
        if not 0 < n <= 64 or sorted(permutation) != list(range(n)):
            raise ValueError("a core needs a permutation of 1 to 64 neurons")
        self.first, self.n, self.neurons, self.nanoseconds = first, n, n, 150
        self.state_words, self.kept_words = 1, sizeof(Marks) // sizeof(uint64_t)
        self.block = TRAIL_ROUNDS
        self.scratch_words = 64 * TRAIL_ROUNDS + MOST_LEAD + 1
        tables.top = 1ULL << n - 1
        for i in range(n):
            self.permutation[i] = permutation[i]
            # The rank 1 << i is the state whose neurons 0 to i fire.
            x |= 1ULL << <int>permutation.index(i)
            tables.columns[i] = rank_of(x)
        for i in range(64):
            x = mapped(tables, tables.columns[i])
            for byte in range(<size_t>1 << i % 8):
                tables.twice[i // 8][byte | <size_t>1 << i % 8] = tables.twice[i // 8][byte] ^ x
            x = mapped(tables, (2ULL << i) - 1)
            tables.by_ones[0][i], tables.by_ones[1][i] = x, mapped(tables, x)
        for i in range(2):
            for byte in range(255):
                tables.by_byte[i][byte] = tables.by_ones[i][trailing_zeros(~byte)]

    def show(self, taps):
        """Add, for each ``(column, lead, neuron)``, one of its neurons to a visible one."""
        masks = defaultdict(int)
        for column, lead, neuron in taps:
            if lead > MOST_LEAD:
                raise ValueError(f"a core looks at most {MOST_LEAD} ticks ahead")
            self.lead = max(self.lead, <size_t>lead)
            masks[column, lead] ^= <object>~0ULL >> neuron << neuron
        self._set_terms([(*place, mask) for place, mask in masks.items()])

    def before(self, uint64_t x, size_t ticks):
        """The state, so many ticks earlier."""
        cdef uint64_t unpermuted
        cdef size_t i
        for _ in range(ticks):
            unpermuted = 0
            for i in range(self.n):
                unpermuted |= (x >> i & 1) << self.permutation[i]
            x = state_of((rank_of(unpermuted) - 1) & (2 * self.tables.top - 1))
        return x

    def with_helpers(self, number):
        return number

    cdef void run(
        self, uint64_t *state, uint64_t *kept, uint64_t *trail, uint64_t passed, size_t rounds,
        const Rows *rows,
    ) noexcept nogil:
        cdef size_t i, j, lead, now, ticks, done = 0
        cdef uint64_t *row
        while done < rounds:
            now = min(rounds - done, <size_t>TRAIL_ROUNDS)
            trail[0] = state[0]
            ticks = 64 * now + self.lead
            if self.n <= 32:
                walk(&self.tables, <Marks *>kept, 64 * passed, trail, ticks, 2)
            elif self.n <= 48:
                walk(&self.tables, <Marks *>kept, 64 * passed, trail, ticks, 3)
            else:
                walk(&self.tables, <Marks *>kept, 64 * passed, trail, ticks, 4)
            state[0] = trail[64 * now]
            for i in range(self.term_count if rows != NULL else 0):
                row = row_of(rows, &self.terms[i], &lead) + done
                for j in range(now):
                    row[j] ^= parities(trail + 64 * j + lead, self.terms[i].which)
            done += now
            passed += now

    cdef int mark(self, const uint64_t *state, uint64_t *kept) except -1:
        (<Marks *>kept).rank = state[0]
        return 0

    cdef int load(self, uint64_t *state, number) except -1:
        state[0] = rank_of(number)
        return 0

    cdef object number(self, const uint64_t *state):
        return state_of(state[0])
