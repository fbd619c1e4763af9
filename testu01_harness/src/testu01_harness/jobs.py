"""The tests that read one stream in turn, and how far they have come."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from nnbitgen.views import Blocks, Reading, Values
from testu01_harness.batteries import VALUE_BITS, Battery
from testu01_harness.processes import leave_if_orphaned
from testu01_harness.results import HarnessError, Outcome


@dataclass(frozen=True)
class Job:
    """Tests that read one stream. `taken` are blocks that were read from it beforehand."""

    battery: Battery
    tests: Sequence[int]
    bits: int | None
    open_reading: Callable[[], Reading]
    taken: Sequence[Values] = ()

    def next_test(self, outcomes: Mapping[int, Outcome]) -> int | None:
        """Every test runs before any rerun, so that first runs equal TestU01's own."""
        waiting = [
            (len(outcomes[test].runs) if test in outcomes else 0, test)
            for test in self.tests
            if test not in outcomes or self.battery.has("suspect", outcomes[test])
        ]
        return min(waiting)[1] if waiting else None

    def reports(self, earlier: Mapping[int, Outcome]) -> Iterator[tuple[int, Outcome]]:
        """Go on from the `earlier` outcomes, and yield a test's outcome after each of its runs."""
        outcomes = {test: earlier[test] for test in self.tests if test in earlier}
        position = max((outcome.position for outcome in outcomes.values()), default=0)
        parent, reading = os.getppid(), self.open_reading()
        blocks = _after(position // VALUE_BITS, itertools.chain(self.taken, reading), parent)
        run_test = self.battery.start(blocks, self.bits, position)
        while (test := self.next_test(outcomes)) is not None:
            run, position = run_test(test)
            runs = [*outcomes[test].runs, run] if test in outcomes else [run]
            outcomes[test] = Outcome(runs, position, reading.laps(-(-position // VALUE_BITS)))
            yield test, outcomes[test]


def _after(skipped: int, blocks: Blocks, parent: int) -> Blocks:
    """Pass on all but the first `skipped` values, and raise if the input ends."""
    values = 0
    for block in blocks:
        leave_if_orphaned(parent)
        if values + len(block) > skipped:
            yield block[max(skipped - values, 0) :]
        values += len(block)
    raise HarnessError(f"the input ended early, after {values:,} values of 32 bits")
