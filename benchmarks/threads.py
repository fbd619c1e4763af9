"""Large fills on several threads against one. It needs as many idle cores."""

import argparse
import time

import nnbitgen
from timing import figure, machine, print_table, race, timer, times, wanted

CALLS = [
    "random(size=n)",
    "integers(1000, size=n)",
    "standard_normal(size=n)",
    "standard_normal(size=n, dtype='f4')",
    "standard_exponential(size=n)",
    "standard_gamma(2.5, size=n)",
    "beta(2.2, 6.0, size=n)",
    "poisson(4.2, size=n)",
    "poisson(130, size=n)",
    "binomial(2000, 0.35, size=n)",
    "zipf(1.5, size=n)",
    "dirichlet([1.5, 2, 3, 4.5], size=n // 4)",
]


def row(call: str, size: int, threads: int, clock: str) -> list[str]:
    rngs = [nnbitgen.default_rng(1, threads=count) for count in (1, threads)]
    timers = {rng: timer(f"rng.{call}", getattr(time, clock), rng=rng, n=size) for rng in rngs}
    alone, together = race(timers, rounds=15, turn=2e-3, budget=0.7).values()
    sharing = rngs[1]._engine.sharing
    redone = f"{sharing['redone'] / sharing['shared']:.1%}" if sharing["shared"] else "not shared"
    cells = [figure(seconds * 1e9 / size) for seconds in (alone, together)]
    return [f"`{call}`", *cells, times(alone / together), redone]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that hold one of these words")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**7])
    parser.add_argument(
        "--clock",
        choices=["perf_counter", "process_time"],
        default="perf_counter",
        help="process_time adds up all threads' work, and so shows what sharing costs",
    )
    options = parser.parse_args()
    print(machine())
    for size in options.sizes:
        print_table(
            f"n = {size:,}, in ns a number",
            ["", "1 thread", f"{options.threads} threads", "speed-up", "drawn twice"],
            (
                row(call, size, options.threads, options.clock)
                for call in CALLS
                if wanted(call, options.names)
            ),
        )


if __name__ == "__main__":
    main()
