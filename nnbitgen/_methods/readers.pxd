# Private copies of a stream that can start at any word, and that know how far they have read.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from nnbitgen._samplers.job cimport Job, some
from nnbitgen._stream.buffer cimport (
    BUFFER_WORDS,
    FillDoubles,
    FillWords,
    Stream,
    new_stream,
    settle,
)


cdef enum:
    COUNTER_BYTES = 64  # so that the kernel's state, which follows, keeps its alignment

cdef struct Counter:
    uint64_t words
    FillWords fill
    FillDoubles fill_doubles

# A place in a stream, counted from an origin. Readings that share one agree from there on.
cdef struct Mark:
    uint64_t words
    uint32_t has_half
    uint32_t half  # or 0


cdef inline void counted_words(void *state, uint64_t *out, size_t count) noexcept nogil:
    (<Counter *>state).words += count
    (<Counter *>state).fill(<char *>state + COUNTER_BYTES, out, count)


cdef inline void counted_doubles(void *state, double *out, size_t count) noexcept nogil:
    (<Counter *>state).words += count
    (<Counter *>state).fill_doubles(<char *>state + COUNTER_BYTES, out, count)


cdef inline Stream *new_reader(const Stream *origin) noexcept nogil:
    """Return NULL if there is no memory. Free it as any stream."""
    cdef Stream *reader = new_stream(
        counted_words, COUNTER_BYTES + origin.state_size, BUFFER_WORDS - origin.first, origin.room
    )
    if reader != NULL and origin.fill_doubles != NULL:
        reader.fill_doubles = counted_doubles
    return reader


cdef inline Mark with_half(const Stream *stream, uint64_t words) noexcept nogil:
    return Mark(words, stream.has_half != 0, stream.half if stream.has_half else 0)


cdef inline Mark mark_of(const Stream *reader) noexcept nogil:
    return with_half(reader, (<Counter *>reader.state).words - (BUFFER_WORDS - reader.index))


cdef inline bint same_place(Mark a, Mark b) noexcept nogil:
    return a.words == b.words and a.has_half == b.has_half and a.half == b.half


cdef inline void go_to(Stream *reader, const Stream *origin, Mark mark) noexcept nogil:
    """The origin's buffer is spent."""
    cdef void *state = <char *>reader.state + COUNTER_BYTES
    memcpy(state, origin.state, origin.state_size)
    origin.skip(state, mark.words)
    (<Counter *>reader.state)[0] = Counter(mark.words, origin.fill, origin.fill_doubles)
    reader.index, reader.has_half, reader.half = BUFFER_WORDS, mark.has_half, mark.half


cdef inline void catch_up(Stream *origin, Stream *reader) noexcept nogil:
    """Move the origin to where a reader is."""
    settle(reader)
    memcpy(origin.state, <char *>reader.state + COUNTER_BYTES, origin.state_size)
    origin.has_half, origin.half = reader.has_half, reader.half


cdef inline size_t read_until(
    Stream *reader, Job *job, uint64_t goal, double words_an_item, size_t grain, char *out,
    size_t room,
) noexcept nogil:
    """Draw items until `goal` words are taken or there is no more room, and return how many.

    The steps shrink to one grain, so that two readings that have met stop at the same place.
    """
    cdef size_t wanted, made = 0
    cdef uint64_t words = mark_of(reader).words
    while words < goal and room - made >= grain and not job.out_of_memory:
        wanted = <size_t>min(0.5 * (goal - words) / words_an_item, <double>(room - made))
        wanted = wanted // grain * grain if wanted >= 16 * grain else grain
        made += some(reader, job, out + made * job.item_size, wanted)
        words = mark_of(reader).words
    return made
