"""What a search found, as rows, a CSV file and a picture."""

from __future__ import annotations

import csv
import io
import os
import textwrap
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from testu01_harness.files import replace_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLUMNS = (
    *("neurons", "seed", "network", "start"),
    *("period", "verdict", "stopped_by", "p", "confirmations"),
)
WINNERS_SHOWN = 5


@dataclass(frozen=True)
class Trial:
    """One network's run from one start.

    Attributes
    ----------
    start : str
        The state of every neuron.
    period : int or None
        The length in ticks of the cycle that it leads to; None if the search did not get round it.
    verdict : {"pass", "fail", "error"}
        "error" is for a battery that could not finish.
    stopped_by : str
        "short cycle", the statistic that failed, or the error. It is empty for a pass.
    p : float or None
        That statistic's first p-value.
    """

    start: str
    period: int | None
    verdict: Literal["pass", "fail", "error"]
    stopped_by: str = ""
    p: float | None = None

    def __str__(self) -> str:
        return f"{self.verdict} ({self.stopped_by})" if self.stopped_by else self.verdict


@dataclass(frozen=True)
class Candidate:
    """One network of a search.

    Attributes
    ----------
    neurons, seed : int
    network : str
        The Python that builds it, from the names of `nnbitgen.networks` or the user's function.
    trial : Trial
        The run from ``network.start(seed)``, by which it passed or failed.
    confirmations : tuple of Trial
        For a winner, the runs from ``network.start([seed, k])`` for k = 1, 2, ...
    """

    neurons: int
    seed: int
    network: str
    trial: Trial
    confirmations: tuple[Trial, ...]


@dataclass(frozen=True)
class Findings:
    """The candidates of a search, by size and seed. ``print`` gives the counts and the winners."""

    battery: str
    candidates: tuple[Candidate, ...]

    @property
    def winners(self) -> tuple[Candidate, ...]:
        """The candidates that passed, the smallest first."""
        return tuple(each for each in self.candidates if each.trial.verdict == "pass")

    def counts(self) -> dict[int, tuple[int, int]]:
        """Return, for each number of neurons, how many passed and how many were tried."""
        passed = Counter(each.neurons for each in self.winners)
        tried = Counter(each.neurons for each in self.candidates)
        return {neurons: (passed[neurons], tried[neurons]) for neurons in sorted(tried)}

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Write one row for each candidate."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(COLUMNS)
        for each in self.candidates:
            trial = each.trial
            # The spaces keep a spreadsheet from reading the bits as a number.
            start = " ".join(textwrap.wrap(trial.start, min(8, max(1, len(trial.start) - 1))))
            found = [trial.period, trial.verdict, trial.stopped_by, trial.p, _confirmations(each)]
            writer.writerow([each.neurons, each.seed, each.network, start, *found])
        replace_text(Path(path).resolve(), text.getvalue())

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the share of the candidates that passed at each size, and return the axes."""
        if ax is None:
            import matplotlib.pyplot as plt

            _, ax = plt.subplots(figsize=(7, 3.5), layout="constrained")
        counts = self.counts()
        shares = [100 * passed / tried for passed, tried in counts.values()]
        bars = ax.bar(list(counts), shares, color="#0072b2")
        labels = [f"{passed}/{tried}" for passed, tried in counts.values()]
        ax.bar_label(bars, labels, padding=2, fontsize=8, rotation=90 if len(labels) > 14 else 0)
        ax.locator_params("x", integer=True, min_n_ticks=1)
        top = 1.2 * max([*shares, 0]) or 100
        ax.set(xlabel="neurons", ylabel=f"% that pass {self.battery}", ylim=(0, top))
        ax.spines[["top", "right"]].set_visible(False)
        return ax

    def __str__(self) -> str:
        lines = ["neurons  passed   tried"]
        lines += [f"{n:7} {passed:7} {tried:7}" for n, (passed, tried) in self.counts().items()]
        stops = Counter(each.trial.stopped_by for each in self.candidates if each.trial.stopped_by)
        if stops:
            lines += ["", "stopped by", *(f"{n:7}  {name}" for name, n in stops.most_common())]
        for each in self.winners[:WINNERS_SHOWN]:
            lines += ["", f"{each.neurons} neurons, seed {each.seed}: {each.network}"]
            lines += [f"  confirmations: {_confirmations(each) or 'none run'}"]
        summary = f"{len(self.winners)} of {len(self.candidates)} candidates passed {self.battery}"
        if len(self.winners) > WINNERS_SHOWN:
            summary += f"; the {WINNERS_SHOWN} smallest are shown"
        return "\n".join([*lines, "", summary])


def _confirmations(candidate: Candidate) -> str:
    return "; ".join(map(str, candidate.confirmations))
