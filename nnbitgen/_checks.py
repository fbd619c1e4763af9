"""The check on whole numbers that every part of the package uses. It imports none of them."""

import operator
from typing import Any


def integer(value: Any, name: str, low: int | None = None, high: int | None = None) -> int:
    """`value` as an int from `low` to `high`, both included. An error starts with `name`."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if low is not None and number < low:
        raise ValueError(f"{name} must be at least {_limit(low)}, not {_given(number)}")
    if high is not None and number > high:
        raise ValueError(f"{name} must be at most {_limit(high)}, not {_given(number)}")
    return number


def _limit(number: int) -> str:
    if number >= 1 << 40 and (number + 1).bit_count() == 1:
        return f"2**{number.bit_length()} - 1"
    return f"{number:,}"


def _given(number: int) -> str:
    # Python refuses to print a very long one.
    return str(number) if number.bit_length() < 256 else "a number of that size"
