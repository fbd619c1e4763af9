"""``nnbitgen stream``: a view's bytes, to a pipe or a file."""

import argparse
import contextlib
import math
import os
import sys
from typing import BinaryIO

from nnbitgen._checks import integer
from nnbitgen.commands import chosen_stream, standard_output
from nnbitgen.sources import ByteSource, Source
from nnbitgen.views import Reading

PIPE_BYTES = 2**20


def stream(arguments: argparse.Namespace) -> None:
    """Run the command. Whatever can be refused is, before a file is opened."""
    limit = None if arguments.bytes is None else integer(arguments.bytes, "--bytes", 0)
    source, view = chosen_stream(arguments)
    reading = view.blocks(source)
    if arguments.output in (None, "-"):
        with standard_output():
            _write(reading, sys.stdout.buffer, limit)
        return
    _check_file(arguments.output, source, limit)
    with contextlib.suppress(BrokenPipeError), open(arguments.output, "wb") as file:
        _write(reading, file, limit)


def _check_file(path: str, source: Source, limit: int | None) -> None:
    is_endless = limit is None and not isinstance(source, ByteSource)
    if is_endless and (os.path.isfile(path) or not os.path.exists(path)):
        raise ValueError("--output needs --bytes, or the file would fill the disk")
    with contextlib.suppress(OSError):  # one of the two is no file
        origin = source.file.fileno() if isinstance(source, ByteSource) else source.name
        if os.path.isfile(path) and os.path.samestat(os.stat(origin), os.stat(path)):
            raise ValueError(f"{path} is the source too, and would be lost; name another --output")


def _write(reading: Reading, file: BinaryIO, limit: int | None) -> None:
    if _is_terminal(file):
        raise ValueError("raw bytes would garble the terminal; pipe them, or give --output FILE")
    _widen_pipe(file)
    written, next_look = 0, 0.0
    try:
        for block in reading:
            data = block.astype("<u4", copy=False).view("u1")
            written += file.write(data[: None if limit is None else limit - written].data)
            if written == limit:
                return
            # Said early, since a reader may take hours more to judge the same data again.
            if written > next_look:
                next_look = 1.05 * written  # a look asks each of up to 65,536 streams
                if (reading.laps() or 0) > 1:
                    print("nnbitgen: the stream has begun to repeat", file=sys.stderr)
                    next_look = math.inf
    finally:
        if (laps := reading.laps(-(-written // 4)) or 0) > 1:
            lap = f"{reading.lap:,} word{'s' * (reading.lap != 1)}"
            print(f"nnbitgen: read {laps:,.2f} laps of {lap}", file=sys.stderr)
    if limit:
        raise ValueError(f"the input ended {limit - written:,} bytes short of --bytes")


def _is_terminal(file: BinaryIO) -> bool:
    try:
        # On Windows, isatty holds for every character device, such as NUL. Only a console has size.
        os.get_terminal_size(file.fileno())
    except (OSError, ValueError):
        return False
    return file.isatty()


def _widen_pipe(file: BinaryIO) -> None:
    """Let writer and reader each run for longer between switches."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # not a pipe, or over the user's quota
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
