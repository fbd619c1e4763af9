"""Writes docs/reference.md from the docstrings. Run it with .venv's Python."""

import argparse
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import nnbitgen
from nnbitgen._stream.base import BufferedBitGenerator, SkippingBitGenerator

PAGE = Path(__file__).resolve().parents[1] / "docs/reference.md"
LISTS = {"Parameters", "Returns", "Attributes", "Raises"}


def markdown(docstring: str) -> str:
    """Convert the little of numpydoc's format that the project uses."""
    summary, *sections = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.MULTILINE)
    parts = [summary.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title in LISTS:
            entries = re.findall(r"^(\S.*)\n?((?:[ ].*\n?)*)", body, flags=re.MULTILINE)
            body = "\n".join(
                f"- `{head}` {' '.join(text.split())}".strip() for head, text in entries
            )
        elif title == "Examples":
            body = f"```pycon\n{body.strip()}\n```"
        parts += [f"*{title}*", body.strip()]
    return re.sub(r"(?<!`)``(?!`)", "`", "\n\n".join(parts))


def heading_and_text(name: str, item: Any) -> tuple[str, str]:
    text = inspect.cleandoc(item.__doc__ or "")
    if given := re.match(r"\w+(\(.*\))\n\n", text):  # a compiled class states its own signature
        return name + given[1], text[given.end() :]
    if not callable(item):
        return name, text
    try:
        signature = inspect.signature(item)
    except ValueError:
        return name, text
    plain = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name not in ("self", "cls")
    ]
    return name + str(inspect.Signature(plain)), text


def entries(name: str, item: Any) -> Iterator[str]:
    heading, text = heading_and_text(name, item)
    yield f"### `{heading}`\n\n{markdown(text)}"
    # Generator's methods are NumPy's, and a named tuple's fields are in its docstring.
    if isinstance(item, type) and item is not nnbitgen.Generator and not issubclass(item, tuple):
        for member in sorted(vars(item)):
            value = getattr(item, member)
            described = inspect.isroutine(value) or inspect.isdatadescriptor(value)
            if not member.startswith("_") and described and value.__doc__:
                heading, text = heading_and_text(f"{name}.{member}", value)
                yield f"#### `{heading}`\n\n{markdown(text)}"


def section(module: ModuleType) -> Iterator[str]:
    yield f"## `{module.__name__}`"
    for name in sorted(module.__all__, key=str.lower):
        if callable(item := getattr(module, name)):
            yield from entries(name, item)


def page() -> str:
    introduction = """\
        # Reference

        `tools/reference.py` writes this page from the docstrings. The methods of `Generator` are
        documented by NumPy."""
    parts = [textwrap.dedent(introduction), *section(nnbitgen), "## What the bit generators share"]
    for base in (BufferedBitGenerator, SkippingBitGenerator):
        parts += entries(base.__name__, base)
    parts += [*section(nnbitgen.networks), *section(nnbitgen.networks.thesis)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--print", action="store_true", help="print the page instead")
    if parser.parse_args().print:
        sys.stdout.buffer.write(page().encode())
    else:
        PAGE.write_bytes(page().encode())
