"""Lets ``np.random`` answer for our bit generators by name, from this module's import on.

PyMC, Mesa and others rebuild a generator as ``getattr(np.random, state["bit_generator"])``. Python
asks a module's ``__getattr__`` only for names that the module lacks, so none is ever replaced.
"""

from collections.abc import Callable

import numpy as np

from nnbitgen import generators
from nnbitgen._stream.base import BufferedBitGenerator

_earlier: Callable[[str], object] | None = vars(np.random).get("__getattr__")


def _descendants(cls: type) -> set[type]:
    return {*cls.__subclasses__()}.union(*map(_descendants, cls.__subclasses__()))


def _find(name: str) -> object:
    if _earlier is not None:
        try:
            return _earlier(name)
        except AttributeError:
            pass
    if name in generators.__all__ and isinstance(shipped := getattr(generators, name), type):
        return shipped
    # NeuralBitGen, the classes made from networks, and users' subclasses.
    found = [cls for cls in _descendants(BufferedBitGenerator) if cls.__name__ == name]
    if len(found) == 1:
        return found[0]
    reason = f": {len(found)} of nnbitgen's bit generators have that name" if found else ""
    raise AttributeError(f"module 'numpy.random' has no attribute {name!r}{reason}")


vars(np.random)["__getattr__"] = _find
