"""nnbitgen.default_rng beside every library that pip installs, each at its best setting."""

import importlib
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from statistics import geometric_mean
from types import ModuleType
from typing import Any

import numpy as np

import nnbitgen
from timing import figure, print_table, race, timer, times, wanted

OURS, NUMPY, DROP_IN = "nnbitgen", "NumPy", "drop-in"
PEERS = ["randomgen", "mkl_random", "randompack"]

# Each row is NumPy's call, and randompack's if one call of its own gives that distribution.
DISTRIBUTIONS = {
    "uniform(2, 5)": "unif(a=2, b=5)",
    "normal(2, 5)": "normal(mu=2, sigma=5)",
    "exponential(3)": "exp(scale=3)",
    "lognormal(0.1, 0.4)": "lognormal(mu=0.1, sigma=0.4)",
    "gamma(3.3, 1.5)": "gamma(shape=3.3, scale=1.5)",
    "gamma(0.4, 1.5)": "gamma(shape=0.4, scale=1.5)",
    "beta(2.2, 6)": "beta(a=2.2, b=6)",
    "beta(0.5, 0.5)": "beta(a=0.5, b=0.5)",
    "chisquare(7)": "chi2(nu=7)",
    "standard_t(4.5)": "t(nu=4.5)",
    "f(6, 9)": "f(nu1=6, nu2=9)",
    "standard_cauchy()": "t(nu=1)",
    "gumbel(0, 2)": "gumbel(mu=0, beta=2)",
    "laplace(0, 2)": None,
    "logistic(0, 2)": None,
    "rayleigh(2)": "weibull(shape=2, scale=8**0.5)",
    "weibull(1.7)": "weibull(shape=1.7)",
    "pareto(2.6)": "pareto(xm=1, alpha=2.6)",  # greater by 1 than NumPy's
    "power(2.6)": "beta(a=2.6, b=1)",
    "triangular(0, 1, 4)": None,
    "vonmises(0.3, 3)": None,
    "wald(1.5, 2)": None,
    "noncentral_chisquare(4, 2.5)": None,
    "noncentral_chisquare(0.6, 2.5)": None,
    "noncentral_f(5, 8, 2)": None,
    "poisson(4.2)": None,
    "poisson(130)": None,
    "binomial(1, 0.3)": None,
    "binomial(40, 0.2)": None,
    "binomial(2000, 0.35)": None,
    "negative_binomial(6, 0.4)": None,
    "geometric(0.15)": None,
    "geometric(0.5)": None,
    "hypergeometric(300, 500, 60)": None,
    "logseries(0.7)": None,
    "zipf(2.2)": None,
    "dirichlet([1.5, 2, 3, 4.5])": None,
    "multinomial(50, [0.1, 0.2, 0.3, 0.4])": None,
}
BASICS = {
    "random()": "unif()",
    "standard_normal()": "normal()",
    "standard_exponential()": "exp()",
    "integers(1000)": "int(0, 999)",
}

MKL_NAMES = {"random()": "random_sample()", "integers(1000)": "randint(0, 1000, dtype='i4')"}
MKL_METHODS = {
    "normal": ["ICDF", "BoxMuller", "BoxMuller2"],
    "standard_normal": ["ICDF", "BoxMuller", "BoxMuller2"],
    "lognormal": ["ICDF", "BoxMuller"],
    "poisson": ["POISNORM", "PTPE"],
}

Results = dict[str, dict[str, float]]


def installed(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"{name} is not installed, so it is left out.", file=sys.stderr)
        return None


@cache
def generators() -> list[tuple[str, Any]]:
    found: list[tuple[str, Any]] = [
        # A processor may call faster the first callback that it meets: let that not be ours.
        (NUMPY, np.random.default_rng(1)),
        (OURS, nnbitgen.default_rng(1)),
        (DROP_IN, np.random.Generator(nnbitgen.NeuralBitGen(1))),
    ]
    if randomgen := installed("randomgen"):
        for name in ("Xoshiro256", "Xoroshiro128", "SFC64", "Romu", "JSF", "DSFMT", "SFMT"):
            found += [("randomgen", np.random.Generator(getattr(randomgen, name)(1)))]
    if mkl := installed("mkl_random"):
        for name in ("SFMT19937", "MCG59", "MCG31", "ARS5", "MT19937"):
            found += [("mkl_random", mkl.MKLRandomState(1, brng=name))]
    if randompack := installed("randompack"):
        for name in ("x256++simd", "x256**simd", "sfc64simd"):
            found += [("randompack", randompack.Rng(name))]
    return found


def ways(library: str, row: str) -> Iterator[str]:
    """Every way in which a library can be asked for n draws of a row."""
    method = row.split("(")[0]
    call, endings = row, ["size=n"]
    if library == "randompack":
        call = (DISTRIBUTIONS | BASICS)[row] or ""
        endings += ["out=out32" if method == "integers" else "out=out"]
    elif library == "mkl_random":
        call = MKL_NAMES.get(row, row)
        endings = [f"size=n, method='{name}'" for name in MKL_METHODS.get(method, [])] or endings
    elif row in BASICS:
        endings += ["size=n, dtype=np.int32" if method == "integers" else "out=out"]
    if call:
        yield from (f"rng.{call[:-1]}, {ending})".replace("(, ", "(") for ending in endings)


def measure(row: str, n: int) -> dict[str, float]:
    """Return each library's best nanoseconds a draw."""
    out = np.zeros(n)
    names = {"np": np, "n": n, "out": out, "out32": out.view(np.int32)[:n]}
    timers = {
        (library, index, call): timer(call, rng=rng, **names)
        for index, (library, rng) in enumerate(generators())
        for call in ways(library, row)
    }
    # After the heats, each library's two best ways run the final.
    heats = race(timers, rounds=3, budget=0.02)
    ranked: dict[str, list[tuple[str, int, str]]] = {}
    for key in sorted(heats, key=heats.__getitem__):
        ranked.setdefault(key[0], []).append(key)
    final = race({key: timers[key] for keys in ranked.values() for key in keys[:2]}, budget=0.05)
    return {
        library: min(final[key] for key in keys[:2]) * 1e9 / n for library, keys in ranked.items()
    }


def best_peer(result: dict[str, float]) -> float:
    return min(result[library] for library in (NUMPY, *PEERS) if library in result)


def compare(rows: Sequence[str], n: int, names: Sequence[str]) -> Results:
    results = {row: measure(row, n) for row in rows if wanted(row, names)}
    if not results:
        return results
    libraries = [OURS, NUMPY, *PEERS]
    to_numpy = [result[NUMPY] / result[OURS] for result in results.values()]
    to_best = [best_peer(result) / result[OURS] for result in results.values()]
    drop_in = [result[NUMPY] / result[DROP_IN] for result in results.values()]
    table = [
        [f"`{row}`", *(figure(ns[k]) if k in ns else "" for k in libraries), *map(times, gains)]
        for (row, ns), *gains in zip(results.items(), to_numpy, to_best, strict=True)
    ]
    means = [f"**{times(geometric_mean(gains))}**" for gains in (to_numpy, to_best)]
    print_table(
        f"Nanoseconds a draw, {n:,} at a time",
        ["", *libraries, "to NumPy", "to the best"],
        [*table, ["**geometric mean**", *[""] * len(libraries), *means]],
    )
    print(
        f"\nAhead of every peer in {sum(gain > 1 for gain in to_best)} of {len(results)} rows."
        f" The least gain over NumPy is {times(min(to_numpy))}. NumPy's own `Generator` runs at"
        f" {times(geometric_mean(drop_in))} its speed with `PCG64` when it has `NeuralBitGen`"
        f" (from {times(min(drop_in))} to {times(max(drop_in))})."
    )
    return results
