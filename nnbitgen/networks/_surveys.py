"""The papers' experiments on cycle lengths."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Seed, exact_vector, sequence
from nnbitgen.networks._maximal import maximal
from nnbitgen.networks._network import Network
from nnbitgen.networks._orthogonal import orthogonal
from nnbitgen.networks._perceptron import Perceptron
from nnbitgen.networks._permuted import permuted
from nnbitgen.networks._progress import reporter

# No search gets round a cycle of a larger network.
MAX_SURVEYED_NEURONS = 128
MAX_TRIALS = 10**7


def survey(
    label: str,
    make: Callable[[int, np.random.Generator], Network],
    sizes: Iterable[int],
    trials: int,
    seed: Seed,
    progress: bool,
) -> NDArray[np.int64]:
    sizes = [integer(n, "each size", 1, MAX_SURVEYED_NEURONS) for n in sequence(sizes, "sizes")]
    periods = np.empty((len(sizes), integer(trials, "trials", 1, MAX_TRIALS)), np.int64)
    rng = np.random.default_rng(seed)
    with reporter(progress, label, "networks", periods.size) as report:
        for done, (row, trial) in enumerate(np.ndindex(periods.shape)):
            network = make(sizes[row], rng)
            periods[row, trial] = network.cycle(network.start(rng), progress=False).period
            report(done + 1)
    return periods


def permuted_periods(
    sizes: Iterable[int], trials: int = 100, seed: Seed = None, *, progress: bool = True
) -> NDArray[np.int64]:
    """The periods of randomly permuted maximal networks from random states (§3.2.2).

    Parameters
    ----------
    sizes : sequence of int
        The numbers of neurons. The time doubles with each one more.
    trials : int, optional
        The number of networks of each size.
    seed : optional
        Anything that `numpy.random.default_rng` takes.
    progress : bool, optional
        Whether work that lasts over two seconds reports to standard error.

    Returns
    -------
    ndarray of shape ``(len(sizes), trials)``
    """

    def make(n: int, rng: np.random.Generator) -> Network:
        return permuted(maximal(n), rng.permutation(n))

    return survey("permuted", make, sizes, trials, seed, progress)


def orthogonal_periods(
    sizes: Iterable[int], trials: int = 100, seed: Seed = None, *, progress: bool = True
) -> NDArray[np.int64]:
    """The same as `permuted_periods`, for random orthogonal networks (§3.2.3)."""
    return survey("orthogonal", orthogonal, sizes, trials, seed, progress)


def perceptron_periods(
    n: int,
    q: Any,
    phases: Any,
    seed: Seed = None,
    *,
    max_ticks: int = 1_000_000,
    progress: bool = True,
) -> NDArray[np.int64]:
    """The cycle length of ``Perceptron.single_mode(n, q, phi)`` for each phi in `phases`.

    Each perceptron has a random start of its own. The length is given as 0 where transient and
    period add up to more than `max_ticks`. The other options are those of `permuted_periods`.
    """
    phases = exact_vector(phases, "phases")
    periods = np.zeros(len(phases), np.int64)
    rng = np.random.default_rng(seed)
    with reporter(progress, "perceptron", "phases", len(phases)) as report:
        for i, phi in enumerate(phases):
            perceptron = Perceptron.single_mode(n, q, phi)
            orbit = perceptron.cycle(perceptron.start(rng), max_ticks=max_ticks, progress=False)
            periods[i] = 0 if orbit is None else orbit.period
            report(i + 1)
    return periods
