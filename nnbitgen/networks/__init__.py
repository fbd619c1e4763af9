"""Threshold networks: their constructions, exact dynamics, analysis, pictures and files.

Section and theorem numbers are those of M. Goldsmith, *Neural Networks as Pseudorandom Number
Generators* (Concordia University, 2015). Indices start at 0.

Of the package, this folder may import `_checks`, `_stream` and `_separability`.
"""

from nnbitgen.networks import records, thesis
from nnbitgen.networks._arimoto import arimoto
from nnbitgen.networks._boolean import dual, influence, is_self_dual, is_threshold, self_dualised
from nnbitgen.networks._copies import copies
from nnbitgen.networks._counting import count_threshold_functions
from nnbitgen.networks._cycles import Census, Cycle, Orbit
from nnbitgen.networks._embed import embed
from nnbitgen.networks._isomorphism import Isomorphism, isomorphism, relabelled
from nnbitgen.networks._letter import (
    convergents,
    first_repeat,
    locked_period,
    perceptron_branch,
    perceptron_field,
    perceptron_frequencies,
    square_wave,
)
from nnbitgen.networks._letter_pictures import (
    plot_locked_periods,
    plot_perceptron_branches,
    plot_perceptron_field,
)
from nnbitgen.networks._majority import majority_register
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
from nnbitgen.networks._saving import load, save
from nnbitgen.networks._shift_register import shift_register
from nnbitgen.networks._statistics import cross_correlation, hamming_sequence
from nnbitgen.networks._surveys import orthogonal_periods, perceptron_periods, permuted_periods
from nnbitgen.networks._trinomials import primitive_trinomials
from nnbitgen.networks._ueda import from_ueda_form, truth_tables, ueda_form
from nnbitgen.networks._whitened import whitened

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
    "convergents",
    "copies",
    "count_threshold_functions",
    "cross_correlation",
    "dual",
    "embed",
    "first_repeat",
    "from_ueda_form",
    "hamming_sequence",
    "influence",
    "is_self_dual",
    "is_threshold",
    "isomorphism",
    "load",
    "locked_period",
    "majority_register",
    "maximal",
    "orlitsky",
    "orthogonal",
    "orthogonal_periods",
    "parity",
    "perceptron_branch",
    "perceptron_field",
    "perceptron_frequencies",
    "perceptron_periods",
    "permuted",
    "permuted_periods",
    "plot_locked_periods",
    "plot_perceptron_branches",
    "plot_perceptron_cycles",
    "plot_perceptron_field",
    "plot_periods",
    "plot_raster",
    "plot_wiring",
    "primitive_trinomials",
    "rank",
    "records",
    "relabelled",
    "save",
    "self_dualised",
    "shift_register",
    "square_wave",
    "thesis",
    "truth_tables",
    "ueda_form",
    "unrank",
    "whitened",
]

# A pickle names a class or a function by its module, which must be this public one.
for _name in set(__all__) - {"records", "thesis"}:
    globals()[_name].__module__ = __name__
