# The multivariate hypergeometric distribution: by a hypergeometric count for each color in turn
# ("marginals"), or by a partial shuffle of all the items ("count"). Past half, the rest is drawn.

from cpython.mem cimport PyMem_RawMalloc
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from nnbitgen._samplers.hypergeometric cimport MOST_OF_A_KIND, Urn, next_hypergeometric, plan_urn
from nnbitgen._samplers.job cimport (
    Job,
    Sampler,
    cell_at,
    counts_within,
    each,
    new_sampler,
    unpadded,
)
from nnbitgen._stream.backend cimport BLOCK
from nnbitgen._stream.bits cimport highest_bit
from nnbitgen._stream.buffer cimport Stream, next_half


# Draws `wanted` of the `total` items, into a row of zeros.
ctypedef void (*DrawRow)(
    Stream *stream, Job *job, int64_t total, int64_t wanted, int64_t *row
) noexcept nogil


cdef inline int64_t total_of(const Job *job) noexcept nogil:
    cdef int64_t count, total = 0
    for count in cell_at(job, 0, 0).counts[:job.length]:
        total += count
    return total


cdef inline bint colors_accepts(const Job *job, size_t _) noexcept nogil:
    return (
        job.length <= MOST_OF_A_KIND
        and counts_within(each(cell_at(job, 0, 0).counts), job.length, 0, MOST_OF_A_KIND)
        and 0 <= cell_at(job, 1, 0).count <= total_of(job) <= MOST_OF_A_KIND
    )


cdef inline size_t draw_rows(
    Stream *stream, Job *job, DrawRow draw, int64_t *row, size_t wanted
) noexcept nogil:
    cdef const int64_t *colors = cell_at(job, 0, 0).counts
    cdef int64_t total = total_of(job), sample = cell_at(job, 1, 0).count
    cdef bint inverted = sample > total // 2
    cdef size_t _, j, rows = min(wanted, max(<size_t>1, BLOCK // job.length))
    memset(row, 0, rows * job.item_size)
    for _ in range(rows):
        draw(stream, job, total, total - sample if inverted else sample, row)
        for j in range(job.length if inverted else 0):
            row[j] = colors[j] - row[j]
        row += job.length
    return rows


cdef inline void row_by_marginals(
    Stream *stream, Job *job, int64_t total, int64_t wanted, int64_t *row
) noexcept nogil:
    cdef const int64_t *colors = cell_at(job, 0, 0).counts
    cdef size_t j = 0
    cdef Urn urn
    while wanted > 0 and j + 1 < job.length:
        total -= colors[j]
        plan_urn(&urn, colors[j], total, wanted)
        row[j] = next_hypergeometric(stream, &urn)
        wanted -= row[j]
        j += 1
    row[job.length - 1] = wanted


cdef inline size_t marginals_block(
    Stream *stream, Job *job, void *out, size_t wanted
) noexcept nogil:
    return draw_rows(stream, job, row_by_marginals, <int64_t *>out, wanted)


cdef inline Sampler marginals_sampler() noexcept nogil:
    return unpadded(new_sampler("Ii", c"I", colors_accepts, NULL, NULL, marginals_block))


cdef inline void row_by_shuffle(
    Stream *stream, Job *job, int64_t total, int64_t wanted, int64_t *row
) noexcept nogil:
    cdef uint32_t *items = <uint32_t *>job.workspace
    cdef uint32_t *partners = <uint32_t *>job.scratch.words
    cdef int64_t i, now, last, done = 0
    while done < wanted:
        now, i = min(wanted - done, <int64_t>BLOCK), 0
        while i < now:  # masked rejection, with no branch on the draw
            last = total - 1 - done - i
            partners[i] = next_half(stream) & <uint32_t>((2ULL << highest_bit(last)) - 1)
            i += partners[i] <= last
        for i in range(now):
            items[0], items[partners[i]] = items[partners[i]], items[0]
            row[items[0]] += 1
            items += 1
        done += now


cdef inline size_t shuffle_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef int64_t total = total_of(job), stop, i = 0
    cdef size_t j
    if job.workspace == NULL:  # the items stay as shuffled from row to row
        job.workspace = PyMem_RawMalloc((total + 1) * sizeof(uint32_t))
        if job.workspace == NULL:
            job.out_of_memory = True
            return 0
        for j in range(job.length):
            stop = i + cell_at(job, 0, 0).counts[j]
            while i < stop:
                (<uint32_t *>job.workspace)[i] = <uint32_t>j
                i += 1
    wanted = min(wanted, <size_t>(1 + (1 << 20) // (total + 1)))  # so that signals are heard
    return draw_rows(stream, job, row_by_shuffle, <int64_t *>out, wanted)


cdef inline Sampler shuffled_colors_sampler() noexcept nogil:
    cdef Sampler sampler = new_sampler("Ii", c"I", colors_accepts, NULL, NULL, shuffle_block)
    sampler.laborious = True
    return unpadded(sampler)
