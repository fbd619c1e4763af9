"""Whether one threshold function fits labelled corners of the cube, decided exactly.

`networks` and `distinguisher` both use it. Of nnbitgen, it may import only `_checks`.
"""

from .certificates import Mixture, Overlap, Separation
from .inputs import Bits, as_bits, as_neuron_count
from .point_set import PointSet, separate

__all__ = [
    "Bits",
    "Mixture",
    "Overlap",
    "PointSet",
    "Separation",
    "as_bits",
    "as_neuron_count",
    "separate",
]
