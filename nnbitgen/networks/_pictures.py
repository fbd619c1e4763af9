"""Pictures of networks. They need matplotlib, which the extra ``plot`` installs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from nnbitgen._checks import integer
from nnbitgen.networks._inputs import Exact, Seed, exact_vector, sequence
from nnbitgen.networks._network import Network, check_network
from nnbitgen.networks._surveys import orthogonal_periods, perceptron_periods, permuted_periods

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666666"
MAX_RASTER_CELLS = 1 << 27
# Past these, arrows hide one another, and the wiring is drawn as a matrix.
MAX_GRAPH_NEURONS, MAX_GRAPH_SYNAPSES = 20, 64
MAX_MATRIX_CELLS = 400


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise ImportError('pictures need matplotlib: pip install "nnbitgen[plot]"') from error


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots(figsize=(width, height), layout="constrained")
    return ax


def whole_ticks(*axis: Any) -> None:
    from matplotlib.ticker import MaxNLocator

    for each in axis:
        each.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        )


def plot_raster(network: Network, x: Any, ticks: int = 256, *, ax: Axes | None = None) -> Axes:
    """Draw which visible neurons fire in ticks 1 to `ticks` from `x`, and return the axes.

    For the hidden neurons too, pass ``network.with_visible(None)``.
    """
    require_matplotlib()
    visible = check_network(network).visible
    ticks = integer(ticks, "ticks", 1, MAX_RASTER_CELLS // len(visible))
    firing = network.run(x, ticks)
    ax = axes(ax, 8, min(1.2 + 0.08 * len(visible), 6))
    extent = (0.5, ticks + 0.5, len(visible) - 0.5, -0.5)
    # With more cells than pixels, grey shows the share that fire.
    smoothing = "nearest" if ticks <= 600 and len(visible) <= 400 else "antialiased"
    ax.imshow(
        firing.T, "Greys", vmin=0, vmax=1, aspect="auto", extent=extent, interpolation=smoothing
    )
    whole_ticks(ax.xaxis, ax.yaxis)
    ax.yaxis.set_major_formatter(
        lambda row, _: str(visible[int(row)]) if 0 <= row < len(visible) else ""
    )
    ax.set(xlabel="tick", ylabel="neuron")
    return ax


def log_size(value: Exact) -> float:
    """log10 of the size of a number that may be beyond any float."""
    return math.log10(abs(value.numerator)) - math.log10(value.denominator)


def short(value: Exact) -> str:
    if value == 0 or abs(size := log_size(value)) < 300:
        return f"{float(value):.3g}"
    return f"{'-' * (value < 0)}{10 ** (size % 1):.1f}e{math.floor(size):+}"


def draw_graph(network: Network, ax: Axes) -> None:
    from matplotlib.patches import Circle, FancyArrowPatch

    n = len(network)
    places = np.exp(1j * (np.pi / 2 - 2 * np.pi * np.arange(n) / n))
    radius = min(0.13, 1.5 / n)
    text: dict[str, Any] = {"ha": "center", "va": "center", "size": min(10, 5 + 50 / n)}

    def xy(place: complex) -> tuple[float, float]:
        return place.real, place.imag

    discs = []
    for i, (place, threshold) in enumerate(zip(places, network.thresholds.tolist(), strict=True)):
        fill = "#ffe9a8" if i in network.visible else "white"
        discs.append(ax.add_patch(Circle(xy(place), radius, fc=fill, ec="black", zorder=3)))
        ax.text(*xy(place), short(threshold), zorder=4, **text)
        ax.text(*xy(place * (1.1 + (0.8 + 0.9j) * radius)), f"#{i}", color=GREY, **text)
    for target, source, weight in zip(*(a.tolist() for a in network.synapses), strict=True):
        colour = BLUE if weight > 0 else ORANGE
        start, end = places[source], places[target]
        if source == target:
            outward = start * (0.8 - 0.6j) * radius
            ax.add_patch(Circle(xy(start + 1.2 * outward), 0.6 * radius, fill=False, ec=colour))
            label = start + 1.8 * outward
        else:
            arrow = FancyArrowPatch(
                xy(start),
                xy(end),
                patchA=discs[source],
                patchB=discs[target],
                arrowstyle="-|>",
                connectionstyle="arc3,rad=0.15",
                mutation_scale=12,
                color=colour,
            )
            ax.add_patch(arrow)
            # 60% of the way along the arrow's parabola.
            label = start + (end - start) * (0.6 - 2 * 0.6 * 0.4 * 0.15j)
        if weight != 1:
            backing = {"fc": "white", "ec": "none", "pad": 0.5}
            ax.text(*xy(label), short(weight), color=colour, bbox=backing, **text)
    ax.set(xlim=(-1.35, 1.35), ylim=(-1.35, 1.35), aspect="equal")
    ax.set_title(
        "Circles hold thresholds, and are shaded if visible.\nWeights are 1 unless marked.", size=9
    )
    ax.set_axis_off()


def draw_matrix(network: Network, ax: Axes) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    n = len(network)
    targets, sources, weights = network.synapses
    if weights.dtype == object:
        sizes = np.array([log_size(weight) for weight in weights])
    else:
        sizes = np.log10(np.abs(weights.astype(float)))
    least = math.floor(sizes.min()) if len(sizes) else 0
    span = max(1, math.ceil(sizes.max(initial=least)) - least)
    # The faintest weight is still well clear of white, which is no synapse.
    shades = np.where(weights > 0, 1, -1) * (0.4 + 0.6 * (sizes - least) / span)
    # Where neurons share a cell, it shows their strongest synapse.
    shared = -(-n // MAX_MATRIX_CELLS)
    cells = -(-n // shared)
    highest, lowest = np.zeros((2, cells, cells))
    np.maximum.at(highest, (targets // shared, sources // shared), shades)
    np.minimum.at(lowest, (targets // shared, sources // shared), shades)
    edge = cells * shared - 0.5
    image = ax.imshow(
        np.where(highest >= -lowest, highest, lowest),
        LinearSegmentedColormap.from_list("", ["#5c1f00", ORANGE, "white", BLUE, "#001c40"], 255),
        vmin=-1,
        vmax=1,
        extent=(-0.5, edge, edge, -0.5),
        interpolation="nearest",
    )
    low, high = f"10^{{{least}}}", f"10^{{{least + span}}}"
    bar = ax.figure.colorbar(image, ax=ax, label="weight, on a log scale", shrink=0.8)
    bar.set_ticks(
        [-1, -0.4, 0, 0.4, 1], labels=[f"${t}$" for t in (f"-{high}", f"-{low}", 0, low, high)]
    )
    whole_ticks(ax.xaxis, ax.yaxis)
    ax.set(xlabel="from neuron", ylabel="to neuron")


def plot_wiring(network: Network, *, ax: Axes | None = None) -> Axes:
    """Draw the synapses, positive ones in blue and negative ones in orange, and return the axes.

    Up to 20 neurons and 64 synapses are drawn as a graph, and more as a matrix.
    """
    require_matplotlib()
    synapses = len(check_network(network).synapses.weights)
    small = len(network) <= MAX_GRAPH_NEURONS and synapses <= MAX_GRAPH_SYNAPSES
    ax = axes(ax, 6.5, 5.5)
    (draw_graph if small else draw_matrix)(network, ax)
    return ax


def plot_periods(
    sizes: Iterable[int] = range(2, 21),
    trials: int = 100,
    seed: Seed = None,
    *,
    ax: Axes | None = None,
    progress: bool = True,
) -> Axes:
    """Draw period against size for permuted and orthogonal networks, and return the axes.

    The lines are medians, and the bands hold the middle 80% of the trials. The parameters are
    those of `permuted_periods`.
    """
    require_matplotlib()
    sizes = sorted(sequence(sizes, "sizes"))
    rng = np.random.default_rng(seed)
    families = [
        ("permuted maximal", BLUE, permuted_periods(sizes, trials, rng, progress=progress)),
        ("orthogonal", ORANGE, orthogonal_periods(sizes, trials, rng, progress=progress)),
    ]
    ax = axes(ax, 7, 4.5)
    ax.plot(sizes, np.exp2(np.array(sizes, float)), "--", color=GREY, label="all $2^n$ states")
    for label, colour, periods in families:
        low, median, high = np.quantile(periods, [0.1, 0.5, 0.9], axis=1)
        ax.fill_between(sizes, low, high, color=colour, alpha=0.2, lw=0)
        ax.plot(sizes, median, ".-", color=colour, label=label)
    ax.set_yscale("log", base=2)
    whole_ticks(ax.xaxis)
    ax.set(xlabel="neurons, $n$", ylabel="period")
    ax.set_title(f"Median and middle 80% of {trials} random networks", size=10)
    ax.legend(loc="upper left")
    return ax


def plot_perceptron_cycles(
    n: int = 1024,
    q: Any = 27,
    phases: Any = None,
    seed: Seed = None,
    *,
    max_ticks: int = 1_000_000,
    ax: Axes | None = None,
    progress: bool = True,
) -> Axes:
    """Draw a single-mode perceptron's cycle length against its phase, and return the axes.

    The parameters are those of `perceptron_periods`. There are 500 phases from 0 to 1 by
    default. Cycles above 2.5 n, and searches that gave up, are marked along the top.
    """
    require_matplotlib()
    phases = exact_vector(np.arange(500) / 500 if phases is None else phases, "phases")
    periods = perceptron_periods(n, q, phases, seed, max_ticks=max_ticks, progress=progress)
    top = 2.5 * n
    ax = axes(ax, 8, 4.5)
    ax.axhline(2 * n, ls="--", lw=1, color=GREY, label="$2N$")
    for chosen, marker, colour, label in [
        ((periods > 0) & (periods <= top), ".", BLUE, None),
        (periods > top, "^", ORANGE, "longer"),
        (periods == 0, "x", "black", f"no repeat in {max_ticks:,} steps"),
    ]:
        if chosen.any():
            heights = np.where(periods > 0, np.minimum(periods, top), top)[chosen]
            ax.plot(phases[chosen].astype(float), heights, marker, ms=4, color=colour, label=label)
    ax.set(xlabel="phase $φ$", ylabel="cycle length $L$", ylim=(0, 1.16 * top))
    ax.set_title(f"$N$ = {n}, $q$ = {q}", size=10)
    ax.legend(loc="upper left", ncols=3)
    return ax
