"""The families that a search draws from. A size and a seed name one candidate."""

from __future__ import annotations

import bisect
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.random import RandomState

from nnbitgen import networks
from nnbitgen.networks import Network

# What a family's candidates of one size differ in, besides their random choices.
Shape: TypeAlias = tuple[Any, ...]
Trinomial: TypeAlias = tuple[int, int]

MAX_SHAPES = 10**6
MAX_REGISTERS = 4
MAX_DEGREE = 256


class Call:
    """A call that builds a network, and prints as the Python that does so."""

    def __init__(self, function: Callable[..., Network], *arguments: object, name: str = ""):
        self.function, self.arguments, self.name = function, arguments, name or function.__name__

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.arguments))})"

    def build(self) -> Network:
        arguments = [each.build() if isinstance(each, Call) else each for each in self.arguments]
        network = self.function(*arguments)
        if not isinstance(network, Network):
            raise TypeError(f"{self} gave a {type(network).__name__}, not a Network")
        return network


class Family(Protocol):
    """`screens` are the tests of SmallCrush that fail most often for their time, in order."""

    @property
    def settings(self) -> dict[str, Any]: ...
    @property
    def screens(self) -> Sequence[int]: ...
    def shapes(self, size: int) -> Sequence[Shape]: ...
    def candidate(self, size: int, seed: int) -> Call: ...


@dataclass(frozen=True)
class Kind:
    """``shapes(size, taps, cores)`` lists shapes, and ``draw(random, seed, *shape)`` fills one."""

    shapes: Callable[[int, int, Sequence[int]], Iterable[Shape]]
    draw: Callable[..., Call]
    taps: int
    screens: tuple[int, ...]
    allowed_taps: range = range(1025)


def _tapped_core(size: int, taps: int, cores: Sequence[int]) -> Iterator[Shape]:
    n = size - taps - 1 if taps else size
    if n >= taps and n in cores:
        yield n, taps


def _with_gadget(core: Call, taps: int) -> Call:
    return Call(networks.parity, core, range(taps)) if taps else core


def _core(permutation: list[int]) -> Call:
    return Call(networks.permuted, Call(networks.maximal, len(permutation)), permutation)


def _permuted(random: RandomState, seed: int, n: int, taps: int) -> Call:
    return _with_gadget(_core(random.permutation(n).tolist()), taps)


def _cyclic(random: RandomState, seed: int, n: int, taps: int) -> Call:
    ring = random.permutation(n)
    return _with_gadget(_core(np.roll(ring, 1)[np.argsort(ring)].tolist()), taps)


def _orthogonal(random: RandomState, seed: int, n: int, taps: int) -> Call:
    return _with_gadget(Call(networks.orthogonal, n, seed), taps)


def _whitened(random: RandomState, seed: int, n: int, taps: int) -> Call:
    return Call(networks.whitened, n, seed)


def _trinomials(most: int, cores: Sequence[int]) -> list[Trinomial]:
    found = networks.primitive_trinomials(max(0, min(most, cores[-1], MAX_DEGREE)))
    return [(n, m) for n, m in found if n in cores]


def _register_sets(size: int, taps: int, cores: Sequence[int]) -> Iterator[Shape]:
    cells = size - 2 * taps - (taps + 1 if taps > 1 else 0)
    trinomials = _trinomials(cells, cores)

    def sets(count: int, total: int, first: int) -> Iterator[Shape]:
        if count == 1:
            first = max(first, bisect.bisect(trinomials, (total, 0)))
        for index in range(first, len(trinomials)):
            chosen = trinomials[index]
            if chosen[0] * count > total:
                return
            rests = sets(count - 1, total - chosen[0], index + 1) if count > 1 else [()]
            yield from ((chosen, *rest) for rest in rests)

    return sets(taps, cells, 0)


def _registers(random: RandomState, seed: int, *trinomials: Trinomial) -> Call:
    registers = [Call(networks.shift_register, n, m) for n, m in trinomials]
    if len(registers) == 1:
        return Call(Network.with_visible, *registers, [0], name="Network.with_visible")
    return Call(networks.combine, *registers)


def _mixtures(size: int, taps: int, cores: Sequence[int]) -> Iterator[Shape]:
    cells = size - 5  # two helpers and a gadget of three
    return ((n, m, cells - n) for n, m in _trinomials(cells, cores) if cells - n in cores)


def _mixture(random: RandomState, seed: int, n: int, m: int, core: int) -> Call:
    register = Call(networks.shift_register, n, m)
    return Call(networks.combine, register, _core(random.permutation(core).tolist()))


def _rings(size: int, taps: int, cores: Sequence[int]) -> Iterator[Shape]:
    n = size - 1 - (taps + 1) // 2
    if n >= max(4, taps + 3) and n in cores:
        yield n, taps


def _majority(random: RandomState, seed: int, n: int, taps: int) -> Call:
    tapped = sorted((3 + random.permutation(n - 3)[:taps]).tolist())
    inverted = [cell for cell in range(1 + n % 2, n) if random.randint(2)]
    return Call(networks.majority_register, n, tapped, inverted)


BIRTHDAYS, COLLISION, GAP, MAX_OF_T, MATRIX_RANK, HAMMING, WALK = 1, 2, 3, 6, 8, 9, 10
USUAL_SCREENS = (WALK, MAX_OF_T, BIRTHDAYS, COLLISION, GAP)
KINDS = {
    "permuted": Kind(_tapped_core, _permuted, 5, (WALK, BIRTHDAYS)),
    "cyclic": Kind(_tapped_core, _cyclic, 5, (BIRTHDAYS, MAX_OF_T, WALK)),
    "orthogonal": Kind(_tapped_core, _orthogonal, 5, (WALK,)),
    "registers": Kind(_register_sets, _registers, 3, (MATRIX_RANK,), range(1, MAX_REGISTERS + 1)),
    "mixture": Kind(_mixtures, _mixture, 2, (MAX_OF_T, MATRIX_RANK, BIRTHDAYS), range(2, 3)),
    "majority": Kind(_rings, _majority, 4, (MAX_OF_T, GAP, WALK)),
    "whitened": Kind(_tapped_core, _whitened, 0, (WALK, MAX_OF_T, HAMMING, COLLISION), range(1)),
}


class BuiltIn:
    """One of `KINDS`, with a choice of the number of taps and of the sizes of the parts."""

    def __init__(self, name: str, taps: list[int] | None, cores: list[int] | None) -> None:
        self._kind = KINDS[name]
        self._taps, self._cores = taps or [self._kind.taps], cores
        allowed = self._kind.allowed_taps
        for count in self._taps:
            if count not in allowed:
                limits = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
                raise ValueError(f"the {name} family takes {limits} taps, not {count}")
        self.settings = {"family": name, "choice of taps": self._taps, "choice of cores": cores}
        self.screens = self._kind.screens
        self._shapes = functools.cache(self._list_shapes)

    def shapes(self, size: int) -> Sequence[Shape]:
        return self._shapes(size)

    def candidate(self, size: int, seed: int) -> Call:
        shapes = self.shapes(size)
        # NumPy never changes what a RandomState gives.
        return self._kind.draw(RandomState([size, seed]), seed, *shapes[seed % len(shapes)])

    def _list_shapes(self, size: int) -> list[Shape]:
        cores = self._cores or range(1, size + 1)
        every = (shape for taps in self._taps for shape in self._kind.shapes(size, taps, cores))
        shapes = list(itertools.islice(every, MAX_SHAPES + 1))
        if len(shapes) > MAX_SHAPES:
            raise ValueError(f"size {size} has over {MAX_SHAPES:,} shapes; choose fewer cores")
        # So that the first few seeds are a fair sample.
        return [shapes[index] for index in RandomState(size).permutation(len(shapes))]


class Own:
    """A user's function of a size and a seed or, if not `sized`, of a seed alone."""

    screens = USUAL_SCREENS

    def __init__(self, function: Callable[..., Network], sized: bool) -> None:
        self._function, self._sized = function, sized
        name = getattr(function, "__name__", "")
        # Anything else could be taken for a formula in a spreadsheet.
        self._name = name if name.isidentifier() else "family"
        self.settings = {"family": self._name, "use of sizes": sized}

    def shapes(self, size: int) -> Sequence[Shape]:
        return [()]

    def candidate(self, size: int, seed: int) -> Call:
        return Call(self._function, *([size] if self._sized else []), seed, name=self._name)
