"""Times the distinguisher on easy, long and ill-conditioned data.

python benchmarks/distinguisher.py [-n NEURONS] [--without-scipy]
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nnbitgen import distinguish, networks, recover
from nnbitgen.distinguisher import read_bits
from timing import best_seconds, duration, machine, print_table


def hard_states(n: int) -> NDArray[np.int8]:
    """States on which the first neuron of ``maximal(n)`` needs weights of about 0.7 n bits."""
    place = np.arange(n)
    zeros_after = [np.where(place < k, place % 2, (place == k) * (k - 1) % 2) for k in place + 1]
    ones_after = [state | (place > k) for k, state in enumerate(zeros_after, 1)]
    states = np.array(zeros_after + ones_after, np.int8)
    return np.vstack([states, 1 - states])


def cases(n: int, folder: Path, quick: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    rng = np.random.default_rng(1)
    maximal, orthogonal = networks.maximal(n), networks.orthogonal(n, seed=1)

    def noise(count: int) -> NDArray[np.int8]:
        return rng.integers(0, 2, (count, n), np.int8)

    def run(network: networks.Network, ticks: int) -> NDArray[np.int8]:
        return network.run(network.start(1), ticks)

    def rows(states: NDArray[np.int8]) -> NDArray[np.int8]:
        return np.column_stack([states, [maximal.step(state)[0] for state in states]])

    for count in (3 * n, 10_000):
        for name, states in [
            ("random bits", noise(count)),
            ("orthogonal network", run(orthogonal, count)),
            ("maximal network", run(maximal, count)),
        ]:
            yield f"{name}, {count:,} states", partial(distinguish, states.ravel(), n)
    hard = hard_states(n)
    yield f"huge weights, {len(hard)} rows", partial(distinguish, rows(hard), n)
    mixed = rng.permutation(np.vstack([hard, noise(5000)]))
    yield "the same among 5,000 random rows", partial(distinguish, rows(mixed), n)

    np.savetxt(folder / "bits.csv", noise(10_000), fmt="%d", delimiter=",")
    yield "read_bits, 10,000 lines of CSV", partial(read_bits, folder / "bits.csv", n)
    if not quick:
        for count in (3 * n, 3000):
            yield f"recover, {count:,} states", partial(recover, run(orthogonal, count))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the distinguisher.")
    parser.add_argument("-n", type=int, default=100, help="the number of neurons (default: 100)")
    parser.add_argument("--without-scipy", action="store_true", help="time the exact method alone")
    arguments = parser.parse_args()
    if arguments.without_scipy:
        sys.modules["scipy.optimize"] = None  # type: ignore[assignment]

    distinguish([0, 1, 0, 0, 1, 1], 2)  # imports SciPy
    with tempfile.TemporaryDirectory() as folder:
        tasks = cases(arguments.n, Path(folder), quick=arguments.without_scipy)
        rows = ([name, duration(best_seconds(task, budget=0.5))] for name, task in tasks)
        print_table(f"n = {arguments.n}, on {machine()}", ["data", "processor time"], rows)


if __name__ == "__main__":
    main()
