"""Runs calls on nnbitgen's Generator and on NumPy's, and requires the same outcome."""

import copy
import warnings
from functools import partial

import numpy as np

import nnbitgen

# Lengths either side of a vector, a block and a buffer.
EDGES = [7, 8, 9, 15, 16, 17, 63, 64, 65, 255, 256, 257, 1023, 1024, 1025, 2048, 2049, 8193]


def _bytes(value):
    array = np.asarray(value)
    # Which NaN comes out depends on the order in which a compiler puts operands.
    if array.dtype.kind == "f" and np.isnan(array).any():
        array = np.where(np.isnan(array), np.nan, array)
    return array.tobytes()


def describe(value):
    if isinstance(value, np.ndarray):
        content = value.tolist() if value.dtype.hasobject else _bytes(value)
        return type(value), value.dtype, value.shape, value.strides, value.flags.writeable, content
    if isinstance(value, np.longdouble):  # its bytes include padding
        return type(value), repr(value)
    if isinstance(value, float | np.generic):
        return type(value), _bytes(value)
    if isinstance(value, list | tuple):
        return type(value), [describe(item) for item in value]
    return type(value), value


def outcome(rng, method, args, kwargs):
    """What a call returns or raises; and that in full, with its warnings and its arguments."""
    args = [_fresh(value) for value in args]
    kwargs = {key: _fresh(value) for key, value in kwargs.items()}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            value = getattr(rng, method)(*args, **kwargs)
            result = describe(value), value is kwargs.get("out")
        except Exception as error:
            value = result = type(error), str(error)
    warned = [(warning.category, str(warning.message)) for warning in caught]
    return value, (result, warned, describe(args), describe(list(kwargs.values())))


def difference(ours, numpys):
    if all(isinstance(each, np.ndarray) for each in (ours, numpys)) and ours.shape == numpys.shape:
        for i, pair in enumerate(zip(ours.flat, numpys.flat, strict=True)):
            if describe(pair[0]) != describe(pair[1]):
                return f"value {i} is {pair[0]!r}, and NumPy's is {pair[1]!r}"
    return f"we give {ours!r}, and NumPy gives {numpys!r}"


class Made:
    """An argument to make anew for each side, where copying would change its layout."""

    def __init__(self, make, *args):
        self.make = partial(make, *args)

    def __repr__(self):
        return repr(self.make())


def _fresh(value):
    return value.make() if isinstance(value, Made) else copy.deepcopy(value)


class Pair:
    def __init__(self, seed=0, bit_generator=nnbitgen.NeuralBitGen, threads=1):
        self.ours = nnbitgen.Generator(bit_generator(seed), threads=threads)
        self.numpys = np.random.Generator(bit_generator(seed))

    def call(self, method, /, *args, **kwargs):
        value, ours = outcome(self.ours, method, args, kwargs)
        expected, numpys = outcome(self.numpys, method, args, kwargs)
        if ours != numpys:
            warned = f"; warnings: {ours[1]} and {numpys[1]}" if ours[1] != numpys[1] else ""
            raise AssertionError(f"{method}{args}{kwargs}: {difference(value, expected)}{warned}")
        return ours[0]

    def check_state(self):
        np.testing.assert_equal(self.ours.bit_generator.state, self.numpys.bit_generator.state)

    def check(self, method, /, *args, **kwargs):
        result = self.call(method, *args, **kwargs)
        self.check_state()
        return result

    def check_valid(self, method, /, *args, **kwargs):
        """Two equal errors would compare no values."""
        result = self.check(method, *args, **kwargs)
        assert not isinstance(result[0], type), f"{method}{args}{kwargs}: {result}"
