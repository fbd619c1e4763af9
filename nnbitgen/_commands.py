"""The harness's old import of `nnbitgen.commands`."""

from nnbitgen.commands import add_stream_options, chosen_stream, discard_output

__all__ = ["add_stream_options", "chosen_stream", "discard_output"]
