"""The bit generators: `NeuralBitGen`, the thesis's five, and `bit_generator` for any network.

They may import `_stream` and `networks`.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nnbitgen.generators._class_factory import bit_generator
    from nnbitgen.generators._combined import CombinedShiftRegister75
    from nnbitgen.generators._many_visible import ManyVisible1184
    from nnbitgen.generators._orthogonal import Orthogonal66
    from nnbitgen.generators._permuted_maximal import PermutedMaximal37
    from nnbitgen.generators._run import NetworkRun
    from nnbitgen.generators._xor_parity import XorParity40

__all__ = [
    "CombinedShiftRegister75",
    "ManyVisible1184",
    "NetworkRun",
    "Orthogonal66",
    "PermutedMaximal37",
    "XorParity40",
    "bit_generator",
]

# Loaded on first use, since `import nnbitgen` needs only NeuralBitGen.
_HOMES = {
    "CombinedShiftRegister75": "_combined",
    "ManyVisible1184": "_many_visible",
    "NetworkRun": "_run",
    "Orthogonal66": "_orthogonal",
    "PermutedMaximal37": "_permuted_maximal",
    "XorParity40": "_xor_parity",
    "bit_generator": "_class_factory",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
