"""The Network class."""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple, NoReturn, Self, overload

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks import _cycles, _draws, _inputs
from nnbitgen.networks._cycles import Census, Orbit
from nnbitgen.networks._document import read_document, write_document
from nnbitgen.networks._family import Family
from nnbitgen.networks._family_recognition import recognise
from nnbitgen.networks._inputs import Bits, Indices, Numbers, Seed
from nnbitgen.networks._layout import lay_out, row_sums
from nnbitgen.networks._parts import Part
from nnbitgen.networks._tick import Kernel

MAX_MATRIX_NEURONS = 1 << 15
MAX_CENSUS_NEURONS = 31
MAX_RUN_BITS = 1 << 35


class Synapses(NamedTuple):
    """The weights that are not zero: ``weights[k]`` runs from ``sources[k]`` to ``targets[k]``."""

    targets: Indices
    sources: Indices
    weights: Numbers


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array.view()


class Network:
    """An immutable network of threshold neurons, which all update at once.

    A state is one 0 or 1 for each neuron. Neuron i fires in the next tick if
    ``weights[i] @ x >= thresholds[i]``, in exact arithmetic.

    Parameters
    ----------
    weights : array_like or SciPy sparse array, of shape (n, n)
        ``weights[i, j]`` runs from neuron j to neuron i. Integers may have any size, a
        `~fractions.Fraction` is taken exactly, and a float is the decimal that it prints as.
    thresholds : array_like of shape (n,)
        Numbers of the same kinds.
    visible : sequence of int, optional
        The neurons that `run` shows, in this order. All of them by default.

    Examples
    --------
    >>> Network([[-1, -1], [1, 0]], [0, 1]).run([0, 0], 3).tolist()
    [[1, 0], [0, 1], [0, 0]]
    """

    _synapses: Synapses
    _thresholds: Numbers
    _visible: Indices
    _parts: tuple[Part, ...]

    def __init__(self, weights: Any, thresholds: Any, visible: Iterable[int] | None = None) -> None:
        if hasattr(weights, "tocoo"):
            thresholds = _inputs.exact_vector(thresholds, "thresholds")
            if weights.shape != (len(thresholds),) * 2:
                raise ValueError(
                    f"weights must be a square matrix with a row for each of the "
                    f"{len(thresholds)} thresholds, not of shape {weights.shape}"
                )
            listed = weights.tocoo()
            made = Network.from_synapses(listed.row, listed.col, listed.data, thresholds)
            self._set(made.synapses, thresholds, visible, None)
            return
        rows = _inputs.sequence(weights, "weights")
        if len(rows) == 0:
            raise ValueError("weights must be a square matrix of at least one neuron")
        sources, values, count = [], [], 0
        for i, given in enumerate(rows):
            if np.isscalar(given):
                raise ValueError("weights must be a square matrix, not one-dimensional")
            row = _inputs.exact_vector(given, f"weights[{i}]")
            if len(row) != len(rows):
                raise ValueError(
                    f"weights must be a square matrix, but it has {len(rows)} rows "
                    f"and row {i} has length {len(row)}"
                )
            sources.append(np.flatnonzero(row).astype(np.int32))
            values.append(row[sources[-1]])
            count += len(sources[-1])
            _inputs.check_size(len(rows), count)
        thresholds = _inputs.exact_vector(thresholds, "thresholds")
        if len(thresholds) != len(rows):
            raise ValueError(f"thresholds must have length {len(rows)}, not {len(thresholds)}")
        targets = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, sources)))
        synapses = Synapses(targets, np.concatenate(sources), np.concatenate(values))
        self._set(synapses, thresholds, visible, None)

    @classmethod
    def from_synapses(
        cls,
        targets: Any,
        sources: Any,
        weights: Any,
        thresholds: Any,
        visible: Iterable[int] | None = None,
    ) -> Self:
        """Make a network from a list of its synapses, without a matrix.

        Parameters
        ----------
        targets, sources, weights : array_like, of one length
            ``weights[k]`` runs from neuron ``sources[k]`` to neuron ``targets[k]``.
            Synapses between the same two neurons add up.
        thresholds, visible
            As for `Network`.
        """
        return cls._assemble(targets, sources, weights, thresholds, visible, None)

    @classmethod
    def _assemble(
        cls,
        targets: Any,
        sources: Any,
        weights: Any,
        thresholds: Any,
        visible: Iterable[int] | None,
        parts: Iterable[Part] | None,
    ) -> Self:
        thresholds = _inputs.exact_vector(thresholds, "thresholds")
        weights = _inputs.exact_vector(weights, "weights")
        n = len(thresholds)
        if n == 0:
            raise ValueError("thresholds must not be empty: a network has at least one neuron")
        _inputs.check_size(n, len(weights))
        targets = _inputs.indices(targets, "targets", n, distinct=False)
        sources = _inputs.indices(sources, "sources", n, distinct=False)
        if not len(targets) == len(sources) == len(weights):
            raise ValueError(
                "targets, sources and weights must have one length, "
                f"not {len(targets)}, {len(sources)} and {len(weights)}"
            )
        keys = targets.astype(np.int64) * n + sources
        if (keys[1:] <= keys[:-1]).any():
            order = np.argsort(keys, kind="stable")
            firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
            targets, sources = targets[order[firsts]], sources[order[firsts]]
            weights = weights[order]
            if len(firsts) < len(keys):
                sums = row_sums(weights, np.diff(firsts, append=len(keys)))
                weights = _inputs.exact_vector(sums, "weights")
        kept = np.flatnonzero(weights)
        network = cls.__new__(cls)
        network._set(
            Synapses(targets[kept], sources[kept], weights[kept]), thresholds, visible, parts
        )
        return network

    def _set(
        self,
        synapses: Synapses,
        thresholds: Numbers,
        visible: Iterable[int] | None,
        parts: Iterable[Part] | None,
    ) -> None:
        n = len(thresholds)
        shown = _inputs.indices(np.arange(n) if visible is None else visible, "visible", n)
        if len(shown) == 0:
            raise ValueError("visible must name at least one neuron")
        vars(self).update(
            _synapses=Synapses(*map(frozen, synapses)),
            _thresholds=frozen(thresholds),
            _visible=frozen(shown),
            _parts=(Part("free", n),) if parts is None else tuple(parts),
        )

    @cached_property
    def weights(self) -> Numbers:
        """The weight matrix, read-only.

        Its type is int64 where ``weights @ x`` cannot overflow that, and otherwise object, with
        an int or a Fraction in each place.
        """
        n = len(self)
        if n > MAX_MATRIX_NEURONS:
            raise ValueError(
                f"the matrix is made for at most {MAX_MATRIX_NEURONS:,} neurons, not {n:,}; "
                "`synapses` lists the weights of any network"
            )
        targets, sources, values = self._synapses
        fan_in = np.bincount(targets, minlength=n)
        fits = values.dtype != object and (
            row_sums(np.maximum(values, 0), fan_in).max() < 1 << 63
            and row_sums(np.minimum(values, 0), fan_in).min() >= -(1 << 63)
        )
        matrix = np.zeros((n, n), np.int64 if fits else object)
        matrix[targets, sources] = values
        return frozen(matrix)

    @property
    def synapses(self) -> Synapses:
        """``(targets, sources, weights)`` of the weights that are not zero, sorted by target."""
        return self._synapses

    @property
    def thresholds(self) -> Numbers:
        """The thresholds, read-only: int64 if they fit, and otherwise ints and Fractions."""
        return self._thresholds

    @property
    def visible(self) -> Indices:
        """The indices of the neurons that `run` shows, read-only."""
        return self._visible

    @property
    def free_bits(self) -> int:
        """The number of bits that `start_from` takes."""
        return sum(part.free_bits for part in self._parts)

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(lay_out(*self._synapses, self._thresholds, self._visible))

    @cached_property
    def _family(self) -> Family | None:
        return recognise(self._kernel, self._synapses, self._thresholds, self._visible)

    def _pack(self, x: Any) -> NDArray[np.uint64]:
        state = _inputs.bits(x, "the state", len(self))
        return self._kernel.pack(state)

    def with_visible(self, visible: Iterable[int] | None) -> Self:
        """The same network with other visible neurons, or with all of them for None."""
        network = type(self).__new__(type(self))
        network._set(self._synapses, self._thresholds, visible, self._parts)
        # This one may have built its tables already.
        return self if np.array_equal(network._visible, self._visible) else network

    def start(self, seed: Seed = None) -> Bits:
        """A random valid starting state, which for a seed is the same in every release.

        Parameters
        ----------
        seed : optional
            Anything that `numpy.random.default_rng` takes.

        See Also
        --------
        start_from : The same from bits that you choose.
        """
        source = _draws.generator_for(seed).bit_generator
        ends = accumulate(part.neurons for part in self._parts)
        drawn = [
            part.draw(source, partial(self._step_alone, end - part.neurons))
            for part, end in zip(self._parts, ends, strict=True)
        ]
        return self.start_from(np.concatenate(drawn))

    def _step_alone(self, first: int, x: Bits, ticks: int) -> Bits:
        """`step` for just the neurons from `first` on that `x` covers."""
        targets, sources, weights = self._synapses
        end = first + len(x)
        inside = np.arange(*np.searchsorted(targets, np.array([first, end], targets.dtype)))
        inside = inside[(first <= sources[inside]) & (sources[inside] < end)]
        synapses = targets[inside] - first, sources[inside] - first, weights[inside]
        return Network.from_synapses(*synapses, self._thresholds[first:end]).step(x, ticks)

    def start_from(self, bits: Any) -> Bits:
        """The valid starting state that has the given free bits.

        This sets the helpers of shift registers and the hidden neurons of embeddings. Whatever
        feeds a parity gadget is run for the gadget's two ticks, so the output is valid at once:
        tick t shows the parity of what the inputs, run alone from `bits`, show at tick t.

        Parameters
        ----------
        bits : array_like of length `free_bits`
            The bits of each part in turn: the n cells of a shift register, the n bits of an
            embedded function, none for a gadget, and the whole state of anything else.
        """
        chosen = _inputs.bits(bits, "bits", self.free_bits)
        parts = self._parts
        pieces = np.split(chosen, np.cumsum([part.free_bits for part in parts[:-1]], dtype=int))
        state = np.concatenate([p.complete(piece) for p, piece in zip(parts, pieces, strict=True)])
        warm_up = np.repeat([part.warm_up for part in parts], [part.neurons for part in parts])
        for left in range(warm_up.max(), 0, -1):
            state = np.where(warm_up >= left, self.step(state), state)
        return state

    def step(self, x: Any, ticks: int = 1) -> Bits:
        """The whole state one tick after `x`, or `ticks` ticks after it."""
        ticks = integer(ticks, "ticks", 0, (1 << 63) - 1)
        state = self._pack(x)
        self._kernel.advance(state, ticks)
        return _inputs.unpack(state, len(self))

    def run(self, x: Any, ticks: int) -> Bits:
        """The visible neurons at ticks 1 to `ticks`, from the state `x` at tick 0.

        Returns
        -------
        ndarray of int8, of shape ``(ticks, len(visible))``
            It holds at most 2**35 values.
        """
        shown = len(self._visible)
        ticks = integer(ticks, "ticks", 0, MAX_RUN_BITS // shown)
        state = self._pack(x)
        out = np.zeros(ticks * shown // 64 + 1, np.uint64)
        self._kernel.advance(state, ticks, out)
        return _inputs.unpack(out, ticks * shown).reshape(ticks, shown)

    @overload
    def cycle(self, x: Any, *, max_ticks: None = None, progress: bool = True) -> Orbit: ...
    @overload
    def cycle(self, x: Any, *, max_ticks: int, progress: bool = True) -> Orbit | None: ...
    def cycle(self, x: Any, *, max_ticks: int | None = None, progress: bool = True) -> Orbit | None:
        """``(transient, period)``: the ticks from `x` to its cycle, and the cycle's length.

        Both count whole states, hidden neurons included. The search takes constant memory, and
        a few times ``transient + period`` ticks. Ctrl-C stops it. Shift registers, permuted maximal
        networks and their gadgets are much faster: each runs alone, for at most its own period.

        Parameters
        ----------
        x : array_like
            The state at tick 0.
        max_ticks : int, optional
            Return None if ``transient + period`` is more than this.
        progress : bool, optional
            Whether work that lasts over two seconds reports to standard error.
        """
        state = _inputs.bits(x, "the state", len(self))
        return _cycles.cycle(self._kernel, lambda: self._family, state, max_ticks, progress)

    def cycles(self, *, progress: bool = True) -> Census:
        """Every cycle of a network of at most 31 neurons, the longest first.

        The search takes one bit of memory for each state. Ctrl-C stops it.

        Parameters
        ----------
        progress : bool, optional
            Whether work that lasts over two seconds reports to standard error.

        Returns
        -------
        Census
            A sequence of ``(period, state)``, with a state on each cycle.
        """
        if len(self) > MAX_CENSUS_NEURONS:
            raise ValueError(
                f"a census takes at most {MAX_CENSUS_NEURONS} neurons, not {len(self):,}; "
                "`cycle` follows one state of any network"
            )
        return _cycles.census(self._kernel, progress)

    def __len__(self) -> int:
        return len(self._thresholds)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        mine, theirs = ((*n._synapses, n._thresholds, n._visible) for n in (self, other))
        return all(map(np.array_equal, mine, theirs))

    def __hash__(self) -> int:
        return hash((self._synapses.sources.tobytes(), *self._thresholds.tolist()))

    def __repr__(self) -> str:
        return (
            f"<Network: {len(self):,} neurons, {len(self._synapses.weights):,} synapses, "
            f"{len(self._visible):,} visible>"
        )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Network is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Network is immutable")

    def __getstate__(self) -> dict[str, Any]:
        return write_document(*self._synapses, self._thresholds, self._visible, self._parts)

    def __setstate__(self, document: dict[str, Any]) -> None:
        vars(self).update(vars(Network._assemble(*read_document(document))))


def check_network(value: object, name: str = "network") -> Network:
    if not isinstance(value, Network):
        raise TypeError(f"{name} must be a Network, not {type(value).__name__}")
    return value
