"""Networks that run side by side (§4.2.3)."""

from collections.abc import Sequence

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import MAX_NEURONS, check_size
from nnbitgen.networks._network import Network, check_network


def side_by_side(networks: Sequence[Network]) -> Network:
    """One network of all these, in order, with no synapses between them."""
    sizes = [len(network) for network in networks]
    check_size(sum(sizes), sum(len(network.synapses.weights) for network in networks))
    placed = list(zip(networks, np.cumsum([0, *sizes[:-1]]).tolist(), strict=True))
    return Network._assemble(
        np.concatenate([network.synapses.targets + first for network, first in placed]),
        np.concatenate([network.synapses.sources + first for network, first in placed]),
        np.concatenate([network.synapses.weights for network in networks]),
        np.concatenate([network.thresholds for network in networks]),
        np.concatenate([network.visible + first for network, first in placed]),
        [part for network in networks for part in network._parts],
    )


def copies(network: Network, count: int) -> Network:
    """`count` copies of a network that run side by side (§4.2.3).

    Copy k has the neurons from ``k * len(network)`` on, and each shows what `network` shows.
    `Network.start` starts each copy on its own.
    """
    check_network(network)
    count = integer(count, "count", 1, MAX_NEURONS)
    check_size(count * len(network), count * len(network.synapses.weights))
    return side_by_side([network] * count)
