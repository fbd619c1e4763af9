"""Files of bits, and whether their shape is that of states, of rows or of one sequence."""

import io
import os
from collections import Counter
from pathlib import Path
from typing import BinaryIO

import numpy as np

from nnbitgen._separability import Bits, as_bits, as_neuron_count

from ._text import Line, read_table

_IF_SEQUENCE = "if the file is one sequence that may break anywhere, say --sequence (rows=False)"


def read_bits(file: str | os.PathLike[str] | BinaryIO, n: int, rows: bool | None = None) -> Bits:
    """Read a file of bits, in the shape that `distinguish` takes.

    Bits may be run together, or set apart by white space, commas, semicolons, bars, brackets or
    quotes. They may be 0 and 1, -1 and 1, ``1.000e+00`` or ``True``. Titles, a header, an index
    column and ``#`` comments are passed over. In a printed or JSON list, each inner list counts
    as one line.

    Parameters
    ----------
    file : path or binary file
        Text in UTF-8, or in UTF-16 with a byte-order mark, or an array from `numpy.save`.
    n : int
        The number of neurons.
    rows : bool, optional
        True for rows of ``n + 1`` bits, and False for one sequence, wherever the lines break. By
        default, lines of ``n + 1`` bits are rows. Lines of n bits are a sequence, and so are one
        line, one column, and lines of another width that end with a shorter one.

    Returns
    -------
    ndarray of uint8
        Of shape ``(m, n + 1)`` for rows, and flat for a sequence.

    Raises
    ------
    ValueError
        If the file holds anything else, or a line has the wrong length. It names the line.
    """
    n = as_neuron_count(n)
    data = Path(file).read_bytes() if isinstance(file, str | os.PathLike) else file.read()
    if not isinstance(data, bytes):
        raise TypeError("the file must be open in binary mode")
    read = _read_array if data.startswith(np.lib.format.MAGIC_PREFIX) else _read_text
    return read(data, n, rows)


def _read_array(data: bytes, n: int, rows: bool | None) -> Bits:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header raises many kinds
        raise ValueError(f"the .npy file cannot be read: {error}") from None
    if array.dtype.kind in "if" and array.all():
        array = np.where(array == -1, 0, array)
    bits = as_bits(array, "array")
    is_flat = bits.size == max(bits.shape)
    if rows is None:
        rows = bits.shape[1:] == (n + 1,)
        if not (rows or is_flat or bits.shape[1:] == (n,)):
            raise ValueError(f"the array has shape {bits.shape}, but {_widths(n)}; {_IF_SEQUENCE}")
    if rows and (bits.size if is_flat else bits.shape[-1]) % (n + 1):
        raise ValueError(f"the array has shape {bits.shape}, but a row has n + 1 = {n + 1} bits")
    return bits.reshape(-1, n + 1) if rows else bits.ravel()


def _read_text(data: bytes, n: int, rows: bool | None) -> Bits:
    lines, skip = read_table(data)
    digits = ["".join(line.words) for line in lines]
    lengths = list(map(len, digits))
    if rows is None:
        rows = _checked_width(lines, lengths, n) == n + 1
    elif rows:
        for line, length in zip(lines, lengths, strict=True):
            if length % (n + 1):
                raise ValueError(f"{_has(line, length)}, but a row has n + 1 = {n + 1}")
    if skip is not None and not rows:
        raise ValueError(f"the index skips at line {skip}, so the lines are not one run in order")
    characters = np.frombuffer("".join(digits).encode(), np.uint8)
    bits: Bits = (characters == ord("1")).view(np.uint8)
    return bits.reshape(-1, n + 1) if rows else bits


def _checked_width(lines: list[Line], lengths: list[int], n: int) -> int:
    """Return the length of most lines, or name one that shows damage or another `n`."""
    if len(lines) == 1 and lengths[0] != n + 1:
        _check_groups(lines[0])
        return lengths[0]
    counts = Counter(lengths)
    if set(counts) == {1}:
        _check_column(lines, n)
    width = max(counts, key=lambda length: (counts[length], length in (n, n + 1), length))
    is_table = width in (1, n, n + 1)
    # A sequence may stop anywhere. In a table, that cannot be told from damage, unless it stops
    # as in Theorem 4.1, one bit after a state.
    stops_short = lengths[-1] == 1 and width == n > 2 if is_table else lengths[-1] < width
    for line, length in zip(lines, lengths[:-1] if stops_short else lengths, strict=False):
        if length != width:
            raise ValueError(
                f"{_has(line, length)}, where other lines have {width}: bits or leading zeros "
                f"may have been lost. With n = {n}, {_widths(n)}; {_IF_SEQUENCE}"
            )
    if not (is_table or stops_short):
        raise ValueError(
            f"{_has(lines[0], width)}, like the others, but {_widths(n)}. Check n; {_IF_SEQUENCE}"
        )
    return width


def _check_groups(line: Line) -> None:
    """Refuse a sequence on one line whose groups of bits, but for the last, differ in length."""
    for place, word in enumerate(line.words[:-1], 1):
        if len(word) != len(line.words[0]):
            raise ValueError(
                f"groups 1 and {place} of line {line.number} differ in length: bits or leading "
                f"zeros may have been lost; {_IF_SEQUENCE}"
            )


def _check_column(lines: list[Line], n: int) -> None:
    """Refuse a column of bits with a gap inside a state, where a cell may have been emptied."""
    steps = np.diff([line.number for line in lines])
    for before in np.flatnonzero(steps > max(steps.min(), 1)):
        if (before + 1) % n:
            raise ValueError(
                f"line {lines[before].number + 1} has no bit, in the middle of a state; "
                f"{_IF_SEQUENCE}"
            )


def _has(line: Line, length: int) -> str:
    return f"line {line.number} has {length} bit{'s' * (length != 1)}"


def _widths(n: int) -> str:
    return f"a state has {n} bits and a row has {n + 1}"
