import io
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

from nnbitgen import networks as nn


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO(), format="png", dpi=30)


def test_raster_shows_the_run(ax):
    network = nn.maximal(6).with_visible([5, 2])
    assert nn.plot_raster(network, [0] * 6, 64, ax=ax) is ax
    assert np.array_equal(ax.images[0].get_array(), network.run([0] * 6, 64).T)
    assert ax.yaxis.get_major_formatter()(0, None) == "5"


def test_a_small_wiring_is_a_graph(ax):
    nn.plot_wiring(nn.Network([[-2, 1], [-(10**400), 0]], [0.5, 0]), ax=ax)
    assert {text.get_text() for text in ax.texts} == {"#0", "#1", "0.5", "0", "-2", "-1.0e+400"}


@pytest.mark.parametrize(
    "network", [nn.maximal(100), nn.shift_register(40, 3), nn.Network(np.zeros((40, 40)), [0] * 40)]
)
def test_a_large_wiring_is_a_matrix(network, ax):
    nn.plot_wiring(network, ax=ax)
    assert np.array_equal(np.sign(ax.images[0].get_array()), np.sign(network.weights))


def test_a_wiring_too_large_for_a_matrix_is_pooled(ax):
    nn.plot_wiring(nn.shift_register(100_000, 3), ax=ax)
    assert np.diag(ax.images[0].get_array()).all()


def test_periods_show_the_medians(ax):
    nn.plot_periods([4, 8], 5, seed=0, ax=ax)
    assert np.array_equal(ax.lines[1].get_ydata(), np.median(nn.permuted_periods([4, 8], 5, 0), 1))


def test_perceptron_cycles_leave_no_phase_out(ax):
    phases = np.arange(50) / 50
    nn.plot_perceptron_cycles(64, 1, phases, seed=0, max_ticks=300, ax=ax)
    assert sorted(np.concatenate([line.get_xdata() for line in ax.lines[1:]])) == phases.tolist()


def test_the_simulated_field_lies_on_equation_7(ax):
    _, predicted, simulated = nn.plot_perceptron_field(512, 2, 0.3, ax=ax).lines
    expected = predicted.get_ydata()[simulated.get_xdata()]
    assert np.allclose(simulated.get_ydata(), expected, 0, 0.02)
    with pytest.raises(ValueError, match="no branch k = 9"):
        nn.plot_perceptron_field(512, 2, 0.3, k=9, ax=ax)


def test_simulated_frequencies_lie_on_the_branches(ax):
    dots = nn.plot_perceptron_branches(1024, 5, [0.2], 2, ax=ax).lines[-1].get_ydata()
    assert np.allclose(dots, [float(nn.perceptron_branch(5, 0.2, k)) for k in (5, 6)], 0, 0.01)


def test_locked_periods_leave_no_phase_out(ax):
    phases = np.arange(20) / 20
    predicted, *simulated = nn.plot_locked_periods(64, 1, phases, seed=0, ax=ax).lines
    assert sorted(np.concatenate([line.get_xdata() for line in simulated])) == phases.tolist()
    assert predicted.get_ydata()[2] == simulated[0].get_ydata()[2] == 60


def test_without_matplotlib_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"nnbitgen\[plot\]"):
        nn.plot_periods()
