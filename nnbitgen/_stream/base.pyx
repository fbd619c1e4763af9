"""What every bit generator shares: seeding, state, pickling, raw words and skipping."""

import copy
import copyreg
import hashlib
import operator
from types import BuiltinFunctionType

import numpy as np
from numpy.random import SeedSequence
from numpy.random.bit_generator import ISeedSequence, ISpawnableSeedSequence, SeedlessSeedSequence

from nnbitgen._checks import integer
from nnbitgen._stream.fields import dict_field, integer_field

cimport numpy as cnp
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport Py_TPFLAGS_HEAPTYPE, PyTypeObject
from cpython.ref cimport Py_INCREF
from libc.stdint cimport INT64_MAX, UINT64_MAX, uint32_t
from libc.string cimport memcpy, memset
from libc.time cimport time, time_t

from nnbitgen._stream.buffer cimport (
    BUFFER_WORDS,
    callbacks_of,
    new_stream,
    next_word,
    read_words,
    settle,
)
from nnbitgen._stream.laps cimport Laps, first_lap, is_known
from nnbitgen._stream.lock cimport give_back, hold, let_go, words_drawn

cnp.import_array()

cdef enum:
    # Long requests look at the clock after this many refills' worth of words.
    REFILLS_A_STRETCH = 1024
    # Words that nobody wants are written over each other, this many at a time.
    DROPPED_WORDS = 2048

cdef object NO_SEED = SeedlessSeedSequence()


cdef inline void *address(bytearray state) noexcept:
    return PyByteArray_AS_STRING(state)


cdef class BufferedBitGenerator(BitGenerator):
    """Abstract base of nnbitgen's bit generators.

    Attributes
    ----------
    period : int or None
        The number of 64-bit words after which the stream repeats, where that is known.
    lap : int or None
        How many words can be drawn, from seeding, `advance` or setting `state`, before a draw
        raises `RuntimeError`. It is `period`, or else None until the network is about to repeat.
    laps : float
        The words drawn since then, over `lap`. It is 0 where `lap` is None, and for `NeuralBitGen`.
    """

    period = None

    def __init__(self, seed=None):
        state = self._blank_state()
        seed_seq = _seed_sequence(seed)
        self._seed(address(state), seed_seq)
        self._adopt(state, seed_seq, None)

    cdef int _attach(
        self, FillWords fill, size_t state_size, size_t refill_words, size_t room=0
    ) except -1:
        self.guard = Lock()
        self.stream = self.guard.stream = new_stream(fill, state_size, refill_words, room)
        if self.stream == NULL:
            raise MemoryError
        return 0

    cdef int _count_laps(self, period) except -1:
        self.lap_words = UINT64_MAX if period is None or period > UINT64_MAX else period
        self.guard.laps = <Laps *>self.stream.state
        return 0

    cdef int _seed(self, void *state, seed_seq) except -1:
        raise NotImplementedError

    cdef dict _export(self, const void *state):
        raise NotImplementedError

    cdef int _import(self, void *state, dict fields) except -1:
        raise NotImplementedError

    cdef dict _export_count(self, const void *state):
        return {"drawn": (<const Laps *>state).made}

    cdef int _import_count(self, void *state, dict count) except -1:
        (<Laps *>state).made = integer_field(count, "drawn", 0, INT64_MAX)
        return 0

    cdef int _require_seeded(self) except -1:
        if self.capsule is None:
            raise ValueError(f"this {type(self).__name__} has been given no seed or state")
        return 0

    cdef bytearray _blank_state(self):
        if self.stream == NULL:
            raise NotImplementedError(f"{type(self).__name__} is an abstract base class")
        cdef size_t size = self.stream.state_size + self.kept_room
        cdef bytearray state = PyByteArray_FromStringAndSize(NULL, size)
        memset(address(state), 0, size)
        if self.lap_words:
            (<Laps *>address(state))[0] = first_lap(self.lap_words)
        return state

    cdef bytearray _parse(self, value):
        """Return the kernel's state for a ``state`` dict."""
        if not isinstance(value, dict):
            raise TypeError("state must be a dict")
        name = value.get("bit_generator")
        if not isinstance(name, str) or name != type(self).__name__:
            raise ValueError(
                f"state must be for a {type(self).__name__} RNG, but its 'bit_generator' "
                f"is {name!r}"
            )
        fields = value.get("state")
        state = self._blank_state()
        self._import(address(state), fields if type(fields) is dict else dict_field(value, "state"))
        return state

    cdef int _adopt(self, bytearray state, seed_seq, half) except -1:
        """Take a checked state, and with it `seed_seq` unless that is None."""
        cdef uint32_t spare = half or 0
        if self.capsule is None:
            # Only ever once: NumPy copies the lock and these pointers, and keeps them.
            BitGenerator.__init__(self, NO_SEED)
            self._seed_seq = None
            self.lock = self.guard
            self._bitgen = callbacks_of(self.stream)
        hold(self.guard)
        memcpy(self.stream.state, address(state), len(state))
        self.stream.index = BUFFER_WORDS
        self.stream.has_half = half is not None
        self.stream.half = spare
        if self.lap_words:
            self.guard.answered = self.guard.laps.made
        if seed_seq is not None:
            self._seed_seq = seed_seq
        give_back(&self.guard.mutex)
        return 0

    cdef tuple _snapshot(self):
        """Return a copy of the kernel's state at the next word, and the spare half or None."""
        state = self._blank_state()
        self._require_seeded()
        hold(self.guard)
        settle(self.stream)
        memcpy(address(state), self.stream.state, len(state))
        cdef uint32_t has_half = self.stream.has_half, half = self.stream.half
        give_back(&self.guard.mutex)
        return state, (half if has_half else None)

    @property
    def state(self):
        """Get or set the position in the stream, as a dict of plain integers and lists.

        As with NumPy's generators, it does not hold `seed_seq` or its count of children spawned.
        A pickle does.
        """
        state, half = self._snapshot()
        return {
            "bit_generator": type(self).__name__,
            "state": self._export(address(state)),
            "has_uint32": int(half is not None),
            "uinteger": half or 0,
        }

    @state.setter
    def state(self, value):
        self._adopt(self._parse(value), None, _spare_half(value))

    @property
    def lap(self):
        """The words that can be drawn before a draw raises, or None while that is unknown."""
        self._require_seeded()
        return _laps_of(self)[0]

    @property
    def laps(self):
        """How many laps have been drawn. Above 1, words have come again."""
        self._require_seeded()
        lap, drawn = _laps_of(self)
        return drawn / lap if lap else 0.0

    def __getstate__(self):
        """``(state, seed_seq, attributes, extras)``, without the last ones while they are empty."""
        attributes, slots = _attributes_of(self)
        extras = {"slots": slots} if slots else {}
        self._require_seeded()
        hold(self.guard)
        try:
            pickled = self.state, self._seed_seq
            if self.lap_words and self.guard.laps.made:
                counted, _ = self._snapshot()
                extras["laps"] = self._export_count(address(counted))
        finally:
            give_back(&self.guard.mutex)
        if extras:
            return (*pickled, attributes, extras)
        return (*pickled, attributes) if attributes else pickled

    def __setstate__(self, pickled):
        if isinstance(pickled, dict):  # NumPy's own generators take a bare state too
            pickled = (pickled, None)
        if not isinstance(pickled, tuple) or not 2 <= len(pickled) <= 4:
            raise TypeError("a pickled state must be a tuple of a state and a seed_seq")
        value, seed_seq = pickled[0], pickled[1]
        attributes = pickled[2] if len(pickled) > 2 else {}
        extras = pickled[3] if len(pickled) > 3 else {}
        if seed_seq is not None and not isinstance(seed_seq, ISeedSequence):
            raise TypeError(f"seed_seq must be a SeedSequence, not {type(seed_seq).__name__}")
        if not isinstance(attributes, dict) or not isinstance(extras, dict):
            raise TypeError("what follows the seed_seq in a pickled state must be dicts")
        state, half = self._parse(value), _spare_half(value)
        if self.lap_words and "laps" in extras:
            self._import_count(address(state), dict_field(extras, "laps"))
        _set_attributes(self, attributes, dict_field(extras, "slots") if "slots" in extras else {})
        self._adopt(state, seed_seq, half)

    def __reduce__(self):
        cls, base = type(self), _compiled_base(type(self))
        if base is cls:
            return copyreg.__newobj__, (cls,), self.__getstate__()
        return operator.methodcaller("__new__", cls), (base,), self.__getstate__()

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

    def spawn(self, int n_children):
        """Return new, independent bit generators of the same class.

        As `numpy.random.BitGenerator.spawn`, but threads that call it at once never get the same
        child.
        """
        if n_children < 0:
            raise ValueError("n_children must be non-negative")
        self._require_seeded()
        hold(self.guard)
        try:
            if not isinstance(self._seed_seq, ISpawnableSeedSequence):
                raise TypeError("The underlying SeedSequence does not implement spawning.")
            seeds = self._seed_seq.spawn(n_children)
        finally:
            give_back(&self.guard.mutex)
        return [type(self)(seed=seed) for seed in seeds]

    def random_raw(self, size=None, output=True, *, bint wrap=False):
        """Return the stream's next 64-bit words.

        Parameters
        ----------
        size : int or tuple of ints, optional
            The shape of the result. By default one word is returned, as an int.
        output : bool, optional
            If False, the words are drawn and dropped.
        wrap : bool, optional
            If True, the stream goes round and round, for a test that means to see it repeat.

        Returns
        -------
        int, ndarray of uint64, or None

        Raises
        ------
        RuntimeError
            If this draws past `lap`, without `wrap`.
        """
        cdef uint64_t word
        cdef cnp.ndarray words
        self._require_seeded()
        wrap = wrap and self.lap_words != 0
        if size is None:
            if wrap:
                _draw(self, &word, 1, 1, True)
            else:
                hold(self.guard)
                word = next_word(self.stream)
                let_go(self.guard)
            return word if output else None
        words = np.empty(size if output else DROPPED_WORDS, np.uint64)
        # A view checks the size as an array would, with no memory behind it.
        count = cnp.PyArray_SIZE(words) if output else np.broadcast_to(False, size).size
        _draw(self, <uint64_t *>cnp.PyArray_DATA(words), cnp.PyArray_SIZE(words), count, wrap)
        return words if output else None


cdef int _draw(
    BufferedBitGenerator generator, uint64_t *out, size_t room, size_t count, bint wrap
) except -1:
    """Read `count` words into `out`. If they are more than its `room`, they start over in it."""
    cdef Stream *stream = generator.stream
    cdef Lock lock = generator.guard
    cdef size_t now, most = min(room, REFILLS_A_STRETCH * (BUFFER_WORDS - stream.first))
    cdef bint keeps = count <= room
    cdef time_t second
    hold(lock)
    try:
        while count:
            # Ctrl-C is heard once a second: taking the GIL back can cost milliseconds.
            with nogil:
                second = time(NULL)
                while count and time(NULL) == second:
                    now = min(count, most)
                    if wrap:
                        _read_true_words(lock, out, now)
                    else:
                        read_words(stream, out, now)
                    count -= now
                    out += now if keeps else 0
                    if not wrap and lock.laps != NULL and words_drawn(lock) > lock.laps.length:
                        count = 0
            if count:
                PyErr_CheckSignals()
    except BaseException:
        give_back(&lock.mutex)
        raise
    return let_go(lock)


cdef void _read_true_words(Lock lock, uint64_t *out, size_t count) noexcept nogil:
    settle(lock.stream)  # the buffer may hold stand-ins
    lock.laps.wraps = True
    lock.stream.fill(lock.stream.state, out, count)
    lock.laps.wraps = False
    lock.answered = lock.laps.made


cdef tuple _laps_of(BufferedBitGenerator generator):
    """Return the lap or None, and the words drawn."""
    if not generator.lap_words:
        return generator.period, 0
    hold(generator.guard)
    cdef Laps laps = generator.guard.laps[0]
    cdef uint64_t drawn = words_drawn(generator.guard)
    give_back(&generator.guard.mutex)
    return laps.length if is_known(&laps) else generator.period, drawn


cdef object _spare_half(value):
    """Return the spare half of a ``state`` dict, or None."""
    has_half, half = value.get("has_uint32"), value.get("uinteger")
    if type(has_half) is int and type(half) is int and has_half == 0 and half == 0:
        return None
    has_half = integer_field(value, "has_uint32", 0, 2)
    half = integer_field(value, "uinteger", 0, 1 << 32)
    return half if has_half else None


cdef object _compiled_base(cls):
    """The nearest class whose ``__new__`` is ours: a subclass's own may want arguments."""
    for base in cls.__mro__:
        if issubclass(base, BufferedBitGenerator) and type(base.__new__) is BuiltinFunctionType:
            return base


cdef tuple _attributes_of(generator):
    """Return what a subclass keeps in its ``__dict__``, and in its slots."""
    held = object.__getstate__(generator)
    attributes, slots = held if type(held) is tuple else (held, None)
    return attributes or {}, slots or {}


cdef int _set_attributes(generator, attributes, slots) except -1:
    if attributes:
        vars(generator).update(attributes)
    for name, value in slots.items():
        object.__setattr__(generator, name, value)
    return 0


cdef int publish(type cls) except -1:
    """Make a compiled class belong to the module ``nnbitgen``, which is what pickles then name."""
    cdef bytes name = f"nnbitgen.{cls.__name__}".encode()
    if (<PyTypeObject *>cls).tp_flags & Py_TPFLAGS_HEAPTYPE:
        cls.__module__ = "nnbitgen"
    else:
        Py_INCREF(name)  # for as long as the class, which is for ever
        (<PyTypeObject *>cls).tp_name = name
    return 0


cdef object _seed_sequence(seed):
    if type(seed) is not int and isinstance(seed, ISeedSequence):  # which is slow to say no
        return seed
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
        """Skip `delta` 64-bit words, drop a spare 32-bit half, and start a new lap.

        Parameters
        ----------
        delta : int
            Of any size. A negative one goes back.

        Returns
        -------
        self
        """
        delta = integer(delta, "delta")
        self._require_seeded()
        hold(self.guard)
        try:
            settle(self.stream)
            self._skip(self.stream.state, delta)
            self.stream.has_half = False
            if self.lap_words:
                self.guard.laps[0] = first_lap(self.lap_words)
                self.guard.answered = 0
        finally:
            give_back(&self.guard.mutex)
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
        jumps = integer(jumps, "jumps")
        state, _ = self._snapshot()
        self._skip(address(state), self._jump_words(jumps))
        digest = hashlib.sha256(repr(self._export(address(state))).encode()).digest()
        if self.lap_words:
            (<Laps *>address(state))[0] = first_lap(self.lap_words)
        cdef SkippingBitGenerator other = _compiled_base(type(self)).__new__(type(self))
        attributes, slots = _attributes_of(self)
        _set_attributes(other, attributes, slots)
        other._adopt(state, SeedSequence(int.from_bytes(digest[:16], "little")), None)
        return other
