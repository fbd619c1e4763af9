"""For commands that read a source through a view: ``nnbitgen stream`` and ``testu01-harness``."""

import argparse
import contextlib
import errno
import io
import os
import sys
from collections.abc import Iterator
from dataclasses import fields

from nnbitgen.sources import Source, open_source
from nnbitgen.views import HALVES, STREAM_KINDS, View

__all__ = ["add_stream_options", "chosen_stream", "standard_output"]


def add_stream_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose a source, its seed or start, and a view."""
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a class (NeuralBitGen, PCG64, randomgen.Xoshiro256), a saved network, "
        "or - for bytes on standard input",
    )
    parser.add_argument("--seed", type=int, help="default: a fresh one, which is reported")
    parser.add_argument(
        "--start", type=_state, metavar="BITS", help="a saved network's first state, such as 0110"
    )
    group = parser.add_argument_group("view", "how 64-bit words become 32-bit values")
    group.add_argument(
        "--lane", type=int, metavar="L", help="keep words L, L+8, ...: one lane of NeuralBitGen"
    )
    group.add_argument(
        "--interleave", type=int, default=1, metavar="K", help="a word from K streams in turn"
    )
    group.add_argument(
        "--streams",
        choices=STREAM_KINDS,
        default="spawned",
        help="what to interleave (default: spawned)",
    )
    group.add_argument(
        "--half", choices=HALVES, default="both", help="of each word (default: both, low first)"
    )
    group.add_argument("--reverse", action="store_true", help="reverse each value's 32 bits")


def _state(text: str) -> list[int]:
    digits = "".join(text.replace(",", " ").split())
    if not digits or digits.strip("01"):
        raise argparse.ArgumentTypeError(f"{text!r} is not a 0 or 1 for each neuron, such as 0110")
    return [int(digit) for digit in digits]


def chosen_stream(arguments: argparse.Namespace) -> tuple[Source, View]:
    """Return what the options chose. A fresh seed is reported at once, in case the run is cut."""
    view = View(**{field.name: getattr(arguments, field.name) for field in fields(View)})
    source = open_source(arguments.source, arguments.seed, start=arguments.start)
    if arguments.seed is None and source.seed is not None:
        print(f"using --seed {source.seed}", file=sys.stderr)
    return source, view


@contextlib.contextmanager
def standard_output() -> Iterator[None]:
    """Guard a block that writes to standard output, and flush that at its end.

    The block ends quietly if the reader has closed the pipe. Windows reports that as it does a bad
    file name, so the block must open no file. Text that the output's encoding lacks is escaped.
    """
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        # What is still buffered would fail again, with a complaint, when Python exits.
        with open(os.devnull, "wb") as nowhere, contextlib.suppress(io.UnsupportedOperation):
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not _is_closed_pipe(error):
            raise


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32"
    return isinstance(error, BrokenPipeError) or (on_windows and error.errno == errno.EINVAL)
