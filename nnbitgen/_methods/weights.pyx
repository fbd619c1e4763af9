"""Indices drawn by weight: the first whose running share exceeds a uniform value."""

import numpy as np

cimport numpy as cnp
from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t

from nnbitgen._stream.buffer cimport Stream, read_words, unit_double
from nnbitgen._stream.bits cimport highest_bit

from nnbitgen._methods.arrays cimport new_array
from nnbitgen._methods.engine cimport WORTH_RELEASING_GIL
from nnbitgen._samplers.job cimport Job, plain_job, read_halves
from nnbitgen._stream.lock cimport hold, let_go

cnp.import_array()

cdef enum:
    BLOCK = 1024  # the most draws taken at once: they stay in the L1 cache

# Up to here a plain sum is within 4e-9 of NumPy's compensated one, so a total that passes our
# tolerance passes NumPy's: 1.49e-8, or 3.45e-4 for float32.
cdef size_t MOST_WEIGHTS = 1 << 25
cdef double TOLERANCE = 1e-8, FLOAT32_TOLERANCE = 3e-4


cdef size_t weighted(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef Guide guide = (<const Guide *>job.settings)[0]
    cdef uint64_t *words = job.scratch.words
    cdef size_t i, index, count = min(wanted, <size_t>BLOCK)
    cdef double unit
    read_words(stream, words, count)
    for i in range(count):
        unit = unit_double(words[i])
        index = guide.starts[words[i] >> 1 >> (63 - guide.bits)]
        index += guide.cumulative[index] <= unit  # the usual one step, without a branch
        while guide.cumulative[index] <= unit:
            index += 1
        (<int64_t *>out)[i] = index
    return count


cdef class Weights:
    cdef double accumulate(self) noexcept:
        """Work out each index's running share. Return the total, or NaN if a weight is negative."""
        cdef const double *weights = <double *>cnp.PyArray_DATA(self.weights)
        cdef double *cumulative = <double *>cnp.PyArray_DATA(self.cumulative)
        cdef size_t i, count = cnp.PyArray_SIZE(self.weights)
        cdef double total = 0
        for i in range(count):
            if weights[i] < 0:
                return NAN
            total += weights[i]
            cumulative[i] = total
        for i in range(count):
            cumulative[i] /= total
        return total

    cdef Job job(self, size_t samples) except *:
        # No larger than the sample, so that building the table never costs more than it saves.
        cdef int bits = highest_bit(min(samples, <size_t>(2 * len(self.weights) + 4096)))
        cdef size_t cell, index = 0, cells = 1ULL << bits
        self.starts = np.empty(cells, np.uint32)
        cdef Guide guide = Guide(
            <double *>cnp.PyArray_DATA(self.cumulative),
            <uint32_t *>cnp.PyArray_DATA(self.starts),
            bits,
        )
        cdef double cell_width = 1.0 / cells
        for cell in range(cells):
            while guide.cumulative[index] <= cell * cell_width:
                index += 1
            guide.starts[cell] = <uint32_t>index
        self.guide = guide
        return plain_job(weighted, &self.guide, sizeof(int64_t), 64)


cdef Weights checked_weights(p, size_t population, bint private):
    """Return None unless `p` is plainly valid. Only `private` weights may be changed."""
    if population > MOST_WEIGHTS or not (cnp.PyArray_CheckExact(p) or type(p) in (list, tuple)):
        return None
    cdef bint is_float32 = cnp.PyArray_Check(p) and cnp.PyArray_TYPE(p) == cnp.NPY_FLOAT
    cdef int flags = cnp.NPY_ARRAY_IN_ARRAY | (cnp.NPY_ARRAY_ENSURECOPY if private else 0)
    cdef Weights result = Weights()
    try:
        result.weights = cnp.PyArray_FROM_OTF(p, cnp.NPY_DOUBLE, flags)
    except Exception:
        return None
    if result.weights.shape != (population,):
        return None
    result.cumulative = np.empty(population)
    if abs(result.accumulate() - 1) <= (FLOAT32_TOLERANCE if is_float32 else TOLERANCE):
        return result
    return None
