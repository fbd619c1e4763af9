"""What a run found, and the rule that turns p-values into a verdict."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from nnbitgen.views import View

# The name and p-value of each statistic of one run of one test.
Run: TypeAlias = list[tuple[str, float]]
Status: TypeAlias = Literal["pass", "cleared", "fail", "suspect"]

SUSPECT = 1e-3
FAILURE = 1e-10
RERUNS = 2


class HarnessError(RuntimeError):
    """The battery could not be finished, so there is no verdict."""


class Outcome(NamedTuple):
    """A test's runs so far, and how far its stream had come after the last, in bits and laps."""

    runs: list[Run]
    position: int
    laps: float | None


@dataclass(frozen=True)
class Statistic:
    """One statistic of one test.

    Attributes
    ----------
    test : int
        The test's number in its battery, as in TestU01's guide.
    name : str
    p : float
        The p-value of the first run.
    reruns : tuple of float
        The p-values further on in the stream, if any statistic of this test was suspect.
    status : {"pass", "cleared", "fail", "suspect"}
        "cleared" was suspect at first, but not in a rerun. "suspect" awaits a rerun.
    """

    test: int
    name: str
    p: float
    reruns: tuple[float, ...]
    status: Status


def judge(test: int, runs: list[Run], two_sided: bool) -> list[Statistic]:
    """Judge each statistic of a test by its first run and any reruns."""
    first, *later = runs
    statistics = []
    for index, (name, p) in enumerate(first):
        # A rerun that lost a statistic, as an endless one does, counts against it.
        reruns = tuple(run[index][1] if len(run) == len(first) else 0.0 for run in later)
        tails = [_tail(value, two_sided) for value in (p, *reruns)]
        status: Status
        if min(tails) < FAILURE:
            status = "fail"
        elif max(tails) < SUSPECT:
            status = "fail" if len(reruns) >= RERUNS else "suspect"
        else:
            status = "cleared" if tails[0] < SUSPECT else "pass"
        statistics.append(Statistic(test, name, p, reruns, status))
    return statistics


def _tail(p: float, two_sided: bool) -> float:
    if math.isnan(p):  # data so degenerate that the statistic is undefined
        return 0.0
    return min(p, 1 - p) if two_sided else p


@dataclass(frozen=True)
class Result:
    """The outcome of a battery. ``print`` gives a table, and `to_dict` the JSON form.

    Attributes
    ----------
    battery, source, seed, start, view, bits
        What was run. `start` is a network's chosen state, as a string of bits.
    split : bool
        Whether each test read its own spawned child, as it does with `jobs`.
    results : tuple of Statistic
    laps : float or None
        How many laps of the source's cycle the tests read together; None if its length is not
        known. Above 1, they read some data more than once.
    stopped : bool
        Whether a failure ended the run before its last test.
    verdict : {"pass", "fail"}
    """

    battery: str
    source: str
    seed: int | None
    view: View
    bits: int | None
    split: bool
    results: tuple[Statistic, ...]
    start: str | None = None
    laps: float | None = None
    stopped: bool = False

    @property
    def failures(self) -> tuple[Statistic, ...]:
        """The statistics that failed."""
        return tuple(statistic for statistic in self.results if statistic.status == "fail")

    @property
    def verdict(self) -> Literal["pass", "fail"]:
        return "fail" if self.failures else "pass"

    def to_dict(self) -> dict[str, Any]:
        """Return plain data for JSON, in which an undefined p-value is None."""
        results = [
            {**asdict(each), "p": _defined(each.p), "reruns": [*map(_defined, each.reruns)]}
            for each in self.results
        ]
        return {**asdict(self), "results": results, "verdict": self.verdict}

    def __str__(self) -> str:
        settings = [self.source, *([] if self.seed is None else [f"seed {self.seed}"])]
        settings += [f"start {self.start}"] if self.start else []
        settings += [str(self.view), *([f"{self.bits} bits"] if self.bits else [])]
        settings.append("a spawned child for each test" if self.split else "one stream")
        width = max(len("statistic"), *(len(each.name) for each in self.results))
        lines = [f"{self.battery}: {', '.join(settings)}", ""]
        lines.append(f"test  {'statistic':{width}}  p-value")
        for each in self.results:
            row = f"{each.test:4}  {each.name:{width}}  {_format(each.p):11}  {_remark(each)}"
            lines.append(row.rstrip())
        if self.laps is not None:
            lines += ["", f"The tests read {self.laps:.3g} laps of the source's cycle."]
        return "\n".join([*lines, "", f"{self.verdict.upper()}: {self._summary()}"])

    def _summary(self) -> str:
        summary = f"{len(self.failures)} of {len(self.results)} statistics failed"
        if cleared := sum(each.status == "cleared" for each in self.results):
            repeated = self.laps is not None and self.laps > 1
            data = "the same cycle again" if repeated else "fresh data"
            summary += f"; {cleared} suspect, and cleared on {data}"
        return summary + ("; the later tests were not run" if self.stopped else "")


def _defined(p: float) -> float | None:
    return None if math.isnan(p) else p


def _format(p: float) -> str:
    if p in (0, 1):
        return f"{p:.0f}"
    if p < SUSPECT:
        return f"{p:.1e}"
    return f"1 - {1 - p:.1e}" if p > 1 - SUSPECT else f"{p:.4f}"


def _remark(statistic: Statistic) -> str:
    if statistic.status == "pass":
        return ""
    remark = "FAIL" if statistic.status == "fail" else statistic.status
    reruns = ", then ".join(map(_format, statistic.reruns))
    return f"{remark} (run again: {reruns})" if reruns else remark
