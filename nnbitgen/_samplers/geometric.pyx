"""Geometric counts as NumPy draws them: by search from p = 1/3 on, and below it by inversion."""

from libc.math cimport log1p
from libc.stdint cimport int64_t

from nnbitgen._stream.backend cimport Parameter
from nnbitgen._methods.elementwise cimport Distribution, all_within
from nnbitgen._stream.buffer cimport Stream, next_word, unit_double
from nnbitgen._samplers.ziggurat cimport EXPONENTIAL, ziggurat_one, ziggurat_some


cdef double LEAST_P = 1e-12  # so that every count is a whole double
cdef double LEAST_FOR_SEARCH = 1.0 / 3.0


cdef inline int64_t rounded_up(double value) noexcept nogil:
    return <int64_t>value + (<int64_t>value < value)


cdef inline int64_t by_search(double unit, double p) noexcept nogil:
    cdef double term = p, total = p
    cdef int64_t count = 1
    while unit > total:
        term *= 1 - p
        total += term
        count += 1
    return count


cdef class Geometric(Distribution):
    def __cinit__(self):
        self.counts = True

    cdef bint accepts(self, Parameter p, Parameter _, size_t count) noexcept nogil:
        return all_within(p, count, LEAST_P, 1)

    cdef double one(self, Stream *stream, double p, double _) noexcept nogil:
        if p >= LEAST_FOR_SEARCH:
            return by_search(unit_double(next_word(stream)), p)
        return rounded_up(ziggurat_one(stream, EXPONENTIAL) / -log1p(-p))

    cdef size_t some(
        self, Stream *stream, Parameter p, Parameter _, double *out, size_t wanted
    ) noexcept nogil:
        if p.step or p.values[0] >= LEAST_FOR_SEARCH:
            return Distribution.some(self, stream, p, _, out, wanted)
        cdef double rate = -log1p(-p.values[0])
        cdef size_t i, count = ziggurat_some(stream, EXPONENTIAL, out, wanted)
        for i in range(count):
            (<int64_t *>out)[i] = rounded_up(out[i] / rate)
        return count


Geometric("geometric", *[(p, 4000) for p in (1e-9, 0.1, 0.333, 1.0 / 3, 0.7, 1)], ([0.1, 0.5],))
