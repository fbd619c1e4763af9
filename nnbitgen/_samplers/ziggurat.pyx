"""Normal and exponential values by NumPy's ziggurats (Marsaglia and Tsang, 2000).

A block takes three passes. A kernel makes every draw's candidate and marks the 2% that miss the
inside of their layer. Each miss is settled here with the draws that follow it. A second kernel
closes the gaps that those leave.
"""

from libc.math cimport exp, expf, fmaf, log, log1p, log1pf
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from nnbitgen._stream.backend cimport LANES, kernels
from nnbitgen._methods.engine cimport (
    BLOCK,
    SCRATCH_WORDS,
    aligned,
    multiply_add,
    numpy_fuses,
    read_halves,
)
from nnbitgen._stream.buffer cimport read_words, unit_double
from nnbitgen._stream.bits cimport count_ones, trailing_zeros


cdef extern from "ziggurat_figures.h":
    ctypedef struct LayerFigures:
        uint64_t bound
        double width
        double height

    ctypedef struct SingleFigures:
        int layer
        float width
        float height

    enum:
        IRREGULAR_LAYERS

    const LayerFigures NORMAL_FIGURES[256]
    const LayerFigures EXPONENTIAL_FIGURES[256]
    const SingleFigures IRREGULAR_FIGURES[IRREGULAR_LAYERS]

cdef double NORMAL_TAIL = 3.6541528853610087963519472518
cdef double NORMAL_TAIL_INVERSE = 0.27366123732975827203338247596
cdef double EXPONENTIAL_TAIL = 7.6971174701310497140446280481

# The part of a layer that the curve crosses. With the curve as exp(-energy):
cdef struct Wedge:
    double floor  # its height at the outer edge
    double ceiling
    double edge_energy  # -log(floor)
    double rise  # ceiling / floor - 1

cdef Wedge WEDGES[ZIGGURAT_KINDS][256]
cdef uint64_t layer_storage[ZIGGURAT_KINDS * 256 * 2 + 8]

# Draws come from what is left of a block, and then from the stream.
cdef struct Draws:
    Stream *stream
    const void *block
    size_t position
    size_t count


cdef inline uint64_t draw_at(const void *block, int kind, size_t position) noexcept nogil:
    return (<uint32_t *>block)[position] if kind & SINGLE else (<uint64_t *>block)[position]


cdef inline double next_unit(Draws *draws, int kind) noexcept nogil:
    cdef uint64_t draw
    if draws.position < draws.count:
        draw = draw_at(draws.block, kind, draws.position)
        draws.position += 1
    else:
        draw = next_half(draws.stream) if kind & SINGLE else next_word(draws.stream)
    return <int64_t>(draw >> 8) * (1.0 / 16777216.0) if kind & SINGLE else unit_double(draw)


cdef inline double rounded(int kind, double value) noexcept nogil:
    # One operation on floats, done in doubles and then rounded, gives the float result.
    return <float>value if kind & SINGLE else value


cdef inline double next_logarithm(Draws *draws, int kind) noexcept nogil:
    cdef double unit = next_unit(draws, kind)
    return -log1pf(<float>-unit) if kind & SINGLE else -log1p(-unit)


cdef double tail(Draws *draws, int kind, uint64_t draw) noexcept nogil:
    cdef double excess, value
    if not kind & NORMAL:
        return rounded(kind, rounded(kind, EXPONENTIAL_TAIL) + next_logarithm(draws, kind))
    while True:
        excess = rounded(kind, rounded(kind, NORMAL_TAIL_INVERSE) * next_logarithm(draws, kind))
        if 2 * next_logarithm(draws, kind) > rounded(kind, excess * excess):
            value = rounded(kind, rounded(kind, NORMAL_TAIL) + excess)
            return -value if magnitude_of(kind, draw) & 0x100 else value


cdef bint exactly_under(int kind, const Wedge *wedge, double value, double unit) noexcept nogil:
    cdef double span = rounded(kind, wedge.ceiling - wedge.floor), height
    if not kind & SINGLE:
        height = multiply_add(span, unit, wedge.floor)
    elif numpy_fuses:
        height = fmaf(<float>span, <float>unit, <float>wedge.floor)
    else:
        height = rounded(kind, rounded(kind, span * unit) + wedge.floor)
    if kind & NORMAL:
        return height < exp(-0.5 * value * value)
    return height < (expf(<float>-value) if kind & SINGLE else exp(-value))


cdef inline bint under_curve(int kind, size_t layer, double value, double unit) noexcept nogil:
    """Whether the point `unit` of the way up a wedge, at `value`, is under the curve.

    In units of the wedge's floor the point is at 1 + unit * rise, and the curve at exp(d), with
    d in [0, 0.76]. There exp(d) exceeds 1 + d + d^2/2 by between 0 and d^3/4. The margin is four
    times the rounding error that NumPy's comparison can have in float32.
    """
    cdef const Wedge *wedge = &WEDGES[kind][layer]
    cdef double d = wedge.edge_energy - (0.5 * value * value if kind & NORMAL else value)
    cdef double gap = unit * wedge.rise - (d + 0.5 * d * d), margin = 2e-6
    cdef bint under = gap < -margin, over = gap > 0.25 * d * d * d + margin
    if under == over:
        return exactly_under(kind, wedge, value, unit)
    return under


cdef double after_miss(Stream *stream, int kind, uint64_t draw) noexcept nogil:
    cdef Draws draws = Draws(stream, NULL, 0, 0)
    cdef size_t layer = layer_of(kind, draw)
    cdef double value = candidate(kind, draw)
    if layer == 0:
        return tail(&draws, kind, draw)
    if under_curve(kind, layer, value, next_unit(&draws, kind)):
        return value
    return ziggurat_one(stream, kind)


cdef inline size_t list_set_bits(const uint8_t *bitmap, size_t bits, uint16_t *out) noexcept nogil:
    """List the positions of a sparse bitmap's ones. Writes up to three entries too many."""
    cdef size_t start, i, ones, total = 0
    cdef uint64_t word
    for start in range(0, bits, 64):
        memcpy(&word, bitmap + start // 8, sizeof(word))
        ones = count_ones(word)
        # Three are taken whether or not they are there: a loop's end would be mispredicted.
        for i in range(3):
            out[total + i] = <uint16_t>(start + trailing_zeros(word | 1ULL << 63))
            word &= word - 1
        i = 3
        while word:
            out[total + i] = <uint16_t>(start + trailing_zeros(word))
            word &= word - 1
            i += 1
        total += ones
    return total


cdef inline void settle_misses(
    Draws draws, int kind, double *values, uint8_t *bitmap
) noexcept nogil:
    """Turn the bitmap of misses into that of draws which give no value."""
    cdef uint16_t misses[BLOCK + 3]
    cdef size_t i, at, used, layer
    cdef uint64_t draw
    cdef bint accepted
    cdef Draws tail_draws
    for i in range(list_set_bits(bitmap, draws.count, misses)):
        at = misses[i]
        if at < draws.position:
            continue  # it went to settle an earlier miss
        draw = draw_at(draws.block, kind, at)
        draws.position = at + 1
        layer = layer_of(kind, draw)
        if layer:
            accepted = under_curve(kind, layer, rounded(kind, values[at]), next_unit(&draws, kind))
            bitmap[(at + 1) // 8] |= 1 << (at + 1) % 8
        else:
            tail_draws = draws  # a copy, so that `draws` can stay in registers
            values[at] = tail(&tail_draws, kind, draw)
            draws.position = tail_draws.position
            accepted = True
            for used in range(at + 1, draws.position):
                bitmap[used // 8] |= 1 << used % 8
        bitmap[at // 8] ^= accepted << at % 8


cdef size_t ziggurat_some(Stream *stream, int kind, void *out, size_t wanted) noexcept nogil:
    cdef uint64_t scratch[BLOCK + SCRATCH_WORDS]
    cdef uint8_t bitmap[(BLOCK >> 3) + 8]
    # x86 holds a load back behind a store to the same offset in another page. This spacing keeps
    # the values' stores just behind the draws' loads, which is a sixth faster than just ahead.
    cdef double *values = <double *>aligned(scratch)
    cdef uint64_t *words = aligned(scratch) + BLOCK + LANES
    # Each value takes at least one draw, so these are never too many.
    cdef size_t i, count = min(wanted, <size_t>BLOCK) // LANES * LANES
    if count < 2 * LANES:
        for i in range(wanted):
            if kind & SINGLE:
                (<float *>out)[i] = <float>ziggurat_one(stream, kind)
            else:
                (<double *>out)[i] = ziggurat_one(stream, kind)
        return wanted

    cdef Draws draws = Draws(stream, words, 0, count)
    if kind & SINGLE:
        draws.block = read_halves(stream, words, count)
    else:
        read_words(stream, words, count)
    memset(bitmap + count // 8, 0, 8)
    kernels.ziggurat_candidates(kind, LAYERS[kind], draws.block, count, values, bitmap, out)
    # The commonest kinds get a copy of the loop with their constants folded in.
    if kind == NORMAL:
        settle_misses(draws, NORMAL, values, bitmap)
    elif kind == EXPONENTIAL:
        settle_misses(draws, EXPONENTIAL, values, bitmap)
    else:
        settle_misses(draws, kind, values, bitmap)
    return kernels.ziggurat_keep(kind, values, bitmap, count, out)


cdef size_t produce(Stream *stream, const void *kind, void *out, size_t wanted) noexcept nogil:
    return ziggurat_some(stream, <int><size_t>kind, out, wanted)


cdef void build_tables(int kind) noexcept:
    cdef const LayerFigures *figures = &EXPONENTIAL_FIGURES[0]
    cdef Layer *layers = <Layer *>aligned(layer_storage) + 256 * kind
    cdef Wedge *wedges = WEDGES[kind]
    cdef int i, dropped_bits = MAGNITUDE_BITS(kind & NORMAL) - MAGNITUDE_BITS(kind)
    cdef uint64_t step = 1ULL << dropped_bits
    if kind & NORMAL:
        figures = &NORMAL_FIGURES[0]
    for i in range(256):
        layers[i].width = rounded(kind, figures[i].width * step)
        layers[i].last_inside = <int64_t>((figures[i].bound + step // 2) // step) - 1
        wedges[i].floor = rounded(kind, figures[i].height)
    if kind == EXPONENTIAL | SINGLE:
        for i in range(IRREGULAR_LAYERS):
            layers[IRREGULAR_FIGURES[i].layer].width = IRREGULAR_FIGURES[i].width
            wedges[IRREGULAR_FIGURES[i].layer].floor = IRREGULAR_FIGURES[i].height
    for i in range(1, 256):
        wedges[i].ceiling = wedges[i - 1].floor
        wedges[i].edge_energy = -log(wedges[i].floor)
        wedges[i].rise = wedges[i].ceiling / wedges[i].floor - 1
    LAYERS[kind] = layers
    ZIGGURAT_JOBS[kind] = Job(produce, <void *><size_t>kind, 4 if kind & SINGLE else 8, 0)


for ziggurat_kind in range(ZIGGURAT_KINDS):
    build_tables(ziggurat_kind)
