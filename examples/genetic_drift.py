"""Wright-Fisher drift with selection, checked against Kimura's chance of fixation."""

import math

import numpy as np

import nnbitgen

COPIES, ADVANTAGE, START, LOCI = 200, 0.01, 0.2, 5000


def simulate(rng: np.random.Generator, generations: int = 1000) -> float:
    """Return the favoured allele's mean frequency at the end, when nearly every locus is fixed."""
    frequencies = np.full(LOCI, START)
    for _ in range(generations):
        fit = frequencies * (1 + ADVANTAGE)
        frequencies = rng.binomial(COPIES, fit / (fit + (1 - frequencies))) / COPIES
    return frequencies.mean()


def theory() -> float:
    return math.expm1(-2 * COPIES * ADVANTAGE * START) / math.expm1(-2 * COPIES * ADVANTAGE)


if __name__ == "__main__":
    fixed = simulate(nnbitgen.default_rng(1))
    print(f"Fixed at {fixed:.1%} of the loci; in theory: {theory():.1%}")
    if abs(fixed - theory()) > 4 * math.sqrt(fixed * (1 - fixed) / LOCI):
        raise SystemExit("That is more than four standard errors from the theory.")
