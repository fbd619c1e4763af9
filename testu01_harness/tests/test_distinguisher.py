import io

import numpy as np
import pytest
from scipy.stats import binomtest

import nnbitgen
from nnbitgen import networks
from nnbitgen.distinguisher import separable_chance, separate
from nnbitgen.sources import classes_in, open_source
from testu01_harness import HarnessError, View, run
from testu01_harness.distinguisher import SIZES_PER_TEST, StateReader


def sizes_caught(result):
    return [int(statistic.name.rpartition(" ")[2]) for statistic in result.failures]


def assert_caught(network, **options):
    n = len(network)
    result = run("distinguisher", network, seed=1, tests=[-(-n // SIZES_PER_TEST)], **options)
    assert result.verdict == "fail"
    assert n in sizes_caught(result)


def permuted_maximal(n):
    return networks.permuted(networks.maximal(n), np.random.default_rng(n).permutation(n))


def orthogonal(n):
    return networks.orthogonal(n, seed=n)


@pytest.mark.parametrize("n", [2, 17, 58, 100])
@pytest.mark.parametrize(
    "family", [networks.maximal, networks.orlitsky, networks.arimoto, permuted_maximal, orthogonal]
)
def test_fully_visible_networks_are_caught(family, n):
    assert_caught(family(n))


def test_a_shift_register_is_caught_when_its_helpers_show():
    assert_caught(networks.shift_register(31, 3))


def test_a_network_is_caught_in_a_split_run():
    assert_caught(orthogonal(40), jobs=2)


def test_a_network_that_stands_still_is_caught():
    assert_caught(networks.Network(np.eye(40, dtype=int), [1] * 40))


def test_the_whole_battery_keeps_its_place_and_names_the_size():
    result = run("distinguisher", orthogonal(61), seed=1)
    assert len(result.results) == 128
    assert sizes_caught(result) == [61, 122]  # two states together are a state of 122 neurons


@pytest.mark.parametrize("name", [*classes_in(nnbitgen), "PCG64"])
def test_generators_with_hidden_neurons_pass(name):
    result = run("distinguisher", name, seed=1)
    assert result.verdict == "pass"
    assert [statistic.p for statistic in result.results] == [1.0] * 128


@pytest.mark.parametrize(("n", "trials"), [(20, 400), (50, 200), (100, 100)])
@pytest.mark.parametrize("excess", [-8, 2, 12])
def test_random_data_is_separable_as_often_as_cover_says(n, trials, excess):
    samples = 2 * n + excess
    reader = StateReader(View().blocks(open_source("PCG64", seed=samples)))
    sequences = (reader.sequence(n, samples) for _ in range(trials))
    count = sum(separate(bits[:-1].reshape(-1, n), bits[n::n]).separable for bits in sequences)
    assert binomtest(count, trials, separable_chance(samples, n)).pvalue > 0.001


def test_a_resumed_run_keeps_its_place(tmp_path):
    options = {"seed": 1, "tests": [1, 2], "checkpoint": tmp_path / "run.json"}
    with pytest.raises(ZeroDivisionError):
        run("distinguisher", orthogonal(29), progress=lambda done, _: 1 / (done - 1), **options)
    assert 29 in sizes_caught(run("distinguisher", orthogonal(29), **options))


def test_input_that_ends_early_is_no_pass():
    with pytest.raises(HarnessError, match="ended early"):
        run("distinguisher", io.BytesIO(np.random.default_rng(1).bytes(4096)))
