"""The one timing loop of the benchmarks, and how they print."""

import math
import platform
import re
import sys
import time
import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

import nnbitgen

Key = TypeVar("Key")

# Processor time leaves out what other programs take. Windows counts it only in steps of 16 ms.
CLOCK = time.perf_counter if sys.platform == "win32" else time.process_time


def timer(
    statement: str | Callable[[], object], clock: Callable[[], float] = CLOCK, **names: Any
) -> timeit.Timer:
    """Work on several threads or processes needs `clock=time.perf_counter`."""
    return timeit.Timer(statement, timer=clock, globals=names)


def race(
    timers: dict[Key, timeit.Timer], rounds: int = 25, turn: float = 5e-4, budget: float = math.inf
) -> dict[Key, float]:
    """Return each one's best seconds a call.

    The contenders take turns of about `turn` seconds, so that a noisy spell slows all alike.
    Each warms up with one call, and drops out when its calls have taken `budget` seconds.
    """
    first = {key: contender.timeit(1) for key, contender in timers.items()}
    spent, best = dict(first), {}
    for done in range(rounds):
        for key, contender in timers.items():
            # A quick first call may have paid for imports or checks, so it never stands alone.
            if spent[key] < budget or (done == 0 and spent[key] < 0.1):
                calls = max(1, int(turn / max(best.get(key, first[key]), 1e-8)))
                seconds = contender.timeit(calls)
                spent[key] += seconds
                best[key] = min(best.get(key, math.inf), seconds / calls)
    return first | best


def best_seconds(job: Callable[[], object], budget: float = 0.1) -> float:
    """Time a job that has no rival."""
    return race({job: timer(job)}, budget=budget)[job]


def beside_numpy(
    statement: str, rounds: int = 15, turn: float = 3e-4, **names: Any
) -> tuple[float, float]:
    """Return a statement's seconds with our default generator as `rng`, and with NumPy's."""
    makers = (nnbitgen.default_rng, np.random.default_rng)
    timers = {make: timer(statement, rng=make(1), np=np, **names) for make in makers}
    ours, numpys = race(timers, rounds, turn, budget=0.05).values()
    return ours, numpys


def wanted(label: str, names: Sequence[str]) -> bool:
    """Whether a row passes the filter: it holds one of the names as a whole word."""
    return not names or any(re.search(rf"(?<!\w){re.escape(n)}(?!\w)", label) for n in names)


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    fields = dict(re.findall(r"^(.*?)\s*: (.*)", text, re.MULTILINE))
    name = fields.get("model name") or platform.processor() or platform.machine()
    # Virtual machines often hide the model, so name the design too.
    designs = {("25", False): "Zen 3", ("25", True): "Zen 4", ("26", True): "Zen 5"}
    design = designs.get((fields.get("cpu family", ""), "avx512f" in text))
    return f"{name} ({design})" if design else name


def machine() -> str:
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}"
    return f"{processor()}, back end {nnbitgen.backend()}, {versions}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}:\n")
    print("| " + " | ".join(header) + " |")
    print("|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    units = [("s", 1), ("ms", 1e3), ("µs", 1e6)]
    unit, scale = next((pair for pair in units if seconds * pair[1] >= 1), ("ns", 1e9))
    return f"{figure(seconds * scale)} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio >= 3 else f"{ratio:.2f}×"
