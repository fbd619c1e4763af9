"""nnbitgen.RandomState beside a stock RandomState (MT19937) and mkl_random, for every method."""

import argparse
import warnings
from statistics import geometric_mean

import numpy as np

import nnbitgen
from timing import duration, machine, print_table, race, timer, times, wanted

SIZES = [None, 20, 1000, 100_000]
# `n` is the size, and `dims` holds it unless it is None. `items` has that many items, or 5.
COMMON = [
    "rand(*dims)",
    "randn(*dims)",
    "randint(0, 1000, n)",
    "random_sample(n)",
    "uniform(-1.0, 3.0, n)",
    "normal(5.0, 2.0, n)",
    "choice(hundred, n)",
    "choice(100, n, p=weights)",
    "shuffle(items)",
    "permutation(len(items))",
]
OTHERS = [
    "beta(2.0, 5.0, n)",
    "beta(0.5, 0.5, n)",
    "beta(0.5, 3.0, n)",
    "binomial(10, 0.3, n)",
    "binomial(1000, 0.4, n)",
    "binomial(counts, 0.1)",
    "bytes(8 * len(items))",
    "chisquare(5.0, n)",
    "choice(len(items), 3, replace=False)",
    "dirichlet([1.5, 2.0, 4.0], n)",
    "exponential(2.0, n)",
    "f(5.0, 9.0, n)",
    "gamma(2.5, 2.0, n)",
    "gamma(0.5, 2.0, n)",
    "gamma(means, 2.0)",
    "geometric(0.1, n)",
    "gumbel(0.0, 1.0, n)",
    "hypergeometric(300, 500, 40, n)",
    "laplace(0.0, 1.0, n)",
    "logistic(0.0, 1.0, n)",
    "lognormal(0.0, 1.0, n)",
    "logseries(0.7, n)",
    "multinomial(20, [0.2, 0.3, 0.5], n)",
    "multivariate_normal([0.0, 1.0], [[2.0, 0.5], [0.5, 1.0]], n)",
    "negative_binomial(5.0, 0.4, n)",
    "noncentral_chisquare(4.0, 2.0, n)",
    "noncentral_f(4.0, 6.0, 2.0, n)",
    "normal(means, 2.0)",
    "pareto(3.0, n)",
    "poisson(4.0, n)",
    "poisson(100.0, n)",
    "poisson(means)",
    "power(3.0, n)",
    "random(n)",
    "random_integers(1, 6, n)",
    "rayleigh(2.0, n)",
    "standard_cauchy(n)",
    "standard_exponential(n)",
    "standard_gamma(7.0, n)",
    "standard_normal(n)",
    "standard_t(5.0, n)",
    "tomaxint(n)",
    "triangular(0.0, 1.0, 3.0, n)",
    "vonmises(0.0, 2.0, n)",
    "wald(1.0, 2.0, n)",
    "weibull(1.5, n)",
    "zipf(2.0, n)",
]
STATE = ["seed(5)", "get_state(legacy=False)", "set_state(state)"]


def contenders() -> dict[str, object]:
    found: dict[str, object] = {"ours": nnbitgen.RandomState(1), "stock": np.random.RandomState(1)}
    try:
        import mkl_random
    except ImportError:
        return found
    return found | {"mkl": getattr(mkl_random, "MKLRandomState", mkl_random.RandomState)(1)}


def seconds_of(call: str, size: int | None, generators: dict[str, object]) -> dict[str, float]:
    rng, count = np.random.default_rng(1), size or 5
    names = {
        "n": size,
        "dims": (size,) if size else (),
        "items": np.arange(float(count)),
        "hundred": np.arange(100.0),
        "weights": rng.dirichlet(np.ones(100)),
        "counts": rng.integers(0, 1000, count),
        "means": rng.uniform(1.1, 30, count),
    }
    timers = {}
    for name, generator in generators.items():
        if name != "mkl" or call in COMMON:
            state = generator.get_state(legacy=False) if call in STATE else None  # type: ignore[attr-defined]
            timers[name] = timer(f"rs.{call}", rs=generator, state=state, **names)
    return race(timers, rounds=9, turn=3e-4, budget=0.03)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that hold one of these words")
    parser.add_argument("--common", action="store_true", help="print only the common calls")
    options = parser.parse_args()
    warnings.simplefilter("ignore", DeprecationWarning)
    generators = contenders()
    found = {
        (call, size): seconds_of(call, size, generators)
        for call in COMMON + OTHERS + STATE
        for size in ([None] if call in STATE else SIZES)
        if wanted(call, options.names)
    }

    def gain(key: tuple[str, int | None], rival: str = "stock") -> float:
        return found[key][rival] / found[key]["ours"]

    def cell(key: tuple[str, int | None]) -> str:
        if key not in found:
            return ""
        beside_mkl = f" ({times(gain(key, 'mkl'))})" if "mkl" in found[key] else ""
        return f"{duration(found[key]['ours'])}, {times(gain(key))}{beside_mkl}"

    calls = [c for c in dict.fromkeys(c for c, _ in found) if c in COMMON or not options.common]
    print_table(
        f"Time a call, and speed beside a stock RandomState (and mkl_random), on {machine()}",
        ["call", *(f"n = {size}" for size in SIZES)],
        ([f"`{call}`", *(cell((call, size)) for size in SIZES)] for call in calls),
    )
    print()
    for label, group in ("Common calls", COMMON), ("Other draws", OTHERS):
        keys = [key for key in found if key[0] in group]
        if keys:
            means = [f"{times(geometric_mean(map(gain, keys)))} the stock class"]
            if "mkl" in found[keys[0]]:
                means.append(f"{times(geometric_mean(gain(k, 'mkl') for k in keys))} mkl_random")
            worst = min(keys, key=gain)
            print(
                f"- {label}, geometric mean: {', '.join(means)}. "
                f"The least is {times(gain(worst))}, for `{worst[0]}` with n = {worst[1]}."
            )
    if states := [f"`{key[0]}` {times(gain(key))}" for key in found if key[0] in STATE]:
        print(f"- {', '.join(states)}.")


if __name__ == "__main__":
    main()
