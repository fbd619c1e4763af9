"""Compares a fast path with the installed NumPy, whose formulas may differ from those we know."""

import copy
import functools
from typing import Any

import numpy as np

from nnbitgen._samplers import numpys, table
from nnbitgen.generators._neural import NeuralBitGen

SEED = 2015
BLOCK_VALUES = 2000
ROWS = 100

# A method's positional arguments, and then optionally a dict of its keyword arguments.
Probe = tuple[Any, ...]


def reference(numpys_class: Any, source: NeuralBitGen) -> Any:
    """What we are compared with. The tests replace it by a NumPy that has changed."""
    return numpys_class(source)


@functools.cache
def samplers_ready() -> bool:
    """Set the samplers up for this NumPy, and return whether they can run."""
    # Its ARM builds may round loc + scale * z once.
    low, high, size = 0.3, 1.7, 64
    first, second = (reference(np.random.Generator, NeuralBitGen(SEED)) for _ in range(2))
    rounded_twice = low + (high - low) * first.random(size)
    numpys.set_fusing(not np.array_equal(second.uniform(low, high, size), rounded_twice))
    return table.ready()


def probes_for(regimes: tuple[Probe, ...], keywords: dict[str, Any]) -> list[Probe]:
    """Each regime in a block and singly, and all of them mixed in arrays."""
    rows = any(isinstance(value, list) for value in regimes[0])
    block = {"size": ROWS if rows else BLOCK_VALUES, **keywords}
    probes = [(*regime, options) for regime in regimes for options in (block, keywords)]
    if regimes[0] and not rows:
        mixed = [np.resize(column, ROWS) for column in zip(*regimes, strict=True)]
        probes.append((*mixed, keywords))
    return probes


def agrees(our_class: Any, method: str, probes: list[Probe]) -> bool:
    """Whether the calls give the results of the NumPy class that ours extends, and its state."""
    if not samplers_ready():
        return False
    numpys_class = next(base for base in our_class.__mro__ if base.__module__.startswith("numpy."))
    source, expected_source = NeuralBitGen(SEED), NeuralBitGen(SEED)
    ours, expected = our_class(source), reference(numpys_class, expected_source)
    ours._engine.on_probation = True
    return (
        all(_outcome(ours, method, probe) == _outcome(expected, method, probe) for probe in probes)
        and source.state == expected_source.state
    )


def _outcome(rng: Any, method: str, probe: Probe) -> tuple[Any, ...]:
    arguments = [copy.copy(argument) for argument in probe]
    keywords = arguments.pop() if probe and isinstance(probe[-1], dict) else {}
    result = getattr(rng, method)(*arguments, **keywords)
    values = np.asarray(arguments[0] if result is None else result)  # shuffle works in place
    return type(result), values.dtype, values.shape, values.tobytes()
