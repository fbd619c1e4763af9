"""Makes one lap of a network's short cycle and replays it, which is far faster than ticking.

The parts of a `combine` are followed one by one, since their cycles are short where its is long.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nnbitgen.generators import NetworkRun
from nnbitgen.networks import Network, Orbit, combine
from nnbitgen.sources import GeneratorSource, WordMaker
from nnbitgen.views import Words

Bits: TypeAlias = NDArray[np.int8]

BLOCK_WORDS = 2**13
GADGET_TICKS = 2  # a gadget shows its parts' xor this much later


@dataclass(frozen=True)
class Track:
    """A network and its start, with its orbit if that is short."""

    network: Network
    start: Bits
    orbit: Orbit | None

    def run(self) -> NetworkRun:
        return NetworkRun(self.network, start=self.start)

    @functools.cached_property
    def period(self) -> int:
        """The cycle's length, however long that takes to find."""
        return (self.orbit or self.network.cycle(self.start, progress=False)).period

    @functools.cached_property
    def kept(self) -> Words:
        """The words up to the end of the first lap, and a block more."""
        assert self.orbit is not None
        bits = sum(self.orbit) * len(self.network.visible)
        return self.run().random_raw(bits // 64 + BLOCK_WORDS + 1, wrap=True)

    def replayed(self) -> Iterator[Words]:
        assert self.orbit is not None
        lead, lap = (ticks * len(self.network.visible) for ticks in self.orbit)
        position = 0
        while True:
            first, shift = divmod(position, 64)
            words = self.kept[first : first + BLOCK_WORDS + 1]
            low, high = np.uint64(shift), np.uint64(64 - shift)
            yield words[:-1] >> low | words[1:] << high if shift else words[:-1]
            position += 64 * BLOCK_WORDS
            if position > lead:
                position = lead + (position - lead) % lap


class Course:
    """Where a network goes from a start, followed for `look_ahead` bits of output."""

    def __init__(self, network: Network, start: Bits, look_ahead: int) -> None:
        self.network, self.start = network, start
        parts = parts_of(network) or [network]
        ticks = look_ahead // len(network.visible)
        starts = np.split(start, np.cumsum([len(part) for part in parts]))
        self.tracks = [
            Track(part, x, part.cycle(x, max_ticks=ticks, progress=False))
            for part, x in zip(parts, starts, strict=False)
        ]

    @property
    def orbit(self) -> Orbit | None:
        """The period and, to within a gadget's delay, the transient; None if either is long."""
        orbits = [track.orbit for track in self.tracks if track.orbit is not None]
        if len(orbits) < len(self.tracks):
            return None
        transients, periods = zip(*orbits, strict=True)
        return Orbit(max(transients), math.lcm(*periods))

    def source(self) -> GeneratorSource:
        """Make the laps now, so that the processes that read this source share them."""
        for track in self.tracks:
            if track.orbit is not None:
                track.kept  # noqa: B018
        run = NetworkRun(self.network, start=self.start)
        return GeneratorSource(repr(self.network), lambda _: Replay(run, 0, self), None)


class Replay(NetworkRun):
    """The words of a run that has given none yet. The first call looks for short cycles."""

    def __init__(self, run: NetworkRun, look_ahead: int, course: Course | None = None) -> None:
        super().__init__(run.network, start=run.start)
        self.seed_seq = run.seed_seq
        self._original, self._look_ahead, self._known_course = run, look_ahead, course
        self._tracks: list[Track] = []
        self._live: list[NetworkRun] = []
        self._replayed = self._make_blocks()
        self._left_over: Words = np.empty(0, np.uint64)

    def spawn(self, n_children: int) -> list[Any]:
        return [Replay(child, self._look_ahead) for child in self._original.spawn(n_children)]

    @property
    def lap(self) -> Any:
        """The words, perhaps not a whole number, in which the state comes round."""
        if not self._tracks or not all(run.lap for run in self._live):
            return None
        if len(self._tracks) == len(self._live) == 1:
            return self._live[0].lap
        return math.lcm(*(track.period for track in self._tracks)) * len(self.network.visible) / 64

    def random_raw(self, size: int, *, wrap: bool = True) -> Words:
        pieces = [self._left_over] if len(self._left_over) or not size else []
        while sum(map(len, pieces)) < size:
            pieces.append(next(self._replayed))
        words = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
        self._left_over = words[size:]
        return words[:size]

    def _make_blocks(self) -> Iterator[Words]:
        course = self._known_course or Course(self.network, self.start, self._look_ahead)
        tracks = course.tracks
        if not any(track.orbit for track in tracks):
            tracks = [Track(self.network, self.start, None)]
        self._tracks = tracks
        self._live = [track.run() for track in tracks if not track.orbit]
        streams = [track.replayed() for track in tracks if track.orbit]
        streams += map(_ticked, self._live)
        if len(streams) == 1:
            yield from streams[0]
        early = self.network.run(self.start, GADGET_TICKS)[:, 0]
        carried = np.uint64(early[0] + 2 * early[1])
        for blocks in zip(*streams, strict=True):
            words = functools.reduce(operator.xor, blocks)
            spilled = words >> 64 - GADGET_TICKS
            words <<= GADGET_TICKS
            words[0] |= carried
            words[1:] |= spilled[:-1]
            carried = spilled[-1]
            yield words


def _ticked(run: NetworkRun) -> Iterator[Words]:
    while True:
        yield run.random_raw(BLOCK_WORDS, wrap=True)


def replaying(source: GeneratorSource, look_ahead: int) -> GeneratorSource:
    """Return the same words, faster if they are those of a network with a short cycle."""

    def factory(seed: Any) -> WordMaker:
        made = source.factory(seed)
        return Replay(made, look_ahead) if type(made) is NetworkRun else made

    return replace(source, factory=factory)


def parts_of(network: Network) -> list[Network]:
    """Return the two or more networks of which this is the `combine`, or none."""
    targets, sources, weights = network.synapses
    output = len(network) - 1
    count = int(np.count_nonzero(targets == output))
    gadget = output - count
    taps = sources[targets == gadget].tolist()
    inner = targets < gadget
    if count < 2 or len(taps) != count or taps[-1] >= gadget or (sources[inner] >= gadget).any():
        return []
    # A part may end after a neuron if no synapse passes from there to the next.
    passing = np.zeros(gadget, np.int64)
    np.add.at(passing, np.minimum(targets, sources)[inner], 1)
    np.add.at(passing, np.maximum(targets, sources)[inner], -1)
    ends = np.flatnonzero(np.cumsum(passing) == 0) + 1
    bounds = [0, *ends[np.searchsorted(ends, taps[:-1], "right")].tolist(), gadget]
    parts = []
    for tap, first, end in zip(taps, bounds, bounds[1:], strict=False):
        if not first <= tap < end:
            return []
        own = (first <= targets) & (targets < end)
        synapses = targets[own] - first, sources[own] - first, weights[own]
        parts.append(Network.from_synapses(*synapses, network.thresholds[first:end], [tap - first]))
    return parts if combine(*parts) == network else []
