"""CombinedShiftRegister75: the xor of three shift registers.

Squaring a trinomial doubles its lags, so a register's words obey x[j + 2n] = x[j + 2m] ^ x[j].
Even lags let the compiler take two words at a time, with no shifts.
"""

import math

from nnbitgen.generators._placement import whole_cycle

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from nnbitgen._stream.base cimport publish
from nnbitgen._stream.laps cimport Laps
from nnbitgen.generators._positioned cimport CyclicBitGenerator, register_words
from nnbitgen.generators._trinomial cimport POLYNOMIAL_WORDS, power_of_z


# The trinomials z^n + z^m + 1.
cdef enum:
    A_N = 11
    A_M = 2
    B_N = 25
    B_M = 3
    C_N = 29
    C_M = 2
    BLOCK_WORDS = 512

# The position is `placed` + 64 * `drawn`. `placed` has 65 bits, and is kept as its half and
# its last bit.
cdef struct Registers:
    Laps laps  # one is too long to be drawn
    uint64_t a[2 * A_N]
    uint64_t b[2 * B_N]
    uint64_t c[2 * C_N]
    uint64_t placed[2]
    uint64_t drawn

# The stream's room.
cdef struct Blocks:
    uint64_t a[2 * A_N + BLOCK_WORDS]
    uint64_t b[2 * B_N + BLOCK_WORDS]
    uint64_t c[2 * C_N + BLOCK_WORDS]

# Variables, because GCC copies constant sizes like these with an instruction that is slow to start.
cdef size_t A_SIZE = 16 * A_N, B_SIZE = 16 * B_N, C_SIZE = 16 * C_N

cdef tuple DEGREES = (A_N, B_N, C_N)
CYCLE = whole_cycle(math.prod([(1 << degree) - 1 for degree in DEGREES]))


cdef void fill(void *state, uint64_t *out, size_t count) noexcept nogil:
    cdef Registers *registers = <Registers *>state
    cdef Blocks *blocks = <Blocks *>(registers + 1)
    cdef size_t j, now
    cdef uint64_t a, b, c
    registers.drawn += count
    registers.laps.made += count
    while count:
        now = min(count, <size_t>BLOCK_WORDS)
        memcpy(blocks.a, registers.a, A_SIZE)
        memcpy(blocks.b, registers.b, B_SIZE)
        memcpy(blocks.c, registers.c, C_SIZE)
        for j in range(now):
            a, b, c = blocks.a[j], blocks.b[j], blocks.c[j]
            blocks.a[j + 2 * A_N] = blocks.a[j + 2 * A_M] ^ a
            blocks.b[j + 2 * B_N] = blocks.b[j + 2 * B_M] ^ b
            blocks.c[j + 2 * C_N] = blocks.c[j + 2 * C_M] ^ c
            out[j] = a ^ b ^ c
        memcpy(registers.a, blocks.a + now, A_SIZE)
        memcpy(registers.b, blocks.b + now, B_SIZE)
        memcpy(registers.c, blocks.c + now, C_SIZE)
        out += now
        count -= now


cdef void words_from(
    const Registers *registers, uint64_t ahead, int degree, int tap, uint64_t *out, size_t count
) noexcept nogil:
    """Write one register's words, from `ahead` ticks after the position."""
    cdef uint64_t power[POLYNOMIAL_WORDS]
    cdef unsigned char exponent[4]
    cdef uint64_t period = (1ULL << degree) - 1
    cdef uint64_t tick = 2 * (registers.placed[0] % period) + registers.placed[1]
    cdef int i
    tick = (tick + 64 * (registers.drawn % period) + ahead) % period
    for i in range(4):
        exponent[i] = <unsigned char>(tick >> 8 * i)
    power_of_z(power, exponent, degree, tap)
    register_words(power[0], degree, tap, out, count)


cdef void skip(void *state, uint64_t count) noexcept nogil:
    cdef Registers *registers = <Registers *>state
    registers.drawn += count
    registers.laps.made += count
    words_from(registers, 1, A_N, A_M, registers.a, 2 * A_N)
    words_from(registers, 1, B_N, B_M, registers.b, 2 * B_N)
    words_from(registers, 1, C_N, C_M, registers.c, 2 * C_N)


cdef class CombinedShiftRegister75(CyclicBitGenerator):
    """CombinedShiftRegister75(seed=None)

    For study: it is linear, so any 65 bits in a row give away all the others.

    The xor of the shift registers (11, 2), (25, 3) and (29, 2): the first network of the thesis's
    Table 4.3, with 75 neurons. Tests of matrix rank or linear complexity detect it, and on about
    one seed in three so does SmallCrush.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        ``(2**11 - 1) * (2**25 - 1) * (2**29 - 1)`` 64-bit words, for every seed.

    Notes
    -----
    **State and Seeding**

    All states in which no register is zero lie on one cycle. A seed picks a tick of it, and
    ``state["state"]["position"]`` is that tick, counted from where each register holds 1, 0, 0, …

    **Parallel Features**

    Each of n streams from `spawn` or `jumped` has 1.9e17 / n words to itself.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.
    """

    period = CYCLE.period

    def __cinit__(self):
        self._go_round(CYCLE, fill, skip, sizeof(Registers), sizeof(Blocks))

    cdef int _place(self, void *state, position) except -1:
        cdef Registers *registers = <Registers *>state
        registers.placed[0], registers.placed[1] = divmod(position, 2)
        registers.drawn = 0
        skip(state, 0)
        return 0

    cdef object _position(self, const void *state):
        cdef const Registers *registers = <const Registers *>state
        half, odd, drawn = <object>(registers.placed[0], registers.placed[1], registers.drawn)
        return (2 * half + odd + 64 * drawn) % CYCLE.ticks

    def _network_at(self, position):
        from nnbitgen.networks import thesis

        cdef Registers registers
        cdef uint64_t cells[3]
        registers.laps.made = 0
        self._place(&registers, position)
        words_from(&registers, 0, A_N, A_M, &cells[0], 1)
        words_from(&registers, 0, B_N, B_M, &cells[1], 1)
        words_from(&registers, 0, C_N, C_M, &cells[2], 1)
        return thesis.combined_shift_register_75(), cells, DEGREES


publish(CombinedShiftRegister75)
