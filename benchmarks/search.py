"""The search's time for a candidate, beside a whole SmallCrush on each. It needs testu01_harness.

python benchmarks/search.py
"""

import dataclasses
import os
from collections.abc import Callable

from testu01_harness import run, search
from testu01_harness.batteries import BATTERIES
from testu01_harness.families import BuiltIn

FAMILY, SIZE, CANDIDATES = "cyclic", 33, 40


def seconds(work: Callable[[], object]) -> float:
    """Processor time, with that of the forked workers."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def main() -> None:
    each = seconds(lambda: search(FAMILY, [SIZE], seeds=range(CANDIDATES), confirm=0)) / CANDIDATES
    print(f"the search: {each:.2f} s a candidate, {3600 / each:,.0f} an hour on each core")
    network = BuiltIn(FAMILY, None, None).candidate(SIZE, 0).build()
    battery = BATTERIES["smallcrush"]
    for name, look_ahead in ("replayed", battery.look_ahead), ("ticked", 0):
        BATTERIES["smallcrush"] = dataclasses.replace(battery, look_ahead=look_ahead)
        whole = seconds(lambda: run("smallcrush", network, 0))
        print(f"SmallCrush, {name}: {whole:.1f} s, {whole / each:.0f} times as long")


if __name__ == "__main__":
    main()
