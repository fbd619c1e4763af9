"""The batteries. Each is a numbered list of tests that read 32-bit values and give p-values."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

from nnbitgen.views import Blocks
from testu01_harness import _testu01, distinguisher
from testu01_harness.results import Outcome, Run, Status, judge

# Runs the test of a number, and gives the bits of the stream that have been read by then.
TestRunner: TypeAlias = Callable[[int], tuple[Run, int]]

VALUE_BITS = 32
# With many more, Rabbit's first test now and then fails a good generator.
DEFAULT_BITS = 2**20
CRUSH_LOOK_AHEAD = 2**27  # a fiftieth of what SmallCrush reads, and 16 MB to keep
NOT_COMPUTED = -1.0  # TestU01's mark for a statistic that it skipped


@dataclass(frozen=True)
class Battery:
    """A battery of tests, numbered from 1 to `tests`.

    ``start(blocks, bits, position)`` is called once in each worker, with the blocks that follow
    the stream's first `position` bits. The function that it returns runs a test on the values
    that `blocks` gives next. `blocks` never just stops: it raises when the input ends.
    """

    name: str
    tests: int
    start: Callable[[Blocks, int | None, int], TestRunner]
    bits: range | None = None  # the sample sizes allowed, if the user chooses one
    two_sided: bool = True  # whether a p-value near 1 counts against the source too
    look_ahead: int = 0  # the bits for which it pays to follow a network, for a cycle to replay

    def has(self, status: Status, outcome: Outcome) -> bool:
        """Whether any statistic of a test has this status."""
        return any(each.status == status for each in judge(0, outcome.runs, self.two_sided))

    def sample_size(self, bits: int | None) -> int | None:
        """Return the bits for each test, given the user's choice if any."""
        if self.bits is None:
            if bits is not None:
                raise ValueError(f"{self.name} has fixed sample sizes, so bits has no effect")
            return None
        bits = DEFAULT_BITS if bits is None else operator.index(bits)
        if bits not in self.bits:
            raise ValueError(f"bits must be from {self.bits[0]} to {self.bits[-1]}, got {bits}")
        return bits

    def numbers(self, tests: Iterable[int]) -> list[int]:
        """Return the numbers of these tests, each once, in the order given."""
        numbers: dict[int, None] = {}
        for test in map(operator.index, tests):
            if not 1 <= test <= self.tests:
                raise ValueError(f"{self.name} has tests 1 to {self.tests}, and no test {test}")
            numbers[test] = None
        return list(numbers)


def _start_testu01(
    name: str, limit: int, blocks: Blocks, bits: int | None, position: int
) -> TestRunner:
    feed = _testu01.Feed(blocks)
    limit += bits or 0

    def statistics(test: int) -> Run:
        try:
            run = feed.run(name, test, bits or 0, limit)
        except _testu01.EndlessTest:
            return [(f"No end after {limit} values", 0.0)]
        # "Run of bits" gives up without a p-value when the bits never change. That is no pass.
        return [
            (statistic, max(p, 0.0))
            for statistic, p in run
            if p != NOT_COMPUTED or statistic.startswith("Run of bits")
        ]

    return lambda test: (statistics(test), position + VALUE_BITS * feed.values)


def _from_testu01(name: str, tests: int, limit: int, bits: range | None = None) -> Battery:
    """Some tests wait for an event, such as a sum that passes a bound, and on zeros would wait
    for ever. `limit` is a count of values, several times what any test needs of random data."""
    start = functools.partial(_start_testu01, name, limit)
    return Battery(name, tests, start, bits, look_ahead=0 if bits else CRUSH_LOOK_AHEAD)


BATTERIES = {
    battery.name: battery
    for battery in (
        _from_testu01("smallcrush", 10, limit=2**28),
        _from_testu01("crush", 96, limit=2**34),
        _from_testu01("bigcrush", 106, limit=2**37),
        _from_testu01("rabbit", 26, limit=2**20, bits=range(2**9, 2**40 + 1)),
        _from_testu01("alphabit", 9, limit=2**20, bits=range(2**9, 2**40 + 1)),
        Battery("distinguisher", distinguisher.TESTS, distinguisher.start, two_sided=False),
    )
}


def find_battery(name: str) -> Battery:
    if name not in BATTERIES:
        raise ValueError(f"unknown battery {name!r}; choose from {', '.join(BATTERIES)}")
    return BATTERIES[name]
