"""Where the words under test come from: a bit generator, a saved network or a file of bytes."""

from __future__ import annotations

import copy
import functools
import importlib
import os
import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

import numpy as np
from numpy.random import BitGenerator
from numpy.typing import ArrayLike

import nnbitgen
from nnbitgen._checks import integer
from nnbitgen.generators import NetworkRun

if TYPE_CHECKING:
    from nnbitgen.networks import Network

WordMaker: TypeAlias = BitGenerator | NetworkRun
Factory: TypeAlias = Callable[[Any], WordMaker]


@dataclass(frozen=True)
class ByteSource:
    """Little-endian 64-bit words in an open binary file, which can be read only once."""

    name: str
    file: BinaryIO
    seed = None
    state = None


@dataclass(frozen=True)
class GeneratorSource:
    """A bit generator that can be started again and again.

    `seed` is None for a ready-made instance, which `factory` then copies, for hardware, and for a
    network that starts from a chosen `state`.
    """

    name: str
    factory: Factory
    seed: int | None
    state: tuple[int, ...] | None = None

    def start(self, child: int | None = None, seed_offset: int = 0) -> WordMaker:
        """Return the generator of ``seed + seed_offset``, or its spawned child of that index."""
        if self.seed is None and seed_offset:
            raise ValueError("consecutive seeds need a class and a seed, not an instance")
        generator = self.factory(None if self.seed is None else self.seed + seed_offset)
        if not isinstance(generator, WordMaker):
            raise TypeError(f"{self.name} gave a {type(generator).__name__}, not a BitGenerator")
        if child is None:
            return generator
        seed_seq: Any = generator.seed_seq
        if not hasattr(seed_seq, "spawn"):
            raise ValueError(f"{self.name} has no seed sequence to spawn children from")
        # Skipping the elder siblings' seeds spares building their generators.
        seed_seq.spawn(child)
        return generator.spawn(1)[0]


Source: TypeAlias = ByteSource | GeneratorSource
SourceLike: TypeAlias = (
    "str | os.PathLike[str] | Factory | BitGenerator | Network | BinaryIO | Source"
)


def open_source(
    source: SourceLike, seed: int | None = None, *, start: ArrayLike | None = None
) -> Source:
    """Turn what a user names into a source of words.

    Parameters
    ----------
    source : str, path, class, BitGenerator, Network or binary file
        A string is the name of one of our classes or of NumPy's (``"PCG64"``), a class in any
        module (``"randomgen.Xoshiro256"``), the path of a saved network, or ``"-"`` for standard
        input. Any function from a seed to a bit generator serves as a class. An instance is
        copied, and stays where it is.
    seed : int, optional
        By default a fresh one is drawn. An instance or a file takes none.
    start : array_like of 0 and 1, optional
        For a network, in place of a seed: the state of every neuron, one tick before the first
        that is read. Such a source is one stream, which cannot be split or interleaved.

    Returns
    -------
    ByteSource or GeneratorSource
        Its `name`, and its `seed` or `state`, say how to repeat the run.
    """
    if start is not None and seed is not None:
        raise ValueError("give a seed or a start, not both")
    is_stdin = isinstance(source, str) and source == "-"
    if is_stdin or isinstance(source, Source | BitGenerator) or hasattr(source, "read"):
        if seed is not None:
            raise ValueError("a seed has no effect on input bytes or on a ready-made instance")
        if start is not None:
            raise ValueError("only a network takes a start")
        return _open_seedless(source)
    name, maker = _named(source)
    if start is not None:
        return _open_started(name, maker, start)
    factory = maker if callable(maker) else functools.partial(NetworkRun, maker)
    if seed is None:
        return GeneratorSource(name, factory, _fresh_seed(factory))
    return GeneratorSource(name, factory, integer(seed, "seed", 0))


def classes_in(module: ModuleType) -> dict[str, type[BitGenerator]]:
    """Return the bit generator classes that a module exports, by name."""
    members = {name: getattr(module, name) for name in module.__all__}
    return {name: member for name, member in members.items() if _is_class(member)}


def find_class(name: str) -> type[BitGenerator]:
    """Return the bit generator class of this name: ours, NumPy's, or ``module.Class``."""
    module_name, _, class_name = name.rpartition(".")
    modules: list[ModuleType] = [nnbitgen, np.random]
    if module_name and all(part.isidentifier() for part in name.split(".")):
        try:
            modules = [importlib.import_module(module_name)]
        except ModuleNotFoundError as error:
            raise ValueError(f"cannot import {name!r}: {error}") from None
    elif module_name:
        modules = []
    for module in modules:
        found: type[BitGenerator] = getattr(module, class_name, None)  # type: ignore[assignment]
        if _is_class(found):
            return found
    known = ", ".join([*classes_in(nnbitgen), *classes_in(np.random)])
    raise ValueError(
        f"{name!r} is not a bit generator class; choose from {known}, or give module.Class"
    )


def _is_class(candidate: object) -> bool:
    return (
        isinstance(candidate, type)
        and issubclass(candidate, BitGenerator)
        and candidate is not BitGenerator
    )


def _fresh_seed(factory: Factory) -> int | None:
    seed = secrets.randbits(48)  # small enough for any reader of JSON
    try:
        factory(seed)
    except TypeError:  # hardware, such as randomgen.RDRAND, takes no seed
        return None
    return seed


def _open_seedless(source: Any) -> Source:
    if isinstance(source, Source):
        return source
    if isinstance(source, BitGenerator):
        snapshot = copy.deepcopy(source)
        return GeneratorSource(type(source).__name__, lambda _: copy.deepcopy(snapshot), None)
    if source == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise ValueError("standard input must be a pipe or a file of bytes")
        return ByteSource("standard input", sys.stdin.buffer)
    if not isinstance(source.read(0), bytes):
        raise TypeError("the file must be open in binary mode")
    return ByteSource(str(getattr(source, "name", "input")), source)


def _open_started(name: str, network: Factory | Network, start: ArrayLike) -> GeneratorSource:
    if callable(network):
        raise ValueError(f"only a network takes a start; give {name} a seed")
    state = tuple(network.step(start, 0).tolist())
    return GeneratorSource(name, functools.partial(_run_from, network, state), None, state)


def _run_from(network: Network, state: tuple[int, ...], seed: None) -> NetworkRun:
    return NetworkRun(network, start=state)


def _named(source: Any) -> tuple[str, Factory | Network]:
    if callable(source):
        return getattr(source, "__name__", repr(source)), source
    # A stray file must not hide a class, and the name "net.json" must not import a module "net".
    if isinstance(source, str) and ("." not in source or not os.path.exists(source)):
        try:
            return source, find_class(source)
        except ValueError as error:
            if not os.path.exists(source):
                raise ValueError(f"{error}. Nor is there a file of that name") from None
    if isinstance(source, str | os.PathLike):
        return os.fspath(source), nnbitgen.networks.load(source)
    if isinstance(source, nnbitgen.networks.Network):
        return f"a network of {len(source)} neurons", source
    raise TypeError(
        "source must be a name, a path, a bit generator or its class, a Network or a binary "
        f"file, not {type(source).__name__}"
    )
