"""An SIR epidemic by Gillespie's method, checked against the final-size equation."""

import math

import numpy as np

import nnbitgen

INFECTION, RECOVERY = 0.3, 0.1  # rates a day


def simulate(rng: np.random.Generator, people: int = 40_000, days: int = 365) -> float:
    """Return the share of the people who were ever infected."""
    susceptible, infected, day = people - 50, 50, 0.0
    while infected and day < days:
        infections, recoveries = INFECTION * susceptible * infected / people, RECOVERY * infected
        day += rng.exponential(1 / (infections + recoveries))
        if rng.random() < infections / (infections + recoveries):
            susceptible, infected = susceptible - 1, infected + 1
        else:
            infected -= 1
    return 1 - susceptible / people


def theory() -> float:
    share = 1.0
    for _ in range(100):
        share = 1 - math.exp(-INFECTION / RECOVERY * share)
    return share


if __name__ == "__main__":
    share = simulate(nnbitgen.default_rng(1))
    print(f"Ever infected: {share:.1%}; in theory: {theory():.1%}")
    if abs(share - theory()) > 0.007:  # about four standard errors
        raise SystemExit("That is too far from the theory.")
