"""A chain-binomial SEIR epidemic in many towns, checked against the final-size equation."""

import math

import numpy as np

import nnbitgen

REPRODUCTION, DAYS_LATENT, DAYS_INFECTIOUS, TRAVEL = 1.8, 3, 5, 0.02


def simulate(rng: np.random.Generator, towns: int = 400, days: int = 500) -> float:
    """Return the share of the people who were ever infected."""
    people = np.geomspace(2000, 500_000, towns).astype(int)
    exposed, infectious = np.zeros(towns, int), np.zeros(towns, int)
    infectious[-1] = 50
    susceptible = people - infectious
    for _ in range(days):
        prevalence = (1 - TRAVEL) * infectious / people + TRAVEL * infectious.sum() / people.sum()
        risk = 1 - np.exp(-REPRODUCTION / DAYS_INFECTIOUS * prevalence)
        infections = rng.binomial(susceptible, risk)
        onsets = rng.binomial(exposed, 1 / DAYS_LATENT)
        recoveries = rng.binomial(infectious, 1 / DAYS_INFECTIOUS)
        susceptible -= infections
        exposed += infections - onsets
        infectious += onsets - recoveries
    return 1 - susceptible.sum() / people.sum()


def theory() -> float:
    share = 1.0
    for _ in range(100):
        share = 1 - math.exp(-REPRODUCTION * share)
    return share


if __name__ == "__main__":
    infected = simulate(nnbitgen.default_rng(1))
    print(f"Ever infected: {infected:.2%}; in theory: {theory():.2%}")
    if abs(infected - theory()) > 0.002:
        raise SystemExit("That is too far from the theory.")
