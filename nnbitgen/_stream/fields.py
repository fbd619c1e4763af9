"""Checks on the fields of a ``state`` dict, with errors that name the field."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nnbitgen._checks import integer


def field(fields: Mapping[str, Any], key: str) -> Any:
    if key not in fields:
        raise ValueError(f"state has no field {key!r}")
    return fields[key]


def dict_field(fields: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = field(fields, key)
    if not isinstance(value, dict):
        raise TypeError(f"state field {key!r} must be a dict, not {type(value).__name__}")
    return dict(value)


def integer_field(fields: Mapping[str, Any], key: str, low: int, high: int) -> int:
    """Return ``fields[key]``, an integer in ``range(low, high)``."""
    return integer(field(fields, key), f"state field {key!r}", low, high - 1)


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
    return [
        value
        if type(value) is int and low <= value < high
        else integer(value, f"state field {key!r}[{i}]", low, high - 1)
        for i, value in enumerate(values)
    ]
