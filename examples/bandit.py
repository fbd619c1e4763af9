"""Thompson sampling learns the best of ten arms, checked against that arm's chance."""

import numpy as np

import nnbitgen

CHANCES = np.linspace(0.05, 0.5, 10)


def simulate(rng: np.random.Generator, pulls: int = 10_000) -> float:
    """Return the mean reward of the second half of the pulls."""
    wins, losses = np.ones(len(CHANCES)), np.ones(len(CHANCES))
    rewards = []
    for _ in range(pulls):
        arm = np.argmax(rng.beta(wins, losses))
        reward = rng.binomial(1, CHANCES[arm])
        wins[arm] += reward
        losses[arm] += 1 - reward
        rewards.append(reward)
    return np.mean(rewards[pulls // 2 :])


def theory() -> float:
    return CHANCES.max()


if __name__ == "__main__":
    reward = simulate(nnbitgen.default_rng(1))
    print(f"Mean reward, once trained: {reward:.3f}; the best arm's: {theory():.3f}")
    if abs(reward - theory()) > 0.03:  # about four standard errors
        raise SystemExit("That is too far from the best arm.")
