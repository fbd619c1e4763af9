"""Short simulations, written as their fields write them. Each takes the generator to use."""

import heapq
import math
import sys
from pathlib import Path

import numba
import numpy as np
from numpy.random import Generator

from nnbitgen._compiled import entry_point

sys.path.append(str(Path(__file__).resolve().parents[1] / "examples"))
import bandit
import bootstrap
import epidemic
import interest_rates

entry_point.init()  # a checkout that is not installed has no entry points

# The programs' data is the same whichever generator they run on.
_data = np.random.default_rng(0)
INCOMES = _data.lognormal(10, 0.8, 5000)
EXPOSURES = _data.uniform(1, 100, 300)
FAILURES = _data.poisson(EXPOSURES * _data.gamma(2, 0.1, 300))
HEIGHTS = _data.normal(_data.choice([-3, 0, 4], 500), 1)
TREATED, CONTROLS = _data.normal([[0.1], [0]], 1, (2, 200))


def towns_epidemic(rng: Generator, towns: int = 400, days: int = 500) -> float:
    """The share ever infected in a chain-binomial SEIR epidemic, with travel between towns."""
    people = np.geomspace(2000, 500_000, towns).astype(int)
    exposed, infectious = np.zeros(towns, int), np.zeros(towns, int)
    infectious[-1] = 50
    susceptible = people - infectious
    for _ in range(days):
        prevalence = 0.98 * infectious / people + 0.02 * infectious.sum() / people.sum()
        infections = rng.binomial(susceptible, 1 - np.exp(-0.36 * prevalence))
        onsets = rng.binomial(exposed, 1 / 3)
        recoveries = rng.binomial(infectious, 1 / 5)
        susceptible -= infections
        exposed += infections - onsets
        infectious += onsets - recoveries
    return 1 - susceptible.sum() / people.sum()


def superspreading(rng: Generator, outbreaks: int = 3000) -> float:
    """The chance that one case starts a large outbreak, with R = 2.5 and dispersion 0.16."""
    large = 0
    for _ in range(outbreaks):
        cases = 1
        while 0 < cases < 500:
            cases = rng.negative_binomial(0.16, 0.16 / (0.16 + 2.5), cases).sum()
        large += cases > 0
    return large / outbreaks


def many_alleles(rng: Generator, alleles: int = 20, size: int = 5000) -> float:
    """The mean heterozygosity of one locus under drift and mutation."""
    frequencies, total = np.full(alleles, 1 / alleles), 0.0
    for _ in range(10_000):
        mutated = frequencies * (1 - 1e-3) + 1e-3 / alleles
        frequencies = rng.multinomial(size, mutated) / size
        total += 1 - frequencies @ frequencies
    return total / 10_000


def selection(rng: Generator, loci: int = 5000, copies: int = 200) -> float:
    """The chance that a favoured allele is fixed, in the Wright-Fisher model."""
    frequencies = np.full(loci, 0.2)
    for _ in range(1000):
        fit = frequencies * 1.01
        frequencies = rng.binomial(copies, fit / (fit + (1 - frequencies))) / copies
    return frequencies.mean()


def failure_rates(rng: Generator, sweeps: int = 4000) -> float:
    """A Gibbs sampler for Poisson counts whose rates share a gamma prior."""
    shape, rate, draws = 1.8, 1.0, np.empty((sweeps, len(FAILURES)))
    for sweep in range(sweeps):
        draws[sweep] = rng.gamma(FAILURES + shape, 1 / (EXPOSURES + rate))
        rate = rng.gamma(len(FAILURES) * shape + 0.01, 1 / (1 + draws[sweep].sum()))
    return draws[sweeps // 10 :].mean()


def gaussian_mixture(rng: Generator, parts: int = 3, sweeps: int = 1000) -> float:
    """A Gibbs sampler for the weights, means and precisions of a mixture."""
    weights, means, precisions = np.full(parts, 1 / parts), np.arange(parts), np.ones(parts)
    for _ in range(sweeps):
        scores = (
            np.log(weights * precisions**0.5) - precisions * (HEIGHTS[:, None] - means) ** 2 / 2
        )
        labels = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
        counts = np.bincount(labels, minlength=parts)
        weights = rng.dirichlet(1 + counts)
        certainty = 0.01 + counts * precisions
        sums = np.bincount(labels, HEIGHTS, parts)
        means = rng.normal(precisions * sums / certainty, certainty**-0.5)
        squares = np.bincount(labels, (HEIGHTS - means[labels]) ** 2, parts)
        precisions = rng.gamma(1 + counts / 2, 1 / (1 + squares / 2))
    return means.max()


def asian_option(rng: Generator, paths: int = 20_000, steps: int = 252) -> float:
    """The price of a call on the year's average, under geometric Brownian motion."""
    rate, volatility, dt = 0.03, 0.2, 1 / steps
    prices, total = np.full(paths, 100.0), np.zeros(paths)
    for _ in range(steps):
        shocks = rng.standard_normal(paths)
        prices *= np.exp((rate - volatility**2 / 2) * dt + volatility * math.sqrt(dt) * shocks)
        total += prices
    return math.exp(-rate) * np.maximum(total / steps - 100, 0).mean()


def insurance_losses(rng: Generator, years: int = 10_000) -> float:
    """The 99.5% quantile of a year's claims, each capped by reinsurance."""
    totals = [np.minimum(rng.lognormal(8, 1.5, rng.poisson(200)), 1e6).sum() for _ in range(years)]
    return np.quantile(totals, 0.995)


def credit_risk(rng: Generator, loans: int = 500, scenarios: int = 10_000) -> float:
    """The expected shortfall of a loan book under a t copula, with random recoveries."""
    market = rng.standard_normal((scenarios, 1))
    own = rng.standard_normal((scenarios, loans))
    stress = np.sqrt(5 / rng.chisquare(5, (scenarios, 1)))
    scenario, _ = np.nonzero((0.45 * market + 0.893 * own) * stress < -2.76)
    losses = np.bincount(scenario, rng.beta(2, 3, len(scenario)), scenarios)
    return np.sort(losses)[-scenarios // 100 :].mean()


def call_centre(rng: Generator, agents: int = 5, callers: int = 60_000) -> float:
    """The mean wait in a queue with several servers."""
    free_at, now, waited = [0.0] * agents, 0.0, 0.0
    for _ in range(callers):
        now += rng.exponential(1.0)
        start = max(now, heapq.heappop(free_at))
        waited += start - now
        heapq.heappush(free_at, start + rng.gamma(2.0, 2.2))
    return waited / callers


def permutation_test(rng: Generator, rounds: int = 5000) -> float:
    """The p-value of a difference between two means."""
    pooled, n = np.concatenate([TREATED, CONTROLS]), len(TREATED)
    observed, extreme = abs(TREATED.mean() - CONTROLS.mean()), 0
    for _ in range(rounds):
        mixed = rng.permutation(pooled)
        extreme += abs(mixed[:n].mean() - mixed[n:].mean()) >= observed
    return extreme / rounds


@numba.njit
def photon_transport(rng: Generator, photons: int = 50_000, thickness: float = 5.0) -> float:
    """The share of light that crosses a slab which scatters evenly, and absorbs a little."""
    crossed = 0
    for _ in range(photons):
        depth = rng.exponential()
        while 0 < depth < thickness and rng.random() < 0.99:
            depth += rng.uniform(-1.0, 1.0) * rng.exponential()
        crossed += depth >= thickness
    return crossed / photons


PROGRAMS = {
    "epidemic in 400 towns, by day": towns_epidemic,
    "epidemic by Gillespie's method": epidemic.simulate,
    "outbreaks with superspreading": superspreading,
    "drift and selection at 5,000 loci": selection,
    "drift among 20 alleles": many_alleles,
    "bandit by Thompson sampling": bandit.simulate,
    "Gibbs sampler for 300 failure rates": failure_rates,
    "Gibbs sampler for a mixture": gaussian_mixture,
    "interest rates by Cox, Ingersoll and Ross": interest_rates.simulate,
    "Asian option": asian_option,
    "insurance losses": insurance_losses,
    "credit risk": credit_risk,
    "queue at a call centre": call_centre,
    "photon transport, in Numba": photon_transport,
    "permutation test": permutation_test,
    "bootstrap of a mean": lambda rng: bootstrap.resampled_means(rng, INCOMES, 2000),
}
