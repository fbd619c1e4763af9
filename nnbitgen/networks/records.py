"""The smallest networks that we have found to pass each battery. docs/search.md has their results.

`Network.start` puts the majority registers on the cycle that was tested, at any of its ticks.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nnbitgen.networks._majority import majority_register
from nnbitgen.networks._maximal import self_dual
from nnbitgen.networks._network import Network
from nnbitgen.networks._parity import combine

__all__ = ["all_visible_79", "crush_52", "smallcrush_30"]

# fmt: off
_WAYPOINTS_30 = (
    372477448, 377924256, 390907155, 309451348, 355374823, 921109098, 349109012, 348927454,
    386373200, 292989873, 396380864, 278715807, 379954398, 287899323, 32015368, 289155857,
    473724188, 396543922, 386247161, 311651968, 397661338, 301033088, 353157711, 506261676,
    1073542630, 1045203666, 214043520, 282603201, 309955449, 295870166, 392922729, 1048045382,
    324626584, 231519561, 928507455, 493636802, 368899956, 382929362, 364357775, 3373100, 399515986,
    826231479, 917978050, 911685058, 206062257, 367293810, 337995974, 42714548, 1043276587,
    937403122, 867183382, 347531041, 84010589, 337300111, 894794583, 79810513, 526336033,
    1056543343, 310738082, 347317919, 384220805, 535183849, 340766014, 401796215, 98633074,
    396515856, 509862147, 303061636, 402357424, 354850432, 867640101, 90760648, 99263812, 353596285,
    915907338, 388706614, 345156253, 342975429, 363966838, 356102635, 400252000, 93579749,
    371421815, 370621476, 491575071, 346420123, 1020538822, 332250230, 402571433, 115348856,
    305351759, 88630714, 368984418, 65035416, 912168126, 97026148, 79911052, 325697774, 364651702,
    73731472, 378087260, 1052418910, 301963905, 298502710, 297667681, 344746419, 492124447,
)
# fmt: on


def _on_cycle(network: Network, period: int, waypoints: Sequence[int]) -> Network:
    """The network, of one part, made to start on the cycle with these states 2**20 ticks apart."""
    (part,) = network._parts
    marked = part._replace(kind="cycle", period=period, waypoints=tuple(waypoints))
    return Network._assemble(*network.synapses, network.thresholds, network.visible, [marked])


def smallcrush_30() -> Network:
    """A majority register of 27 cells, on its cycle of 111,307,302 ticks."""
    register = majority_register(27, [10, 19, 21, 26], [3, 5, 6, 8, 11, 12, 16, 17, 21, 22, 24, 25])
    return _on_cycle(register, 111_307_302, _WAYPOINTS_30)


def crush_52() -> Network:
    """Two majority registers, of 21 and 22 cells, combined.

    Their cycles have 1,575,101 and 4,189,627 ticks, and a seed places each on its own.
    """
    first = majority_register(21, [7, 13, 18, 20], [5, 6, 9, 11, 15, 18, 19])
    second = majority_register(
        22, [4, 7, 18, 19], [1, 3, 5, 6, 8, 9, 10, 11, 12, 13, 14, 17, 18, 21]
    )
    return combine(
        _on_cycle(first, 1_575_101, [5053621, 5585454]),
        _on_cycle(second, 4_189_627, [15337774, 32427531, 115639, 10236809]),
    )


def all_visible_79() -> Network:
    """``whitened(79, 0)``, which passes SmallCrush with no hidden neuron.

    Its cycles are not known, so a seed starts it from any state.
    """
    # Stored, because another machine might round `whitened`'s weights differently.
    return self_dual(
        np.load(Path(__file__).parent / "data" / "all_visible_79_weights.npy").tolist()
    )
