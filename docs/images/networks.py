"""Draws the pictures of docs/networks.md: python docs/images/networks.py"""

from pathlib import Path

import matplotlib.pyplot as plt

from nnbitgen import networks as nn


def save(name: str) -> None:
    plt.savefig(Path(__file__).with_name(name), dpi=100)
    plt.close()


smallest = nn.thesis.permuted_maximal_37()

_, (upper, lower) = plt.subplots(2, figsize=(9, 5.5), height_ratios=[1, 3], layout="constrained")
nn.plot_raster(nn.maximal(8), [0] * 8, ax=upper).set_title("maximal(8)", size=10)
nn.plot_raster(smallest.with_visible(None), smallest.start_from([0] * 31), ax=lower)
lower.set_title("permuted_maximal_37(), hidden neurons included", size=10)
save("raster.png")

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
nn.plot_wiring(nn.shift_register(4, 1).with_visible([0]), ax=left)
nn.plot_wiring(smallest, ax=right)
save("wiring.png")

nn.plot_periods(range(2, 25), 100, seed=1)
save("periods.png")

nn.plot_perceptron_cycles(1024, 27, [k / 1500 for k in range(1500)], seed=1)
save("perceptron.png")

figure = plt.figure(figsize=(10, 7.5), layout="constrained")
panels = figure.subplot_mosaic([["field", "branches"], ["lengths", "lengths"]])
nn.plot_perceptron_field(1024, 1, 0.4, ax=panels["field"])
nn.plot_perceptron_branches(1024, 2, ax=panels["branches"])
nn.plot_locked_periods(1024, 5, seed=1, ax=panels["lengths"])
save("letter.png")
