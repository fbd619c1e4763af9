"""The bits of a text file, line by line, without its title, header and index column."""

import codecs
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_SEPARATORS = str.maketrans(dict.fromkeys(",;|[]()\"'", " "))
# As numpy.savetxt, pandas and spreadsheets spell them.
_NUMBER = re.compile(r"(?i)([+-]?[01])(?:\.0*)?(?:e[+-]?0+)?")
_TRUTHS = {"true": "1", "false": "0"}
# A word that was a bit, even if it is now damaged or lost.
_DATA = re.compile(r"(?i)[+-]?[01].*|#.+|true|false|nan?|null")
# Before capitals it is no comment but a lost cell, such as #N/A.
_COMMENT = re.compile(r"#(?![A-Z][A-Z/]).*")
_UNNAMED_COLUMN = re.compile(r'(?:"")?[,;\t]+[^,;\s]')
_EMPTY_CELL = re.compile(r"[01] *[,;](?: *[,;])+ *[+-]?[01]")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_MINUS_ONE = "-"
_SHOWN_CHARACTERS = 24


class Line(NamedTuple):
    """A line, or an inner list, that holds bits."""

    number: int
    words: list[str]


class Table(NamedTuple):
    """Lines whose words are all 0s and 1s, and where an index column first skips, if it does."""

    lines: list[Line]
    skip: int | None


def read_table(data: bytes) -> Table:
    """Return the bits in the bytes of a text file, or name the line that has anything else."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Bits are ASCII, so a title in another encoding does no harm.
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError(
            "the file is neither text nor .npy; save its 0s and 1s as CSV, in UTF-8. "
            "For packed bytes, pass numpy.unpackbits of them to distinguish"
        )
    texts = [_COMMENT.sub("", line) for line in text.replace("−", "-").splitlines()]
    headings = _take_headings(texts)
    lines = list(_lines(texts))
    if not lines:
        start = f": it begins with {headings[0][:_SHOWN_CHARACTERS]!r}" if headings else ""
        raise ValueError(f"the file holds no bits{start}")
    skip = _take_index(lines, headings[-1] if headings else "")
    _respell(lines)
    return Table(lines, skip)


def _words(text: str) -> list[str]:
    return text.translate(_SEPARATORS).split()


def _take_headings(texts: list[str]) -> list[str]:
    """Blank the lines above the data, and return them."""
    headings = []
    for place, text in enumerate(texts):
        if words := _words(text):
            if not _is_heading(words):
                break
            headings.append(text)
            texts[place] = ""
    return headings


def _is_heading(words: list[str]) -> bool:
    if len(words) > 2 and words[0] in ("0", "1") and _counts_up(words):  # numbered columns
        return True
    data = list(filter(_DATA.fullmatch, words))
    return 2 * len(data) <= len(words) and 2 * sum(map(len, data)) <= sum(map(len, words))


def _counts_up(words: list[str]) -> bool:
    if not all(word.isdecimal() and len(word) < 20 for word in words):
        return False
    return all(after == before + 1 for before, after in pairwise(map(int, words)))


def _lines(texts: list[str]) -> Iterator[Line]:
    """Yield each line that has words, or each list where there are lists."""
    words: list[str] = []
    in_list = False
    for number, text in enumerate(texts, 1):
        _check_cells(text, number)
        *closed, rest = text.split("]")
        in_list = "[" in rest or (in_list and not closed)
        for piece, ends in [*((piece, True) for piece in closed), (rest, not in_list)]:
            words += _words(piece)
            if ends and words:
                yield Line(number, words)
                words = []
    if in_list:
        raise ValueError("the file ends inside a list, with no closing ]")


def _check_cells(text: str, number: int) -> None:
    if ";" in text and (decimal := _DECIMAL_COMMA.search(text)):
        raise ValueError(
            f"line {number} has semicolons and {decimal[0]!r}, which may be one bit or two; "
            "save the file without decimal commas"
        )
    if ("," in text or ";" in text) and _EMPTY_CELL.search(text):
        raise ValueError(f"line {number} has an empty cell between two bits")


def _take_index(lines: list[Line], header: str) -> int | None:
    """Remove an index column, if there is one, and return the line at which it first skips."""
    index = [line.words[0] for line in lines]
    # Three numbers in a row cannot all be spelled with 0 and 1.
    counts = len(index) > 2 and _counts_up(index[:3])
    # pandas and R leave an index unnamed, so that the lines have a word more than the header.
    unnamed = _UNNAMED_COLUMN.match(header) and len(lines[0].words) == len(_words(header)) + 1
    if not (counts or unnamed):
        return None
    for line in lines:
        del line.words[0]
    if not index[0].isdecimal():
        return None
    steps = zip(lines[1:], pairwise(index), strict=True)
    return next((line.number for line, pair in steps if not _counts_up(list(pair))), None)


def _respell(lines: list[Line]) -> None:
    """Write each word, such as 1.0, True or -1, in 0s and 1s."""
    spellings: dict[str, str] = {}
    first_lines: dict[str, int] = {}
    for number, words in lines:
        for word in sorted(set(words).difference(spellings), key=words.index):
            spellings[word] = digits = _spelled(word, number)
            for digit in set(digits):
                first_lines.setdefault(digit, number)
    if "0" in first_lines and _MINUS_ONE in first_lines:
        raise ValueError(
            f"line {first_lines[_MINUS_ONE]} has -1 and line {first_lines['0']} has 0; "
            "bits are either 0 and 1, or -1 and 1"
        )
    spellings = {word: digits.replace(_MINUS_ONE, "0") for word, digits in spellings.items()}
    if any(word != digits for word, digits in spellings.items()):
        for _, words in lines:
            words[:] = map(spellings.__getitem__, words)


def _spelled(word: str, number: int) -> str:
    if not (rest := word.lstrip("01")):
        return word
    if match := _NUMBER.fullmatch(word):
        return _MINUS_ONE if match[1] == "-1" else match[1][-1]
    if word.lower() in _TRUTHS:
        return _TRUTHS[word.lower()]
    shown = word if len(word) <= _SHOWN_CHARACTERS else rest[:_SHOWN_CHARACTERS]
    raise ValueError(
        f"line {number} has {shown!r} where a bit should be; "
        "mend it, or start the line with '# ' if it is a note"
    )
