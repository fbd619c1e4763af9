"""Normal and exponential values by NumPy's ziggurats (Marsaglia and Tsang, 2000).

A block takes three passes. A kernel makes every draw's candidate and marks the 2% that miss the
inside of their layer. Each miss is settled here with the draws that follow it. A second kernel
closes the gaps that those leave.
"""

from libc.math cimport exp, fabs, log, log1p, log1pf
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from nnbitgen._samplers.job cimport read_halves
from nnbitgen._samplers.numpys cimport numpy_accepts_wedge
from nnbitgen._stream.backend cimport LANES, ZIGGURAT_KINDS, Layer, kernels
from nnbitgen._stream.bits cimport list_set_bits
from nnbitgen._stream.buffer cimport read_words, unit_double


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

cdef enum:
    MOST_DRAWS = 1024  # in a block: they stay in the L1 cache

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

# Draws come from what is left of a block, and then from the stream.
cdef struct Draws:
    Stream *stream
    const void *block
    size_t position
    size_t count


cdef inline uint64_t draw_at(const void *block, int kind, size_t position) noexcept nogil:
    return (<uint32_t *>block)[position] if kind & SINGLE else (<uint64_t *>block)[position]


cdef inline uint64_t next_draw(Draws *draws, int kind) noexcept nogil:
    if draws.position < draws.count:
        draws.position += 1
        return draw_at(draws.block, kind, draws.position - 1)
    return next_half(draws.stream) if kind & SINGLE else next_word(draws.stream)


cdef inline double unit_of(int kind, uint64_t draw) noexcept nogil:
    return <int64_t>(draw >> 8) * (1.0 / 16777216.0) if kind & SINGLE else unit_double(draw)


cdef inline double rounded(int kind, double value) noexcept nogil:
    # One operation on floats, done in doubles and then rounded, gives the float result.
    return <float>value if kind & SINGLE else value


cdef inline double next_logarithm(Draws *draws, int kind) noexcept nogil:
    cdef double unit = unit_of(kind, next_draw(draws, kind))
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


cdef bint closely_under(int kind, uint64_t draw, uint64_t height_draw) noexcept nogil:
    """NumPy's two sides each err by under 2 ULP, fused or not. The margins are 8 ULP."""
    cdef const Wedge *wedge = &WEDGES[kind][layer_of(kind, draw)]
    cdef double value = candidate(kind, draw)
    cdef double height = (wedge.ceiling - wedge.floor) * unit_of(kind, height_draw) + wedge.floor
    cdef double curve = exp(-0.5 * value * value if kind & NORMAL else -value)
    if fabs(height - curve) > curve * (2.0**-20 if kind & SINGLE else 2.0**-49):
        return height < curve
    return numpy_accepts_wedge(kind, draw, height_draw)


cdef inline bint under_curve(
    int kind, uint64_t draw, double value, uint64_t height_draw
) noexcept nogil:
    """Whether the point that two draws pick in a wedge is under the curve.

    In units of the wedge's floor the point is at 1 + unit * rise, and the curve at exp(d), with
    d in [0, 0.76]. There exp(d) exceeds 1 + d + d^2/2 by between 0 and d^3/4. The margin is four
    times the rounding error that NumPy's comparison can have in float32.
    """
    cdef const Wedge *wedge = &WEDGES[kind][layer_of(kind, draw)]
    cdef double unit = unit_of(kind, height_draw)
    cdef double d = wedge.edge_energy - (0.5 * value * value if kind & NORMAL else value)
    cdef double gap = unit * wedge.rise - (d + 0.5 * d * d), margin = 2e-6
    cdef bint under = gap < -margin, over = gap > 0.25 * d * d * d + margin
    if under == over:
        return closely_under(kind, draw, height_draw)
    return under


cdef inline double settle_miss(Stream *stream, int kind, uint64_t draw) noexcept nogil:
    cdef Draws draws = Draws(stream, NULL, 0, 0)
    cdef double value = candidate(kind, draw)
    if layer_of(kind, draw) == 0:
        return tail(&draws, kind, draw)
    if under_curve(kind, draw, value, next_half(stream) if kind & SINGLE else next_word(stream)):
        return value
    return ziggurat_one(stream, kind)


cdef double after_miss(Stream *stream, int kind, uint64_t draw) noexcept nogil:
    # The commonest kinds get a copy of the code with their constants folded in.
    if kind == NORMAL:
        return settle_miss(stream, NORMAL, draw)
    if kind == EXPONENTIAL:
        return settle_miss(stream, EXPONENTIAL, draw)
    return settle_miss(stream, kind, draw)


cdef inline void settle_misses(
    Draws draws, int kind, double *values, uint8_t *bitmap
) noexcept nogil:
    """Turn the bitmap of misses into that of draws which give no value."""
    cdef uint16_t misses[MOST_DRAWS + 3]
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
            accepted = under_curve(kind, draw, rounded(kind, values[at]), next_draw(&draws, kind))
            bitmap[(at + 1) // 8] |= 1 << (at + 1) % 8
        else:
            tail_draws = draws  # a copy, so that `draws` can stay in registers
            values[at] = tail(&tail_draws, kind, draw)
            draws.position = tail_draws.position
            accepted = True
            for used in range(at + 1, draws.position):
                bitmap[used // 8] |= 1 << used % 8
        bitmap[at // 8] ^= accepted << at % 8


cdef inline size_t in_three_passes(
    Stream *stream, Job *job, int kind, void *out, size_t count
) noexcept nogil:
    """Take `count` draws, a multiple of LANES, and return how many values they give."""
    cdef uint8_t bitmap[(MOST_DRAWS >> 3) + 8]
    # x86 holds a load back behind a store to the same offset in another page. This spacing keeps
    # the values' stores just behind the draws' loads, which is a sixth faster than just ahead.
    cdef double *values = <double *>job.scratch.words
    cdef uint64_t *words = job.scratch.words + MOST_DRAWS + LANES
    cdef Draws draws = Draws(stream, words, 0, count)
    if kind & SINGLE:
        draws.block = read_halves(stream, words, count)
    else:
        read_words(stream, words, count)
    memset(bitmap + count // 8, 0, 8)
    kernels.ziggurat_candidates(kind, draws.block, count, values, bitmap, out)
    if kind == NORMAL:
        settle_misses(draws, NORMAL, values, bitmap)
    elif kind == EXPONENTIAL:
        settle_misses(draws, EXPONENTIAL, values, bitmap)
    else:
        settle_misses(draws, kind, values, bitmap)
    return kernels.ziggurat_keep(kind, values, bitmap, count, out)


cdef size_t ziggurat_some(
    Stream *stream, Job *job, int kind, void *out, size_t wanted
) noexcept nogil:
    """Write up to `wanted` values and nothing past them, and return how many."""
    # Each value takes at least one draw, so these are never too many.
    cdef size_t i, made = 0, count = min(wanted, <size_t>MOST_DRAWS) // LANES * LANES
    if count >= 2 * LANES:
        made = in_three_passes(stream, job, kind, out, count)
        if wanted > MOST_DRAWS >> 2:
            return made
    for i in range(made, wanted):  # so that a short call takes one round of its sampler's passes
        if kind == NORMAL:
            (<double *>out)[i] = next_normal(stream)
        elif kind == EXPONENTIAL:
            (<double *>out)[i] = next_exponential(stream)
        else:
            (<float *>out)[i] = <float>ziggurat_one(stream, kind)
    return wanted


cdef void build_tables(int kind) noexcept:
    cdef const LayerFigures *figures = &EXPONENTIAL_FIGURES[0]
    cdef Layer *layers = tables.layers[kind]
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


cdef int ziggurat_kind
for ziggurat_kind in range(ZIGGURAT_KINDS):
    build_tables(ziggurat_kind)
