"""Draws every row of the comparison with the peers."""

from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

import nnbitgen
from peers import NUMPY, OURS, Results, best_peer
from timing import processor, times

AHEAD, BEHIND, PEER = "#1b6ca8", "#d1701c", "#222222"


def draw(results: Results, n: int, path: Path) -> None:
    ours = {row: ns[NUMPY] / ns[OURS] for row, ns in results.items()}
    peer = {row: ns[NUMPY] / best_peer(ns) for row, ns in results.items()}
    rows = sorted(results, key=ours.__getitem__)
    chart = Figure(figsize=(8.5, 1.5 + 0.2 * len(rows)), layout="constrained")
    axes = chart.subplots()
    margin = axes.get_yaxis_transform()
    axes.plot([peer[row] for row in rows], rows, "D", color=PEER, ms=4, label="the fastest peer")
    for color, ahead, label in [(AHEAD, True, "ahead"), (BEHIND, False, "behind")]:
        if chosen := [row for row in rows if (ours[row] > peer[row]) == ahead]:
            widths = [ours[row] - 1 for row in chosen]
            axes.barh(chosen, widths, left=1, color=color, height=0.7, label=f"nnbitgen, {label}")
    for row in rows:
        axes.text(1.01, row, times(ours[row]), transform=margin, va="center", fontsize=8.5)
    gains = [*ours.values(), *peer.values()]
    ticks = [1, 2, 3, 5, 10, 20, 30, 50, 100]
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.set(xlim=(0.95 * min(gains), 1.05 * max(gains)), ylim=(-0.7, len(rows) - 0.3))
    axes.set_xlabel(
        f"speed-up over np.random.default_rng, {n:,} draws at a time\n"
        f"one core of {processor()}, back end {nnbitgen.backend()}"
    )
    axes.minorticks_off()
    axes.tick_params(axis="y", labelsize=8.5, length=0)
    axes.grid(axis="x", color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    mean, peer_mean = geometric_mean(ours.values()), geometric_mean(peer.values())
    chart.suptitle(
        f"Geometric mean: {times(mean)} NumPy, {times(mean / peer_mean)} the fastest peer"
    )
    chart.legend(loc="outside lower center", ncols=3, frameon=False)
    chart.savefig(path, dpi=100)
