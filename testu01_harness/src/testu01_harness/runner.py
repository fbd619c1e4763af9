"""Plans a battery's run, and gathers its results."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
import operator
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import asdict

from numpy.typing import ArrayLike

from nnbitgen.sources import GeneratorSource, Source, SourceLike, open_source
from nnbitgen.views import Values, View
from testu01_harness.batteries import Battery, find_battery
from testu01_harness.checkpoint import Checkpoint
from testu01_harness.jobs import Job
from testu01_harness.processes import Mishap, run_forked
from testu01_harness.replay import replaying
from testu01_harness.results import HarnessError, Outcome, Result, judge

FINGERPRINT_VALUES = 128


def run(
    battery: str,
    source: SourceLike,
    seed: int | None = None,
    *,
    start: ArrayLike | None = None,
    view: View | None = None,
    tests: Iterable[int] | None = None,
    bits: int | None = None,
    stop_at_failure: bool = False,
    jobs: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Result:
    """Run a battery of tests on a source of random words.

    Parameters
    ----------
    battery : str
        "smallcrush", "crush", "bigcrush", "rabbit", "alphabit" or "distinguisher".
    source : str, path, class, BitGenerator, Network or binary file
        A name such as ``"NeuralBitGen"``, ``"PCG64"`` or ``"randomgen.Xoshiro256"``, the path of
        a saved network, ``"-"`` for standard input, or the object itself. An instance is copied,
        and stays where it is.
    seed : int, optional
        By default a fresh one is drawn, and given in the result.
    start : array_like of 0 and 1, optional
        For a network, in place of a seed: the state of every neuron at tick 0.
    view : View, optional
        By default both halves of each word in turn.
    tests : iterable of int, optional
        Run only the tests of these numbers, counted from 1.
    bits : int, optional
        How many bits each test of "rabbit" or "alphabit" reads. The default is 2**20.
    stop_at_failure : bool, optional
        End the run at the first test that fails, and report none after it.
    jobs : int, optional
        Give test k the seed's k-th spawned child, and run this many tests at once. The results
        do not depend on the number, and a run that was killed resumes when it is repeated.
        By default all tests read one stream, as in TestU01's own batteries.
    checkpoint : path, optional
        Keep the finished tests here, and resume from them. Without it, a run with `jobs` uses
        the user's cache, and removes the file at the end.
    progress : callable, optional
        Called with the number of finished tests and their total, at the start and as each ends.

    Returns
    -------
    Result

    Raises
    ------
    HarnessError
        If the input ends early, or TestU01 exits or crashes.

    Examples
    --------
    >>> run("alphabit", "PCG64", seed=1).verdict
    'pass'
    """
    chosen = find_battery(battery)
    numbers = sorted(chosen.numbers(range(1, chosen.tests + 1) if tests is None else tests))
    if not numbers:
        raise ValueError("tests is empty")
    bits, split = chosen.sample_size(bits), jobs is not None
    if jobs is not None and operator.index(jobs) < 1:
        raise ValueError(f"jobs must be at least 1, got {jobs}")
    opened, view = open_source(source, seed, start=start), view or View()

    plan, opening = _plan(chosen, numbers, bits, opened, view, split, checkpoint is not None)
    store = None
    if opening is not None:
        first_bytes = opening[:FINGERPRINT_VALUES].astype("<u4").tobytes()
        identity = {
            "battery": battery,
            "size": bits,
            "seed": opened.seed,
            "view": asdict(view),
            # The first values tell a changed generator from its old self.
            "stream": hashlib.sha256(first_bytes).hexdigest(),
            # In one stream, what a test reads depends on those before it.
            "series of tests": None if split else numbers,
        }
        store = Checkpoint(identity, numbers, checkpoint)

    last, outcomes = numbers[-1], {}
    with contextlib.closing(_outcomes(plan, jobs or 1, store)) as series:
        for outcomes in series:
            done = [t for t in numbers if t in outcomes and not chosen.has("suspect", outcomes[t])]
            if progress:
                progress(len(done), len(numbers))
            # Split tests end in any order, which must not decide the failure that comes first.
            settled = itertools.takewhile((done if split else outcomes).__contains__, numbers)
            failed = [test for test in settled if chosen.has("fail", outcomes[test])]
            if stop_at_failure and failed:
                last = failed[0]
                break
    if store:
        store.complete()

    reported = {test: outcomes[test] for test in numbers if test <= last}
    results = [s for t, each in reported.items() for s in judge(t, each.runs, chosen.two_sided)]
    if not results:
        raise HarnessError("TestU01 skipped every chosen test: it needs more bits")
    laps = [each.laps for each in reported.values() if each.laps is not None]
    return Result(
        battery,
        opened.name,
        opened.seed,
        view,
        bits,
        split,
        tuple(results),
        start=None if opened.state is None else "".join(map(str, opened.state)),
        laps=(sum(laps) if split else max(laps)) if laps else None,
        stopped=last < numbers[-1],
    )


def _plan(
    battery: Battery,
    numbers: list[int],
    bits: int | None,
    source: Source,
    view: View,
    split: bool,
    kept: bool,
) -> tuple[list[Job], Values | None]:
    """Return the jobs and, if they will have a checkpoint, the stream's first values."""
    fast = source
    if isinstance(source, GeneratorSource) and battery.look_ahead and view.interleave == 1:
        fast = replaying(source, battery.look_ahead)
    if split:
        readings = {test: functools.partial(view.blocks, fast, child=test - 1) for test in numbers}
        opening = next(view.blocks(source, child=0))
        return [Job(battery, [test], bits, readings[test]) for test in numbers], opening
    reading = view.blocks(fast)
    taken = [next(reading)] if kept else []
    return [Job(battery, numbers, bits, lambda: reading, taken)], taken[0] if kept else None


def _outcomes(
    plan: list[Job], processes: int, store: Checkpoint | None
) -> Generator[dict[int, Outcome]]:
    """Yield all the outcomes so far: at the start, and after each run of a test."""
    outcomes = dict(store.outcomes) if store else {}
    yield outcomes
    waiting = deque(job for job in plan if job.next_test(outcomes))
    reports = run_forked(waiting, lambda job: job.reports(outcomes), processes)
    with contextlib.closing(reports):
        for job, report in reports:
            if isinstance(report, Mishap):
                place = f"test {job.next_test(outcomes)} of {job.battery.name}"
                raise HarnessError(f"{place} did not finish: {report.cause}")
            test, outcomes[test] = report
            if store:
                store.add(*report)
            yield outcomes
