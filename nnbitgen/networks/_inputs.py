"""Turns what users pass into exact numbers, indices and bits, or says what is wrong with it."""

import numbers
from collections.abc import Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Exact: TypeAlias = int | Fraction
Bits: TypeAlias = NDArray[np.int8]
Indices: TypeAlias = NDArray[np.int32]
# int64, or objects that are each an int or a Fraction that is no whole number.
Numbers: TypeAlias = NDArray[Any]
# What numpy.random.default_rng takes.
Seed: TypeAlias = Any

MAX_NEURONS = 1 << 24
MAX_SYNAPSES = 1 << 26
# 1E+999999999 is short to write and takes hours to expand.
MAX_DECIMAL_EXPONENT = 5000


def check_size(neurons: int, synapses: int) -> None:
    if neurons > MAX_NEURONS:
        raise ValueError(f"a network has at most {MAX_NEURONS:,} neurons, not {neurons:,}")
    if synapses > MAX_SYNAPSES:
        raise ValueError(f"a network has at most {MAX_SYNAPSES:,} synapses, not {synapses:,}")


def exact(value: Any, name: str) -> Exact:
    """`value` as an int or a Fraction. A float counts as the decimal that it prints as."""
    if type(value) is int:
        return value
    if isinstance(value, float):
        value = Decimal(float.__repr__(value))
    elif isinstance(value, np.floating):
        value = Decimal(np.format_float_scientific(value, unique=True))
    elif isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Decimal):
        if not value.is_finite():
            raise ValueError(f"{name} must be finite, but got {value}")
        if abs(value.adjusted()) > MAX_DECIMAL_EXPONENT:
            raise ValueError(f"{name} must have exponents within ±{MAX_DECIMAL_EXPONENT:,}")
        top, bottom = value.as_integer_ratio()
    elif isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
    else:
        raise TypeError(f"{name} must be real, but got a {type(value).__name__}")
    return top if bottom == 1 else Fraction(top, bottom)


def sequence(values: Any, name: str) -> Any:
    """`values` as a list or an array, with its items as they were given."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} must have no masked entries")
    if hasattr(values, "__array__") and np.ndim(values) > 0:
        return np.asarray(values)
    if not isinstance(values, str | bytes | Mapping | Set):
        try:
            items = iter(values)
        except TypeError:
            pass
        else:
            return list(items)
    raise TypeError(f"{name} must be a sequence, not {type(values).__name__}")


def exact_vector(values: Any, name: str) -> Numbers:
    """A new one-dimensional array of exact numbers."""
    values = sequence(values, name)
    if isinstance(values, np.ndarray):
        if values.ndim != 1:
            raise ValueError(f"{name} must be one-dimensional, not of shape {values.shape}")
        whole = np.can_cast(values.dtype, np.int64)
        if values.dtype == np.float64 and (np.abs(values) <= 2**53).all():
            whole = bool((values == np.rint(values)).all())
        if whole:
            return values.astype(np.int64)
        if values.dtype == np.float64:
            values = values.tolist()
    kinds = set(map(type, values))
    if not kinds <= {int}:
        values = [exact(value, name) for value in values]
        kinds = set(map(type, values))
    if kinds <= {int}:
        try:
            return np.array(values, np.int64)
        except OverflowError:
            pass
    return np.fromiter(values, object, len(values))


def indices(values: Any, name: str, count: int, *, distinct: bool = True) -> Indices:
    """A new array of neuron numbers below `count`."""
    values = sequence(sorted(values) if isinstance(values, Set) else values, name)
    if not (isinstance(values, np.ndarray) and values.dtype.kind in "iu" and values.ndim == 1):
        for kind in set(map(type, values)):
            if kind is bool or not issubclass(kind, numbers.Integral):
                raise TypeError(f"{name} must hold indices of neurons, not a {kind.__name__}")
        values = exact_vector(values, name)
    if len(values) and not 0 <= values.min() <= values.max() < count:
        place = np.flatnonzero((values < 0) | (values >= count))[0]
        raise ValueError(
            f"{name} must hold indices from 0 to {count - 1}, but item {place} is out of range"
        )
    found: Indices = values.astype(np.int32)
    if distinct and len(found) and (repeats := np.bincount(found)).max() > 1:
        raise ValueError(f"{name} must not repeat an index, but repeats {repeats.argmax()}")
    return found


def permutation(values: Any, count: int) -> Indices:
    order = indices(sequence(values, "permutation"), "permutation", count)
    if len(order) != count:
        raise ValueError(f"permutation must have length {count}, not {len(order)}")
    return order


def bits(values: Any, name: str, length: int | None = None, *, low: int = 0) -> Bits:
    """A new one-dimensional array of zeros and ones, from values that are `low` or 1."""
    array = values if type(values) is np.ndarray else np.asarray(sequence(values, name))
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}")
    if length is not None and len(array) != length:
        raise ValueError(f"{name} must have length {length}, not {len(array)}")
    ones = array == 1
    if np.count_nonzero(ones) + np.count_nonzero(array == low) != len(array):
        place = np.flatnonzero(~ones & (array != low))[0]
        raise ValueError(f"{name} must hold only {low} and 1, but item {place} is neither")
    found: Bits = ones.view(np.int8)
    return found


def unpack(words: NDArray[np.uint64], count: int) -> Bits:
    """The first `count` bits of `words`, from bit 0 up."""
    octets = words.astype("<u8", copy=False).view(np.uint8)
    return np.unpackbits(octets, count=count, bitorder="little").view(np.int8)


def bits_of(number: int, count: int) -> Bits:
    """The `count` bits of `number`, from bit 0 up."""
    return unpack(np.frombuffer(number.to_bytes(-(-count // 64) * 8, "little"), "<u8"), count)


def number_of(state: Bits) -> int:
    """The number whose bit i is ``state[i]``."""
    return int.from_bytes(np.packbits(state, bitorder="little").tobytes(), "little")
