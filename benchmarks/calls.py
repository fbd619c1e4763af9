"""Calls that no peer serves, beside NumPy: array parameters, single values and odd shapes."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import numpy as np

from timing import beside_numpy, duration, figure, print_table, race, timer, times, wanted

N = 30_000

# Each takes a generator for its parameters, and says what they are.
ARRAYS = {
    "binomial(n < 2000, p < 0.05)": lambda g: (g.integers(2000, size=N), g.uniform(0, 0.05, N)),
    "binomial(1000, p < 1)": lambda g: (1000, g.random(N)),
    "multinomial(n < 200, 4 chances)": lambda g: (g.integers(200, size=N), g.dirichlet([2] * 4, N)),
    "poisson(lam < 30)": lambda g: (g.uniform(0, 30, N),),
    "beta(1 < a < 50, 1 < b < 50)": lambda g: g.uniform(1, 50, (2, N)),
    "gamma(shape < 10, scale < 2)": lambda g: (g.uniform(0, 10, N), g.uniform(0, 2, N)),
    "normal(loc < 1, scale < 1)": lambda g: g.random((2, N)),
}

SINGLES = [
    "random()",
    "normal(2.0, 5.0)",
    "integers(1000)",
    "poisson(4.2)",
    "binomial(40, 0.2)",
    "binomial(2000, 0.35)",
    "beta(2.2, 6.0)",
    "dirichlet(alpha)",
    "multinomial(50, chances)",
    "choice(4, p=chances)",
    "multivariate_normal(alpha, covariance)",
]

SHAPES = """
    permuted(tall, axis=0); permuted(tall, axis=1); permuted(wide, axis=0); permuted(wide, axis=1)
    permuted(tall); permuted(tall, axis=1, out=tall); permuted(image, axis=2)
    permuted(fortran, axis=0); permuted(fortran, axis=1); permuted(strings); permuted(objects)
    shuffle(tall); shuffle(tall, axis=1); shuffle(wide); shuffle(wide, axis=1); shuffle(fortran)
    shuffle(image); shuffle(image, axis=1); shuffle(image, axis=2); shuffle(long[::-3])
    shuffle(tall[:, 1]); shuffle(tall[:, :2]); shuffle(strings); shuffle(objects); shuffle(records)
    permutation(tall); permutation(tall, axis=1); permutation(image, axis=2); permutation(words)
    choice(tall, 1000); choice(wide, 1000, axis=1); choice(words); choice(strings, 1000)
    choice(objects, 1000); choice(long, 5, replace=False); choice(10**12, 1000)
    choice(10**12, 1000, replace=False); choice(1000, 1000, replace=False, shuffle=False)
    choice(len(weights), p=weights); choice(len(weights), 100, replace=False, p=weights)
    choice(words, p=[0.2, 0.3, 0.5]); choice(3, (100, 100), p=[0.2, 0.3, 0.5])
    normal(tall, 1); normal(tall[:, :1], [1, 2, 3]); normal([1, 2, 3], 1, tall.shape)
    normal(fortran, fortran); normal(long[::-3]); normal(image); normal(0, 1, (1,) * 20)
    normal(0, 1, 0); normal(np.float32(1), np.array(2.0)); normal([0.0], [1.0]); normal(listed)
    uniform([0, 0], [1, 2]); uniform([0, 0], [1, 2], (50_000, 2)); random(out=fortran)
    random((3, 3)); standard_normal(out=small); standard_gamma(long, out=spare)
    gamma(tall[:, :1], [1, 2, 3]); gamma([0.5, 2, 30], 1, tall.shape); gamma(2.5, long)
    beta([1, 2, 3], [3, 2, 1], tall.shape); poisson(image); poisson([0.5, 5, 50], tall.shape)
    poisson(long[:100, None], (100, 1000)); poisson(zeros); poisson(0, 100_000)
    binomial(1, weights); binomial(image, 0.5); binomial(counts, 0.3); binomial(counts, zeros)
    binomial([10, 100, 1000], 0.3, tall.shape); binomial(counts[0], long[0] / 9)
    multinomial(10, weights); multinomial(10**7, weights); multinomial(counts, [0.5, 0.5])
    multinomial(1, [0.2, 0.3, 0.5]); dirichlet(long); dirichlet([1, 1], 50_000)
    hypergeometric(counts, 50, 20); multivariate_hypergeometric(counts, 1000)
    integers(counts); integers([2, 3, 4], size=tall.shape); integers(counts, dtype="i2")
    integers(counts << 40); integers(0, 2, (3, 3)); bytes(1)
"""


@cache
def arguments() -> dict[str, Any]:
    rng, n = np.random.default_rng(0), 100_000
    return {
        "alpha": np.array([1.5, 2, 3, 4.5]),
        "chances": np.array([0.1, 0.2, 0.3, 0.4]),
        "covariance": np.eye(4) + 0.5,
        "tall": rng.uniform(1, 5, (n, 3)),
        "wide": rng.uniform(1, 5, (3, n)),
        "fortran": rng.uniform(1, 5, (300, 300)).T,
        "image": rng.integers(256, size=(256, 256, 3), dtype=np.uint8),
        "long": rng.uniform(1, 5, n),
        "listed": rng.random(1000).tolist(),
        "spare": np.empty(n),
        "small": np.empty(8),
        "zeros": np.zeros(n),
        "counts": rng.integers(1, 200, n),
        "weights": rng.dirichlet(np.ones(n)),
        "strings": np.arange(n).astype("U7"),
        "objects": np.arange(n).astype(object),
        "records": np.zeros(n, "i4,f8"),
        "words": ["rock", "paper", "scissors"],
    }


def compare_arrays(names: Sequence[str]) -> None:
    rows = []
    for label, make in ARRAYS.items():
        if wanted(label, names):
            args = tuple(make(np.random.default_rng(0)))
            ours, numpys = beside_numpy(f"rng.{label.split('(')[0]}(*args)", args=args)
            cells = [figure(seconds * 1e9 / N) for seconds in (ours, numpys)]
            rows.append([f"`{label}`", *cells, times(numpys / ours)])
    title = f"Arrays of {N:,} parameters, in ns a draw"
    print_table(title, ["", "nnbitgen", "NumPy", "speed-up"], rows)


def compare_singles(names: Sequence[str]) -> None:
    rows = []
    for call in SINGLES:
        if wanted(call, names):
            ours, numpys = beside_numpy(f"rng.{call}", rounds=50, **arguments())
            rows.append(
                [f"`{call}`", figure(ours * 1e9), figure(numpys * 1e9), times(numpys / ours)]
            )
    print_table("One draw a call, in ns", ["", "nnbitgen", "NumPy", "speed-up"], rows)
    (standard,) = race({"": timer("rng.random()", rng=Random(1))}, rounds=50).values()
    print(f"\nThe standard library's `random()` takes {duration(standard)}.")


def compare_shapes(names: Sequence[str], most: int | None) -> None:
    calls = [call.strip() for line in SHAPES.strip().splitlines() for call in line.split(";")]
    # Long turns: shuffling three rows may move none, and a short turn would count that luck.
    seconds = {
        call: beside_numpy(f"rng.{call}", rounds=3, turn=0.015, **arguments())
        for call in calls
        if wanted(call, names)
    }
    gains = {call: numpys / ours for call, (ours, numpys) in seconds.items()}
    rows = [
        [f"`{call}`", *map(duration, seconds[call]), times(gains[call])]
        for call in sorted(gains, key=gains.__getitem__)[:most]
    ]
    print_table(
        "Odd shapes and types, the worst first", ["", "nnbitgen", "NumPy", "speed-up"], rows
    )
    print(f"\nSlower than NumPy: {sum(gain < 1 for gain in gains.values())} of {len(gains)} calls.")
