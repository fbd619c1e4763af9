"""The ``testu01-harness`` command."""

from __future__ import annotations

import argparse
import datetime
import itertools
import json
import sys
import time
import traceback
from collections.abc import Iterator, Sequence

from nnbitgen.commands import add_stream_options, chosen_stream, standard_output
from testu01_harness import HarnessError, run
from testu01_harness.batteries import BATTERIES, DEFAULT_BITS

PASSED, FAILED, ERROR, INTERRUPTED = 0, 1, 2, 130
SILENT_SECONDS = 5


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return 0 for a pass, 1 for a failure or 2 for an error."""
    arguments = _parser().parse_args(argv)
    try:
        source, view = chosen_stream(arguments)
        result = run(
            arguments.battery,
            source,
            view=view,
            tests=arguments.tests,
            bits=arguments.bits,
            jobs=arguments.jobs,
            checkpoint=arguments.checkpoint,
            progress=None if arguments.quiet else _Progress(),
        )
        _print(json.dumps(result.to_dict(), indent=2) if arguments.json else str(result))
    except (HarnessError, ValueError, TypeError, OSError, ImportError) as error:
        print(f"testu01-harness: error: {error}", file=sys.stderr)
        return ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:  # Python's own status, 1, would read as a verdict
        traceback.print_exc()
        return ERROR
    return FAILED if result.failures else PASSED


def _print(report: str) -> None:
    with standard_output():  # on a closed pipe, the exit status still gives the verdict
        print(report)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="testu01-harness",
        description="Run a battery of statistical tests on a random number generator.",
        epilog="The exit status is 0 for a pass, 1 for a failure and 2 for an error.",
    )
    parser.add_argument("battery", choices=BATTERIES)
    add_stream_options(parser)
    parser.add_argument(
        "--tests", type=_test_numbers, metavar="LIST", help="run only these, such as 1,4-6"
    )
    parser.add_argument(
        "--bits",
        type=int,
        metavar="N",
        help=f"for each test of rabbit or alphabit (default: {DEFAULT_BITS})",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        metavar="N",
        help="run N tests at once, test k on the seed's k-th spawned child; "
        "repeat the command to resume after a kill",
    )
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="keep the finished tests of --jobs here"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    return parser


def _test_numbers(text: str) -> Iterator[int]:
    spans = []
    for part in text.split(","):
        first, dash, last = (piece.strip() for piece in part.partition("-"))
        last = last if dash else first
        if not (first.isdecimal() and last.isdecimal() and int(first) <= int(last)):
            raise argparse.ArgumentTypeError(f"{part!r} is not a number or a range such as 4-6")
        spans.append(range(int(first), int(last) + 1))
    return itertools.chain.from_iterable(spans)


class _Progress:
    """Reports on standard error as tests end: in place on a terminal, and line by line in a log."""

    def __init__(self) -> None:
        self._start = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        seconds = time.monotonic() - self._start
        line = f"{done} of {total} tests done, {datetime.timedelta(seconds=round(seconds))}"
        if sys.stderr.isatty():
            print(line, end="\r" if done < total else "\n", file=sys.stderr, flush=True)
        elif seconds >= SILENT_SECONDS:
            print(line, file=sys.stderr)
