"""Random number generators for NumPy that are threshold neural networks."""

import importlib
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any

if PathFinder.find_spec("nnbitgen._words", __path__) is None:
    # An unbuilt checkout in the working directory would hide the installed, compiled package.
    import pkgutil

    __path__ = pkgutil.extend_path(__path__, __name__)[::-1]

# dask looks for these two in the package of a bit generator.
from numpy import arange as arange

from nnbitgen import _numpy_names, _old_names  # noqa: F401 (the first acts on import)
from nnbitgen import random as random
from nnbitgen._compiled import get_include
from nnbitgen._methods.generator import Generator, default_rng, fast_paths
from nnbitgen._stream.backend import backend, backends
from nnbitgen.generators._neural import NeuralBitGen

if TYPE_CHECKING:
    from nnbitgen import networks
    from nnbitgen._methods.patch import patch_numpy_random
    from nnbitgen._methods.random_state import RandomState
    from nnbitgen.distinguisher import distinguish, recover
    from nnbitgen.generators import (
        CombinedShiftRegister75,
        ManyVisible1184,
        Orthogonal66,
        PermutedMaximal37,
        XorParity40,
        bit_generator,
    )

_old_names.install()

__version__ = "0.2.0"

__all__ = [
    "CombinedShiftRegister75",
    "Generator",
    "ManyVisible1184",
    "NeuralBitGen",
    "Orthogonal66",
    "PermutedMaximal37",
    "RandomState",
    "XorParity40",
    "backend",
    "backends",
    "bit_generator",
    "default_rng",
    "distinguish",
    "fast_paths",
    "get_include",
    "networks",
    "patch_numpy_random",
    "recover",
]


def __getattr__(name: str) -> Any:
    # What only old-style code or the study of networks needs is loaded on first use, to keep the
    # import short.
    if name in ("RandomState", "patch_numpy_random"):
        return getattr(importlib.import_module("nnbitgen._methods.patch"), name)
    if name == "networks":
        return importlib.import_module("nnbitgen.networks")
    if name in ("distinguish", "recover"):
        return getattr(importlib.import_module("nnbitgen.distinguisher"), name)
    if name in __all__:
        return getattr(importlib.import_module("nnbitgen.generators"), name)
    raise AttributeError(f"module 'nnbitgen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
