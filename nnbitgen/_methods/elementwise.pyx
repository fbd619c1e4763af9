"""Draws from a distribution of up to two parameters, which may be scalars or broadcast arrays."""

cimport cython
cimport numpy as cnp
from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint32_t

from nnbitgen._methods.engine cimport WORTH_RELEASING_GIL, Job, filled, output_array


cdef extern from "numpy/arrayobject.h":
    ctypedef struct NpyIter:
        pass

    ctypedef int (*IterNext "NpyIter_IterNextFunc *")(NpyIter *) noexcept nogil

    enum:
        NPY_ITER_ALIGNED
        NPY_ITER_ALLOCATE
        NPY_ITER_BUFFERED
        NPY_ITER_CONTIG
        NPY_ITER_EXTERNAL_LOOP
        NPY_ITER_GROWINNER
        NPY_ITER_NBO
        NPY_ITER_NO_BROADCAST
        NPY_ITER_NO_SUBTYPE
        NPY_ITER_READONLY
        NPY_ITER_WRITEONLY

    NpyIter *NpyIter_AdvancedNew(
        int count, void *operands, uint32_t flags, cnp.NPY_ORDER order, cnp.NPY_CASTING casting,
        uint32_t *operand_flags, void *dtypes, int axes_ndim, void *axes, void *shape,
        cnp.npy_intp buffer_size,
    ) except NULL
    int NpyIter_Deallocate(NpyIter *)
    IterNext NpyIter_GetIterNext(NpyIter *, char **message) except NULL
    char **NpyIter_GetDataPtrArray(NpyIter *)
    cnp.npy_intp *NpyIter_GetInnerLoopSizePtr(NpyIter *)
    void **NpyIter_GetOperandArray(NpyIter *)

cnp.import_array()

cdef enum:
    ITERATOR_BUFFER = 2048

cdef cnp.dtype FLOAT64 = cnp.PyArray_DescrFromType(cnp.NPY_DOUBLE)


cdef class Distribution(Path):
    """A subclass defines `accepts` and `one`, and `some` if blocks can be made faster."""

    cdef bint accepts(self, Parameter a, Parameter b, size_t count) noexcept nogil:
        """Whether the first `count` parameters are plainly valid."""
        return False

    cdef double one(self, Stream *stream, double a, double b) noexcept nogil:
        return 0

    cdef size_t some(
        self, Stream *stream, Parameter a, Parameter b, double *out, size_t wanted
    ) noexcept nogil:
        """Write up to `wanted` values, and return how many."""
        cdef size_t i
        cdef double value
        for i in range(wanted):
            value = self.one(stream, at(a, i), at(b, i))
            if self.counts:
                (<int64_t *>out)[i] = <int64_t>value
            else:
                out[i] = value
        return wanted


cdef struct Settings:
    PyObject *distribution
    Parameter parameters[2]


cdef size_t produce(Stream *stream, const void *address, void *out, size_t wanted) noexcept nogil:
    cdef Settings *settings = <Settings *>address
    cdef Parameter *parameters = settings.parameters
    cdef size_t i, made = (<Distribution>settings.distribution).some(
        stream, parameters[0], parameters[1], <double *>out, wanted
    )
    for i in range(2):
        if parameters[i].step:  # never with threads, which share the settings
            parameters[i].values += made
    return made


@cython.final
@cython.internal
cdef class Chunks:
    """Contiguous float64 stretches of the array parameters, broadcast, in C order."""

    cdef NpyIter *iterator
    cdef IterNext advance
    cdef char **data
    cdef cnp.npy_intp *length

    def __dealloc__(self):
        if self.iterator != NULL:
            NpyIter_Deallocate(self.iterator)

    cdef inline size_t point(self, Settings *settings) noexcept nogil:
        """Aim the array parameters at the current stretch, and return its length."""
        cdef size_t i, operand = 0
        for i in range(2):
            if settings.parameters[i].step:
                settings.parameters[i].values = <double *>self.data[operand]
                operand += 1
        return self.length[0]


cdef Chunks chunks_of(list arrays, cnp.dtype out_dtype, out):
    """With an `out_dtype`, the last operand is `out`, or a new array if that is None."""
    cdef void *operands[3]
    cdef void *dtypes[3]
    cdef uint32_t flags[3]
    cdef int i, count = <int>len(arrays)
    for i in range(count):
        operands[i] = <PyObject *>arrays[i]
        dtypes[i] = <PyObject *>FLOAT64
        flags[i] = NPY_ITER_READONLY | NPY_ITER_CONTIG | NPY_ITER_ALIGNED | NPY_ITER_NBO
    if out_dtype is not None:
        operands[count] = NULL if out is None else <PyObject *>out
        dtypes[count] = <PyObject *>out_dtype
        flags[count] = (
            NPY_ITER_WRITEONLY | NPY_ITER_ALLOCATE | NPY_ITER_NO_SUBTYPE | NPY_ITER_NO_BROADCAST
        )
        count += 1
    cdef Chunks chunks = Chunks()
    chunks.iterator = NpyIter_AdvancedNew(
        count, <void *>operands,
        NPY_ITER_EXTERNAL_LOOP | NPY_ITER_BUFFERED | NPY_ITER_GROWINNER,
        cnp.NPY_CORDER, cnp.NPY_SAFE_CASTING, flags, <void *>dtypes, -1, NULL, NULL,
        ITERATOR_BUFFER,
    )
    chunks.advance = NpyIter_GetIterNext(chunks.iterator, NULL)
    chunks.data = NpyIter_GetDataPtrArray(chunks.iterator)
    chunks.length = NpyIter_GetInnerLoopSizePtr(chunks.iterator)
    return chunks


cdef void fill_chunks(
    Stream *stream, Chunks chunks, Settings *settings, size_t last
) noexcept nogil:
    cdef size_t done, length
    while True:
        length = chunks.point(settings)
        done = 0
        while done < length:
            done += produce(stream, settings, <double *>chunks.data[last] + done, length - done)
        if not chunks.advance(chunks.iterator):
            return


cdef object draw_broadcast(Engine engine, Settings *settings, list arrays, int type_number, size):
    cdef Distribution distribution = <Distribution>settings.distribution
    cdef size_t length, last = len(arrays)
    cdef Chunks chunks
    out = None
    try:
        chunks = chunks_of(arrays, None, None)
        while True:
            length = chunks.point(settings)
            if not distribution.accepts(settings.parameters[0], settings.parameters[1], length):
                return None
            if not chunks.advance(chunks.iterator):
                break
        if size is not None:
            out = output_array(size, type_number, None)
            if out is None:
                return None
        chunks = chunks_of(arrays, cnp.PyArray_DescrFromType(type_number), out)
    except (ValueError, MemoryError):  # shapes that do not broadcast, are empty, or are too large
        return None
    out = <object>NpyIter_GetOperandArray(chunks.iterator)[last]
    engine.acquire()
    if cnp.PyArray_SIZE(out) < WORTH_RELEASING_GIL:
        fill_chunks(engine.stream, chunks, settings, last)
    else:
        with nogil:
            fill_chunks(engine.stream, chunks, settings, last)
    engine.release()
    return out


cdef inline object read_parameter(value, double *scalar):
    """Return True, having set `scalar`; or an array of real numbers; or None for anything else."""
    cdef cnp.ndarray array
    try:
        if type(value) is float or type(value) is int or type(value) is FLOAT64_SCALAR:
            scalar[0] = value
            return True
        array = cnp.PyArray_FROM_O(value)
    except Exception:
        return None
    if not cnp.PyArray_CanCastSafely(cnp.PyArray_TYPE(array), cnp.NPY_DOUBLE):
        return None
    if cnp.PyArray_NDIM(array):
        return array
    if not cnp.PyArray_CheckExact(array):  # a masked value converts in a way of its own
        return None
    scalar[0] = array
    return True


cdef object FLOAT64_SCALAR = FLOAT64.type


cdef object draw(Engine engine, Distribution distribution, a, b, size, out=None):
    """Return the values, or None if they are NumPy's to draw."""
    if not engine.takes(distribution):
        return None
    cdef double scalars[2]
    cdef double value
    a = read_parameter(a, &scalars[0])
    b = read_parameter(b, &scalars[1])
    if a is None or b is None:
        return None
    cdef int type_number = cnp.NPY_INT64 if distribution.counts else cnp.NPY_DOUBLE
    cdef Settings settings
    settings.distribution = <PyObject *>distribution
    settings.parameters[0] = Parameter(&scalars[0], a is not True)
    settings.parameters[1] = Parameter(&scalars[1], b is not True)
    if a is not True or b is not True:
        if out is not None:
            return None
        arrays = [array for array in (a, b) if array is not True]
        return draw_broadcast(engine, &settings, arrays, type_number, size)

    if not distribution.accepts(settings.parameters[0], settings.parameters[1], 1):
        return None
    if size is None and out is None:
        engine.acquire()
        value = distribution.one(engine.stream, scalars[0], scalars[1])
        engine.release()
        if distribution.counts:
            return <int64_t>value
        return value
    out = output_array(size, type_number, out)
    if out is None or not cnp.PyArray_IS_C_CONTIGUOUS(out):
        return None
    cdef Job job = Job(produce, &settings, 8, distribution.item_bits)
    return filled(engine, &job, out)
