"""Pictures of the letter's analytic solution, each beside the simulated perceptron."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Seed, exact_vector
from nnbitgen.networks._letter import (
    locked_period,
    perceptron_branch,
    perceptron_field,
    square_wave,
)
from nnbitgen.networks._perceptron import MODE_BITS, Perceptron
from nnbitgen.networks._pictures import BLUE, GREY, ORANGE, axes, require_matplotlib
from nnbitgen.networks._progress import reporter
from nnbitgen.networks._surveys import perceptron_periods

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BRANCHES = 100
CURVE_PHASES = np.arange(1001) / 1000


def plot_perceptron_field(
    n: int = 1024, q: int = 1, phi: Any = 0.4, k: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw the field of Equation 7 on a branch, and a simulated one, and return the axes.

    The perceptron starts from the branch's square wave. The parameters are those of
    `perceptron_field` and `perceptron_branch`.
    """
    require_matplotlib()
    frequency = perceptron_branch(q, phi, k)
    if frequency is None:
        raise ValueError(f"there is no branch k = {k or q} for q = {q} and phi = {phi}")
    predicted = perceptron_field(n, q, phi, frequency)
    perceptron, start = Perceptron.single_mode(n, q, phi), square_wave(n, frequency)
    signs = np.concatenate([start, perceptron.sequence(start, 4 * len(predicted))])
    # The field at step n + t is item t, from which the half wave begins at the first rise.
    size = 2 * len(signs)
    weights = np.ldexp(perceptron.weights, -MODE_BITS) / n
    fields = np.fft.irfft(np.fft.rfft(signs, size) * np.fft.rfft(weights, size))[n - 1 :]
    rise = np.argmax(np.diff(signs[n - 1 :]) > 0)
    shown = np.arange(0, len(predicted), -(-len(predicted) // 40))
    ax = axes(ax, 6, 4)
    ax.axhline(0, lw=1, color=GREY)
    ax.plot(predicted, color=ORANGE, label="Equation 7")
    ax.plot(shown, fields[rise + shown], ".", color=BLUE, label="simulated")
    ax.set(xlabel="step $ν$ of a half wave", ylabel="field $h_ν$")
    ax.set_title(f"$N$ = {n}, $q$ = {q}, $φ$ = {phi}, $k + τ$ = {float(frequency):.3f}", size=10)
    ax.legend(loc="lower center")
    return ax


def plot_perceptron_branches(
    n: int = 1024,
    q: int = 2,
    phases: Any = None,
    branches: int = 4,
    *,
    ax: Axes | None = None,
    progress: bool = True,
) -> Axes:
    """Draw the lowest branches of Equation 9, and simulated frequencies, and return the axes.

    At each of `phases`, 100 from 0 to 1 by default, a perceptron starts from the square wave of
    each branch. A dot shows the frequency of its cycle, if it finds one within 4n steps.
    """
    require_matplotlib()
    phases = exact_vector(np.arange(100) / 100 if phases is None else phases, "phases")
    q = integer(q, "q", 1)
    ks = range(q, q + integer(branches, "branches", 1, MAX_BRANCHES))
    dots = []
    with reporter(progress, "perceptron", "phases", len(phases)) as report:
        for done, phi in enumerate(phases):
            perceptron = Perceptron.single_mode(n, q, phi)
            for frequency in filter(None, (perceptron_branch(q, phi, k) for k in ks)):
                start = square_wave(n, frequency)
                if perceptron.cycle(start, max_ticks=4 * n, progress=False):
                    dots.append((phi, perceptron.spectrum(start, progress=False).peak))
            report(done + 1)
    ax = axes(ax, 6, 4)
    for k in ks:
        curve = [float(perceptron_branch(q, phi, k) or np.nan) for phi in CURVE_PHASES]
        ax.plot(CURVE_PHASES, curve, color=ORANGE, label="Equation 9" if k == q else None)
    ax.plot(*np.array(dots, float).reshape(-1, 2).T, ".", ms=4, color=BLUE, label="simulated")
    ax.set(xlabel="phase $φ$", ylabel="frequency $k + τ$", xlim=(0, 1))
    ax.set_title(f"$N$ = {n}, $q$ = {q}", size=10)
    ax.legend(loc="upper left")
    return ax


def plot_locked_periods(
    n: int = 1024,
    q: int = 1,
    phases: Any = None,
    seed: Seed = None,
    *,
    ax: Axes | None = None,
    progress: bool = True,
) -> Axes:
    """Draw `locked_period` on the lowest branch, and simulated cycle lengths, and return the axes.

    The parameters are those of `perceptron_periods`. There are 250 phases from 0 to ½ by default.
    Cycles above 2n, which the formula never gives, are marked along the top.
    """
    require_matplotlib()
    phases = exact_vector(np.arange(250) / 500 if phases is None else phases, "phases")
    frequencies = [perceptron_branch(q, phi) for phi in phases]
    predicted = [np.nan if f is None else locked_period(n, f) for f in frequencies]
    periods = perceptron_periods(n, q, phases, seed, progress=progress)
    fits, x = (periods > 0) & (periods <= 2 * n), phases.astype(float)
    ax = axes(ax, 8, 4)
    ax.plot(x, predicted, "o", ms=6, mfc="none", color=ORANGE, label="continued fraction")
    ax.plot(x[fits], periods[fits], ".", ms=4, color=BLUE, label="simulated")
    if not fits.all():
        ax.plot(x[~fits], np.full((~fits).sum(), 2.1 * n), "^", ms=4, color=GREY, label="longer")
    ax.set(xlabel="phase $φ$", ylabel="cycle length $L$", ylim=(0, 2.45 * n))
    ax.set_title(f"$N$ = {n}, $q$ = {q}", size=10)
    ax.legend(loc="upper left", ncols=3)
    return ax
