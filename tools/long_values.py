"""Compares very many values of every regime in tests/regimes.py with NumPy's, and the states too.

Each finished batch is recorded, so a run that was stopped, or one with a greater count, goes on
from there. Delete the record when the samplers change.
"""

import argparse
import importlib
import json
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import nnbitgen
from nnbitgen._samplers.numpys import deferrals

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))
handovers, oracle, regimes = map(importlib.import_module, ["handovers", "oracle", "regimes"])

ORDINARY = {str(regime): regime for regime in regimes.REGIMES}
REGIMES = ORDINARY | {f"{regime} (extreme)": regime for regime in regimes.EXTREMES}
BATCH = 10**7
LONGEST_CALL = 100_000  # values; its arrays stay in the cache


class Batch(NamedTuple):
    regime: str
    seed: int
    number: int
    values: int


def calls(regime: Any, rng: np.random.Generator) -> Iterator[tuple[Any, Any, int]]:
    """Yield args, kwargs and the number of values, without end. A quarter come from arrays."""
    parts, takes_arrays = regime.parts, regime.takes_arrays
    while True:
        # Drawing arrays of parameters costs as much as using them, so each serves five calls.
        size = LONGEST_CALL // 4 // parts
        arrays = regime.call(rng, size, arrays=True) if takes_arrays else None
        for _ in range(5):
            if arrays:
                yield *arrays, size * parts
            for longest in (1, 30, 2000, 3 * LONGEST_CALL // 2):
                draws = int(rng.integers(longest // parts + 1))
                yield *regime.call(rng, draws or None), (draws or 1) * parts


def drawn(rng: np.random.Generator, method: str, args: Any, kwargs: Any) -> Any:
    if method != "shuffle":
        return getattr(rng, method)(*args, **kwargs)
    items = args[0].copy()
    rng.shuffle(items)
    return np.asarray(items)


def compare(batch: Batch) -> dict[str, Any]:
    regime = REGIMES[batch.regime]
    seeds = np.random.SeedSequence([batch.seed, zlib.crc32(batch.regime.encode()), batch.number])
    stream, parameters = seeds.spawn(2)
    pair, done, fault = oracle.Pair(stream), 0, ""
    with handovers.numpys_methods(fail=False) as handed_over, np.errstate(all="ignore"):
        before = deferrals()
        for args, kwargs, count in calls(regime, np.random.default_rng(parameters)):
            ours, numpys = (drawn(r, regime.method, args, kwargs) for r in (pair.ours, pair.numpys))
            if oracle.describe(ours) != oracle.describe(numpys):
                fault = f"{args}{kwargs}, after {done} values: {oracle.difference(ours, numpys)}"
            done += count
            if fault or done >= batch.values:
                break
    if not fault and pair.ours.bit_generator.state != pair.numpys.bit_generator.state:
        fault = "the final states differ"
    counts = {"compared": done, "deferred": deferrals() - before, "handed over": len(handed_over)}
    return {"batch": batch, "fault": fault, **counts}


def report(results: list[dict[str, Any]]) -> bool:
    """Print what NumPy drew for us, and the totals. Return whether all is well."""
    totals: dict[str, Any] = {}
    for result in results:
        counts = np.array([result["compared"], result["deferred"], result["handed over"]])
        totals[result["batch"][0]] = totals.get(result["batch"][0], 0) + counts
    not_ours = []
    for name, (compared, deferred, handed_over) in totals.items():
        if deferred > compared / 10**5 or handed_over:
            share = f"{deferred / compared:.1e} of the values"
            print(f"{name}: NumPy drew {share}, and took {handed_over} whole calls")
        if name in ORDINARY and (deferred > compared / 1000 or handed_over):
            not_ours.append(name)
    faults = sum(bool(result["fault"]) for result in results)
    values = sum(result["compared"] for result in results)
    print(f"{values:,} values in {len(totals)} regimes; {faults} batches differ.")
    if not_ours:
        print(f"Too much was left to NumPy in: {'; '.join(not_ours)}")
    return not (faults or not_ours)


def main() -> None:
    where = f"numpy-{np.__version__}-{nnbitgen.backend()}"
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", help="only the regimes whose names hold one of these")
    add("--count", type=float, default=1e8, help="values of each regime (default: 1e8)")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=1, help="processes")
    add("--record", type=Path, default=ROOT / f"build/long_values/{where}.jsonl")
    options = parser.parse_args()
    names = [name for name in REGIMES if any(part in name for part in options.names or [""])]
    if not names or not 1 <= options.count <= 1e12 or options.jobs < 1:
        parser.error("needs a name that some regime has, a count of 1 to 1e12, and a job or more")

    count = int(options.count)
    # Every regime in turn, so that a run that is cut short has covered them evenly.
    batches = [
        Batch(name, options.seed, start // BATCH, min(BATCH, count - start))
        for start in range(0, count, BATCH)
        for name in names
    ]
    options.record.parent.mkdir(parents=True, exist_ok=True)
    options.record.touch()
    recorded = map(json.loads, options.record.read_text("utf-8").splitlines())
    results = {Batch(*result["batch"]): result for result in recorded if not result["fault"]}
    left = [batch for batch in batches if batch not in results]
    print(f"{where}: {len(left)} of {len(batches)} batches to go; the record is {options.record}")
    with (
        options.record.open("a", encoding="utf-8") as record,
        ProcessPoolExecutor(options.jobs) as pool,
    ):
        for result in pool.map(compare, left):
            results[result["batch"]] = result
            print(json.dumps(result), file=record, flush=True)
            if result["fault"]:
                print(f"DIFFERS: {result['batch']}: {result['fault']}", flush=True)
    sys.exit(not report([results[batch] for batch in batches]))


if __name__ == "__main__":
    main()
