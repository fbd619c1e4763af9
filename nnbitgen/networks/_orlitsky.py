"""Orlitsky's maximal network Ω of §3.1.2."""

from nnbitgen._checks import integer
from nnbitgen.networks._maximal import MAX_MAXIMAL_NEURONS, self_dual
from nnbitgen.networks._network import Network


def orlitsky(n: int) -> Network:
    """Orlitsky's network Ω of §3.1.2, which passes through all ``2**n`` states in one cycle.

    The weights are the printed ones times ``2**(n - 1)``, which makes them integers. The thesis's
    +1 is 1 here, and its -1 is 0. Every state is a valid start.

    Parameters
    ----------
    n : int
        The number of neurons, at most 1,024.
    """
    n = integer(n, "n", 1, MAX_MAXIMAL_NEURONS)
    one = 1 << (n - 1)
    later = [-3 * (one >> j) for j in range(n)]
    return self_dual(
        [[*([-one, one] * i)[i:], i * one - (one >> i), *later[i + 1 :]] for i in range(n)]
    )
