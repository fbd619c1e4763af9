"""What ``nnbitgen stream`` and ``testu01-harness`` have in common."""

import argparse
import os
import sys
from dataclasses import fields

from nnbitgen.sources import Source, open_source
from nnbitgen.views import HALVES, STREAM_KINDS, View


def add_stream_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that choose a source, its seed and a view."""
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a class (NeuralBitGen, PCG64, randomgen.Xoshiro256), a saved network, "
        "or - for bytes on standard input",
    )
    parser.add_argument("--seed", type=int, help="default: a fresh one, which is reported")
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


def chosen_stream(arguments: argparse.Namespace) -> tuple[Source, View]:
    """Return what the options chose. A fresh seed is reported at once, in case the run is cut."""
    view = View(**{field.name: getattr(arguments, field.name) for field in fields(View)})
    source = open_source(arguments.source, arguments.seed)
    if arguments.seed is None and source.seed is not None:
        print(f"using --seed {source.seed}", file=sys.stderr)
    return source, view


def discard_output() -> None:
    """Let go of a closed pipe, or Python would complain of it when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
