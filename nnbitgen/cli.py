"""The ``nnbitgen`` command."""

from __future__ import annotations

import argparse
import inspect
import json
import math
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import nnbitgen
from nnbitgen._streaming import stream
from nnbitgen.commands import add_stream_options, standard_output
from nnbitgen.sources import classes_in, find_class

ERROR, INTERRUPTED = 2, 130
LINE_WIDTH = 100


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status: 0, or 2 after an error."""
    arguments = _parser().parse_args(argv)
    try:
        arguments.command(arguments)
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"nnbitgen: error: {error}", file=sys.stderr)
        return ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nnbitgen", description=nnbitgen.__doc__)
    version = f"nnbitgen {nnbitgen.__version__} ({nnbitgen.backend()})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    commands.add_parser("list", help="list the bit generators").set_defaults(command=_list)

    show = commands.add_parser("show", help="describe a bit generator and its network")
    show.add_argument("name", metavar="CLASS")
    show.set_defaults(command=_show)

    raw = commands.add_parser("stream", help="write raw bytes, for PractRand or dieharder")
    add_stream_options(raw)
    raw.add_argument("--bytes", type=int, metavar="N", help="stop after N (default: never)")
    raw.add_argument("--output", metavar="FILE", help="write here, not to standard output")
    raw.set_defaults(command=stream)

    distinguish = commands.add_parser(
        "distinguish", help="test whether bits came from a network with no hidden neurons"
    )
    distinguish.add_argument("file", metavar="FILE", help="text or .npy; - is standard input")
    distinguish.add_argument("-n", type=int, required=True, help="the number of neurons")
    form = distinguish.add_mutually_exclusive_group()
    for flag, rows, text in (
        ("--rows", True, "rows of N+1 bits (the default if the lines have N+1 bits)"),
        ("--sequence", False, "one sequence, wherever the lines break"),
    ):
        form.add_argument(flag, dest="rows", action="store_const", const=rows, help=text)
    distinguish.add_argument("--json", action="store_true", help="print JSON instead of words")
    distinguish.set_defaults(command=_distinguish)
    return parser


def _list(arguments: argparse.Namespace) -> None:
    classes = classes_in(nnbitgen)
    rows = [("class", "period in words", "")]
    for name in sorted(classes, key=lambda name: classes[name] is not nnbitgen.NeuralBitGen):
        summary = _description(classes[name]).partition("\n\n")[0]
        rows.append((name, _period(classes[name]), summary))
    name_width, period_width = (max(len(row[column]) for row in rows) + 2 for column in (0, 1))
    lines = []
    for name, period, summary in rows:
        start = f"{name:{name_width}}{period:{period_width}}"
        wrapped = textwrap.fill(
            summary, LINE_WIDTH, initial_indent=start, subsequent_indent=" " * len(start)
        )
        lines.append(wrapped or start.rstrip())
    _print(*lines)


def _show(arguments: argparse.Namespace) -> None:
    generator: Any = find_class(arguments.name)(0)
    moves = [name for name in ("spawn", "jumped", "advance") if hasattr(generator, name)]
    facts = {"streams": ", ".join(moves)}
    if hasattr(generator, "to_network"):
        network, _ = generator.to_network()
        facts["period in words"] = _period(generator)
        facts["neurons"] = f"{len(network):,}, with {len(network.visible)} visible"
        facts["synapses"] = f"{len(network.synapses.weights):,}"
        facts["largest weight"] = f"{abs(network.synapses.weights).max():,}"
    lines = [f"  {label:17}{text}" for label, text in facts.items()]
    _print(type(generator).__name__, *lines, "", _description(type(generator)))


def _print(*lines: object) -> None:
    with standard_output():
        print(*lines, sep="\n")


def _description(cls: type) -> str:
    """Return the docstring, less the signature with which a compiled class's may begin."""
    text = inspect.getdoc(cls) or ""
    return text.partition("\n")[2].lstrip() if text.startswith(f"{cls.__name__}(") else text


def _period(generator: Any) -> str:
    period = generator.period
    if period is None:
        return "unknown"
    return f"{period:,}" if period < 2**40 else f"about 2^{math.log2(period):.0f}"


def _distinguish(arguments: argparse.Namespace) -> None:
    from nnbitgen.distinguisher import distinguish, read_bits  # here, to keep the others quick

    if arguments.file == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    file = sys.stdin.buffer if arguments.file == "-" else arguments.file
    verdict = distinguish(read_bits(file, arguments.n, arguments.rows), arguments.n)
    _print(json.dumps(verdict.to_dict()) if arguments.json else verdict)
