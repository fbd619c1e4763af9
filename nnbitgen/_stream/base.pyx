"""What every generator shares: the buffer, NumPy's callbacks, locking, state and pickling."""

import copy
import copyreg
import hashlib

import numpy as np
from numpy.random import SeedSequence
from numpy.random.bit_generator import ISeedSequence, SeedlessSeedSequence

from nnbitgen._fields import checked_integer, field, integer_field

cimport numpy as cnp
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.string cimport memcpy
from libc.time cimport time, time_t
from numpy.random.bit_generator cimport bitgen_t

cnp.import_array()

cdef enum:
    CACHE_LINE = 64
    # Long requests look at the clock after this many refills' worth of words.
    REFILLS_A_STRETCH = 1024

cdef object NO_SEED = SeedlessSeedSequence()


cdef void refill(Stream *stream) noexcept nogil:
    memcpy(stream.checkpoint, stream.state, stream.state_size)
    stream.fill(stream.state, stream.buffer + stream.first, BUFFER_WORDS - stream.first)
    stream.index = stream.first


cdef inline size_t drain(Stream *stream, uint64_t *out, size_t most) noexcept nogil:
    cdef size_t index = min(stream.index, <size_t>BUFFER_WORDS)
    cdef size_t count = min(most, BUFFER_WORDS - index)
    memcpy(out, stream.buffer + index, count * sizeof(uint64_t))
    stream.index = index + count
    return count


cdef void read_words(Stream *stream, uint64_t *out, size_t count) noexcept nogil:
    cdef size_t done = drain(stream, out, count) if stream.index < BUFFER_WORDS else 0
    if count - done >= BUFFER_WORDS - stream.first:
        stream.fill(stream.state, out + done, count - done)
        return
    while done < count:
        refill(stream)
        done += drain(stream, out + done, count - done)


cdef uint64_t any_word(void *stream) noexcept nogil:
    return next_word(<Stream *>stream)


cdef uint32_t any_half(void *stream) noexcept nogil:
    return next_half(<Stream *>stream)


cdef double any_double(void *stream) noexcept nogil:
    return unit_double(next_word(<Stream *>stream))


# NumPy's callbacks leave refilling to these, by a jump through a pointer. Were it inlined, they
# would save and restore registers on every call.
cdef bitgen_t refilling
refilling.next_uint64 = any_word
refilling.next_uint32 = any_half
refilling.next_double = any_double


cdef uint64_t word_callback(void *address) noexcept nogil:
    cdef size_t index = next_index(<Stream *>address)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_uint64(address)
    return take_word(<Stream *>address, index)


cdef uint32_t half_callback(void *address) noexcept nogil:
    cdef Stream *stream = <Stream *>address
    cdef size_t index = next_index(stream)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_uint32(address)
    # next_half, with masks for its branch: a taken branch costs as much as the call itself.
    cdef uint32_t had_half = stream.has_half, spare = stream.half
    cdef uint64_t word = stream.buffer[index]
    stream.index = index + 1 - had_half
    stream.has_half = 1 - had_half
    stream.half = <uint32_t>(word >> 32)
    return spare if had_half else <uint32_t>word


cdef double double_callback(void *address) noexcept nogil:
    cdef size_t index = next_index(<Stream *>address)
    if unlikely(index >= BUFFER_WORDS):
        return refilling.next_double(address)
    return unit_double(take_word(<Stream *>address, index))


cdef inline void *address(bytearray state) noexcept:
    return PyByteArray_AS_STRING(state)


cdef class BufferedBitGenerator(BitGenerator):
    """Abstract base of nnbitgen's bit generators.

    Attributes
    ----------
    period : int or None
        The number of 64-bit words after which the stream repeats, where that is known.
    """

    period = None

    def __init__(self, seed=None):
        state = self._blank_state()
        seed_seq = seed if isinstance(seed, ISeedSequence) else _seed_sequence(seed)
        self._seed(address(state), seed_seq)
        self._adopt(state, seed_seq, None)

    def __dealloc__(self):
        PyMem_Free(self.allocation)

    cdef int _attach(self, FillWords fill, size_t state_size, size_t refill_words) except -1:
        cdef size_t stride = (state_size + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE
        self.allocation = PyMem_Calloc(2 * stride + CACHE_LINE, 1)
        if self.allocation == NULL:
            raise MemoryError
        self.stream.state = <char *>self.allocation + -<size_t>self.allocation % CACHE_LINE
        self.stream.checkpoint = <char *>self.stream.state + stride
        self.stream.state_size = state_size
        self.stream.fill = fill
        self.stream.first = BUFFER_WORDS - refill_words
        self.stream.index = BUFFER_WORDS
        return 0

    cdef int _seed(self, void *state, seed_seq) except -1:
        raise NotImplementedError

    cdef dict _export(self, const void *state):
        raise NotImplementedError

    cdef int _import(self, void *state, dict fields) except -1:
        raise NotImplementedError

    cdef int _require_seeded(self) except -1:
        if self.capsule is None:
            raise ValueError(f"this {type(self).__name__} has been given no seed or state")
        return 0

    cdef bytearray _blank_state(self):
        if self.allocation == NULL:
            raise NotImplementedError(f"{type(self).__name__} is an abstract base class")
        return bytearray(self.stream.state_size)

    cdef void _settle(self) noexcept:
        """Empty the buffer, and move the kernel back to the next word. Hold the lock."""
        cdef Stream *stream = &self.stream
        cdef size_t index = stream.index
        if index < BUFFER_WORDS:
            stream.index = BUFFER_WORDS
            memcpy(stream.state, stream.checkpoint, stream.state_size)
            stream.fill(stream.state, stream.buffer, index - stream.first)

    cdef int _adopt(self, bytearray state, seed_seq, half) except -1:
        """Take a checked state, and with it `seed_seq` unless that is None."""
        cdef uint32_t spare = half or 0
        if self.capsule is None:
            # Only ever once: NumPy copies the lock and these pointers, and keeps them.
            BitGenerator.__init__(self, NO_SEED)
            self._seed_seq = None
            self._bitgen.state = &self.stream
            self._bitgen.next_uint64 = word_callback
            self._bitgen.next_raw = word_callback
            self._bitgen.next_uint32 = half_callback
            self._bitgen.next_double = double_callback
        with self.lock:
            memcpy(self.stream.state, address(state), self.stream.state_size)
            self.stream.index = BUFFER_WORDS
            self.stream.has_half = half is not None
            self.stream.half = spare
            if seed_seq is not None:
                self._seed_seq = seed_seq
        return 0

    cdef tuple _snapshot(self):
        """Return a copy of the kernel's state at the next word, and the spare half or None."""
        state = self._blank_state()
        self._require_seeded()
        with self.lock:
            self._settle()
            memcpy(address(state), self.stream.state, self.stream.state_size)
            return state, (self.stream.half if self.stream.has_half else None)

    @property
    def state(self):
        """Get or set the position in the stream, as a dict of plain integers and lists."""
        state, half = self._snapshot()
        return {
            "bit_generator": type(self).__name__,
            "state": self._export(address(state)),
            "has_uint32": int(half is not None),
            "uinteger": half or 0,
        }

    @state.setter
    def state(self, value):
        self.__setstate__((value, None))

    def __getstate__(self):
        attributes = getattr(self, "__dict__", None)
        return (self.state, self._seed_seq) + ((attributes,) if attributes else ())

    def __setstate__(self, pickled):
        if isinstance(pickled, dict):  # NumPy's own generators take a bare state too
            pickled = (pickled, None)
        if not isinstance(pickled, tuple) or len(pickled) not in (2, 3):
            raise TypeError("a pickled state must be a tuple of a state and a seed_seq")
        value, seed_seq, *attributes = pickled
        if not isinstance(value, dict):
            raise TypeError("state must be a dict")
        if seed_seq is not None and not isinstance(seed_seq, ISeedSequence):
            raise TypeError(f"seed_seq must be a SeedSequence, not {type(seed_seq).__name__}")
        name = value.get("bit_generator")
        if not isinstance(name, str) or name != type(self).__name__:
            raise ValueError(
                f"state must be for a {type(self).__name__} RNG, but its 'bit_generator' "
                f"is {name!r}"
            )
        fields = field(value, "state")
        if not isinstance(fields, dict):
            raise TypeError(f"state field 'state' must be a dict, not {type(fields).__name__}")
        has_half = integer_field(value, "has_uint32", 0, 2)
        half = integer_field(value, "uinteger", 0, 1 << 32)
        state = self._blank_state()
        self._import(address(state), dict(fields))
        if attributes:
            vars(self).update(*attributes)
        self._adopt(state, seed_seq, half if has_half else None)

    def __reduce__(self):
        return copyreg.__newobj__, (type(self),), self.__getstate__()

    def __copy__(self):
        # A shared seed_seq would let one copy's spawn change the other's children.
        return copy.deepcopy(self)

    @property
    def ctypes(self):
        """The ctypes interface: see `numpy.random.BitGenerator.ctypes`."""
        self._require_seeded()
        return BitGenerator.ctypes.__get__(self)

    @property
    def cffi(self):
        """The CFFI interface: see `numpy.random.BitGenerator.cffi`."""
        self._require_seeded()
        return BitGenerator.cffi.__get__(self)

    def random_raw(self, size=None, output=True):
        """Return the stream's next 64-bit words.

        Parameters
        ----------
        size : int or tuple of ints, optional
            The shape of the result. By default one word is returned, as an int.
        output : bool, optional
            If False, the words are drawn and dropped.

        Returns
        -------
        int, ndarray of uint64, or None
        """
        cdef uint64_t word
        cdef cnp.ndarray words
        self._require_seeded()
        if size is None:
            with self.lock:
                word = next_word(&self.stream)
            return word if output else None
        if not output:
            # A view checks the size as an array would, with no memory behind it.
            _draw(self, NULL, np.broadcast_to(False, size).size)
            return None
        words = np.empty(size, np.uint64)
        _draw(self, <uint64_t *>cnp.PyArray_DATA(words), cnp.PyArray_SIZE(words))
        return words


cdef int _draw(BufferedBitGenerator generator, uint64_t *out, size_t count) except -1:
    """Read `count` words into `out`, or drop them if it is NULL."""
    cdef Stream *stream = &generator.stream
    cdef uint64_t dropped[8 * BUFFER_WORDS]
    cdef size_t now, most = 8 * BUFFER_WORDS
    if out != NULL:
        most = REFILLS_A_STRETCH * (BUFFER_WORDS - stream.first)
    cdef time_t second
    with generator.lock:
        while count:
            # Ctrl-C is heard once a second: taking the GIL back can cost milliseconds.
            with nogil:
                second = time(NULL)
                while count and time(NULL) == second:
                    now = min(count, most)
                    read_words(stream, &dropped[0] if out == NULL else out, now)
                    count -= now
                    if out != NULL:
                        out += now
            if count:
                PyErr_CheckSignals()
    return 0


cdef object _seed_sequence(seed):
    try:
        return SeedSequence(seed)
    except (TypeError, ValueError) as error:
        raise type(error)(f"seed: {error}") from None


cdef class SkippingBitGenerator(BufferedBitGenerator):
    """Abstract base of the bit generators that can skip any distance at once."""

    cdef int _skip(self, void *state, words) except -1:
        raise NotImplementedError

    cdef object _jump_words(self, jumps):
        raise NotImplementedError

    def advance(self, delta):
        """Skip `delta` 64-bit words, and drop a spare 32-bit half.

        Parameters
        ----------
        delta : int
            Of any size. A negative one goes back.

        Returns
        -------
        self
        """
        delta = checked_integer(delta, "delta")
        self._require_seeded()
        with self.lock:
            self._settle()
            self._skip(self.stream.state, delta)
            self.stream.has_half = False
        return self

    def jumped(self, jumps=1):
        """Return a copy that is `jumps` long strides further along the stream.

        Parameters
        ----------
        jumps : int, optional
            Of any size. A negative one goes back.

        Returns
        -------
        bit generator
            Of the same class. Its `seed_seq` is made from its state, so what it spawns is
            reproducible and differs from what this generator spawns.
        """
        jumps = checked_integer(jumps, "jumps")
        state, _ = self._snapshot()
        self._skip(address(state), self._jump_words(jumps))
        digest = hashlib.sha256(repr(self._export(address(state))).encode()).digest()
        cdef SkippingBitGenerator other = type(self).__new__(type(self))
        if hasattr(self, "__dict__"):
            vars(other).update(vars(self))
        other._adopt(state, SeedSequence(int.from_bytes(digest[:16], "little")), None)
        return other
