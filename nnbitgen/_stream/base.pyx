"""What every bit generator shares: seeding, state, pickling, raw words and skipping."""

import copy
import copyreg
import hashlib

import numpy as np
from numpy.random import SeedSequence
from numpy.random.bit_generator import ISeedSequence, SeedlessSeedSequence

from nnbitgen._stream.fields import checked_integer, field, integer_field

cimport numpy as cnp
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy
from libc.time cimport time, time_t

from nnbitgen._stream.buffer cimport (
    BUFFER_WORDS,
    callbacks_of,
    free_stream,
    new_stream,
    next_word,
    read_words,
    settle,
)
from nnbitgen._stream.lock cimport Lock

cnp.import_array()

cdef enum:
    # Long requests look at the clock after this many refills' worth of words.
    REFILLS_A_STRETCH = 1024

cdef object NO_SEED = SeedlessSeedSequence()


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
        free_stream(self.stream)

    cdef int _attach(self, FillWords fill, size_t state_size, size_t refill_words) except -1:
        self.stream = new_stream(fill, state_size, refill_words)
        if self.stream == NULL:
            raise MemoryError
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
        if self.stream == NULL:
            raise NotImplementedError(f"{type(self).__name__} is an abstract base class")
        return bytearray(self.stream.state_size)

    cdef int _adopt(self, bytearray state, seed_seq, half) except -1:
        """Take a checked state, and with it `seed_seq` unless that is None."""
        cdef uint32_t spare = half or 0
        if self.capsule is None:
            # Only ever once: NumPy copies the lock and these pointers, and keeps them.
            BitGenerator.__init__(self, NO_SEED)
            self._seed_seq = None
            self.lock = Lock()
            self._bitgen = callbacks_of(self.stream)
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
            settle(self.stream)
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
                word = next_word(self.stream)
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
    cdef Stream *stream = generator.stream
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
            settle(self.stream)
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
