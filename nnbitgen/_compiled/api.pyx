"""The table of C functions that nnbitgen.h and the Numba extension call."""

import numpy as np

from nnbitgen._compiled.handover import NEEDS
from nnbitgen._methods.generator import PATHS, Generator

cimport cython
from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport UINT32_MAX, uint64_t
from numpy.random.bit_generator cimport BitGenerator, bitgen_t

from nnbitgen._compiled.handover cimport (
    Rule,
    find_rule,
    hand_over,
    numpys_integers,
    numpys_shuffle,
)
from nnbitgen._compiled.header cimport (
    BAD_PARAMETERS,
    DRAWN,
    HEADER_BUFFER_WORDS,
    INTEGERS_ID,
    INTERFACE,
    NO_MEMORY,
    PAST_LAP,
    RANGE_OVERFLOWS,
    SAMPLER_NAMES,
    Array,
    Cursor,
    Handle,
    HeaderCell,
    HeaderLayer,
    Table,
)
from nnbitgen._methods.engine cimport Path
from nnbitgen._samplers.bounded cimport Pieces, bounded_job, next_item, store_item
from nnbitgen._samplers.job cimport (
    MOST_PARAMETERS,
    Cell,
    Job,
    Plan,
    Sampler,
    fill,
    planned,
    start_job,
)
from nnbitgen._samplers.shuffles cimport MOST_AXES, Shuffle, add_axis, alike_job, start_shuffle
from nnbitgen._stream.backend cimport Layer, Range, tables
from nnbitgen._stream.base cimport BufferedBitGenerator
from nnbitgen._stream.bits cimport unlikely
from nnbitgen._stream.buffer cimport BUFFER_WORDS, Stream
from nnbitgen._stream.lock cimport hold, overran

VERSION = INTERFACE
NAMES = (*SAMPLER_NAMES.decode().split(), "integers", "shuffle")  # by id
cdef dict PATHS_BY_NAME = {
    name.replace(":", "_").replace(",", "_"): path for name, path in PATHS.items()
}
cdef tuple READ_INLINE = (
    "random", "random_float32", "uniform", "integers", "standard_normal", "standard_normal_float32",
    "normal", "standard_exponential", "standard_exponential_float32", "exponential",
)

cdef struct Method:
    const Sampler *sampler
    bint agrees
    Rule rule

# A thread's last plain parameters for a sampler, which loops mostly repeat, and their plan.
cdef struct Memo "Memo":
    Cell cells[MOST_PARAMETERS]
    const void *settings  # NULL until there are any
    Plan plan

cdef extern from *:
    """
    #ifdef _MSC_VER
    #define THREAD_LOCAL __declspec(thread)
    #else
    #define THREAD_LOCAL _Thread_local
    #endif
    """
    ctypedef struct ThreadsMemo "THREAD_LOCAL struct Memo":
        pass

cdef ThreadsMemo MEMOS[<int>INTEGERS_ID]
cdef Method METHODS[<int>INTEGERS_ID]
cdef bint checked = False, integers_agree, shuffle_agrees, may_read_inline
cdef Cursor SPENT = Cursor(BUFFER_WORDS, False, 0)
cdef Table OURS, FOREIGN


cdef inline Stream *stream_of(PyObject *source) noexcept nogil:
    return (<BufferedBitGenerator>source).stream


cdef inline bitgen_t *callbacks(PyObject *source) noexcept nogil:
    return &(<BitGenerator>source)._bitgen


cdef inline int watched(PyObject *source, int status) noexcept nogil:
    if unlikely((<BufferedBitGenerator>source).guard.laps != NULL):
        return PAST_LAP if overran((<BufferedBitGenerator>source).guard) else status
    return status


cdef inline int run(PyObject *source, Job *job, void *out, size_t count) noexcept nogil:
    return watched(source, DRAWN if fill(stream_of(source), job, out, count) else NO_MEMORY)


cdef int fill_by_numpy(
    PyObject *source, int id, const HeaderCell *cells, size_t length, void *out, size_t count
) noexcept nogil:
    cdef Job job
    start_job(&job, METHODS[id].sampler, <const Cell *>cells, length)
    return hand_over(callbacks(source), &METHODS[id].rule, &job, out, count)


cdef int draw_by_numpy(
    PyObject *source, int id, const HeaderCell *cells, void *out
) noexcept nogil:
    return fill_by_numpy(source, id, cells, 1, out, 1)


cdef int integers_by_numpy(
    PyObject *source, uint64_t offset, uint64_t span, int bits, void *out, size_t count
) noexcept nogil:
    numpys_integers(callbacks(source), offset, span, bits, out, count)
    return DRAWN


cdef bint has_nothing_to_shuffle(const Array *array, Py_ssize_t axis) noexcept nogil:
    cdef Py_ssize_t length
    for length in array.shape[:array.axes]:
        if length == 0:
            return True
    return array.shape[axis] == 1


cdef int shuffle_by_numpy(PyObject *source, const Array *array, Py_ssize_t axis) noexcept nogil:
    if not has_nothing_to_shuffle(array, axis):
        numpys_shuffle(callbacks(source), array, axis)
    return DRAWN


cdef inline bint memorise(Memo *memo, int id, const Cell *cells) noexcept nogil:
    """Plan for these parameters, or return False if they are NumPy's."""
    cdef const Sampler *sampler = METHODS[id].sampler
    cdef Job job
    start_job(&job, sampler, cells, 1)
    if not (METHODS[id].agrees and sampler.accepts(&job, 1)):
        return False
    memo.cells[0], memo.cells[1], memo.cells[2] = cells[0], cells[1], cells[2]
    memo.settings = planned(sampler, memo.cells, &memo.plan)
    return True


cdef int draw_one(PyObject *source, int id, const HeaderCell *given, void *out) noexcept nogil:
    cdef const Cell *cells = <const Cell *>given
    cdef Memo *memo = <Memo *>&MEMOS[id]
    cdef bint known = (
        (cells[0].count == memo.cells[0].count)
        & (cells[1].count == memo.cells[1].count)
        & (cells[2].count == memo.cells[2].count)
        & (memo.settings != NULL)
    )
    if not known and not memorise(memo, id, cells):
        return watched(source, draw_by_numpy(source, id, given, out))
    METHODS[id].sampler.one(stream_of(source), memo.settings, out)
    return watched(source, DRAWN)


cdef int draw_many(
    PyObject *source, int id, const HeaderCell *cells, size_t length, void *out, size_t count
) noexcept nogil:
    cdef const Sampler *sampler = METHODS[id].sampler
    cdef Job job
    cdef Plan plan
    start_job(&job, sampler, <const Cell *>cells, length)
    if not (METHODS[id].agrees and length and sampler.accepts(&job, 1)):
        return watched(source, fill_by_numpy(source, id, cells, length, out, count))
    job.settings = planned(sampler, <const Cell *>cells, &plan)
    return run(source, &job, out, count)


cdef int draw_integers(
    PyObject *source, uint64_t offset, uint64_t span, int bits, void *out, size_t count
) noexcept nogil:
    cdef Pieces pieces = Pieces(0, 0)
    cdef Range bounds
    cdef uint64_t item
    if not integers_agree:
        return watched(source, integers_by_numpy(source, offset, span, bits, out, count))
    if count == 1:
        item = offset + next_item(stream_of(source), &pieces, span, bits, False)
        store_item(out, item, (bits + 7) // 8)
        return watched(source, DRAWN)
    cdef Job job = bounded_job(&bounds, offset, span, bits, False)
    return run(source, &job, out, count)


cdef int draw_shuffle(PyObject *source, const Array *array, Py_ssize_t axis) noexcept nogil:
    cdef Shuffle shuffle
    cdef size_t length = array.shape[axis]
    cdef Py_ssize_t other
    if has_nothing_to_shuffle(array, axis):
        return DRAWN
    if not (shuffle_agrees and length <= UINT32_MAX and array.axes <= MOST_AXES):
        return watched(source, shuffle_by_numpy(source, array, axis))
    start_shuffle(&shuffle, array.data, array.item_size, length, array.strides[axis])
    for other in range(array.axes):
        if other != axis:
            add_axis(&shuffle, array.shape[other], array.strides[other])
    cdef Job job = alike_job(&shuffle)
    return run(source, &job, NULL, length - 1)


cdef int aim(Handle *handle, BitGenerator source) except -1:
    cdef Stream *stream
    handle[0] = Handle(
        &SPENT, NULL, <const HeaderLayer *>tables.layers[0], &FOREIGN, &source._bitgen,
        <PyObject *>source,
    )
    if isinstance(source, BufferedBitGenerator):
        (<BufferedBitGenerator>source)._require_seeded()
        stream = (<BufferedBitGenerator>source).stream
        handle.table = &OURS
        # Only the table's functions watch for the end of a lap.
        if may_read_inline and (<BufferedBitGenerator>source).guard.laps == NULL:
            handle.cursor, handle.words = <Cursor *>stream, stream.buffer
    return 0


cdef object open_any(Handle *handle, generator):
    """For Numba, which takes no lock. Return what must be kept alive."""
    source = generator.bit_generator
    if not isinstance(source, BitGenerator):
        raise TypeError(f"{type(source).__name__} is not a numpy.random.BitGenerator")
    aim(handle, source)
    return generator, source


cdef object NUMPYS_GENERATOR = np.random.Generator


cdef int acquire(Handle *handle, generator) except -1:
    source = generator.bit_generator if isinstance(generator, NUMPYS_GENERATOR) else generator
    if not isinstance(source, BufferedBitGenerator):
        raise TypeError(
            "expected one of nnbitgen's bit generators, or a Generator over one such as "
            f"nnbitgen.default_rng(), not {type(source).__name__}"
        )
    aim(handle, source)
    hold((<BufferedBitGenerator>source).guard)
    Py_INCREF(source)
    return 0


def error_of(int status, str name):
    """Return the class and the message of the exception for a draw that failed."""
    if status == NO_MEMORY:
        return MemoryError, "there is not enough memory for this distribution's working space"
    if status == PAST_LAP:
        return RuntimeError, (
            "this bit generator has given all the words of its lap. "
            "For simulation, use nnbitgen.NeuralBitGen"
        )
    kind = OverflowError if status == RANGE_OVERFLOWS else ValueError
    return kind, f"{name} needs {NEEDS[name]}"


cdef int release(source, int status, int id) except -1:
    try:
        (<BitGenerator>source).lock.release()  # which refuses any thread but the owner
    finally:
        Py_DECREF(source)
    if status != DRAWN:
        kind, message = error_of(status, NAMES[id])
        raise kind(message)
    return 0


cdef int check_methods() except -1:
    """Without the GIL nothing can be checked on first use, so everything is checked now."""
    global checked, integers_agree, may_read_inline, shuffle_agrees
    cdef int id
    agreeing = {name for name in NAMES if PATHS_BY_NAME[name].check(Generator)}
    for id in range(INTEGERS_ID):
        METHODS[id].sampler = (<Path?>PATHS_BY_NAME[NAMES[id]]).sampler
        METHODS[id].agrees = NAMES[id] in agreeing
        find_rule(NAMES[id], &METHODS[id].rule)
    integers_agree, shuffle_agrees = "integers" in agreeing, "shuffle" in agreeing
    may_read_inline = agreeing.issuperset(READ_INLINE)
    OURS.fuses = FOREIGN.fuses = tables.numpy_fuses
    checked = True
    return 0


OURS.open, OURS.acquire, OURS.release = open_any, acquire, release
FOREIGN = OURS  # for Numba, when a signature of ours is given anyone else's generator
OURS.draw, FOREIGN.draw = draw_one, draw_by_numpy
OURS.fill, FOREIGN.fill = draw_many, fill_by_numpy
OURS.integers, FOREIGN.integers = draw_integers, integers_by_numpy
OURS.shuffle, FOREIGN.shuffle = draw_shuffle, shuffle_by_numpy


def table(int version):
    """Return the table in a capsule, for a caller that was built against this version of it."""
    if version != INTERFACE:
        raise ImportError(
            f"this code was compiled for version {version} of nnbitgen's C interface, and the "
            f"installed nnbitgen has version {VERSION}: rebuild it"
        )
    if not checked:
        check_methods()
    return PyCapsule_New(&OURS, "nnbitgen.table", NULL)


def describe():
    """Return what the Numba extension compiles in: constants, and each sampler's kinds."""
    table(INTERFACE)
    return {
        "fuses": bool(OURS.fuses),
        "buffer_words": HEADER_BUFFER_WORDS,
        "statuses": {
            "bad parameters": BAD_PARAMETERS,
            "range overflows": RANGE_OVERFLOWS,
            "no memory": NO_MEMORY,
            "past lap": PAST_LAP,
        },
        "kinds": {
            NAMES[id]: (METHODS[id].sampler.parameters.decode(), chr(METHODS[id].sampler.result))
            for id in range(INTEGERS_ID)
        },
    }


def layouts():
    """Return the figures that inline readers assume, each beside the samplers' own."""
    cdef Cursor cursor
    cdef Stream stream
    cdef HeaderLayer header_layer
    cdef Layer layer
    return {
        "buffer words": (HEADER_BUFFER_WORDS, BUFFER_WORDS),
        "index": (<char *>&cursor.index - <char *>&cursor, <char *>&stream.index - <char *>&stream),
        "has_half": (
            <char *>&cursor.has_half - <char *>&cursor, <char *>&stream.has_half - <char *>&stream
        ),
        "half": (<char *>&cursor.half - <char *>&cursor, <char *>&stream.half - <char *>&stream),
        "layer": (sizeof(header_layer), sizeof(layer)),
        "last_inside": (
            <char *>&header_layer.last_inside - <char *>&header_layer,
            <char *>&layer.last_inside - <char *>&layer,
        ),
        "cell": (sizeof(HeaderCell), sizeof(Cell)),
    }


@cython.final
cdef class NumbaType:
    """A generator's `_numba_type_`, which spares Numba's dispatcher a microsecond in Python."""

    cdef object ours
    cdef object foreign

    def __init__(self, ours, foreign):
        self.ours, self.foreign = ours, foreign

    def __get__(self, generator, owner):
        if generator is None:
            return None
        source = generator.bit_generator
        return self.ours if isinstance(source, BufferedBitGenerator) else self.foreign
