"""Fit a whole network to a trajectory."""

from numpy.typing import ArrayLike

from nnbitgen._separability import PointSet, as_bits, as_neuron_count
from nnbitgen.networks import Network


def recover(states: ArrayLike) -> Network:
    """Find a fully visible network that steps from each of `states` to the next.

    Many networks fit one trajectory. This one has small integer weights, and need not agree with
    the source on states that it was not shown.

    Parameters
    ----------
    states : array_like of 0 and 1, shape (ticks, n)
        Two or more successive states, as `Network.run` returns them, with n up to 512.

    Returns
    -------
    Network
        A network for which ``run(states[0], len(states) - 1)`` equals ``states[1:]``.

    Raises
    ------
    ValueError
        If there is no such network. The message names a neuron that no weights fit.

    Examples
    --------
    >>> network = recover([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    >>> network.run([0, 0], 2).tolist()
    [[1, 0], [1, 1]]
    """
    states = as_bits(states, "states")
    if states.ndim != 2 or len(states) < 2:
        raise ValueError(
            f"states must have shape (ticks, n) with at least 2 ticks, not {states.shape}"
        )
    as_neuron_count(states.shape[1])

    before = PointSet(states[:-1])
    weights, thresholds = [], []
    for neuron, after in enumerate(states[1:].T):
        fit = before.separate(after)
        if fit.weights is None or fit.threshold is None:
            raise ValueError(
                f"no fully visible network has this trajectory: neuron {neuron} is not a threshold "
                f"function of the state before (separate(states[:-1], states[1:, {neuron}]) "
                "gives the proof)"
            )
        weights.append(fit.weights)
        thresholds.append(fit.threshold)
    return Network(weights, thresholds)
