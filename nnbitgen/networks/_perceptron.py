"""The bit generator of the letter *Limit cycles of a perceptron*."""

from fractions import Fraction
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks import _inputs
from nnbitgen.networks._cosines import cosines
from nnbitgen.networks._cycles import Orbit
from nnbitgen.networks._inputs import Bits, Numbers, Seed
from nnbitgen.networks._network import Network, frozen

MODE_BITS = 48
MAX_INPUTS = 1 << 20
MAX_SPECTRUM_PERIOD = 1 << 26


class Spectrum(NamedTuple):
    """The Fourier spectrum of one round of a perceptron's cycle.

    Attributes
    ----------
    frequencies : ndarray
        In waves for each N steps, as q is: from 0 to N / 2, in steps of N / period.
    power : ndarray
        The share of each frequency. The shares add up to 1.
    peak : Fraction
        The strongest frequency, which the letter calls k + τ.
    """

    frequencies: NDArray[np.float64]
    power: NDArray[np.float64]
    peak: Fraction


class Perceptron:
    """One neuron that is fed its own last N outputs, each +1 or -1.

    ``S[t] = sign(w[0] * S[t-1] + ... + w[N-1] * S[t-N])``, in exact arithmetic. **A zero field
    gives +1**, just as a neuron fires when its sum reaches its threshold.

    Parameters
    ----------
    weights : array_like of length N
        ``weights[0]`` is for the latest output. Numbers are taken as `Network` takes them.
    """

    def __init__(self, weights: Any) -> None:
        self._wire(_inputs.exact_vector(weights, "weights"), 0)

    @classmethod
    def single_mode(cls, n: int, q: Any, phi: Any) -> Self:
        """The perceptron whose weights are ``cos(2π q j / n + π phi)``, for j from 1 to n.

        Its `weights` are these times 2**48, rounded. A mean field within 2**-48 of zero counts
        as zero, and gives +1: that covers the rounding, which so never decides a true tie.

        Parameters
        ----------
        n : int
            The number of inputs, at most 2**20.
        q, phi : real
            The frequency, and the phase in units of π. A float is the decimal that it prints as.
        """
        n = integer(n, "n", 1, MAX_INPUTS)
        step = Fraction(2 * _inputs.exact(q, "q"), n)
        weights = cosines(step + _inputs.exact(phi, "phi"), step, n, MODE_BITS)
        perceptron = cls.__new__(cls)
        perceptron._wire(np.array(weights, np.int64), slack=n)
        return perceptron

    def _wire(self, weights: Numbers, slack: int) -> None:
        n = integer(len(weights), "the number of weights", 1, MAX_INPUTS)
        cells = np.arange(n)
        # With S = 2x - 1, the field is at least -slack where w @ x reaches this.
        threshold = Fraction(sum(weights.tolist()) - slack, 2)
        self._weights = frozen(weights)
        self._network = Network.from_synapses(
            np.concatenate([cells[:-1], np.full(n, n - 1)]),
            np.concatenate([cells[1:], cells]),
            np.concatenate([np.ones(n - 1, np.int64), weights[::-1]]),
            np.concatenate([np.ones(n - 1, np.int64), _inputs.exact_vector([threshold], "sum")]),
            visible=[n - 1],
        )

    @property
    def weights(self) -> Numbers:
        """The weights, read-only."""
        return self._weights

    @property
    def network(self) -> Network:
        """The same machine as N neurons: the oldest output first, with 0 in place of -1."""
        return self._network

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"<Perceptron: {len(self):,} inputs>"

    def _state(self, start: Any) -> Bits:
        return _inputs.bits(start, "start", len(self), low=-1)

    def start(self, seed: Seed = None) -> Bits:
        """N random values of +1 and -1, from a seed for `numpy.random.default_rng`."""
        return 2 * self._network.start(seed) - 1

    def sequence(self, start: Any, length: int) -> Bits:
        """The `length` outputs that follow `start`: N values of +1 and -1, the oldest first."""
        integer(length, "length", 0)
        return 2 * self._network.run(self._state(start), length)[:, 0] - 1

    @overload
    def cycle(self, start: Any, *, max_ticks: None = None, progress: bool = True) -> Orbit: ...
    @overload
    def cycle(self, start: Any, *, max_ticks: int, progress: bool = True) -> Orbit | None: ...
    def cycle(
        self, start: Any, *, max_ticks: int | None = None, progress: bool = True
    ) -> Orbit | None:
        """``(transient, period)`` of the sequence that begins with `start`.

        The sequence repeats from ``S[transient]`` on, and the period is the letter's L. The
        options are those of `Network.cycle`.
        """
        return self._network.cycle(self._state(start), max_ticks=max_ticks, progress=progress)

    def spectrum(self, start: Any, *, progress: bool = True) -> Spectrum:
        """The spectrum of the cycle that `start` runs into, whose period is at most 2**26."""
        transient, period = self.cycle(start, progress=progress)
        integer(period, "the period", 1, MAX_SPECTRUM_PERIOD)
        on_cycle = self._network.step(self._state(start), transient)
        signs = 2.0 * self._network.run(on_cycle, period)[:, 0] - 1
        power = np.abs(np.fft.rfft(signs) / period) ** 2
        # Each of these stands for a negative frequency too.
        power[1 : (period + 1) // 2] *= 2
        step = Fraction(len(self), period)
        frequencies = np.arange(len(power), dtype=np.float64) * len(self) / period
        return Spectrum(frequencies, power, int(power.argmax()) * step)
