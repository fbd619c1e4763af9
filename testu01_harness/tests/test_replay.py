"""A replayed lap gives the very words of the network."""

import dataclasses

import numpy as np
import pytest

from nnbitgen import networks as nn
from nnbitgen.generators import NetworkRun
from testu01_harness import HarnessError, View, run
from testu01_harness.batteries import BATTERIES
from testu01_harness.replay import BLOCK_WORDS, Course, Replay, Track, parts_of

WORDS = 3 * BLOCK_WORDS + 5
CORE = nn.permuted(nn.maximal(9), [3, 8, 0, 5, 1, 7, 2, 4, 6])
SHORT, LONG = nn.shift_register(7, 1), nn.shift_register(31, 3)
# For each, which of its parts have cycles short enough to replay.
NETWORKS = {
    "one visible": (nn.parity(CORE, range(3)), [True]),
    "all visible, with a transient": (nn.orthogonal(21, 3), [True]),
    "a lap of whole words": (nn.maximal(8), [True]),
    "a lap longer than a block": (nn.shift_register(20, 3).with_visible([0]), [True]),
    "combined": (nn.combine(SHORT, CORE, nn.orthogonal(12, 1)), [True] * 3),
    "combined with a long part": (nn.combine(LONG, CORE), [False, True]),
    "only long parts": (nn.combine(LONG, nn.shift_register(29, 2)), [False, False]),
    "nested": (nn.combine(nn.combine(SHORT, CORE), SHORT), [True, True]),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_the_words_are_the_networks(name):
    network, replayed = NETWORKS[name]
    # Not a valid start, so that helpers and gadgets begin in disorder.
    start = np.random.default_rng(1).integers(2, size=len(network), dtype=np.int8)
    course = Course(network, start, 2**20 + 64)
    assert [track.orbit is not None for track in course.tracks] == replayed
    replay = course.source().start()
    words = np.concatenate([replay.random_raw(size) for size in (0, 3, BLOCK_WORDS, WORDS)])
    bits = network.run(start, -(-64 * len(words) // len(network.visible))).ravel()
    assert words.tobytes() == np.packbits(bits[: 64 * len(words)], bitorder="little").tobytes()


def test_the_period_of_a_combination_is_that_of_the_whole():
    network = nn.combine(SHORT, CORE, nn.shift_register(3, 1))
    start = network.start(1)
    period = network.cycle(start).period
    assert Course(network, start, 10**4).orbit.period == period
    for look_ahead in 10**4, 10:  # with 10, two parts are not known until they come round
        replay = Replay(NetworkRun(network, start=start), look_ahead)
        replay.random_raw(WORDS)
        assert replay.lap == period / 64


def test_only_a_true_combination_is_taken_apart():
    network = nn.combine(SHORT, CORE)
    assert parts_of(network) == [SHORT.with_visible([0]), CORE.with_visible([0])]
    for change in (0, 12), (12, 0), (3, len(network) - 1), (len(network) - 2, 4):
        weights = network.weights.copy()
        weights[change] += 1
        assert parts_of(nn.Network(weights, network.thresholds, network.visible)) == []
    assert parts_of(network.with_visible([0])) == parts_of(nn.parity(CORE, [0, 5])) == []


@pytest.mark.parametrize("options", [{}, {"jobs": 1}, {"view": View(lane=3, reverse=True)}])
def test_a_battery_replays_with_the_same_p_values(monkeypatch, options):
    network = nn.parity(nn.shift_register(20, 3), [0, 5, 11])
    options = {"tests": [1, 9], "bits": 2**21, **options}
    ticked = run("alphabit", network, 1, **options)
    eager = dataclasses.replace(BATTERIES["alphabit"], look_ahead=2**20)
    monkeypatch.setitem(BATTERIES, "alphabit", eager)
    assert run("alphabit", network, 1, **options).results == ticked.results
    monkeypatch.setattr(Track, "replayed", lambda self: 1 / 0)
    with pytest.raises(HarnessError, match="ZeroDivisionError"):
        run("alphabit", network, 1, **options)
