"""The shift register network of §3.2.1."""

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import MAX_NEURONS
from nnbitgen.networks._network import Network
from nnbitgen.networks._parts import Part


def shift_register(n: int, m: int) -> Network:
    """The ``n + 2`` neurons that compute ``x[t + n] = x[t + m] ^ x[t]`` (§3.2.1, corrected).

    Neuron i below n holds ``x[t + i]``, and the last two compute the xor. The period is
    ``2**n - 1`` if z**n + z**m + 1 is primitive. The two helpers must agree with the register,
    so take the state from `Network.start`, or from `Network.start_from` with the n first bits.

    Parameters
    ----------
    n, m : int
        The degrees, with ``0 < m < n``.

    See Also
    --------
    primitive_trinomials
    """
    n = integer(n, "n", 2, MAX_NEURONS - 2)
    m = integer(m, "m", 1, n - 1)
    both, xor = n, n + 1

    def term(k: int) -> list[tuple[int, int]]:
        """The neurons and weights whose sum is x[t + k]."""
        if k < n:
            return [(k, 1)]
        return [(xor, 1)] if k == n else [*term(1), *term(m + 1), (both, -2)]

    synapses = [(n - 1, xor, 1)]
    synapses += [(both, *synapse) for synapse in term(2) + term(m + 2)]
    synapses += [(xor, *synapse) for synapse in term(n + 1)]
    cells = np.arange(n - 1)
    targets, sources, weights = np.hstack(
        [[cells, cells + 1, np.ones_like(cells)], np.transpose(synapses)]
    )
    thresholds = np.ones(n + 2, np.int64)
    thresholds[both] = 2
    return Network._assemble(targets, sources, weights, thresholds, None, [Part("register", n, m)])
