"""Finds the thesis's families in a network's weights, however the network was made or stored."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nnbitgen.networks._family import SETTLING_TICKS, Family
from nnbitgen.networks._family_core import Core
from nnbitgen.networks._family_kernel import FamilyKernel, Source
from nnbitgen.networks._family_register import Register
from nnbitgen.networks._inputs import Indices, Numbers
from nnbitgen.networks._maximal_weights import maximal_rows, self_dual_thresholds
from nnbitgen.networks._tick import Kernel

# Larger networks stay on the general tick, since they would be slow to read in Python.
MAX_NEURONS = 1 << 16
MAX_SYNAPSES = 1 << 21
CORE_SIZES = range(3, 65)
# A generator gives its first 64 ticks to the general tick, which must leave it on its cycle.
MAX_DEPTH = 63 - SETTLING_TICKS

# An xor of the sources' neurons, each as (neuron, ticks ago).
Form: TypeAlias = frozenset[tuple[int, int]]


class Neuron(NamedTuple):
    inputs: tuple[int, ...]
    weights: tuple[Any, ...]
    threshold: Any


class TooDeepError(Exception):
    """A neuron outside the sources depends on itself, or follows them too far behind."""


def recognise(
    tick: Kernel, synapses: tuple[Indices, Indices, Numbers], thresholds: Numbers, visible: Indices
) -> Family | None:
    """The network as a `Family`, or None if it is not one."""
    if len(thresholds) > MAX_NEURONS or len(synapses[0]) > MAX_SYNAPSES:
        return None
    neurons = neurons_of(synapses, thresholds)
    sources = sources_in(neurons)
    if not sources:
        return None
    followers = Followers(neurons, sources)
    try:
        depth = max(followers.depth(i) for i in range(len(neurons)))
    except TooDeepError:
        return None
    taps: dict[Source, list[tuple[int, int, int]]] = {source: [] for source in sources}
    for column, i in enumerate(visible.tolist()):
        if (form := followers.forms[i]) is None:
            return Family(tick, sources, depth, None)
        for neuron, ago in form:
            source = followers.owners[neuron]
            taps[source].append((column, depth + 1 - ago, neuron - source.first))
    for source in sources:
        source.show(taps[source])
    return Family(tick, sources, depth, FamilyKernel(sources, len(visible)))


def neurons_of(synapses: tuple[Indices, Indices, Numbers], thresholds: Numbers) -> list[Neuron]:
    starts = np.searchsorted(synapses[0], np.arange(len(thresholds) + 1)).tolist()
    inputs, weights = tuple(synapses[1].tolist()), tuple(synapses[2].tolist())
    return [
        Neuron(inputs[start:stop], weights[start:stop], threshold)
        for start, stop, threshold in zip(starts[:-1], starts[1:], thresholds.tolist(), strict=True)
    ]


def sources_in(neurons: list[Neuron]) -> list[Source]:
    # How many neurons in a row, from each one on, copy the next.
    chains = [0] * (len(neurons) + 1)
    for i in reversed(range(len(neurons))):
        chains[i] = chains[i + 1] + 1 if neurons[i] == copy_of(i + 1) else 0
    sources: list[Source] = []
    first = 0
    while first < len(neurons):
        source = register_at(neurons, first, chains[first] + 1) or core_at(neurons, first)
        sources += [source] if source else []
        first += source.neurons if source else 1
    return sources


def copy_of(neuron: int) -> Neuron:
    return Neuron((neuron,), (1,), 1)


def register_at(neurons: list[Neuron], first: int, n: int) -> Source | None:
    """``shift_register(n, m)``, if that is how the n - 1 copying neurons from `first` go on."""
    both, xor = first + n, first + n + 1
    if n < 3 or xor >= len(neurons) or neurons[both - 1] != copy_of(xor):
        return None
    taps = [i for i in neurons[xor].inputs if i not in (first + 1, both)]
    if len(taps) != 1 or not (first + 1 < taps[0] < both or taps[0] == xor):
        return None
    m = min(taps[0], both) - first - 1

    def cell(k: int) -> dict[int, int]:
        """The weights whose sum is x[t + k]."""
        if k <= n:
            return {first + k if k < n else xor: 1}
        return {**cell(1), **cell(m + 1), both: -2}

    for i, weights, threshold in (xor, cell(n + 1), 1), (both, cell(2) | cell(m + 2), 2):
        if neurons[i] != (*zip(*sorted(weights.items()), strict=True), threshold):
            return None
    return Register(first, n, m)


@cache
def maximal_neurons(n: int) -> dict[tuple[tuple[int, ...], int], int]:
    """The number in Φ of each of its neurons, by weights and threshold."""
    rows = maximal_rows(n)
    pairs = zip(rows, self_dual_thresholds(rows), strict=True)
    return {(tuple(row), threshold): i for i, (row, threshold) in enumerate(pairs)}


def core_at(neurons: list[Neuron], first: int) -> Source | None:
    """``permuted(maximal(n), permutation)``, if one starts at neuron `first`."""
    inputs = neurons[first].inputs
    n = len(inputs)
    if n not in CORE_SIZES or inputs != tuple(range(first, first + n)):
        return None
    permutation = [
        maximal_neurons(n).get((neuron.weights, neuron.threshold), -1)
        for neuron in neurons[first : first + n]
        if neuron.inputs == inputs
    ]
    return Core(first, permutation) if sorted(permutation) == list(range(n)) else None


class Followers:
    """How far behind the sources each neuron is, and which xor of them it shows, if any."""

    def __init__(self, neurons: list[Neuron], sources: list[Source]) -> None:
        self.neurons = neurons
        self.owners = {s.first + i: s for s in sources for i in range(s.neurons)}
        self.depths = dict.fromkeys(self.owners, 0)
        self.forms: dict[int, Form | None] = {i: frozenset({(i, 0)}) for i in self.owners}

    def depth(self, i: int, room: int = MAX_DEPTH) -> int:
        if i not in self.depths and room:
            inputs = self.neurons[i].inputs
            self.depths[i] = 1 + max((self.depth(j, room - 1) for j in inputs), default=0)
            self.forms[i] = self.form_of(self.neurons[i])
        if self.depths.get(i, room + 1) > room:
            raise TooDeepError
        return self.depths[i]

    def form_of(self, neuron: Neuron) -> Form | None:
        if (taps := self.gadget_taps(neuron)) is not None:
            return self.xor_of(taps, 2)
        if neuron.weights == (1,) and neuron.threshold == 1:
            return self.xor_of(neuron.inputs, 1)
        return None

    def gadget_taps(self, output: Neuron) -> tuple[int, ...] | None:
        """The taps, if this is the output of a parity gadget with two or more."""
        count = len(output.inputs)
        if count < 2 or output.threshold != 1 or any(i in self.owners for i in output.inputs):
            return None
        taps = self.neurons[output.inputs[0]].inputs
        counters = {(self.neurons[i], w) for i, w in zip(*output[:2], strict=True)}
        wanted = {(Neuron(taps, (1,) * count, k + 1), (-1) ** k) for k in range(count)}
        return taps if counters == wanted else None

    def xor_of(self, taps: tuple[int, ...], delay: int) -> Form | None:
        total: Form = frozenset()
        for tap in taps:
            if (form := self.forms[tap]) is None:
                return None
            total ^= form
        return frozenset((neuron, ago + delay) for neuron, ago in total)
