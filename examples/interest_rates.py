"""A bond's price from exact Cox-Ingersoll-Ross paths, checked against the closed form."""

import math

import numpy as np

import nnbitgen

RATE, MEAN, REVERSION, VOLATILITY, YEARS = 0.03, 0.04, 0.5, 0.1, 10


def simulate(rng: np.random.Generator, paths: int = 20_000, steps: int = 120) -> float:
    """Return the price of a bond that pays 1 at the end."""
    dt = YEARS / steps
    decay = math.exp(-REVERSION * dt)
    scale = VOLATILITY**2 * (1 - decay) / (4 * REVERSION)
    freedom = 4 * REVERSION * MEAN / VOLATILITY**2
    rates, total = np.full(paths, RATE), np.full(paths, RATE / 2)
    for _ in range(steps):
        rates = scale * rng.noncentral_chisquare(freedom, rates * (decay / scale))
        total += rates
    return np.exp(-dt * (total - rates / 2)).mean()


def theory() -> float:
    root = math.sqrt(REVERSION**2 + 2 * VOLATILITY**2)
    growth = math.expm1(root * YEARS)
    divisor = (root + REVERSION) * growth + 2 * root
    base = 2 * root * math.exp((root + REVERSION) * YEARS / 2) / divisor
    return base ** (2 * REVERSION * MEAN / VOLATILITY**2) * math.exp(-2 * growth / divisor * RATE)


if __name__ == "__main__":
    price = simulate(nnbitgen.default_rng(1))
    print(f"Price: {price:.4f}; in theory: {theory():.4f}")
    if abs(price - theory()) > 0.003:  # about four standard errors
        raise SystemExit("That is too far from the theory.")
