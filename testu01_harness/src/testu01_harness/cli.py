"""The ``testu01-harness`` command."""

from __future__ import annotations

import argparse
import datetime
import importlib
import itertools
import json
import runpy
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from nnbitgen.commands import add_stream_options, chosen_stream, standard_output
from testu01_harness.batteries import BATTERIES, DEFAULT_BITS
from testu01_harness.families import KINDS
from testu01_harness.results import HarnessError
from testu01_harness.runner import run
from testu01_harness.searching import DEFAULT_CONFIRMATIONS, DEFAULT_ROUNDS, search

PASSED, FAILED, ERROR, INTERRUPTED = 0, 1, 2, 130
SILENT_SECONDS = 5


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return 0 for a pass, 1 for a failure or 2 for an error."""
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["search"]:
            return _search(_search_parser().parse_args(words[1:]))
        return _test(_test_parser().parse_args(words))
    except (HarnessError, ValueError, TypeError, OSError, ImportError) as error:
        print(f"testu01-harness: error: {error}", file=sys.stderr)
        return ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own status, 1, would read as a verdict
        traceback.print_exc()
        return ERROR


def _test(arguments: argparse.Namespace) -> int:
    source, view = chosen_stream(arguments)
    result = run(
        arguments.battery,
        source,
        view=view,
        tests=arguments.tests,
        bits=arguments.bits,
        stop_at_failure=arguments.stop_at_failure,
        jobs=arguments.jobs,
        checkpoint=arguments.checkpoint,
        progress=None if arguments.quiet else _Progress("tests"),
    )
    with standard_output():  # on a closed pipe, the exit status still gives the verdict
        print(json.dumps(result.to_dict(), indent=2) if arguments.json else result)
    return FAILED if result.failures else PASSED


def _search(arguments: argparse.Namespace) -> int:
    options = vars(arguments)
    family, picture, quiet = map(options.pop, ("family", "plot", "quiet"))
    # A missing library should show now, not after hours.
    figure = importlib.import_module("matplotlib.figure") if picture else None
    findings = search(_family(family), progress=None if quiet else _Progress("runs"), **options)
    with standard_output():
        print(findings)
    if figure:
        drawing = figure.Figure((7, 3.5), layout="constrained")
        findings.plot(drawing.subplots())
        drawing.savefig(picture, dpi=150)
    return PASSED if findings.winners else FAILED


def _family(name: str) -> str | Callable[..., Any]:
    path, colon, function = name.rpartition(":")
    if not colon:
        return name
    found: Callable[..., Any] | None = runpy.run_path(path).get(function)
    if not callable(found):
        raise ValueError(f"{path} has no function {function!r}")
    return found


def _test_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="testu01-harness",
        description="Run a battery of statistical tests on a random number generator.",
        epilog="The exit status is 0 for a pass, 1 for a failure and 2 for an error. "
        "To search a family of networks, see: testu01-harness search --help",
    )
    parser.add_argument("battery", choices=BATTERIES)
    add_stream_options(parser)
    _add_list(parser, "--tests", "run only these, such as 1,4-6")
    parser.add_argument(
        "--stop-at-failure", action="store_true", help="end at the first test that fails"
    )
    _add_number(
        parser,
        "--jobs",
        "run N tests at once, test k on the seed's k-th spawned child; "
        "repeat the command to resume after a kill",
    )
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="keep the finished tests here, and resume from them"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    _add_shared_options(parser)
    return parser


def _search_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="testu01-harness search",
        description="Search a family of networks for those that pass a battery. "
        "Repeat the command to resume it, or to add sizes, seeds or confirmations.",
        epilog="The exit status is 0 if a candidate passed, 1 if none did and 2 for an error.",
    )
    parser.add_argument(
        "family", metavar="FAMILY", help=f"{', '.join(KINDS)}, or your own FILE.py:FUNCTION"
    )
    parser.add_argument("table", metavar="TABLE", help="the CSV file to write")
    _add_list(parser, "--sizes", "the numbers of neurons, such as 29,33-40")
    _add_list(parser, "--seeds", "the candidates of each size, such as 0-99")
    _add_number(parser, "--rounds", f"or try each shape N times (default: {DEFAULT_ROUNDS})")
    _add_list(parser, "--taps", "the numbers of taps, or of registers; 0 for no gadget")
    _add_list(parser, "--cores", "the sizes that a core or a register may have")
    parser.add_argument(
        "--battery", choices=BATTERIES, default="smallcrush", help="default: smallcrush"
    )
    _add_list(parser, "--screens", "the tests to run first, in order")
    _add_number(parser, "--look-ahead", "the bits of output in which to look for a cycle")
    _add_number(
        parser,
        "--confirm",
        f"run each winner from N other starts (default: {DEFAULT_CONFIRMATIONS})",
        DEFAULT_CONFIRMATIONS,
    )
    _add_number(parser, "--jobs", "test N candidates at once (default: one on each core)")
    parser.add_argument("--plot", metavar="FILE", help="draw the passes by size, as .png or .svg")
    _add_shared_options(parser)
    return parser


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    _add_number(parser, "--bits", f"for each test of rabbit or alphabit (default: {DEFAULT_BITS})")
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def _add_number(
    parser: argparse.ArgumentParser, option: str, text: str, default: int | None = None
) -> None:
    parser.add_argument(option, type=int, default=default, metavar="N", help=text)


def _add_list(parser: argparse.ArgumentParser, option: str, text: str) -> None:
    parser.add_argument(option, type=_numbers, metavar="LIST", help=text)


def _numbers(text: str) -> Iterator[int]:
    spans = []
    for part in text.split(","):
        first, dash, last = (piece.strip() for piece in part.partition("-"))
        last = last if dash else first
        if not (first.isdecimal() and last.isdecimal() and int(first) <= int(last)):
            raise argparse.ArgumentTypeError(f"{part!r} is not a number or a range such as 4-6")
        spans.append(range(int(first), int(last) + 1))
    return itertools.chain.from_iterable(spans)


class _Progress:
    """Reports on standard error: in place on a terminal, and every few seconds in a log."""

    def __init__(self, things: str) -> None:
        self._things = things
        self._start = self._last = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        elapsed = datetime.timedelta(seconds=round(now - self._start))
        line = f"{done} of {total} {self._things} done, {elapsed}"
        if sys.stderr.isatty():
            print(line, end="\r" if done < total else "\n", file=sys.stderr, flush=True)
        elif now - self._last >= SILENT_SECONDS:
            print(line, file=sys.stderr)
            self._last = now
