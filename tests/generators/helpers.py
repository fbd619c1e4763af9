"""What the tests of the generators share."""

import numpy as np

import nnbitgen

THESIS = [
    nnbitgen.PermutedMaximal37,
    nnbitgen.CombinedShiftRegister75,
    nnbitgen.XorParity40,
    nnbitgen.Orthogonal66,
    nnbitgen.ManyVisible1184,
]


def network_words(network, x, count):
    """The first `count` words that a network shows from `x`."""
    ticks = -(-64 * count // len(network.visible))
    bits = network.run(x, ticks).ravel()[: 64 * count]
    return np.packbits(bits, bitorder="little").view("<u8")


def at(cls, position):
    """A generator of the thesis at this tick of its cycle."""
    generator = cls(0)
    generator.state = generator.state | {"state": {"position": position}}
    return generator


def position_of(generator):
    return positions_of(generator)[0]


def positions_of(generator):
    """The position of each copy of the network."""
    fields = generator.state["state"]
    return fields.get("positions") or [fields["position"]]


def lap_by_definition(network, x):
    """The whole words that a network shows from `x` before a state comes again."""
    seen = set()
    while (x := network.step(x)).tobytes() not in seen:
        seen.add(x.tobytes())
    return max(len(seen) * len(network.visible) // 64, 1)
