"""Writes docs/reference.md from the docstrings. Run it with .venv's Python."""

import argparse
import importlib
import inspect
import itertools
import pkgutil
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from docstring_parser import numpydoc

import nnbitgen

PAGE = Path(__file__).resolve().parents[1] / "docs/reference.md"
LISTS = ["Parameters", "Other Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns"]
TEXTS = ["Warnings", "See Also", "Notes", "References", "Examples"]
PARSER = numpydoc.NumpydocParser()
for title in LISTS + TEXTS:
    # RaisesSection reads any list of terms, and keeps each as it was written.
    kind = numpydoc.RaisesSection if title in LISTS else numpydoc.Section
    PARSER.add_section(kind(title, title))


def markdown(docstring: str) -> str:
    parsed = PARSER.parse(docstring)
    parts = [(parsed.description or "").strip()]
    for title, items in itertools.groupby(parsed.meta, lambda item: item.args[0]):
        lines = []
        for item in items:
            text = item.description or ""
            if title in LISTS:
                text = f"- `{item.args[1]}` {' '.join(text.split())}".strip()
            lines.append(f"```pycon\n{text}\n```" if title == "Examples" else text)
        parts += [f"*{title}*", "\n".join(lines)]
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
    # A named tuple's fields are in its docstring.
    if not isinstance(item, type) or issubclass(item, tuple):
        return
    numpys = [cls for cls in (np.random.Generator, np.random.RandomState) if issubclass(item, cls)]
    for member in sorted(set(vars(item)).difference(*map(dir, numpys))):
        value = getattr(item, member)
        described = inspect.isroutine(value) or inspect.isdatadescriptor(value)
        if not member.startswith("_") and described and value.__doc__:
            heading, text = heading_and_text(f"{name}.{member}", value)
            yield f"#### `{heading}`\n\n{markdown(text)}"


def public_modules(module: ModuleType) -> Iterator[ModuleType]:
    """Yield the module and those below it that have a public name and an ``__all__``."""
    if hasattr(module, "__all__"):
        yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not child.name.startswith("_"):
            yield from public_modules(importlib.import_module(f"{module.__name__}.{child.name}"))


def page() -> str:
    introduction = """\
        # Reference

        `tools/reference.py` writes this page from the docstrings. NumPy documents the methods that
        our classes share with its `Generator` and `RandomState`."""
    parts = [textwrap.dedent(introduction)]
    seen: list[object] = []
    for module in public_modules(nnbitgen):
        items = {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
        items = {name: item for name, item in items.items() if callable(item) and item not in seen}
        seen += items.values()
        parts += [f"## `{module.__name__}`"] if items else []
        for name, item in items.items():
            parts += entries(name, item)
        if module is nnbitgen:
            parts.append("## What the bit generators share")
            for base in reversed(nnbitgen.NeuralBitGen.__mro__[1:]):
                if base.__module__.startswith("nnbitgen"):
                    parts += entries(base.__name__, base)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--print", action="store_true", help="print the page instead")
    if parser.parse_args().print:
        sys.stdout.buffer.write(page().encode())
    else:
        PAGE.write_bytes(page().encode())
