"""The two loops of the views that NumPy would run slowly."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint32_t, uint64_t
from numpy.random cimport bitgen_t


def draw(bit_generator, uint64_t[::1] out not None):
    """Fill `out` from any bit generator's ``next_uint64``, through its capsule."""
    cdef bitgen_t *source = <bitgen_t *>PyCapsule_GetPointer(
        bit_generator.capsule, "BitGenerator"
    )
    cdef Py_ssize_t i
    with bit_generator.lock, nogil:
        for i in range(out.shape[0]):
            out[i] = source.next_uint64(source.state)


def reverse_bits(const uint32_t[::1] values not None, uint32_t[::1] out not None):
    """Write each of `values` into `out` with its 32 bits in the opposite order."""
    if values.shape[0] != out.shape[0]:
        raise ValueError("values and out differ in length")
    cdef Py_ssize_t i
    cdef uint32_t x
    with nogil:
        for i in range(out.shape[0]):
            x = values[i]
            # In this order compilers see no byte swap, which SSE2 could not vectorize.
            x = (x >> 16) | (x << 16)
            x = ((x >> 1) & 0x55555555U) | ((x & 0x55555555U) << 1)
            x = ((x >> 2) & 0x33333333U) | ((x & 0x33333333U) << 2)
            x = ((x >> 4) & 0x0F0F0F0FU) | ((x & 0x0F0F0F0FU) << 4)
            out[i] = ((x >> 8) & 0x00FF00FFU) | ((x & 0x00FF00FFU) << 8)
