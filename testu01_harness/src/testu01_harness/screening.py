"""Judges one network from one start, by the cheapest evidence first."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nnbitgen.networks import Network
from testu01_harness.batteries import VALUE_BITS, Battery
from testu01_harness.findings import Trial
from testu01_harness.replay import Bits, Course
from testu01_harness.results import HarnessError
from testu01_harness.runner import run

CRUSHES = ("smallcrush", "crush", "bigcrush")
# SmallCrush's Gap reads 51 million values. If a fifth are repeats, its statistic is some ten
# standard deviations too large.
FEWEST_CRUSH_VALUES = 40_000_000


@dataclass(frozen=True)
class Screening:
    """`screens` are tests of SmallCrush if the battery is one of `CRUSHES`, and else its own."""

    battery: Battery
    bits: int | None
    screens: Sequence[int]
    look_ahead: int

    def trial(self, network: Network, start: Bits) -> Trial:
        course = Course(network, start, self.look_ahead)
        state, orbit = "".join(map(str, start)), course.orbit
        period = orbit.period if orbit else None
        if orbit:
            lead, lap = (ticks * len(network.visible) for ticks in orbit)
            # The values repeat only when the bits come round at the start of a value.
            if lead // VALUE_BITS + lap // math.gcd(lap, VALUE_BITS) < self._fewest_values:
                return Trial(state, period, "fail", "short cycle")
        source = course.source()
        for battery, tests in self._stages():
            try:
                result = run(battery, source, tests=tests, bits=self.bits, stop_at_failure=True)
            except HarnessError as error:
                return Trial(state, period, "error", str(error))
            if result.failures:
                first = result.failures[0]
                return Trial(
                    state, period, "fail", f"{battery} {first.test}: {first.name}", first.p
                )
        return Trial(state, period, "pass")

    @property
    def _fewest_values(self) -> int:
        if self.battery.name in CRUSHES:
            return FEWEST_CRUSH_VALUES
        return (self.bits or 0) // (2 * VALUE_BITS)  # half of what one test reads

    def _stages(self) -> Iterator[tuple[str, list[int] | None]]:
        """Each stage reads the stream from its start, as the harness's command would."""
        name = self.battery.name
        cheapest = CRUSHES[0] if name in CRUSHES else name
        for test in self.screens:
            yield cheapest, [test]
        if cheapest != name:
            yield cheapest, None
        yield name, None
