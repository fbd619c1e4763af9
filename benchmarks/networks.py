"""Times nnbitgen.networks on small and large inputs.

python benchmarks/networks.py [ticks] [features] [census] [letter]
"""

import argparse
import pickle
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from nnbitgen import networks as nn
from nnbitgen.networks import thesis

Job = Callable[[], object]


def seconds(job: Job) -> float:
    """The least processor time of the runs that fit in a tenth of a second, or of one."""
    times: list[float] = []
    while sum(times) < 0.1:
        began = time.thread_time()
        job()
        times.append(time.thread_time() - began)
    return min(times)


def show(time: float) -> str:
    unit, scale = next(
        ((unit, scale) for unit, scale in [("s", 1), ("ms", 1e3), ("µs", 1e6)] if time * scale > 1),
        ("ns", 1e9),
    )
    return f"{time * scale:.3g} {unit}"


def dense(n: int, size: int) -> nn.Network:
    weights = np.random.default_rng(1).integers(-size, size + 1, (n, n))
    return nn.Network(weights, weights.sum(axis=1) // 2)


def dense_floats(n: int) -> nn.Network:
    weights = np.random.default_rng(1).standard_normal((n, n))
    return nn.Network(weights, weights.sum(axis=1) / 2)


def sparse(n: int, fan_in: int) -> nn.Network:
    rng, count = np.random.default_rng(1), n * fan_in
    targets, sources = np.arange(count) // fan_in, rng.integers(n, size=count)
    return nn.Network.from_synapses(targets, sources, rng.choice([-1, 1], count), [0] * n)


def networks() -> Iterator[tuple[str, Callable[[], nn.Network]]]:
    yield "maximal(16)", partial(nn.maximal, 16)
    yield "permuted_maximal_37()", thesis.permuted_maximal_37
    yield "orthogonal_66(1)", partial(thesis.orthogonal_66, 1)
    yield "combined_shift_register_75()", thesis.combined_shift_register_75
    yield "many_visible_1184()", thesis.many_visible_1184
    yield "maximal(100)", partial(nn.maximal, 100)
    yield "maximal(1024)", partial(nn.maximal, 1024)
    yield "orthogonal(1000, 1)", partial(nn.orthogonal, 1000, 1)
    yield "shift_register(19937, 881)", partial(nn.shift_register, 19937, 881)
    yield "perceptron, N = 1024", lambda: nn.Perceptron.single_mode(1024, 1, 0.1).network
    yield "embed, 16 bits", lambda: nn.embed(np.random.default_rng(1).permutation(1 << 16))
    yield "dense, 300 neurons", partial(dense, 300, 100)
    yield "dense, 4,000 neurons", partial(dense, 4000, 100)
    yield "dense floats, 100 neurons", partial(dense_floats, 100)
    yield "dense floats, 1,000 neurons", partial(dense_floats, 1000)
    yield "sparse, 100,000 neurons of 5 inputs", partial(sparse, 100_000, 5)


def numpy_tick(network: nn.Network) -> str:
    """The plain loop in float64, which is not exact on large weights."""
    if len(network) > 4000 or np.abs(network.synapses.weights).max() > 1e300:
        return "–"
    weights, thresholds = network.weights.astype(float), network.thresholds.astype(float)
    x = network.start(1)
    return show(seconds(lambda: [weights @ x >= thresholds for _ in range(10)]) / 10)


def time_ticks() -> None:
    print("| network | make, and the first tick | a tick of `run` | NumPy, float64 |")
    print("|---|---|---|---|")
    for name, make in networks():
        began = time.thread_time()
        network = make()
        x = network.step(network.start(1))
        setup = time.thread_time() - began
        ticks = min(network._kernel.batch, 2**24 // len(network.visible)) + 10
        tick = seconds(partial(network.run, x, ticks)) / ticks
        print(f"| {name} | {show(setup)} | {show(tick)} | {numpy_tick(network)} |", flush=True)


def features(folder: Path) -> Iterator[tuple[str, Job]]:
    small, many = nn.maximal(16), thesis.many_visible_1184()
    yield "step, 16 neurons", partial(small.step, small.start(1))
    yield "start, 1,184 neurons", partial(many.start, 1)
    for n in (10, 24):
        rng = np.random.default_rng(1)
        permuted, orthogonal = nn.permuted(nn.maximal(n), rng.permutation(n)), nn.orthogonal(n, 1)
        yield f"cycle, maximal({n})", partial(nn.maximal(n).cycle, [0] * n, progress=False)
        yield f"cycles, permuted, {n} neurons", partial(permuted.cycles, progress=False)
        yield f"cycles, orthogonal, {n} neurons", partial(orthogonal.cycles, progress=False)
    for n in (8, 20):
        network, x = nn.maximal(n), [0] * n
        majority = np.bitwise_count(np.arange(1 << n)) > n // 2
        yield f"isomorphism, {n} neurons", partial(nn.isomorphism, network, nn.arimoto(n))
        yield f"hamming_sequence, 2**{n} ticks", partial(nn.hamming_sequence, network, x, 1 << n)
        yield f"cross_correlation, maximal({n})", partial(nn.cross_correlation, network, x)
        yield f"is_threshold, {n} variables", partial(nn.is_threshold, majority)
        yield f"embed, {n} bits", partial(nn.embed, np.arange(1 << n))
        yield f"ueda_form, {n} neurons", partial(nn.ueda_form, network)
        yield f"influence, {n} variables", partial(nn.influence, majority)
    for n in (5, 7):
        count = partial(nn.count_threshold_functions, n, progress=False)
        yield f"count_threshold_functions({n})", count
    yield "perceptron_frequencies, N = 16384", partial(nn.perceptron_frequencies, 16384, 27, 0.3)
    yield "first_repeat, N = 2**20", partial(nn.first_repeat, 2**20, 27.3)
    yield "rank and unrank, a million neurons", lambda: nn.rank(nn.unrank(3**600_000, 10**6))
    for n in (1024, 16384):
        perceptron = nn.Perceptron.single_mode(n, 1, 0.1)
        yield f"perceptron spectrum, N = {n}", partial(perceptron.spectrum, perceptron.start(1))
    yield "permuted_periods, 100 of 10 neurons", partial(nn.permuted_periods, [10], 100, 1)
    yield "orthogonal_periods, 100 of 30 neurons", partial(nn.orthogonal_periods, [30], 100, 1)
    for name, network in [("256", small), ("a million", dense(1000, 100))]:
        yield f"save, {name} synapses", partial(nn.save, network, folder / name)
        yield f"load, {name} synapses", partial(nn.load, folder / name)
        yield f"pickle, {name} synapses", partial(pickle.dumps, network)


def time_features() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, job in features(Path(folder)):
            print(f"{name:44}{show(seconds(job)):>10}", flush=True)


def time_census() -> None:
    began = time.thread_time()
    census = nn.permuted(nn.maximal(31), thesis.PERMUTATION_31).cycles()
    print(f"The 37-neuron network's core has {len(census)} cycles: {census.periods.tolist()}")
    print(show(time.thread_time() - began))


def compare_with_letter() -> None:
    """How well the letter's formulas foretell a perceptron of 1,024 inputs from a random start."""
    print("| q | frequency off by at most | `locked_period` right | `first_repeat` right |")
    print("|---|---|---|---|")
    for q in (1, 5, 27):
        errors, locked, repeats = [], 0, 0
        for seed, phi in enumerate(np.arange(1, 200, 2) / 400):
            perceptron = nn.Perceptron.single_mode(1024, q, phi)
            start, frequency = perceptron.start(seed), nn.perceptron_branch(q, phi)
            period = perceptron.cycle(start).period
            errors.append(float(abs(perceptron.spectrum(start).peak - frequency)))
            locked += nn.locked_period(1024, frequency) == period
            repeats += nn.first_repeat(1024, frequency) == period
        print(f"| {q} | {max(errors):.4f} | {locked} | {repeats} |")


if __name__ == "__main__":
    sections = {
        "ticks": time_ticks,
        "features": time_features,
        "census": time_census,
        "letter": compare_with_letter,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", type=str, help="default: ticks features")
    for section in parser.parse_args().sections or ["ticks", "features"]:
        if section not in sections:
            parser.error(f"choose from {', '.join(sections)}")
        sections[section]()
