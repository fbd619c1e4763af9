"""Views of a stream: the ways in which a battery can be shown a generator's words."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nnbitgen import _words
from nnbitgen._checks import integer
from nnbitgen._stream.base import BufferedBitGenerator
from nnbitgen.generators import NetworkRun
from nnbitgen.sources import ByteSource, GeneratorSource, Source, WordMaker

Words: TypeAlias = NDArray[np.uint64]
Values: TypeAlias = NDArray[np.uint32]
Blocks: TypeAlias = Iterator[Values]
_Ours: TypeAlias = BufferedBitGenerator | NetworkRun

HALVES = ("both", "low", "high")
STREAM_KINDS = ("spawned", "jumped", "seeds")
LANES = 8
MAX_STREAMS = 2**16
# Python runs once a block. A larger one would push a test's own tables out of the cache.
BLOCK_WORDS = 2**13
# Not a power of two, so that the words of a column do not compete for one set of the cache.
MIN_WORDS_PER_STREAM = 200


@dataclass(frozen=True, kw_only=True)
class View:
    """How 64-bit words become the 32-bit values that a battery reads.

    The steps apply in the order of the parameters.

    Parameters
    ----------
    lane : int, optional
        Keep words ``lane``, ``lane + 8``, ... of each stream: one lane of `NeuralBitGen`.
    interleave : int
        Take one word from each of this many streams in turn.
    streams : {"spawned", "jumped", "seeds"}
        What is interleaved: the children from ``spawn``; the generator and its ``jumped(1)``,
        ``jumped(2)``, ...; or the generators of seed, seed + 1, ...
    half : {"both", "low", "high"}
        Which halves of each word to keep. Both come low half first.
    reverse : bool
        Reverse the bits of each 32-bit value. TestU01 looks hardest at the top bits.
    """

    lane: int | None = None
    interleave: int = 1
    streams: Literal["spawned", "jumped", "seeds"] = "spawned"
    half: Literal["both", "low", "high"] = "both"
    reverse: bool = False

    def __post_init__(self) -> None:
        if self.lane is not None:
            object.__setattr__(self, "lane", integer(self.lane, "lane", 0, LANES - 1))
        interleave = integer(self.interleave, "interleave", 1, MAX_STREAMS)
        object.__setattr__(self, "interleave", interleave)
        for name, choices in ("streams", STREAM_KINDS), ("half", HALVES):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {choices}, got {getattr(self, name)!r}")
        if self.streams != "spawned" and self.interleave == 1:
            raise ValueError(f"streams={self.streams!r} needs interleave to be at least 2")

    def __str__(self) -> str:
        steps = [] if self.lane is None else [f"lane {self.lane}"]
        if self.interleave > 1:
            kind = "consecutively seeded" if self.streams == "seeds" else self.streams
            steps.append(f"{self.interleave} {kind} streams interleaved")
        steps.append("both halves" if self.half == "both" else f"{self.half} half")
        return ", ".join([*steps, "bit-reversed"] if self.reverse else steps)

    def blocks(self, source: Source, child: int | None = None) -> Reading:
        """Return the source's values as a series of arrays, endless unless it is a file.

        With `child`, the seed's spawned child of that index stands in for the generator.
        """
        if child is not None or self.interleave > 1:
            if isinstance(source, ByteSource):
                raise ValueError(f"{source.name} is one stream, and cannot be split")
            if source.state is not None:
                raise ValueError("a chosen start gives one stream, which cannot be split")
        if isinstance(source, ByteSource):
            return Reading(self, _read_halves(source.file, self._lane_slice), [])
        generators = self._generators(source, child)
        return Reading(self, map(_halves, _draw_words(generators, self._lane_slice)), generators)

    @property
    def _lane_slice(self) -> slice:
        return slice(None) if self.lane is None else slice(self.lane, None, LANES)

    def _generators(self, source: GeneratorSource, child: int | None) -> list[WordMaker]:
        if self.streams == "seeds":
            return [source.start(child, offset) for offset in range(self.interleave)]
        first: Any = source.start(child)
        if self.interleave == 1:
            return [first]
        if self.streams == "spawned":
            return list(first.spawn(self.interleave))
        if not hasattr(first, "jumped"):
            raise ValueError(f"{source.name} has no jumped(); interleave spawned streams or seeds")
        # One jump at a time, because MT19937's jumped(k) takes k times as long.
        others = range(self.interleave - 1)
        return list(itertools.accumulate(others, lambda last, _: last.jumped(), initial=first))

    def _values(self, values: Values) -> Values:
        if self.half != "both":
            values = values[self.half == "high" :: 2]
        values = np.ascontiguousarray(values, np.uint32)
        if not self.reverse:
            return values
        mirrored = np.empty_like(values)
        _words.reverse_bits(values, mirrored)
        return mirrored


class Reading(Iterator[Values]):
    """The arrays that `View.blocks` gives, with a count of how far they have gone.

    A generator that comes to the end of its cycle goes round again, on its true words.

    Attributes
    ----------
    values : int
        How many 32-bit values it has given.
    """

    def __init__(self, view: View, halves: Blocks, generators: list[WordMaker]) -> None:
        self._view = view
        self._halves = halves
        self._ours = [each for each in generators if isinstance(each, _Ours)]
        self.values = 0

    def __next__(self) -> Values:
        block = self._view._values(next(self._halves))
        self.values += len(block)
        return block

    @property
    def lap(self) -> int | None:
        """The words in one lap of a stream, the shortest if they differ.

        It is None for a file, for others' generators, and until a network is about to repeat.
        """
        return min(filter(None, (each.lap for each in self._ours)), default=None)

    def laps(self, values: int | None = None) -> float | None:
        """Return how many laps of a stream the first `values` take, by default all so far.

        Above 1, the data has repeated. It is None where `lap` is.
        """
        if (lap := self.lap) is None:
            return None
        view = self._view
        values = self.values if values is None else integer(values, "values", 0)
        halves = values * (1 if view.half == "both" else 2) * (1 if view.lane is None else LANES)
        return halves / (2 * view.interleave * lap)


def _draw(generator: WordMaker, count: int) -> Words:
    # Our random_raw gives the capsule's words, faster. Others' may not: MT19937's has 32 bits.
    if isinstance(generator, _Ours):
        return generator.random_raw(count, wrap=True)
    words = np.empty(count, np.uint64)
    _words.draw(generator, words)
    return words


def _draw_words(generators: list[WordMaker], lane: slice) -> Iterator[Words]:
    each = max(BLOCK_WORDS // len(generators), MIN_WORDS_PER_STREAM)
    count = each * (lane.step or 1)
    while len(generators) == 1:
        yield _draw(generators[0], count)[lane]
    table = np.empty((len(generators), each), np.uint64)
    while True:
        for row, generator in enumerate(generators):
            table[row] = _draw(generator, count)[lane]
        columns = max(BLOCK_WORDS // len(generators), 1)
        for first in range(0, each, columns):
            yield table[:, first : first + columns].flatten("F")


def _read_halves(file: BinaryIO, lane: slice) -> Blocks:
    row_bytes = 8 * (lane.step or 1)
    rest = b""
    while chunk := file.read(8 * BLOCK_WORDS):
        data = rest + chunk
        whole = len(data) - len(data) % row_bytes
        rest = data[whole:]
        yield _halves(np.frombuffer(data, "<u8", whole // 8)[lane])
    # The file may end part way through the lanes, or through a word.
    yield np.frombuffer(rest, "<u4", len(rest) // 4)[2 * (lane.start or 0) :][:2]


def _halves(words: Words) -> Values:
    return np.ascontiguousarray(words, "<u8").view("<u4")
