"""The arguments of `shuffle`, `permutation` and `permuted`."""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.stdint cimport UINT32_MAX
from libc.stdlib cimport llabs

from nnbitgen._methods.arrays cimport read_integer
from nnbitgen._samplers.job cimport Job
from nnbitgen._samplers.shuffles cimport (
    MOST_AXES,
    Shuffle,
    add_axis,
    alike_block,
    alike_job,
    apart_job,
    start_shuffle,
)
from nnbitgen._stream.buffer cimport Stream


cdef extern from "numpy/arrayobject.h":
    bint holds_objects "PyDataType_REFCHK" (cnp.dtype dtype)

cnp.import_array()

cdef object copyto = np.copyto  # a module's own names may be gone at shutdown

cdef struct ListShuffle:
    Shuffle shuffle  # first, so that the job's settings are both
    PyObject *items
    bint shrunk


cdef size_t list_block(Stream *stream, Job *job, void *out, size_t wanted) noexcept with gil:
    cdef ListShuffle *state = <ListShuffle *>job.settings
    cdef list items = <list>state.items
    with cython.critical_section(items):
        # A signal's handler or another thread may have changed the list since the last block.
        state.shrunk |= <size_t>len(items) <= state.shuffle.along.at
        if state.shrunk:
            return wanted
        state.shuffle.row = <char *>PySequence_Fast_ITEMS(items)
        return alike_block(stream, job, out, wanted)


cdef int shuffle_list(Engine engine, list items) except -1:
    cdef ListShuffle state
    cdef size_t length = len(items)
    if length < 2:
        return 0
    start_shuffle(&state.shuffle, NULL, sizeof(PyObject *), length, sizeof(PyObject *))
    state.items, state.shrunk = <PyObject *>items, False
    cdef Job job = alike_job(&state.shuffle)
    job.block = list_block
    engine.run_with_gil(&job, NULL, length - 1)
    if state.shrunk:
        raise IndexError("the list shrank while it was being shuffled")
    return 0


cdef inline int plain_axis(cnp.ndarray array, axis) except -2:
    """Return `axis` counted from the front, or -1 unless shuffling along it is plainly valid."""
    cdef long long index
    cdef int ndim = cnp.PyArray_NDIM(array)
    if not read_integer(axis, &index) or not -ndim <= index < ndim or ndim > MOST_AXES:
        return -1
    index += ndim if index < 0 else 0
    if cnp.PyArray_NBYTES(array) == 0 or <size_t>cnp.PyArray_DIM(array, <int>index) > UINT32_MAX:
        return -1
    return <int>index


cdef inline void sort_axes(cnp.ndarray array, int *order) noexcept:
    """List the axes from the longest stride to the shortest."""
    cdef const cnp.npy_intp *strides = cnp.PyArray_STRIDES(array)
    cdef int axis, i
    for axis in range(cnp.PyArray_NDIM(array)):
        i = axis
        while i and llabs(strides[order[i - 1]]) < llabs(strides[axis]):
            order[i] = order[i - 1]
            i -= 1
        order[i] = axis


cdef bint is_plainly_writable(cnp.ndarray array) noexcept:
    """Whether it may be written without a warning, and no two of its items overlap."""
    cdef int usual = (
        cnp.NPY_ARRAY_C_CONTIGUOUS | cnp.NPY_ARRAY_F_CONTIGUOUS | cnp.NPY_ARRAY_OWNDATA
        | cnp.NPY_ARRAY_ALIGNED
    )
    # NumPy marks the results of `broadcast_arrays` with a private flag.
    if cnp.PyArray_FLAGS(array) & ~usual != cnp.NPY_ARRAY_WRITEABLE:
        return False
    if cnp.PyArray_ISONESEGMENT(array):
        return True
    cdef int order[MOST_AXES]
    cdef Py_ssize_t length, stride, reach = cnp.PyArray_ITEMSIZE(array)
    cdef int i
    sort_axes(array, order)
    for i in reversed(range(cnp.PyArray_NDIM(array))):
        length = cnp.PyArray_DIM(array, order[i])
        stride = llabs(cnp.PyArray_STRIDE(array, order[i]))
        if length > 1 and stride < reach:
            return False
        reach += (length - 1) * stride
    return True


cdef bint has_gaps(dtype) except -1:
    """Whether an item may have bytes that are in none of its fields."""
    dtype, end = dtype.base, 0
    for name in dtype.names or ():
        field, offset = dtype.fields[name][:2]
        if offset != end or has_gaps(field):
            return True
        end += field.itemsize
    return dtype.names is not None and end != dtype.itemsize


cdef int shuffle_array(Engine engine, cnp.ndarray array, int axis, bint apart) except -1:
    cdef Shuffle shuffle
    cdef int order[MOST_AXES]
    cdef int i, other
    cdef size_t length = cnp.PyArray_DIM(array, axis)
    if length < 2:
        return 0
    start_shuffle(
        &shuffle, cnp.PyArray_BYTES(array), cnp.PyArray_ITEMSIZE(array), length,
        cnp.PyArray_STRIDE(array, axis),
    )
    sort_axes(array, order)
    for i in range(cnp.PyArray_NDIM(array)):
        other = i if apart else order[i]  # rows that are shuffled alike may come in any order
        if other != axis:
            add_axis(&shuffle, cnp.PyArray_DIM(array, other), cnp.PyArray_STRIDE(array, other))
    cdef size_t swaps = (length - 1) * (shuffle.rows if apart else 1)
    cdef Job job = apart_job(&shuffle) if apart else alike_job(&shuffle)
    if holds_objects(array.descr):  # another thread must not see a pointer halfway through a swap
        return engine.run_with_gil(&job, NULL, swaps)
    return engine.run(&job, NULL, swaps)


cdef bint shuffle_in_place(Engine engine, x, axis) except -1:
    if type(x) is list and type(axis) is int and axis == 0 and <size_t>len(x) <= UINT32_MAX:
        shuffle_list(engine, x)
        return True
    cdef int index = plain_axis(x, axis) if cnp.PyArray_CheckExact(x) else -1
    if index < 0 or not is_plainly_writable(x):
        return False
    # In one dimension NumPy moves whole items. In more, it moves only their fields.
    if cnp.PyArray_NDIM(x) > 1 and cnp.PyArray_TYPE(x) == cnp.NPY_VOID and has_gaps(x.dtype):
        return False
    shuffle_array(engine, x, index, False)
    return True


cdef inline cnp.ndarray shuffled_indices(Engine engine, cnp.npy_intp length):
    cdef cnp.ndarray indices = cnp.PyArray_SimpleNew(1, &length, cnp.NPY_INTP)
    cdef cnp.npy_intp i
    cdef cnp.npy_intp *items = <cnp.npy_intp *>cnp.PyArray_DATA(indices)
    for i in range(length):
        items[i] = i
    shuffle_array(engine, indices, 0, False)
    return indices


cdef object shuffled_copy(Engine engine, x, axis):
    cdef long long length
    cdef bint plain
    if read_integer(x, &length):
        plain = 0 <= length <= UINT32_MAX and (type(x) is int or x.dtype.kind == "i")
        return shuffled_indices(engine, length) if plain else None
    cdef bint is_sequence = type(x) is list or type(x) is tuple or type(x) is range
    if not is_sequence and not cnp.PyArray_CheckExact(x):
        return None
    cdef cnp.ndarray array = cnp.PyArray_FROM_O(x) if is_sequence else x
    cdef int index = plain_axis(array, axis)
    if index < 0:
        return None
    if cnp.PyArray_NDIM(array) == 1:
        array = array if is_sequence else cnp.PyArray_NewCopy(array, cnp.NPY_CORDER)
        shuffle_array(engine, array, 0, False)
        return array
    indices = shuffled_indices(engine, cnp.PyArray_DIM(array, index))
    # `take` is faster, but only here does it lay its result out as indexing does.
    if index == 0 and cnp.PyArray_ISCARRAY_RO(array) and not cnp.PyArray_IS_F_CONTIGUOUS(array):
        return array.take(indices, 0)
    return array[(slice(None),) * index + (indices,)]


cdef object permuted_apart(Engine engine, x, axis, out):
    if type(x) is list or type(x) is tuple:
        x = cnp.PyArray_FROM_O(x)
    if not cnp.PyArray_CheckExact(x):
        return None
    cdef bint flat = axis is None
    cdef int index = plain_axis(x, 0 if flat else axis)
    if index < 0 or flat and <size_t>cnp.PyArray_SIZE(x) > UINT32_MAX:
        return None
    if out is None:
        if flat and not cnp.PyArray_ISONESEGMENT(x) and cnp.PyArray_NDIM(x) > 1:
            return None
        out = cnp.PyArray_NewCopy(x, cnp.NPY_KEEPORDER)
    elif not (cnp.PyArray_CheckExact(out) and out.shape == x.shape and is_plainly_writable(out)):
        return None
    elif flat and not cnp.PyArray_ISONESEGMENT(out):
        return None
    elif out is not x:
        copyto(out, x, casting="safe")
    shuffle_array(engine, cnp.PyArray_Ravel(out, cnp.NPY_ANYORDER) if flat else out, index, True)
    return out
