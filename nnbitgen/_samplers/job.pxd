# What a sampler is, and how its values are drawn into memory.

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t

from nnbitgen._stream.backend cimport BLOCK, COLUMN, Parameter
from nnbitgen._stream.bits cimport bits_of
from nnbitgen._stream.buffer cimport Stream, read_words


cdef enum:
    MOST_PARAMETERS = 3
    FEW = 6  # fewer values than this are drawn faster one by one
    PLAN_WORDS = 136
    SCRATCH_COLUMNS = 8
    SCRATCH_WORDS = 2048 + 64
    TABLE_WORDS = 12 * 1024

# One parameter, or one value of 8 bytes.
cdef union Cell:
    double real
    int64_t count
    const double *reals  # a vector, of the job's length
    const int64_t *counts

cdef struct Plan:
    uint64_t words[PLAN_WORDS]

# Working memory. It is never on the stack, which may be as small as 32 KB.
cdef struct Scratch:
    double columns[SCRATCH_COLUMNS][COLUMN]
    double padded[MOST_PARAMETERS + 1][COLUMN]  # for `some`
    uint16_t positions[COLUMN + 24]  # for elementary.pyx; its end is room before `words`
    uint64_t words[SCRATCH_WORDS]
    uint64_t tables[TABLE_WORDS]  # which last from block to block
    void *allocation

cdef struct Job
ctypedef bint (*Accepts)(const Job *job, size_t count) noexcept nogil
ctypedef void (*Prepare)(void *plan, const Cell *parameters) noexcept nogil
ctypedef void (*One)(Stream *stream, const void *plan, void *out) noexcept nogil
ctypedef size_t (*Block)(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil

cdef struct Sampler:
    # A letter for each parameter, and one for the result: "d" a double, "f" a float (a double,
    # as a parameter), "i" an int64. Capitals are vectors of those.
    const char *parameters
    char result
    # Whether the job's first `count` parameters are plainly valid. The others are NumPy's.
    Accepts accepts
    # Works out a plan of at most PLAN_WORDS. Where this is NULL, the parameters are the plan.
    Prepare prepare
    # Draws a value. This is the definition, which `block` must match. NULL for rows.
    One one
    # Draws up to `wanted` values and returns how many, never taking words for a later value.
    # It may touch LANES more items of `out` and of parameters.
    Block block
    bint unpadded  # if so, `block` takes any number, and touches nothing past it
    bint laborious  # a single value may take long enough to release the GIL for
    size_t most  # to ask a padded `block` for
    size_t item_bits  # how much of the stream each value takes; 0 if that varies

cdef struct Job:
    Block block
    const void *settings  # the plan, if every parameter is a scalar; otherwise NULL
    size_t item_size
    size_t item_bits
    bint unpadded
    const Sampler *sampler  # NULL for a job that is not a distribution's
    Parameter parameters[MOST_PARAMETERS]  # of Cells
    size_t length  # of vectors and rows
    size_t total  # values in all, which says whether tables will pay
    # These belong to one thread, from `begin` to `finish`.
    Scratch *scratch
    bint tabulated
    void *workspace  # from PyMem_RawMalloc, for a sampler that needs more than the scratch
    bint out_of_memory


cdef bint begin(Job *job, size_t total) noexcept nogil
cdef void finish(Job *job) noexcept nogil
cdef size_t some(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil
cdef size_t one_by_one(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil
cdef bint fill(Stream *stream, Job *job, void *out, size_t count) noexcept nogil


cdef inline Job plain_job(
    Block block, const void *settings, size_t item_size, size_t item_bits
) noexcept nogil:
    cdef Job job
    cdef int i
    job.block, job.settings, job.item_size, job.item_bits = block, settings, item_size, item_bits
    job.unpadded, job.sampler, job.length = True, NULL, 1
    for i in range(MOST_PARAMETERS):
        job.parameters[i] = Parameter(NULL, 0)
    return job


cdef inline void start_job(
    Job *job, const Sampler *sampler, const Cell *scalars, size_t length
) noexcept nogil:
    """`scalars` has MOST_PARAMETERS cells. Point arrays' parameters elsewhere afterwards."""
    cdef int i
    job.block, job.settings, job.item_bits = sampler.block, NULL, sampler.item_bits
    job.item_size = 4 if sampler.result == c"f" else 8 * length
    job.unpadded, job.sampler, job.length = sampler.unpadded, sampler, length
    for i in range(MOST_PARAMETERS):
        job.parameters[i] = Parameter(&scalars[i].real, 0)


cdef inline const void *planned(
    const Sampler *sampler, const Cell *scalars, Plan *plan
) noexcept nogil:
    if sampler.prepare == NULL:
        return scalars
    sampler.prepare(plan, scalars)
    return plan


cdef inline Sampler new_sampler(
    const char *parameters, char result, Accepts accepts, Prepare prepare, One one, Block block
) noexcept nogil:
    return Sampler(parameters, result, accepts, prepare, one, block, False, False, BLOCK, 0)


cdef inline Sampler unpadded(Sampler sampler) noexcept nogil:
    sampler.unpadded = True
    return sampler


cdef inline Sampler without_columns(Sampler sampler) noexcept nogil:
    """For a `block` that keeps nothing in the scratch's columns, and so can be longer."""
    sampler.most = 2 * BLOCK
    return sampler


cdef inline Sampler taking_bits(size_t item_bits, Sampler sampler) noexcept nogil:
    sampler.item_bits = item_bits
    return sampler


cdef inline Cell cell_at(const Job *job, int which, size_t i) noexcept nogil:
    return (<const Cell *>job.parameters[which].values)[i * job.parameters[which].step]


cdef inline double at(Parameter parameter, size_t i) noexcept nogil:
    return parameter.values[i * parameter.step]


cdef inline Parameter scalar(const double *value) noexcept nogil:
    return Parameter(value, 0)


cdef inline Parameter each(const void *values) noexcept nogil:
    return Parameter(<const double *>values, 1)


cdef inline bint always(const Job *job, size_t count) noexcept nogil:
    return True


cdef inline bint counts_within(
    Parameter parameter, size_t count, uint64_t least, uint64_t greatest
) noexcept nogil:
    """For 0 <= least <= greatest < 2^63. This form of the test vectorises."""
    cdef uint64_t value, signs = 0
    cdef size_t i
    for i in range(count if parameter.step else 1):
        value = (<const uint64_t *>parameter.values)[i]
        signs |= value | (value - least) | (greatest - value)
    return not signs >> 63


cdef inline bint all_within(
    Parameter parameter, size_t count, double least, double greatest
) noexcept nogil:
    """For 0 <= least <= greatest. NaN and -0.0 are outside: NumPy refuses a scale of -0.0."""
    # Such doubles are ordered as their bits are.
    return counts_within(parameter, count, bits_of(least), bits_of(greatest))


cdef inline uint32_t *read_halves(Stream *stream, uint64_t *words, size_t count) noexcept nogil:
    """Make `count` > 0 32-bit draws in `words`, or from just before it. Return the first."""
    cdef uint32_t *halves = <uint32_t *>words
    cdef size_t spare = stream.has_half != 0
    cdef size_t fresh = count - spare
    (halves - 1)[0] = stream.half
    read_words(stream, words, (fresh + 1) // 2)
    stream.has_half = fresh % 2
    if fresh % 2:
        stream.half = halves[fresh]
    return halves - spare
