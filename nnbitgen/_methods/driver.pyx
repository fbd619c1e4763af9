"""The one way from a method's arguments to its sampler.

It takes only arguments that are plainly valid. For any other it returns None, having drawn
nothing, and NumPy's own method runs: so errors and warnings are NumPy's by construction.
"""

from functools import partial

import numpy as np

from nnbitgen._methods import selfcheck

cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.object cimport PyObject
from libc.stdint cimport int64_t
from libc.string cimport memset

from nnbitgen._methods.arrays cimport (
    MOST_DIMENSIONS,
    Extent,
    allocate,
    fits_as_out,
    is_exact_scalar,
    read_integer,
    read_size,
)
from nnbitgen._methods.broadcast cimport (
    STRETCH_ITEMS,
    NpyIter_Deallocate,
    Operands,
    Stretches,
    broadcasts_to,
    next_stretch,
    open_stretches,
    widen,
)
from nnbitgen._samplers.job cimport (
    MOST_PARAMETERS,
    Cell,
    Job,
    Plan,
    Sampler,
    each,
    planned,
    start_job,
)
from nnbitgen._samplers.table cimport Entry
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef enum:
    SHORT_VECTOR = 32  # a list up to this long is read without making an array

cdef object FLOAT64 = np.dtype(np.float64), INT64 = np.dtype(np.int64)
cdef object FLOAT64_SCALAR = np.float64, UNSIGNED = np.unsignedinteger
cdef tuple NUMBERS = (float, int, np.number)

# A call's parameters, on their way from Python objects to a job.
cdef struct Call:
    Job job
    Cell scalars[MOST_PARAMETERS]
    Cell vector[SHORT_VECTOR]
    size_t length


cdef Path path_of(entry, str method, dict keywords):
    """The path of a table's entry, which `method` reaches with these keyword arguments."""
    cdef Path path = Path(method, partial(selfcheck.probes_for, entry.regimes, keywords))
    path.sampler = &(<Entry?>entry).sampler  # tables are never freed
    return path


cdef inline bint is_whole(char kind) noexcept:
    return kind == c"i" or kind == c"I"


cdef inline bint is_vector(char kind) noexcept:
    return kind == c"D" or kind == c"I"


cdef inline int type_of(char kind) noexcept:
    return cnp.NPY_INT64 if is_whole(kind) else cnp.NPY_DOUBLE


cdef inline bint read_number(value, bint whole, Cell *cell) except -1:
    """Read a plain number, without running users' code. Return False for anything else."""
    cdef long long count
    cdef double real
    if type(value) is float or type(value) is FLOAT64_SCALAR:
        real = PyFloat_AS_DOUBLE(value)
        if not whole:
            cell.real = real
            return True
        # NumPy truncates a Python float, and refuses one of its own.
        if type(value) is not float or not 0 <= real < 2.0**62:
            return False
        cell.count = <int64_t>real
        return True
    if not read_integer(value, &count):
        return False
    if not whole:
        cell.real = count
        return True
    cell.count = count
    return type(value) is int or not isinstance(value, UNSIGNED) or value.itemsize < 8


cdef inline bint read_short_vector(value, bint whole, Call *call) except -1:
    cdef size_t i = 0
    if not (type(value) is list or type(value) is tuple) or not 0 < len(value) <= SHORT_VECTOR:
        return False
    for item in value:
        if i == SHORT_VECTOR or whole and type(item) is not int:
            return False
        if not read_number(item, whole, &call.vector[i]):
            return False
        i += 1
    call.length = i
    return True


cdef inline bint is_ready_vector(cnp.ndarray array) noexcept:
    return cnp.PyArray_NDIM(array) == 1 and cnp.PyArray_DIM(array, 0) and is_ready(array, c"D")


cdef inline object read_argument(value, char kind, int which, Call *call):
    """Return True, having set a scalar; or an array; or None, to leave the call to NumPy."""
    if is_vector(kind):
        if read_short_vector(value, is_whole(kind), call):
            call.scalars[which].reals = &call.vector[0].real
            return True
        # No argument after a vector runs users' code.
        if kind == c"D" and cnp.PyArray_CheckExact(value) and is_ready_vector(value):
            call.scalars[which].reals = <double *>cnp.PyArray_DATA(value)
            call.length = cnp.PyArray_DIM(value, 0)
            return True
        if which == 0 and isinstance(value, (list, tuple)):
            for item in value:  # NumPy has its own words for a ragged one
                if not isinstance(item, NUMBERS):
                    return None
    elif read_number(value, is_whole(kind), &call.scalars[which]):
        return True
    if cnp.PyArray_CheckExact(value):
        return value
    array = cnp.PyArray_FROM_O(value)
    # NumPy converts other scalars in a second way too. Subclasses, such as masked arrays, change
    # what its checks find.
    if cnp.PyArray_CheckExact(array) and (cnp.PyArray_NDIM(array) or is_exact_scalar(value)):
        return array
    return None


cdef inline bint is_plain(cnp.ndarray array, char kind) noexcept:
    return (
        cnp.PyArray_NDIM(array) <= MOST_DIMENSIONS
        and cnp.PyArray_ISNUMBER(array)
        and cnp.PyArray_CanCastSafely(cnp.PyArray_TYPE(array), type_of(kind))
        and not (cnp.PyArray_ISBOOL(array) and (kind == c"I" or not cnp.PyArray_NDIM(array)))
    )


cdef inline bint is_ready(cnp.ndarray array, char kind) noexcept:
    return cnp.PyArray_TYPE(array) == type_of(kind) and cnp.PyArray_ISCARRAY_RO(array)


cdef inline cnp.ndarray made_ready(cnp.ndarray array, char kind):
    if is_ready(array, kind):
        return array
    return cnp.PyArray_FROM_OTF(array, type_of(kind), cnp.NPY_ARRAY_IN_ARRAY)


cdef inline object row_addresses(cnp.ndarray rows, size_t length):
    cdef cnp.ndarray addresses = cnp.PyArray_SimpleNew(
        cnp.PyArray_NDIM(rows) - 1, cnp.PyArray_DIMS(rows), cnp.NPY_INT64
    )
    cdef Cell *cells = <Cell *>cnp.PyArray_DATA(addresses)
    cdef size_t i
    for i in range(<size_t>cnp.PyArray_SIZE(addresses)):
        cells[i].reals = <double *>cnp.PyArray_DATA(rows) + i * length
    return addresses


cdef inline int result_type(const Sampler *sampler) noexcept:
    return cnp.NPY_FLOAT if sampler.result == c"f" else type_of(sampler.result)


cdef inline bint read_extent(const Sampler *sampler, size, out, Extent *extent) except -1:
    """Replace `extent` by that of `out` or `size`, if either is given."""
    cdef int i
    if out is None:
        return size is None or read_size(size, extent)
    if not fits_as_out(out, size, result_type(sampler)):
        return False
    extent.ndim = cnp.PyArray_NDIM(out)
    for i in range(extent.ndim):
        extent.dims[i] = cnp.PyArray_DIM(out, i)
    return not sampler.parameters[0] or cnp.PyArray_IS_C_CONTIGUOUS(out)


cdef inline object new_result(const Sampler *sampler, Extent *extent, size_t length):
    cdef bint rows = is_vector(sampler.result)
    extent.dims[extent.ndim] = length
    extent.ndim += rows
    result = allocate(extent, result_type(sampler))
    extent.ndim -= rows
    return result


cdef inline object draw_one(Engine engine, const Sampler *sampler, const void *settings):
    cdef Cell value
    hold(engine.lock)
    sampler.one(engine.stream, settings, &value)
    let_go(engine.lock)
    if sampler.result == c"d":
        return value.real
    if sampler.result == c"i":
        return value.count
    return (<float *>&value)[0]


cdef inline object draw_for_scalars(
    Engine engine, const Sampler *sampler, Call *call, Extent *extent, size, out
):
    cdef Plan plan
    cdef Job *job = &call.job
    start_job(job, sampler, call.scalars, call.length)
    if not sampler.accepts(job, 1):
        return None
    job.settings = planned(sampler, call.scalars, &plan)
    if size is None and out is None and not extent.ndim and sampler.one != NULL:
        return draw_one(engine, sampler, job.settings)
    cdef Extent narrow
    cdef int i
    narrow.ndim = extent.ndim
    for i in range(narrow.ndim):
        narrow.dims[i] = 1
    if not read_extent(sampler, size, out, extent) or not broadcasts_to(&narrow, extent):
        return None
    if out is None:
        out = new_result(sampler, extent, call.length)
        if out is None:
            return None
    engine.run(job, cnp.PyArray_DATA(out), cnp.PyArray_MultiplyList(extent.dims, extent.ndim))
    return out


cdef bint accepts_broadcast(Job *job, Operands *operands, Extent *extent) except -1:
    cdef Stretches stretches
    open_stretches(&stretches, operands, extent)
    cdef size_t length = next_stretch(&stretches, job)
    while length and job.sampler.accepts(job, length):
        length = next_stretch(&stretches, job)
    NpyIter_Deallocate(stretches.iterator)
    return length == 0


cdef object draw_for_arrays(
    Engine engine, const Sampler *sampler, Call *call, list arrays, Extent *narrow, size, out
):
    """`arrays` has an array or None for each parameter. They broadcast to `narrow`."""
    cdef Extent extent = narrow[0]
    cdef Job *job = &call.job
    cdef Operands operands
    cdef Stretches stretches
    cdef cnp.ndarray array
    cdef char kind
    cdef int i
    if not read_extent(sampler, size, out, &extent) or not broadcasts_to(narrow, &extent):
        return None
    if out is None:
        out = new_result(sampler, &extent, call.length)
    elif any([np.may_share_memory(out, item) for item in arrays if item is not None]):
        return None
    cdef size_t count = 0 if out is None else cnp.PyArray_SIZE(out) // call.length
    if count == 0:
        return None

    start_job(job, sampler, call.scalars, call.length)
    cdef bint contiguous = True
    operands.count = 0
    for i in range(MOST_PARAMETERS):
        if arrays[i] is None:
            continue
        array, kind = arrays[i], c"i" if is_vector(sampler.parameters[i]) else sampler.parameters[i]
        if count <= 4 * STRETCH_ITEMS:  # a small copy costs less than an iterator
            array = arrays[i] = made_ready(array, kind)
        contiguous &= <size_t>cnp.PyArray_SIZE(array) == count and is_ready(array, kind)
        job.parameters[i] = each(cnp.PyArray_DATA(array))
        operands.arrays[operands.count] = <PyObject *>array
        dtype = INT64 if is_whole(kind) else FLOAT64
        operands.dtypes[operands.count] = <PyObject *>dtype
        operands.count += 1
    if contiguous:
        if not sampler.accepts(job, count):
            return None
        engine.run(job, cnp.PyArray_DATA(out), count)
        return out
    if not accepts_broadcast(job, &operands, narrow):
        return None
    open_stretches(&stretches, &operands, &extent)
    try:
        engine.run_stretches(job, cnp.PyArray_DATA(out), count, next_stretch, &stretches)
    finally:
        NpyIter_Deallocate(stretches.iterator)
    return out


cdef object draw_converted(
    Engine engine, const Sampler *sampler, Call *call, list arrays, size, out
):
    """Users' code has all run by now, so the arrays will stay as they are found."""
    cdef Extent extent
    cdef cnp.ndarray array
    cdef char kind
    cdef int i
    cdef bint scalars = True
    extent.ndim = 0
    for i in range(MOST_PARAMETERS):
        if arrays[i] is True:
            arrays[i] = None
            continue
        array, kind = arrays[i], sampler.parameters[i]
        if not is_plain(array, kind) or cnp.PyArray_SIZE(array) == 0:
            return None
        if is_vector(kind):
            # Only a vector that is not the first parameter broadcasts.
            if not 1 <= cnp.PyArray_NDIM(array) <= (MOST_DIMENSIONS if i else 1):
                return None
            rows = made_ready(array, kind)  # which must outlive the draw
            if kind == c"I":  # these counts size memory, so no other thread may change them
                rows = rows.copy()
            call.length = cnp.PyArray_DIM(rows, cnp.PyArray_NDIM(rows) - 1)
            if cnp.PyArray_NDIM(rows) == 1:
                call.scalars[i].reals, arrays[i] = <double *>cnp.PyArray_DATA(rows), None
                continue
            array, kind = row_addresses(rows, call.length), c"i"
        if not widen(&extent, array):
            return None
        if cnp.PyArray_SIZE(array) == 1:
            array = made_ready(array, kind)
            call.scalars[i], arrays[i] = (<Cell *>cnp.PyArray_DATA(array))[0], None
        else:
            arrays[i], scalars = array, False
    if scalars:
        return draw_for_scalars(engine, sampler, call, &extent, size, out)
    return draw_for_arrays(engine, sampler, call, arrays, &extent, size, out)


cdef object draw(Engine engine, Path path, a, b, c, size, out):
    """Return the values, or None if they are NumPy's to draw. Spare parameters are ignored."""
    return draw_with(engine, path, a, b, c, size, out, NULL)


cdef object draw_with(Engine engine, Path path, a, b, c, size, out, void *context):
    """As `draw`. A sampler with fewer than three parameters finds `context` in the third's cell."""
    if not engine.takes(path):
        return None
    cdef const Sampler *sampler = path.sampler
    cdef const char *kinds = sampler.parameters
    cdef Call call
    cdef Extent extent
    call.length, extent.ndim = 1, 0
    memset(call.scalars, 0, sizeof(call.scalars))
    call.scalars[2].reals = <double *>context
    first = second = third = True
    if kinds[0]:
        first = read_argument(a, kinds[0], 0, &call)
        if first is not None and kinds[1]:
            second = read_argument(b, kinds[1], 1, &call)
            if second is not None and kinds[2]:
                third = read_argument(c, kinds[2], 2, &call)
    if first is True and second is True and third is True:
        return draw_for_scalars(engine, sampler, &call, &extent, size, out)
    if first is None or second is None or third is None:
        return None
    return draw_converted(engine, sampler, &call, [first, second, third], size, out)
