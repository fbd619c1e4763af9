"""Compares a fast path with the installed NumPy, which may round or sample in a way of its own."""

import copy
import functools
from typing import Any

import numpy as np

from nnbitgen.generators._neural import NeuralBitGen

SEED = 2015

# A method's positional arguments, and then optionally a dict of its keyword arguments.
Probe = tuple[Any, ...]


def reference() -> np.random.Generator:
    return np.random.Generator(NeuralBitGen(SEED))


@functools.cache
def numpy_fuses() -> bool:
    """Whether NumPy's samplers round ``loc + scale * z`` once, as its ARM builds may."""
    low, high, size = 0.3, 1.7, 64
    rounded_twice = low + (high - low) * reference().random(size)
    return not np.array_equal(reference().uniform(low, high, size), rounded_twice)


def agrees(method: str, probes: tuple[Probe, ...]) -> bool:
    """Whether the calls give NumPy's results, and leave NumPy's state."""
    from nnbitgen._methods.generator import Generator

    ours, numpys = Generator(NeuralBitGen(SEED)), reference()
    ours._engine.on_probation = True
    return (
        all(_outcome(ours, method, probe) == _outcome(numpys, method, probe) for probe in probes)
        and ours.bit_generator.state == numpys.bit_generator.state
    )


def _outcome(rng: np.random.Generator, method: str, probe: Probe) -> tuple[Any, ...]:
    arguments = [copy.copy(argument) for argument in probe]
    keywords = arguments.pop() if probe and isinstance(probe[-1], dict) else {}
    result = getattr(rng, method)(*arguments, **keywords)
    values = np.asarray(arguments[0] if result is None else result)  # shuffle works in place
    return type(result), values.dtype, values.shape, values.tobytes()
