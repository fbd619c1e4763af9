# Walks over array parameters that are not contiguous, of another dtype, or broadcast.

cimport numpy as cnp
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from nnbitgen._methods.arrays cimport MOST_DIMENSIONS, Extent
from nnbitgen._samplers.job cimport MOST_PARAMETERS, Job


cdef extern from "numpy/arrayobject.h":
    ctypedef struct NpyIter:
        pass

    ctypedef int (*IterNext "NpyIter_IterNextFunc *")(NpyIter *) noexcept nogil

    enum:
        NPY_ITER_ALIGNED
        NPY_ITER_BUFFERED
        NPY_ITER_CONTIG
        NPY_ITER_EXTERNAL_LOOP
        NPY_ITER_GROWINNER
        NPY_ITER_NBO
        NPY_ITER_READONLY

    NpyIter *NpyIter_AdvancedNew(
        int count, void *operands, uint32_t flags, cnp.NPY_ORDER order, cnp.NPY_CASTING casting,
        cnp.npy_uint32 *operand_flags, void *dtypes, int ndim, int **axes, cnp.npy_intp *shape,
        cnp.npy_intp buffer_size,
    ) except NULL
    int NpyIter_Deallocate(NpyIter *)
    IterNext NpyIter_GetIterNext(NpyIter *, char **message) except NULL
    char **NpyIter_GetDataPtrArray(NpyIter *)
    cnp.npy_intp *NpyIter_GetInnerLoopSizePtr(NpyIter *)

cdef enum:
    STRETCH_ITEMS = 2048

# The array parameters, in order, and the dtypes that their sampler reads.
cdef struct Operands:
    int count
    PyObject *arrays[MOST_PARAMETERS]
    PyObject *dtypes[MOST_PARAMETERS]

cdef struct Stretches:
    NpyIter *iterator
    IterNext advance
    char **data
    cnp.npy_intp *length
    bint started


cdef inline bint widen(Extent *extent, cnp.ndarray array) noexcept:
    """Broadcast `extent` with an array's shape. Return False if they do not fit."""
    cdef int i, ndim = cnp.PyArray_NDIM(array), gained = ndim - extent.ndim
    cdef cnp.npy_intp length
    if gained > 0:
        for i in reversed(range(ndim)):
            extent.dims[i] = extent.dims[i - gained] if i >= gained else 1
        extent.ndim = ndim
    for i in range(ndim):
        length = cnp.PyArray_DIM(array, ndim - 1 - i)
        if extent.dims[extent.ndim - 1 - i] == 1:
            extent.dims[extent.ndim - 1 - i] = length
        elif length != 1 and length != extent.dims[extent.ndim - 1 - i]:
            return False
    return True


cdef inline bint broadcasts_to(const Extent *narrow, const Extent *wide) noexcept:
    cdef int i
    if narrow.ndim > wide.ndim:
        return False
    for i in range(narrow.ndim):
        if narrow.dims[i] != 1 and narrow.dims[i] != wide.dims[wide.ndim - narrow.ndim + i]:
            return False
    return True


cdef inline int open_stretches(
    Stretches *stretches, Operands *operands, Extent *extent
) except -1:
    """Close them with NpyIter_Deallocate. The extent is not empty."""
    cdef cnp.npy_uint32 flags[MOST_PARAMETERS]
    cdef int axes[MOST_PARAMETERS][MOST_DIMENSIONS]
    cdef int *each_axes[MOST_PARAMETERS]
    cdef int i, k, missing
    for i in range(operands.count):
        flags[i] = NPY_ITER_READONLY | NPY_ITER_CONTIG | NPY_ITER_ALIGNED | NPY_ITER_NBO
        missing = extent.ndim - cnp.PyArray_NDIM(<cnp.ndarray>operands.arrays[i])
        for k in range(extent.ndim):
            axes[i][k] = k - missing if k >= missing else -1
        each_axes[i] = axes[i]
    stretches.iterator = NpyIter_AdvancedNew(
        operands.count, <void *>operands.arrays,
        NPY_ITER_EXTERNAL_LOOP | NPY_ITER_BUFFERED | NPY_ITER_GROWINNER,
        cnp.NPY_CORDER, cnp.NPY_SAFE_CASTING, flags, <void *>operands.dtypes, extent.ndim,
        each_axes, extent.dims, STRETCH_ITEMS,
    )
    stretches.advance = NpyIter_GetIterNext(stretches.iterator, NULL)
    stretches.data = NpyIter_GetDataPtrArray(stretches.iterator)
    stretches.length = NpyIter_GetInnerLoopSizePtr(stretches.iterator)
    stretches.started = False
    return 0


cdef inline size_t next_stretch(void *address, Job *job) noexcept nogil:
    """Aim the job at the next stretch in C order, and return its length; or 0, at the end."""
    cdef Stretches *stretches = <Stretches *>address
    cdef int i, operand = 0
    if stretches.started and not stretches.advance(stretches.iterator):
        return 0
    stretches.started = True
    for i in range(MOST_PARAMETERS):
        if job.parameters[i].step:
            job.parameters[i].values = <double *>stretches.data[operand]
            operand += 1
    return stretches.length[0]
