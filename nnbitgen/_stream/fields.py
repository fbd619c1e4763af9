"""Checks on the fields of a ``state`` dict, with errors that name the field."""

import operator
from collections.abc import Mapping
from typing import Any

import numpy as np


def checked_integer(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def field(fields: Mapping[str, Any], key: str) -> Any:
    if key not in fields:
        raise ValueError(f"state has no field {key!r}")
    return fields[key]


def integer_field(fields: Mapping[str, Any], key: str, low: int, high: int) -> int:
    """Return ``fields[key]``, an integer in ``range(low, high)``."""
    return _in_range(field(fields, key), repr(key), low, high)


def list_field(fields: Mapping[str, Any], key: str, length: int, low: int, high: int) -> list[int]:
    """Return ``fields[key]``, a list of `length` integers in ``range(low, high)``."""
    values = field(fields, key)
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if not isinstance(values, list | tuple):
        raise TypeError(f"state field {key!r} must be a list, not {type(values).__name__}")
    values = list(values)
    if len(values) != length:
        raise ValueError(f"state field {key!r} must have {length} items, not {len(values)}")
    return [_in_range(value, f"{key!r}[{i}]", low, high) for i, value in enumerate(values)]


def _in_range(value: Any, name: str, low: int, high: int) -> int:
    number = checked_integer(value, f"state field {name}")
    if not low <= number < high:
        limit = f"2**{high.bit_length() - 1}" if high > 256 and high.bit_count() == 1 else high
        raise ValueError(f"state field {name} must be at least {low} and less than {limit}")
    return number
