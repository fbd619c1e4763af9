"""Text files of 0s and 1s."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from nnbitgen._separability.inputs import Bits, as_neuron_count

_SEPARATORS = str.maketrans(dict.fromkeys(",;|[]()\"'", " "))
# As numpy.savetxt, pandas and spreadsheets spell them.
_SPELLED_BIT = re.compile(r"(?i)(?:(?P<one>1)|-?0)(?:\.0*)?(?:e[+-]?0+)?|(?P<true>true)|false")
# A spreadsheet's error value, such as #N/A or #DIV/0!, stands for a lost bit.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")
_EMPTY_CELL = re.compile(r"[01] *[,;](?: *[,;])+ *[01]")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_SHOWN_CHARACTERS = 24


def read_bits(file: str | os.PathLike[str] | BinaryIO, n: int, rows: bool | None = None) -> Bits:
    """Read a text file of 0s and 1s, in the shape that `distinguish` takes.

    Bits may be run together, or set apart by white space, commas, semicolons, bars, brackets or
    quotes. ``1.0``, ``1.000e+00`` and ``True`` are bits too, and ``#`` starts a comment. In a
    printed or JSON list, each inner list counts as one line.

    Parameters
    ----------
    file : path or binary file
        UTF-8 text, with or without a byte-order mark.
    n : int
        The number of neurons.
    rows : bool, optional
        True for rows of ``n + 1`` bits, and False for one sequence, wherever the lines break. By
        default, a file is rows if its lines have ``n + 1`` bits, and otherwise a sequence.

    Returns
    -------
    ndarray of uint8
        Of shape ``(m, n + 1)`` for rows, and flat for a sequence.

    Raises
    ------
    ValueError
        If the file holds anything else, or looks like rows of which some have the wrong length.
    """
    width = as_neuron_count(n) + 1
    data = Path(file).read_bytes() if isinstance(file, str | os.PathLike) else file.read()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"the file is not UTF-8 text (see byte {error.start}); save its 0s and 1s as UTF-8"
        ) from None
    records = list(_records(text))
    if not records:
        raise ValueError("the file holds no bits")

    characters = np.frombuffer("".join(digits for _, digits in records).encode(), np.uint8)
    bits: Bits = (characters == ord("1")).view(np.uint8)
    if rows is None:
        lengths = Counter(len(digits) for _, digits in records)
        rows = lengths[width] == max(lengths.values())
    if not rows:
        return bits
    for number, digits in records:
        if len(digits) % width:
            raise ValueError(
                f"line {number} has {len(digits)} bits, but a row has n + 1 = {width}; "
                "if the file is one sequence, say so (--sequence, or rows=False)"
            )
    return bits.reshape(-1, width)


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line number and the digits of each line, or of each list where there are lists."""
    parts: list[str] = []
    in_list = False
    for number, line in enumerate(text.splitlines(), 1):
        *closed, rest = _COMMENT.sub("", line).split("]")
        in_list = "[" in rest or (in_list and not closed)
        for piece, ends in [*((piece, True) for piece in closed), (rest, not in_list)]:
            parts.append(_digits(piece, number))
            if ends:
                if digits := "".join(parts):
                    yield number, digits
                parts.clear()
    if in_list:
        raise ValueError("the file ends inside a list, with no closing ]")


def _digits(text: str, number: int) -> str:
    """Return the bits in part of a line as a string of digits."""
    if ";" in text and (decimal := _DECIMAL_COMMA.search(text)):
        raise ValueError(
            f"line {number} has semicolons and {decimal[0]!r}, which may be one bit or two; "
            "save the file without decimal commas"
        )
    if ("," in text or ";" in text) and _EMPTY_CELL.search(text):
        raise ValueError(f"line {number} has an empty cell between two bits")
    words = text.translate(_SEPARATORS).split()
    digits = "".join(words)
    if digits.count("0") + digits.count("1") == len(digits):
        return digits
    spellings = {word: _spelled(word, number) for word in dict.fromkeys(words)}
    return "".join(spellings[word] for word in words)


def _spelled(word: str, number: int) -> str:
    if not (rest := word.lstrip("01")):
        return word
    if match := _SPELLED_BIT.fullmatch(word):
        return "1" if match["one"] or match["true"] else "0"
    shown = word if len(word) <= _SHOWN_CHARACTERS else rest[:_SHOWN_CHARACTERS]
    raise ValueError(
        f"line {number} has {shown!r} where 0 or 1 should be; "
        "remove any header or index column, or start the line with # to skip it"
    )
