"""Threshold networks: their constructions, exact dynamics, analysis, pictures and files.

Section and theorem numbers are those of M. Goldsmith, *Neural Networks as Pseudorandom Number
Generators* (Concordia University, 2015). Indices start at 0.

Of the package, this folder may import `_checks`, `_stream` and `_separability`.
"""

from nnbitgen.networks import thesis
from nnbitgen.networks._arimoto import arimoto
from nnbitgen.networks._boolean import is_self_dual, is_threshold
from nnbitgen.networks._copies import copies
from nnbitgen.networks._cycles import Census, Cycle, Orbit
from nnbitgen.networks._embed import embed
from nnbitgen.networks._files import load, save
from nnbitgen.networks._isomorphism import Isomorphism, isomorphism, relabelled
from nnbitgen.networks._maximal import maximal, rank, unrank
from nnbitgen.networks._network import Network, Synapses
from nnbitgen.networks._orlitsky import orlitsky
from nnbitgen.networks._orthogonal import orthogonal
from nnbitgen.networks._parity import combine, parity
from nnbitgen.networks._perceptron import Perceptron, Spectrum
from nnbitgen.networks._permuted import permuted
from nnbitgen.networks._pictures import (
    plot_perceptron_cycles,
    plot_periods,
    plot_raster,
    plot_wiring,
)
from nnbitgen.networks._shift_register import shift_register
from nnbitgen.networks._statistics import cross_correlation, hamming_sequence
from nnbitgen.networks._surveys import orthogonal_periods, perceptron_periods, permuted_periods
from nnbitgen.networks._trinomials import primitive_trinomials

__all__ = [
    "Census",
    "Cycle",
    "Isomorphism",
    "Network",
    "Orbit",
    "Perceptron",
    "Spectrum",
    "Synapses",
    "arimoto",
    "combine",
    "copies",
    "cross_correlation",
    "embed",
    "hamming_sequence",
    "is_self_dual",
    "is_threshold",
    "isomorphism",
    "load",
    "maximal",
    "orlitsky",
    "orthogonal",
    "orthogonal_periods",
    "parity",
    "perceptron_periods",
    "permuted",
    "permuted_periods",
    "plot_perceptron_cycles",
    "plot_periods",
    "plot_raster",
    "plot_wiring",
    "primitive_trinomials",
    "rank",
    "relabelled",
    "save",
    "shift_register",
    "thesis",
    "unrank",
]

# A pickle names a class or a function by its module, which must be this public one.
for _name in set(__all__) - {"thesis"}:
    globals()[_name].__module__ = __name__
