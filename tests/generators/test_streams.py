"""The known answers of each generator, and that its words are its network's, on every back end."""

from pathlib import Path

import numpy as np
import pytest

import nnbitgen
from generators.helpers import THESIS, at, network_words, position_of
from nnbitgen.networks import orthogonal, parity, thesis
from nnbitgen.networks._cores import WAYPOINT_SPACING
from nnbitgen.networks.neural_lane import neural_lane

LINES = Path(__file__).with_name("known_answers.txt").read_text().splitlines()
NETWORKS = {
    nnbitgen.PermutedMaximal37: thesis.permuted_maximal_37,
    nnbitgen.CombinedShiftRegister75: thesis.combined_shift_register_75,
    nnbitgen.XorParity40: thesis.xor_parity_40,
    nnbitgen.Orthogonal66: lambda: parity(orthogonal(60, 3, precision=13), range(5)),
    nnbitgen.ManyVisible1184: thesis.many_visible_1184,
}


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_known_answers(line):
    name, lineage, skip, *words = line.split()
    seed, *children = map(int, lineage.split("/"))
    generator = getattr(nnbitgen, name)(seed)
    for child in children:
        generator = generator.spawn(child + 1)[child]
    generator = generator.jumped() if skip == "jump" else generator.advance(int(skip))
    assert [f"{word:016x}" for word in generator.random_raw(2)] == words


@pytest.mark.parametrize(
    ("cls", "position"),
    [
        (nnbitgen.PermutedMaximal37, 232_011_473),
        (nnbitgen.CombinedShiftRegister75, 6_565_886_074_304_615_597),
        (nnbitgen.XorParity40, 2_533_923_287),
        (nnbitgen.Orthogonal66, 304_355_096),
    ],
)
def test_the_state_of_a_seed_never_changes(cls, position):
    assert cls(0).state["state"] == {"position": position}


def test_one_position_spreads_the_32_copies_evenly():
    generator = at(nnbitgen.ManyVisible1184, 54_514_660)
    assert generator.jumped().random_raw() == 0xBC96F043AF7D7369
    assert generator.random_raw(2).tolist() == [0x0A07D0C57F104BA7, 0xF6BC6C420C8BE3B4]
    assert generator.state["state"] == {"position": 54_514_664}


@pytest.mark.parametrize("cls", THESIS)
def test_the_network_is_the_thesis_s(cls):
    network, _ = cls(0).to_network()
    assert network == NETWORKS[cls]()
    assert cls.__name__.endswith(str(len(network)))


@pytest.mark.parametrize("cls", THESIS)
def test_the_network_gives_the_next_words_at_many_positions(cls):
    generator, rng = cls(1), np.random.default_rng(1)
    for _ in range(25):
        generator.advance(int(rng.integers(2**62)))
        generator.random_raw(rng.integers(300))
        expected = network_words(*generator.to_network(), 150)
        np.testing.assert_array_equal(generator.random_raw(150), expected)


@pytest.mark.parametrize("cls", THESIS)
def test_a_long_run_is_the_network_s(cls):
    # Long enough to leave a block of legs, and to meet the rare long prefixes of Φ.
    generator = cls(2)
    expected = network_words(*generator.to_network(), 40_000)
    sizes = [1, 127, 1000, 8, 35_001, 3863]
    np.testing.assert_array_equal(np.concatenate(list(map(generator.random_raw, sizes))), expected)


@pytest.mark.parametrize("cls", THESIS)
@pytest.mark.parametrize("before", [0, 1, 63, 64, 65, 1000])
def test_words_that_straddle_a_seam_are_the_network_s(cls, before):
    ticks = cls(0)._cycle.ticks
    for seam in (ticks, ticks // 2, 32_767, 106_651, WAYPOINT_SPACING, 64 * WAYPOINT_SPACING):
        generator = at(cls, (seam - before) % ticks)
        expected = network_words(*generator.to_network(), 600)
        np.testing.assert_array_equal(generator.random_raw(600), expected)


@pytest.mark.parametrize("cls", THESIS)
def test_the_position_counts_ticks(cls):
    generator = at(cls, 5)
    network, x = generator.to_network()
    generator.random_raw(1000)
    ticks = 64_000 // len(network.visible)
    assert position_of(generator) == 5 + ticks
    np.testing.assert_array_equal(generator.to_network()[1], network.step(x, ticks))


def test_a_jumped_copy_outlives_its_original():
    original = nnbitgen.PermutedMaximal37(0)
    copy = original.jumped()
    del original
    expected = network_words(*copy.to_network(), 10)
    np.testing.assert_array_equal(copy.random_raw(10), expected)


def test_neural_bit_gen_s_network_gives_every_eighth_word():
    generator, rng = nnbitgen.NeuralBitGen(3), np.random.default_rng(3)
    for _ in range(24):
        generator.random_raw(rng.integers(300))
        expected = network_words(*generator.to_network(), 50)
        np.testing.assert_array_equal(generator.random_raw(400)[::8], expected)


def test_a_lane_s_size():
    network, x = neural_lane(1, 1, 1)
    assert (len(network), len(x), len(network.visible)) == (525, 525, 1)
    assert len(network.synapses.weights) == 607
    assert abs(network.weights).max() == 5


@pytest.mark.parametrize(
    ("registers", "name"), [((0, 1, 1), "a"), ((1, 2**159, 1), "b"), ((1, 1, -1), "c")]
)
def test_a_lane_refuses_a_bad_register(registers, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        neural_lane(*registers)
