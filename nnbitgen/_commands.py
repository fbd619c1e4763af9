"""The harness's old import of `nnbitgen.commands`."""

import os
import sys

from nnbitgen.commands import add_stream_options, chosen_stream

__all__ = ["add_stream_options", "chosen_stream", "discard_output"]


def discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
