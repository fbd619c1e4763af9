"""The records start on the cycles that were tested, in any network that holds them."""

import json
import pickle
from pathlib import Path

import pytest

from nnbitgen import networks as nn
from nnbitgen.networks._inputs import bits_of, number_of
from nnbitgen.networks._parts import LEG_TICKS

# Written by version 0.2.0. Never write it again: every later release must open it.
KEPT = Path(__file__).parent / "data" / "cycle_parts.json"
STARTS_OF_KEPT = [3084985121379441, 2934951142129652, 3283658919363551]


def cycle_parts(network):
    first = 0
    for part in network._parts:
        if part.kind == "cycle":
            inside = slice(first, first + part.n)
            alone = nn.Network(network.weights[inside, inside], network.thresholds[inside])
            yield part, inside, alone
        first += part.neurons


@pytest.mark.parametrize("name", nn.records.__all__)
def test_the_waypoints_go_round_the_cycle(name):
    for part, _, alone in cycle_parts(getattr(nn.records, name)()):
        x, walked = bits_of(part.waypoints[0], part.n), []
        for tick in range(0, part.period, LEG_TICKS):
            walked.append(number_of(x))
            x = alone.step(x, min(LEG_TICKS, part.period - tick))
        assert (*walked, number_of(x)) == (*part.waypoints, part.waypoints[0])


def test_each_part_of_a_larger_network_starts_on_its_cycle_at_a_tick_of_its_own():
    network = nn.copies(nn.combine(nn.shift_register(5, 2), nn.records.crush_52()), 2)
    x, parts = network.start(1), list(cycle_parts(network))
    assert [alone.cycle(x[inside]) for _, inside, alone in parts] == [
        (0, period) for period in (1_575_101, 4_189_627) * 2
    ]
    assert len({x[inside].tobytes() for _, inside, _ in parts}) == 4


def test_the_start_lasts_through_files_and_pickles(tmp_path):
    network = nn.records.crush_52()
    nn.save(network, tmp_path / "a.json")
    for opened in nn.load(KEPT), nn.load(tmp_path / "a.json"), pickle.loads(pickle.dumps(network)):
        assert opened == network
        assert [number_of(opened.start(seed)) for seed in range(3)] == STARTS_OF_KEPT


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"period": 0}, "period must be at least 1"),
        ({"period": 2**21 + 1}, "a waypoint for every 1,048,576 ticks"),
        ({"waypoints": 7}, "a waypoint for every"),
        ({"waypoints": [0, -1]}, "a waypoint must be at least 0"),
        ({"waypoints": [0, "1/2"]}, "a waypoint must be an integer"),
        ({"waypoints": [0, 2**24]}, "more bits than its part's 24 neurons"),
        ({"kind": "free"}, "just the keys kind, n, m, warm_up$"),
    ],
)
def test_a_damaged_part_is_refused(change, message, tmp_path):
    document = json.loads(KEPT.read_text())
    document["parts"][0] |= change
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match=message):
        nn.load(tmp_path / "a.json")
