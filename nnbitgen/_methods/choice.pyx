"""The arguments of `choice`: evenly or by weight, and with or without replacement."""

import numpy as np

cimport numpy as cnp
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.stdint cimport INT32_MAX, INT64_MAX, int64_t, uint64_t

from nnbitgen._methods.arrays cimport Extent, allocate, read_integer, read_size
from nnbitgen._methods.weights cimport read_weights
from nnbitgen._samplers.bounded cimport bounded_job, next_up_to
from nnbitgen._samplers.distinct cimport Distinct, distinct_job, plan_distinct
from nnbitgen._samplers.gather cimport Gather, gather_job
from nnbitgen._samplers.job cimport Job
from nnbitgen._samplers.weighted cimport Weights, distinct_weighted_job, index_for, weighted_job
from nnbitgen._stream.backend cimport Range
from nnbitgen._stream.buffer cimport next_unit
from nnbitgen._stream.lock cimport hold, let_go


cdef extern from "Python.h":  # with borrowed references
    long long PyLong_AsLongLongAndOverflow(PyObject *number, int *overflow)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject *text)
    Py_UCS4 PyUnicode_READ_CHAR(PyObject *text, Py_ssize_t index)

cdef extern from "numpy/arrayobject.h":
    object PyArray_Empty(int ndim, cnp.npy_intp *dims, cnp.dtype stolen, int fortran)

cnp.import_array()

NUMPYS = object()
cdef object asarray = np.asarray, arange = np.arange  # a module's own names may be gone at shutdown
cdef dict SCALARS = {int: np.int64, float: np.float64, str: np.str_}


cdef int64_t one_index(Engine engine, uint64_t population, p, bint masked) except -2:
    """Return -1, having drawn nothing, if `p` is NumPy's to judge."""
    cdef Weights weights
    cdef int64_t index
    if p is not None:
        memory = read_weights(p, population, 1, True, &weights)
        if memory is None:
            return -1
    hold(engine.lock)
    if p is None:
        index = next_up_to(engine.stream, population - 1, masked)
    else:
        index = index_for(&weights, next_unit(engine.stream))
    let_go(engine.lock)
    return index


cdef object scalar_class(tuple items):
    """The class that an array would give these items, if it would change nothing else; or None."""
    cdef PyObject **item = PySequence_Fast_ITEMS(items)
    cdef PyTypeObject *cls = item[0].ob_type
    cdef Py_ssize_t i, length
    cdef int changed = 0
    for i in range(len(items)):
        if item[i].ob_type != cls:
            return None
        if cls == <PyTypeObject *>int:
            PyLong_AsLongLongAndOverflow(item[i], &changed)
        elif cls == <PyTypeObject *>str:
            length = PyUnicode_GET_LENGTH(item[i])
            changed = length and PyUnicode_READ_CHAR(item[i], length - 1) == 0
        if changed:
            return None
    return SCALARS.get(<object>cls)


cdef object array_of(a):
    if cnp.PyArray_CheckExact(a):
        return a
    if type(a) is range and a and max(abs(a.start), abs(a.stop), abs(a.step)) <= INT32_MAX:
        return arange(a.start, a.stop, a.step)
    return asarray(a)


cdef inline uint64_t items_in(const Extent *extent) noexcept:
    """Return 0 if there are none, or more than any array holds."""
    cdef uint64_t count = 1
    cdef int i
    for i in range(extent.ndim):
        if extent.dims[i] == 0 or count > (INT64_MAX >> 3) // <uint64_t>extent.dims[i]:
            return 0
        count *= extent.dims[i]
    return count


cdef object distinct_indices(Engine engine, uint64_t population, Extent *extent, bint shuffle):
    cdef Distinct plan
    if not plan_distinct(&plan, population, items_in(extent), shuffle):
        return None
    indices = allocate(extent, cnp.NPY_INT64)
    if indices is None:
        return None
    cdef cnp.npy_intp words = plan.memory_words
    cdef cnp.ndarray memory = cnp.PyArray_ZEROS(1, &words, cnp.NPY_UINT64, False)
    plan.memory = <uint64_t *>cnp.PyArray_DATA(memory)
    plan.chosen = <int64_t *>cnp.PyArray_DATA(indices)
    cdef Job job = distinct_job(&plan)
    engine.run(&job, NULL, plan.steps)
    return indices


cdef object gathered(Engine engine, const Job *indices, cnp.ndarray items, Extent *extent):
    cdef cnp.ndarray result
    Py_INCREF(items.descr)
    try:
        result = PyArray_Empty(extent.ndim, extent.dims, items.descr, False)
    except (ValueError, MemoryError):
        return None
    cdef Gather gather = Gather(
        indices, cnp.PyArray_BYTES(items), cnp.PyArray_STRIDE(items, 0), cnp.PyArray_ITEMSIZE(items)
    )
    cdef Job job = gather_job(&gather)
    engine.run_in_grains(&job, cnp.PyArray_DATA(result), cnp.PyArray_SIZE(result), 1)
    return result


cdef object sample(
    Engine engine, uint64_t population, Extent *extent, bint replace, p, items, bint masked
):
    """Return indices, or `items` if those are given; or None, to leave the call to NumPy."""
    cdef size_t count = items_in(extent)
    cdef Weights weights
    cdef Range bounds
    cdef Job job
    if p is None:
        job = bounded_job(&bounds, 0, population - 1, 64, masked)
    else:
        memory = read_weights(p, population, count, replace, &weights)
        if memory is None:
            return None
        job = weighted_job(&weights, count) if replace else distinct_weighted_job(&weights, count)
    if items is not None:
        return gathered(engine, &job, items, extent)
    indices = allocate(extent, cnp.NPY_INT64)
    if indices is not None:
        engine.run_in_grains(&job, cnp.PyArray_DATA(indices), count, replace)
    return indices


cdef inline bint is_plain_vector(cnp.ndarray array) noexcept:
    """Whether its items are copied as bytes, and indexing copies one as `take` does."""
    return cnp.PyArray_NDIM(array) == 1 and cnp.PyArray_ITEMSIZE(array) and (
        cnp.PyArray_ISNUMBER(array) or cnp.PyArray_ISSTRING(array)
    )


cdef object choose(Engine engine, a, size, replace, p, axis, shuffle, bint masked):
    """Return the choice, or NUMPYS, having drawn nothing, if it is NumPy's to make."""
    cdef long long population, along
    cdef int64_t index
    if not (type(replace) is type(shuffle) is bool and read_integer(axis, &along)):
        return NUMPYS
    cdef bint single = size is None and replace is True, plain = False
    cdef cnp.ndarray array = None
    if single and along == 0 and (type(a) is list or type(a) is tuple) and a:
        items = tuple(a)
        cls = scalar_class(items)
        if cls is not None:  # no array need be made
            index = one_index(engine, len(items), p, masked)
            return NUMPYS if index < 0 else cls(items[index])
    if not read_integer(a, &population):
        array = array_of(a)  # the last of users' code to run
        if not -cnp.PyArray_NDIM(array) <= along < cnp.PyArray_NDIM(array):
            return NUMPYS
        if masked and cnp.PyArray_NDIM(array) > 1:
            return NUMPYS
        along += cnp.PyArray_NDIM(array) if along < 0 else 0
        population, plain = cnp.PyArray_DIM(array, <int>along), is_plain_vector(array)
    if population < 1:
        return NUMPYS

    cdef Extent extent
    extent.ndim = 0
    if single:
        index = one_index(engine, population, p, masked)
        if index < 0:
            return NUMPYS
        chosen = index
    elif size is not None and not (read_size(size, &extent) and extent.ndim and items_in(&extent)):
        return NUMPYS
    elif replace is True and plain:
        chosen = sample(engine, population, &extent, True, p, array, masked)
        return NUMPYS if chosen is None else chosen
    elif replace is False and items_in(&extent) > <uint64_t>population:
        return NUMPYS
    elif replace is False and p is None:
        chosen = None if masked else distinct_indices(engine, population, &extent, shuffle)
    else:
        chosen = sample(engine, population, &extent, replace, p, None, masked)
    if chosen is None:
        return NUMPYS
    if size is None and not single:
        chosen = chosen.item()
    if array is None:
        return chosen
    return array[chosen] if plain or masked else array.take(chosen, along)
