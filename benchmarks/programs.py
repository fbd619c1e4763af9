"""Times whole simulations, changing only the line that makes the generator."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from statistics import geometric_mean
from typing import Any

import numpy as np

import nnbitgen
from simulations import PROGRAMS
from timing import duration, figure, print_table, race, timer, times, wanted

MAKERS = (nnbitgen.default_rng, np.random.default_rng)


def chosen(names: Sequence[str]) -> Iterator[tuple[str, Callable[[Any], object]]]:
    return ((label, program) for label, program in PROGRAMS.items() if wanted(label, names))


def compare(names: Sequence[str]) -> None:
    seconds = {}
    for label, program in chosen(names):
        timers = {make: timer("program(make(1))", program=program, make=make) for make in MAKERS}
        seconds[label] = list(race(timers, rounds=4).values())
    if not seconds:
        return
    gains = {label: numpys / ours for label, (ours, numpys) in seconds.items()}
    rows = [
        [label, *(figure(1e3 * each) for each in seconds[label]), times(gains[label])]
        for label in sorted(gains, key=gains.__getitem__, reverse=True)
    ]
    mean = ["**geometric mean**", "", "", f"**{times(geometric_mean(gains.values()))}**"]
    print_table("Whole programs, in ms", ["", "nnbitgen", "NumPy", "speed-up"], [*rows, mean])


class Watched:
    """Stands in for a generator, and notes the seconds and the values of each method's calls."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.values: Counter[str] = Counter()

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method, clock = getattr(self.rng, name), time.perf_counter

        def watched(*args: Any, **kwargs: Any) -> Any:
            start = clock()
            result = method(*args, **kwargs)
            elapsed = clock() - start
            self.seconds[name].append(elapsed)
            self.values[name] += np.size(result)
            return result

        return watched


def profile(names: Sequence[str]) -> None:
    """Show each method's part in each program. Watching adds some 100 ns to a call."""
    rows = []
    for label, program in chosen(names):
        if hasattr(program, "py_func"):  # calls inside Numba cannot be watched
            continue
        sides = [[Watched(make(1)) for _ in range(3)] for make in MAKERS]
        for watched in chain(*sides):
            program(watched)
        first = sides[0][0]
        for name, calls in first.seconds.items():
            # A side's runs make the same calls, so each call's best time counts.
            ours, numpys = (np.min([w.seconds[name] for w in runs], axis=0).sum() for runs in sides)
            size = f"{len(calls):,} × {first.values[name] / len(calls):,.0f}"
            rows.append([label, name, size, duration(ours), duration(numpys), times(numpys / ours)])
    header = ["", "method", "calls × values", "nnbitgen", "NumPy", "speed-up"]
    print_table("Time inside the generator", header, rows)
