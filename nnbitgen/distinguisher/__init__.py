"""Tell the output of a fully visible threshold network from random bits, with proof.

It may import `_checks`, `_separability` and `networks`.
"""

from nnbitgen._separability import Mixture, Overlap, Separation, separate

from ._cover import separable_chance
from ._distinguish import Verdict, distinguish
from ._files import read_bits
from ._recover import recover

__all__ = [
    "Mixture",
    "Overlap",
    "Separation",
    "Verdict",
    "distinguish",
    "read_bits",
    "recover",
    "separable_chance",
    "separate",
]

# Pickles then name this module, and the private ones are free to move.
for _name in __all__:
    globals()[_name].__module__ = __name__
