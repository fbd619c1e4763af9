"""The cycles that the generators stay on: their waypoints, and their exact lengths."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import nnbitgen
from generators.helpers import THESIS, at
from nnbitgen.generators import _orthogonal, _permuted_maximal
from nnbitgen.generators._placement import stored
from nnbitgen.networks import maximal, orthogonal, permuted, thesis
from nnbitgen.networks._cores import WAYPOINT_SPACING, waypoints_31
from nnbitgen.networks._inputs import bits_of

PERIODS = {
    nnbitgen.PermutedMaximal37: [3, 53, 727, 1093],
    nnbitgen.CombinedShiftRegister75: [23, 89, 31, 601, 1801, 233, 1103, 2089],
    nnbitgen.XorParity40: [7, 31, 151, 23, 4637],
    nnbitgen.Orthogonal66: [17, 9100787],
    nnbitgen.ManyVisible1184: [2, 2, 2, 3, 53, 727, 1093],
}


def test_each_waypoint_of_the_37_neurons_leads_to_the_next():
    waypoints = waypoints_31()
    assert waypoints[0] == 0
    later = _permuted_maximal.walk(waypoints[:-1], WAYPOINT_SPACING)
    np.testing.assert_array_equal(later, waypoints[1:])


def test_each_waypoint_of_the_66_neurons_leads_to_the_next():
    waypoints = stored("orthogonal_waypoints")
    np.testing.assert_array_equal(_orthogonal.walk(waypoints[:-1], 1)[0], waypoints[1:])


@pytest.mark.parametrize(
    ("waypoints", "core", "ticks"),
    [
        (waypoints_31(), permuted(maximal(31), thesis.PERMUTATION_31), 2_021_490_384),
        (stored("orthogonal_waypoints"), orthogonal(60, 3, precision=13), 309_426_758),
    ],
)
def test_half_way_round_the_core_is_its_own_complement(waypoints, core, ticks):
    waypoints = waypoints.tolist()
    leg, rest = divmod(ticks // 2, WAYPOINT_SPACING)
    half_way = core.step(bits_of(waypoints[leg], len(core)), rest)
    np.testing.assert_array_equal(half_way, 1 - bits_of(waypoints[0], len(core)))


def test_the_40_neurons_core_is_on_a_cycle_that_passes():
    core = permuted(maximal(20), thesis.PERMUTATION_20)
    for seed in range(5):
        _, x = nnbitgen.XorParity40(seed).to_network()
        assert core.cycle(x[17:37]) == (0, 106_651)


def test_the_orthogonal_weights_are_orthogonal():
    weights = stored("orthogonal_weights") / 2**13
    assert abs(weights @ weights.T - np.eye(60)).max() < 3e-4


def test_the_census_finds_a_short_cycle_that_seeding_avoids():
    path = Path(__file__).parents[2] / "tools" / "orthogonal_cycles.py"
    if not path.parent.exists():
        pytest.skip("the source distribution has no tools")
    tool = runpy.run_path(path)
    core, start = orthogonal(60, 3, precision=13), 0xF2A602E796833FB
    loops = tool["follow"](core, [start, start ^ (2**60 - 1)])
    assert [loop[:2] for loop in loops] == [(618_513, True)] * 2
    assert core.cycle(bits_of(start, 60)) == (0, 2 * 618_513)


@pytest.mark.parametrize("cls", THESIS)
def test_the_period_is_exact(cls):
    assert cls.period == np.prod(PERIODS[cls], dtype=object)
    words = cls(0).random_raw(20)
    # These are drawn across the end of the period, not skipped to.
    np.testing.assert_array_equal(cls(0).advance(cls.period - 1000).random_raw(1020)[1000:], words)
    for prime in PERIODS[cls]:
        assert not np.array_equal(cls(0).advance(cls.period // prime).random_raw(20), words)


@pytest.mark.parametrize("cls", THESIS)
def test_a_position_off_the_cycle_is_refused(cls):
    generator = cls(0)
    before = generator.state
    for position, error in [
        (-1, ValueError),
        (generator._cycle.ticks, ValueError),
        (1.0, TypeError),
    ]:
        with pytest.raises(error, match="position"):
            generator.state = before | {"state": {"position": position}}
    assert generator.state == before


def test_the_40_neurons_bits_are_related_as_documented():
    bits = [at(nnbitgen.XorParity40, t).random_raw(99) for t in (0, 32_767, 106_651, 139_418)]
    assert not np.bitwise_xor.reduce(bits).any()
