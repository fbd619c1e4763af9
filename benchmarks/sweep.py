"""Every regime of every method at every size, beside NumPy, with the worst gaps first."""

import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from timing import beside_numpy, figure, print_table, times, wanted

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from regimes import REGIMES, Regime

SIZES = [1, 20, 1000, 30_000, 10**7]
LONGEST_ARRAY = 30_000


def measure(regime: Regime, values: int, arrays: bool, seed: int) -> tuple[float, float]:
    """Return our nanoseconds a value and NumPy's.

    Each call has other parameters than the one before, so that nothing prepared can be kept.
    """
    rng, parts = np.random.default_rng(seed), regime.parts
    size = None if values == 1 else max(values // parts, 1)
    names: dict[str, Any] = {}

    def name(value: Any) -> str:
        names[key := f"value{len(names)}"] = value
        return key

    calls = []
    for _ in range(1 if values > 10**5 else 3 if values > 1000 else 8):
        args, kwargs = regime.call(rng, size, arrays)
        written = [*map(name, args), *(f"{key}={name(value)}" for key, value in kwargs.items())]
        calls.append(f"rng.{regime.method}({', '.join(written)})")
    ours, numpys = beside_numpy("; ".join(calls), rounds=6, **names)
    unit = 1e9 / (len(calls) * (size or 1) * parts)
    return ours * unit, numpys * unit


def compare(names: Sequence[str], sizes: Sequence[int], seed: int, most: int | None) -> None:
    columns = [(n, False) for n in sizes] + [(n, True) for n in sizes if 1 < n <= LONGEST_ARRAY]
    results = {
        str(regime): {
            (n, arrays): measure(regime, n, arrays, seed)
            for n, arrays in columns
            if regime.takes_arrays or not arrays
        }
        for regime in REGIMES
        if wanted(str(regime), names)
    }
    if not results:
        return
    gains = {
        label: {column: numpys / ours for column, (ours, numpys) in cells.items()}
        for label, cells in results.items()
    }
    rows = []
    for label in sorted(gains, key=lambda label: min(gains[label].values()))[:most]:
        row = gains[label]
        worst = results[label][min(row, key=row.__getitem__)]
        cells = [times(row[column]) if column in row else "" for column in columns]
        rows.append([label, *cells, " / ".join(map(figure, worst))])
    by_column = [[row[column] for row in gains.values() if column in row] for column in columns]
    means = [times(statistics.geometric_mean(column)) if column else "" for column in by_column]
    headings = [f"{'arrays of ' * arrays}{n:,}" for n, arrays in columns]
    print_table(
        f"Speed-up over NumPy by values in a call, the worst first (parameters from seed {seed})",
        ["", *headings, "ns a value at the worst, ours / NumPy's"],
        [*rows, [f"**geometric mean of all {len(gains)}**", *means, ""]],
    )
    every = [gain for column in by_column for gain in column]
    print(f"\nSlower than NumPy: {sum(gain < 1 for gain in every)} of {len(every)} cases.")
