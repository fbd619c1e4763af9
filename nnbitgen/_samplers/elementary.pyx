"""exp, log and pow over a block, with the C library's own results: see kernels/elementary.h."""

import math
import os

from libc.math cimport INFINITY, exp, lgamma, pow
from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from nnbitgen._samplers.job cimport at, begin, each, finish, scalar
from nnbitgen._stream.backend cimport (
    BLOCK,
    LOG_TABLE_START,
    MOST_INVERSION_STEPS,
    TABLE_CELLS,
    Certified,
    kernels,
    tables,
)
from nnbitgen._stream.bits cimport double_of, list_set_bits


cdef bint certifying = False
cdef double UNUSED = 0


cdef inline size_t certify(
    Certified kernel, double *values, Parameter exponents, size_t count, uint16_t *left
) noexcept nogil:
    """Run a kernel, list the values that it has left, and return how many."""
    cdef uint8_t bitmap[(BLOCK >> 3) + 16]
    kernel(values, count, exponents, bitmap)
    bitmap[count // 8] &= (1 << count % 8) - 1
    memset(bitmap + count // 8 + 1, 0, 8)
    return list_set_bits(bitmap, count, left)


cdef inline size_t left_by(
    Certified kernel, Job *job, double *values, Parameter exponents, size_t count
) noexcept nogil:
    cdef size_t i
    if certifying:
        return certify(kernel, values, exponents, count, job.scratch.positions)
    for i in range(count):
        job.scratch.positions[i] = <uint16_t>i
    return count


cdef void exp_all(Job *job, double *values, size_t count) noexcept nogil:
    cdef size_t i
    for i in job.scratch.positions[:left_by(kernels.exp, job, values, scalar(&UNUSED), count)]:
        values[i] = exp(values[i])


cdef void log_all(Job *job, double *values, size_t count) noexcept nogil:
    cdef size_t i
    for i in job.scratch.positions[:left_by(kernels.log, job, values, scalar(&UNUSED), count)]:
        values[i] = log(values[i])


cdef void pow_all(Job *job, double *values, Parameter exponents, size_t count) noexcept nogil:
    cdef size_t i
    for i in job.scratch.positions[:left_by(kernels.pow, job, values, exponents, count)]:
        values[i] = pow(values[i], at(exponents, i))


cdef void call_by_range(
    Job *job, Function function, double *values, size_t count, const double *edges
) noexcept nogil:
    """Call a library function on the values up to each edge in turn. The last is infinite.

    The library branches on such ranges, and in this order the processor predicts the branches.
    """
    cdef uint64_t *positions = job.scratch.words
    cdef double low = -INFINITY, high
    cdef size_t i, found = 0
    while low < INFINITY:
        high = edges[0]
        found += kernels.find_range(values, count, low, high, positions + found)
        low, edges = high, edges + 1
    if found < count:  # infinite values are in no range
        for i in range(count):
            positions[i] = i
    for i in positions[:count]:
        values[i] = function(values[i])


cdef object POINT = 100  # binary places in the tables' integer arithmetic


cdef object log_of_ratio(top, bottom):
    """For a ratio within 1% of 1: the series of 2 artanh."""
    total, term = 0, (abs(top - bottom) << POINT) // (top + bottom)
    square = term * term >> POINT
    for odd in range(1, 13, 2):
        total += 2 * term // odd
        term = term * square >> POINT
    return total if top > bottom else -total


cdef int build_logarithms() except -1:
    cdef int cell
    cdef double middle
    exact = {512: 0}  # log(512 / key)
    for key in range(513, 726):
        exact[key] = exact[key - 1] + log_of_ratio(key - 1, key)
    for key in range(511, 360, -1):
        exact[key] = exact[key + 1] + log_of_ratio(key + 1, key)
    for cell in range(TABLE_CELLS):
        middle = double_of(LOG_TABLE_START + (<uint64_t>(2 * cell + 1) << 43))
        # Nine bits keep the reduced argument exact. Next to 1, the inverse 1 spares a cancellation.
        key = round(512 / middle) if middle >= 1 else 2 * round(256 / middle - 0.01)
        high = exact[key] >> POINT - 42
        low = math.ldexp(exact[key] - (high << POINT - 42), -POINT)
        tables.logarithms[cell].high = math.ldexp(high, -42)
        tables.logarithms[cell].low = bits_of(low) >> 21 << 21 | bits_of(key / 512.0) >> 43
    return 0


cdef int build_powers() except -1:
    cdef int cell
    cdef double power
    root, exact = 2 << POINT, 1 << POINT
    for _ in range(8):
        root = math.isqrt(root << POINT)
    for cell in range(TABLE_CELLS):
        power = math.ldexp(exact, -POINT)
        tables.powers[cell].bits = bits_of(power) - (<uint64_t>cell << 44)
        tables.powers[cell].error = float(exact - int(math.ldexp(power, POINT))) / float(exact)
        exact = exact * root >> POINT
    return 0


def library_is_known():
    """Whether the C library is one whose error bounds the kernels rest on: glibc from 2.28."""
    if "CS_GNU_LIBC_VERSION" not in getattr(os, "confstr_names", ()) or sizeof(size_t) < 8:
        return False
    try:
        name, _, version = (os.confstr("CS_GNU_LIBC_VERSION") or "").partition(" ")
    except OSError:  # musl has the name, and no value
        return False
    return name == "glibc" and [int(part) for part in version.split(".")[:2]] >= [2, 28]


def certified(str name, x, y):
    """Return the results of the kernel for "exp", "log" or "pow", with None where it leaves one."""
    cdef Job job
    cdef size_t i, left, count = len(x)
    if count > <size_t>BLOCK:
        raise ValueError(f"there may be at most {BLOCK} values")
    cdef Certified kernel = kernels.pow
    if name != "pow":
        kernel = kernels.exp if name == "exp" else kernels.log
    if not begin(&job, 0):
        raise MemoryError
    cdef double *values = job.scratch.columns[0]
    try:
        for i in range(count):
            values[i], job.scratch.columns[1][i] = x[i], y[i]
        left = certify(kernel, values, each(job.scratch.columns[1]), count, job.scratch.positions)
        results = [values[i] for i in range(count)]
        for i in job.scratch.positions[:left]:
            results[i] = None
        return results
    finally:
        finish(&job)


cdef bint kernels_agree() except -1:
    points = [(i + 1) * (i + 1) * 3.3e-5 for i in range(BLOCK)]
    for name, function in ("exp", math.exp), ("log", math.log), ("pow", lambda x: math.pow(x, x)):
        results = certified(name, points, points)
        if any([result not in (None, function(x)) for x, result in zip(points, results)]):
            return False
    return True


def build_tables():
    """Make ready for a first use. Return whether exp, log and pow will come from the kernels."""
    global certifying
    cdef int i
    cdef double fraction
    build_logarithms()
    build_powers()
    for i in range(1, MOST_INVERSION_STEPS + 1):
        tables.reciprocals[i] = 1.0 / i
    for i in range(FACTORIALS):
        log_factorials[i] = lgamma(i + 1)
    for i in range(256):
        fraction = (i + 0.5) / 256
        log_corrections[i] = log(1 + fraction) - fraction * log(2)
    certifying = library_is_known() and kernels_agree()
    return certifying
