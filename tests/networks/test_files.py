import json
import os
import pickle
import pickletools
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from nnbitgen import networks as nn

# Written by version 0.1.0. Never write these again: every later release must open them.
KEPT = Path(__file__).parent / "data" / "version_1.json"
KEPT_PICKLE = KEPT.with_suffix(".pickle")


def every_feature():
    odd = nn.Network([[Fraction(1, 3), -(2**70)], [2**2100, 0.1]], [0.25, -(2**53) - 1], [1, 0])
    return nn.copies(nn.combine(nn.shift_register(3, 2), nn.embed([1, 2, 3, 0]), odd), 2)


@pytest.mark.parametrize(
    "opened", [lambda: nn.load(KEPT), lambda: pickle.loads(KEPT_PICKLE.read_bytes())]
)
def test_what_the_first_release_saved_opens_whole(opened):
    network, bits = opened(), [1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1, 0]
    assert network == every_feature()
    assert np.array_equal(network.start_from(bits), every_feature().start_from(bits))


def test_every_kind_of_object_that_the_first_release_pickled_opens_whole():
    kept = pickle.loads(KEPT.with_name("everything_0.1.0.pickle").read_bytes())
    assert all(item is getattr(nn, name) for name, item in kept.pop("names").items())
    assert all(type(item) is getattr(nn, name) for name, item in kept.items())
    assert kept["Census"].periods.tolist() == kept["Network"].cycles().periods.tolist()
    assert kept["Network"].cycle(kept["Cycle"].state) == (0, kept["Cycle"].period)
    perceptron = kept["Perceptron"]
    assert perceptron.network == nn.Perceptron.single_mode(16, 1, 0.1).network
    assert perceptron.spectrum(perceptron.start(1)).peak == kept["Spectrum"].peak


def test_a_new_pickle_names_only_public_modules():
    kept = pickle.loads(KEPT.with_name("everything_0.1.0.pickle").read_bytes())
    functions = [getattr(nn, name) for name in nn.__all__ if callable(getattr(nn, name))]
    everything = [kept, functions, nn.thesis.xor_parity_40, nn.Network.from_synapses]
    named = {item for _, item, _ in pickletools.genops(pickle.dumps(everything, 4))}
    modules = {item for item in named if isinstance(item, str) and item.startswith("nnbitgen")}
    assert modules == {"nnbitgen.network", "nnbitgen.networks", "nnbitgen.networks.thesis"}


def test_a_pickle_of_the_second_release_opens_whole():
    network = pickle.loads(KEPT.with_name("network_0.2.0.pickle").read_bytes())
    assert network == every_feature()
    assert np.array_equal(network.start(1), every_feature().start(1))


@pytest.mark.parametrize(
    "network",
    [
        every_feature(),
        nn.maximal(100),
        nn.thesis.permuted_maximal_37(),
        nn.thesis.xor_parity_40(),
        nn.Network([[0]], [0]),
        nn.Network([[-(10**5000)]], [Fraction(1, 10**5000)]),
    ],
)
def test_round_trip(network, tmp_path):
    nn.save(network, tmp_path / "a.json")
    opened = nn.load(str(tmp_path / "a.json"))
    assert opened == network
    assert np.array_equal(opened.start(1), network.start(1))


def test_a_reader_that_has_only_doubles_loses_nothing(tmp_path):
    nn.save(nn.maximal(100), path := tmp_path / "a.json")
    path.write_text(json.dumps(json.loads(path.read_text(), parse_int=lambda s: int(float(s)))))
    assert nn.load(path) == nn.maximal(100)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows(encoding, tmp_path):
    (path := tmp_path / "a.json").write_text(KEPT.read_text(), encoding, newline="\r\n")
    assert nn.load(path) == every_feature()


def test_whole_numbers_written_with_a_point(tmp_path):
    document = json.loads(KEPT.read_text(), parse_int=float)
    (path := tmp_path / "a.json").write_text(json.dumps(document))
    assert nn.load(path) == every_feature()


def test_a_typed_decimal_is_exact(tmp_path):
    nn.save(nn.Network([[7]], [1]), path := tmp_path / "a.json")
    path.write_text(path.read_text().replace("[7]", "[0.30000000000000000000001]"))
    assert nn.load(path).weights[0, 0] == Fraction(3, 10) + Fraction(1, 10**23)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("{")
        raise OSError("no space")

    nn.save(nn.maximal(2), path := tmp_path / "a.json")
    nn.save(nn.maximal(3), path)
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        nn.save(nn.maximal(4), path)
    with pytest.raises(TypeError, match="must be a Network"):
        nn.save(path, nn.maximal(4))
    assert nn.load(path) == nn.maximal(3)
    assert os.listdir(tmp_path) == ["a.json"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\n}\n", "", "not valid JSON"),
        pytest.param("{\n", "[" * 100_000, "not valid JSON", id="deep"),
        ("nnbitgen.network", "other", '"format"'),
        ('"version": 1', '"version": 2', "version 2, and this release reads only 1"),
        ('"version": 1', '"version": true', "version True"),
        ('"version": 1', '"version": 1, "version": 1', "'version' twice"),
        ('"version": 1', '"version": 1, "biases": []', "unknown key 'biases'"),
        ('"visible"', '"shown"', 'no list "visible"'),
        ('"visible": [', '"visible": [99, ', "visible must hold indices"),
        ('"targets": [', '"targets": [0, ', "one length"),
        ('"targets": [0', '"targets": [true', "indices of neurons, not a bool"),
        ('"thresholds": [', '"thresholds": [0, ', "its parts have"),
        ('"1/3"', '"1/0"', "denominator is zero"),
        ('"1/3"', '"one"', "weights must hold numbers, not 'one'"),
        ('"1/3"', "null", "weights must hold numbers, not None"),
        ('"1/3"', "NaN", "finite"),
        ('"1/3"', "1e999999999", "exponents"),
        ('"1/3"', "1e99999999999999999999999", "exponent is out of range"),
        ('"free"', '"core_31"', "n must be at least 31"),
        ('"register"', '"spiking"', "unknown kind 'spiking'"),
        ('"n": 3, "m": 2', '"n": 3, "m": 3', "m must be at most 2"),
        ('"embedding", "n": 2', '"embedding", "n": 99', "n must be at most 20"),
        ('"warm_up": 2', '"warm_up": 99999999999', "warm_up must be at most"),
        (', "warm_up": 2', "", "just the keys"),
    ],
)
def test_a_damaged_file(old, new, message, tmp_path):
    (path := tmp_path / "a.json").write_text(KEPT.read_text().replace(old, new, 1))
    with pytest.raises(ValueError, match=f"cannot load .*a.json: .*{message}"):
        nn.load(path)
