"""What the thesis's generators share: each stays on one cycle, and its state is a tick of it."""

from nnbitgen._stream.fields import integer_field

from nnbitgen._stream.buffer cimport BUFFER_WORDS


cdef class CyclicBitGenerator(SkippingBitGenerator):
    """Abstract base of the bit generators whose state is a position on one known cycle."""

    cdef int _go_round(
        self, cycle, FillWords fill, SkipWords skip, size_t state_size, size_t room=0
    ) except -1:
        self._cycle = cycle
        self._attach(fill, state_size, BUFFER_WORDS, room)
        self.stream.skip = skip
        return self._count_laps(cycle.period)

    cdef int _place(self, void *state, position) except -1:
        raise NotImplementedError

    cdef object _position(self, const void *state):
        raise NotImplementedError

    cdef int _seed(self, void *state, seed_seq) except -1:
        return self._place(state, self._cycle.positions(seed_seq)[0])

    cdef dict _export(self, const void *state):
        return {"position": self._position(state)}

    cdef int _import(self, void *state, dict fields) except -1:
        return self._place(state, integer_field(fields, "position", 0, self._cycle.ticks))

    cdef int _skip(self, void *state, words) except -1:
        position = self._position(state) + words * self._cycle.ticks_a_word
        return self._place(state, position % self._cycle.ticks)

    cdef object _jump_words(self, jumps):
        return jumps * self._cycle.jump_words

    def _network_at(self, position):
        """Return the network, and its parts at `position`: their states as numbers, their sizes."""
        raise NotImplementedError

    def to_network(self):
        """Return the threshold network, and the state from which it gives the next words.

        Returns
        -------
        network : nnbitgen.networks.Network
        x : ndarray
            The bits of ``network.run(x, ticks)`` fill the words tick by tick, from bit 0 up.
        """
        network, states, sizes = self._network_at(**self.state["state"])
        bits = [state >> i & 1 for state, size in zip(states, sizes) for i in range(size)]
        return network, network.start_from(bits)
