"""The smallest networks that we have found to pass each battery. docs/search.md has their results.

`Network.start` puts each on the cycle that was tested, at any of its ticks.
"""

from collections.abc import Sequence

from nnbitgen.networks._majority import majority_register
from nnbitgen.networks._network import Network
from nnbitgen.networks._parity import combine

__all__ = ["crush_52", "smallcrush_29"]

# fmt: off
_WAYPOINTS_29 = (
    185761880, 4411629, 182691301, 457943965, 535162683, 449180882, 182743285, 186500558, 458265878,
    51467345, 182595961, 155277710, 444526047, 193126810, 238952130, 238847523, 171425553, 50574337,
    441699214, 51076366, 183664672, 258556490, 142944017, 155333396, 248901605, 63461416, 268229225,
    420668254, 190315105, 65283108, 138565199, 62547128, 178794015, 166685047, 171732643, 263703031,
    239060505, 257697540, 9184064, 427532221, 195572702, 176890874, 168642750, 186636555, 419677075,
    264104610, 158416668, 504006482, 139676217, 66849025, 468377938, 43322093, 179410509, 1521065,
    185796404, 198185143, 460911710, 135853909, 257870540, 147220269,
)
# fmt: on


def _on_cycle(network: Network, period: int, waypoints: Sequence[int]) -> Network:
    """The network, of one part, made to start on the cycle with these states 2**20 ticks apart."""
    (part,) = network._parts
    marked = part._replace(kind="cycle", period=period, waypoints=tuple(waypoints))
    return Network._assemble(*network.synapses, network.thresholds, network.visible, [marked])


def smallcrush_29() -> Network:
    """A majority register of 26 cells, on its cycle of 62,142,051 ticks."""
    register = majority_register(26, [5, 10, 16, 23], [1, 3, 4, 5, 9, 12, 13, 14, 18, 24, 25])
    return _on_cycle(register, 62_142_051, _WAYPOINTS_29)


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
