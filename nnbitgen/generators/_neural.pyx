"""NeuralBitGen, the default generator. Its kernel is kernels/neural.h."""

import hashlib
import math

import numpy as np
from numpy.random import SeedSequence

from nnbitgen._stream.fields import list_field

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from nnbitgen._stream.backend cimport LANES, Lanes, kernels
from nnbitgen._stream.base cimport SkippingBitGenerator, publish
from nnbitgen._stream.buffer cimport BUFFER_WORDS
from nnbitgen.generators._trinomial cimport POLYNOMIAL_WORDS, power_of_z


cdef enum:
    REGISTER_COUNT = 3
    LANE_WORDS = 9
    AHEAD_WORDS = 16  # that a skip makes before it reuses their place
    REGISTER_BYTES = 8 * POLYNOMIAL_WORDS
    # From this many words on, stores that straddle cache lines cost more than lining them up.
    WORTH_ALIGNING = 2048

# The bit sequence x[i] = x[i - ticks] ^ x[i - 64 * (words - 1)]. Its last `ticks` bits are
# the top of `words` rows of the Lanes, from `first_row` on.
cdef struct Register:
    size_t ticks
    size_t words
    size_t first_row

ctypedef uint64_t Row[LANES]

cdef Register REGISTERS[REGISTER_COUNT]
REGISTERS[:] = [Register(97, 2, 0), Register(159, 3, 2), Register(215, 4, 5)]
cdef tuple NAMES = ("a", "b", "c")
cdef tuple PERIODS = tuple([(1 << register["ticks"]) - 1 for register in <object>REGISTERS])
cdef object LANE_PERIOD = math.prod(PERIODS)
cdef object JUMP = LANES * ((math.isqrt(5 * LANE_PERIOD * LANE_PERIOD) - LANE_PERIOD) // 2)


cdef inline void whole_rounds(
    Lanes *lanes, uint64_t *out, size_t rounds, bint as_doubles
) noexcept nogil:
    if as_doubles:
        kernels.neural_doubles(lanes, <double *>out, rounds)
    else:
        kernels.neural_words(lanes, out, rounds)


cdef void part_round(Lanes *lanes, uint64_t *out, size_t count, bint as_doubles) noexcept nogil:
    """Step the first `count` lanes, and move them to the back."""
    cdef Lanes stepped = lanes[0]
    cdef uint64_t words[2 * LANES]
    cdef int row
    whole_rounds(&stepped, words, 1, as_doubles)
    memcpy(out, words, count * sizeof(uint64_t))
    for row in range(LANE_WORDS):
        memcpy(words, (<Row *>lanes)[row], sizeof(Row))
        memcpy(words + LANES, (<Row *>&stepped)[row], sizeof(Row))
        memcpy((<Row *>lanes)[row], words + count, sizeof(Row))


cdef inline void fill(Lanes *lanes, uint64_t *out, size_t count, bint as_doubles) noexcept nogil:
    cdef size_t head = -<size_t>out % sizeof(Row) // sizeof(uint64_t)
    if head and count >= WORTH_ALIGNING:
        part_round(lanes, out, head, as_doubles)
        out += head
        count -= head
    whole_rounds(lanes, out, count // LANES, as_doubles)
    if count % LANES:
        part_round(lanes, out + count // LANES * LANES, count % LANES, as_doubles)


cdef void fill_words(void *lanes, uint64_t *out, size_t count) noexcept nogil:
    fill(<Lanes *>lanes, out, count, False)


cdef void fill_doubles(void *lanes, double *out, size_t count) noexcept nogil:
    fill(<Lanes *>lanes, <uint64_t *>out, count, True)


cdef inline void step_register(Row *rows, size_t words, size_t tap) noexcept nogil:
    """Write the register's next word in the row after its `words` rows."""
    cdef int lane
    for lane in range(LANES):
        rows[words][lane] = rows[1][lane] ^ rows[0][lane] >> (64 - tap) ^ rows[1][lane] << tap


cdef void skip_register(Row *rows, Register register, const unsigned char *steps) noexcept nogil:
    """Move a register of all lanes by `steps` plus its own length in words.

    Its words obey the same trinomial as its bits, so each later word is a sum of the next few.
    """
    cdef Row ahead[AHEAD_WORDS + POLYNOMIAL_WORDS]
    cdef Row total[POLYNOMIAL_WORDS]
    cdef uint64_t power[POLYNOMIAL_WORDS]
    cdef int lane
    cdef size_t i, j, words = register.words, tap = register.ticks % 64
    cdef uint64_t wanted
    cdef Row *window = ahead
    power_of_z(power, steps, register.ticks, tap)
    memset(total, 0, sizeof(total))
    memcpy(ahead, rows, words * sizeof(Row))
    while window != ahead + words:
        step_register(window, words, tap)
        window += 1
    for i in range(register.ticks):
        wanted = -(power[i // 64] >> i % 64 & 1)
        for j in range(words):
            for lane in range(LANES):
                total[j][lane] ^= window[j][lane] & wanted
        if window == ahead + AHEAD_WORDS:
            memcpy(ahead, window, words * sizeof(Row))
            window = ahead
        step_register(window, words, tap)
        window += 1
    memcpy(rows, total, words * sizeof(Row))


cdef void skip_words(void *lanes, uint64_t count) noexcept nogil:
    cdef uint64_t dropped[LANES * POLYNOMIAL_WORDS]
    cdef uint64_t exponent[POLYNOMIAL_WORDS]
    cdef Register register
    if count >= LANES * POLYNOMIAL_WORDS:
        memset(exponent, 0, sizeof(exponent))
        for register in REGISTERS:
            exponent[0] = count // LANES - register.words
            skip_register(<Row *>lanes + register.first_row, register, <unsigned char *>exponent)
        count %= LANES
    fill_words(lanes, dropped, count)


cdef inline uint64_t little_word(const unsigned char *octets) noexcept:
    return (
        <uint64_t>octets[0] | <uint64_t>octets[1] << 8 | <uint64_t>octets[2] << 16
        | <uint64_t>octets[3] << 24 | <uint64_t>octets[4] << 32 | <uint64_t>octets[5] << 40
        | <uint64_t>octets[6] << 48 | <uint64_t>octets[7] << 56
    )


cdef void set_register(
    Row *rows, Register register, size_t lane, const unsigned char *bits, size_t start
) noexcept:
    """Load a register from bit `start` of little-endian `bits`, with 8 bytes of slack each side."""
    cdef size_t word, position, unused = 64 * register.words - register.ticks
    cdef uint64_t value, seen = 0
    for word in range(register.words):
        position = 64 + start - unused + 64 * word
        value = little_word(bits + position // 8)
        value = value >> position % 8 | <uint64_t>bits[position // 8 + 8] << 1 << 63 - position % 8
        if word == 0:
            value = value >> unused << unused
        rows[register.first_row + word][lane] = value
        seen |= value
    if not seen:
        rows[register.first_row][lane] = 1ULL << unused


cdef object get_register(const Row *rows, Register register, size_t lane):
    cdef unsigned char bits[REGISTER_BYTES]
    cdef size_t word, byte, unused = 64 * register.words - register.ticks
    cdef uint64_t value
    rows += register.first_row
    for word in range(register.words):
        value = rows[word][lane] >> unused
        if word + 1 < register.words:
            value |= rows[word + 1][lane] << (64 - unused)
        for byte in range(8):
            bits[8 * word + byte] = <unsigned char>(value >> 8 * byte)
    return FROM_BYTES(bits[:8 * register.words], "little")


cdef bint put_register(Row *rows, Register register, size_t lane, number) except -1:
    """Load a register from an int. Return False if `number` is anything else, or out of range."""
    if type(number) is not int:
        return False
    cdef bytes octets
    try:
        octets = TO_BYTES(number, 8 * register.words, "little")
    except OverflowError:
        return False
    cdef const unsigned char *bits = octets
    cdef size_t word, unused = 64 * register.words - register.ticks
    cdef uint64_t value, carried = 0, seen = 0
    for word in range(register.words):
        value = little_word(bits + 8 * word)
        rows[register.first_row + word][lane] = value << unused | carried
        carried = value >> (64 - unused)
        seen |= value
    return seen != 0 and carried == 0


cdef bint put_lanes(Row *rows, Register register, numbers) except -1:
    cdef size_t lane
    if type(numbers) is not list:
        return False
    cdef tuple held = tuple(numbers)
    if len(held) != LANES:
        return False
    for lane in range(<size_t>LANES):
        if not put_register(rows, register, lane, held[lane]):
            return False
    return True


cdef bytes SLACK = bytes(8)
cdef bint LITTLE_ENDIAN = np.little_endian
cdef object TO_BYTES = int.to_bytes, FROM_BYTES = int.from_bytes


cdef class NeuralBitGen(SkippingBitGenerator):
    """NeuralBitGen(seed=None)

    A fast bit generator for simulation, made of eight threshold networks of 525 neurons.

    Each network adds up three shift registers. It is not for cryptography.

    Parameters
    ----------
    seed : None, int, array_like of ints, or SeedSequence, optional
        As for `numpy.random.PCG64`. By default, fresh entropy from the operating system.

    Attributes
    ----------
    period : int
        About ``2**474`` 64-bit words, for every seed.
    lock : lock
        Re-entrant, with the methods of `threading.RLock`. It is shared with each `Generator`
        that draws from this one.

    Notes
    -----
    **State and Seeding**

    ``state["state"]`` has the lists ``a``, ``b`` and ``c``: the last 97, 159 and 215 ticks of
    each lane's registers, with the lanes in the order of their next words. The seed goes
    through `numpy.random.SeedSequence` and then SHAKE-256.

    **Parallel Features**

    Make parallel streams with `spawn` or `jumped`. Do not space them with `advance` by a power
    of two near ``2**100`` or ``2**128``: such a skip moves one register only a little.

    **Compatibility Guarantee**

    A seed gives the same words on every processor, for every size of request, in every release.

    Examples
    --------
    >>> rng = np.random.Generator(NeuralBitGen(0))
    >>> rng.random()
    0.9893786600078359
    """

    period = LANES * LANE_PERIOD

    def __cinit__(self):
        self._attach(fill_words, sizeof(Lanes), BUFFER_WORDS)
        self.stream.fill_doubles = fill_doubles
        self.stream.skip = skip_words

    cdef int _seed(self, void *state, seed_seq) except -1:
        cdef int lane
        cdef size_t start
        cdef Register register
        if type(seed_seq) is SeedSequence and LITTLE_ENDIAN:
            key = seed_seq.generate_state(8).tobytes()  # the same bytes, sooner
        else:
            key = np.asarray(seed_seq.generate_state(4, np.uint64), "<u8").tobytes()
        cdef bytes bits = SLACK + hashlib.shake_256(key).digest(64 * LANES) + SLACK
        for lane in range(LANES):
            start = 512 * lane
            for register in REGISTERS:
                set_register(<Row *>state, register, lane, bits, start)
                start += register.ticks
        return 0

    cdef dict _export(self, const void *state):
        cdef int i, lane
        return {
            NAMES[i]: [get_register(<Row *>state, REGISTERS[i], lane) for lane in range(LANES)]
            for i in range(REGISTER_COUNT)
        }

    cdef int _import(self, void *state, dict fields) except -1:
        cdef int i
        for i in range(REGISTER_COUNT):
            if not put_lanes(<Row *>state, REGISTERS[i], fields.get(NAMES[i])):
                numbers = list_field(fields, NAMES[i], LANES, 1, PERIODS[i] + 1)
                put_lanes(<Row *>state, REGISTERS[i], numbers)
        return 0

    cdef int _skip(self, void *state, words) except -1:
        cdef uint64_t dropped[LANES]
        cdef int i
        steps, lanes = divmod(words, <object>LANES)
        exponents = [
            ((steps - REGISTERS[i].words) % PERIODS[i]).to_bytes(REGISTER_BYTES, "little")
            for i in range(REGISTER_COUNT)
        ]
        for i in range(REGISTER_COUNT):
            skip_register(<Row *>state + REGISTERS[i].first_row, REGISTERS[i], <bytes>exponents[i])
        fill_words(state, dropped, lanes)
        return 0

    cdef object _jump_words(self, jumps):
        return jumps * JUMP

    def to_network(self):
        """Return the threshold network of the lane whose word comes next, and its state.

        Returns
        -------
        network : nnbitgen.networks.Network
        x : ndarray
            Running `network` from `x` gives every eighth word of the stream, starting with
            the next, from bit 0 up.
        """
        registers = self.state["state"]
        from nnbitgen.networks.neural_lane import neural_lane

        return neural_lane(*[registers[name][0] for name in NAMES])


publish(NeuralBitGen)
