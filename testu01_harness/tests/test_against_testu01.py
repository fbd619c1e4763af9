"""The harness gives TestU01's own p-values, and catches generators known to be bad."""

import contextlib
import io
import itertools
import subprocess
from pathlib import Path

import numpy as np
import pytest

import linking
import nnbitgen
from testu01_harness import View, _testu01, run
from testu01_harness.batteries import BATTERIES


@pytest.fixture(scope="module")
def plain_c(tmp_path_factory):
    program = tmp_path_factory.mktemp("plain") / "plain"
    built = linking.find().build(Path(__file__).with_name("plain.c"), program)
    assert built.returncode == 0, built.stderr

    def statistics(generator, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen([program, *map(str, arguments)], bufsize=0, **pipes) as process:
            with contextlib.suppress(BrokenPipeError):
                while True:
                    process.stdin.write(generator.random_raw(8192).tobytes())
            lines = [line.split(" ", 1) for line in process.stderr.read().decode().splitlines()]
        assert process.returncode == 0
        return [(name.strip(), float.fromhex(p)) for p, name in lines]

    return statistics


def named_p_values(result):
    return [(statistic.name, statistic.p) for statistic in result.results]


def test_smallcrush_equals_plain_c(plain_c):
    result = run("smallcrush", "NeuralBitGen", 1)
    assert named_p_values(result) == plain_c(nnbitgen.NeuralBitGen(1), "smallcrush")
    assert [each.test for each in result.results] == [1, 2, 3, 4, 5, 6, 6, 7, 8, 9, *[10] * 5]
    assert result.verdict == "pass"


@pytest.mark.parametrize("battery", ["rabbit", "alphabit"])
@pytest.mark.parametrize("bits", [512, 5000, 2**20])
def test_bit_batteries_equal_plain_c(plain_c, battery, bits):
    result = run(battery, "PCG64", 2, bits=bits)
    assert named_p_values(result) == plain_c(np.random.PCG64(2), battery, bits)


def test_reruns_do_not_disturb_the_later_tests(plain_c):
    # Rabbit's first test is often suspect.
    results = (run("rabbit", "PCG64", seed, bits=512) for seed in range(200))
    result = next(result for result in results if result.results[0].reruns)
    assert named_p_values(result) == plain_c(np.random.PCG64(result.seed), "rabbit", 512)


@pytest.mark.parametrize("name", ["smallcrush", "crush", "bigcrush", "rabbit", "alphabit"])
def test_no_test_of_testu01_is_left_out(name):
    last = BATTERIES[name].tests
    feed = _testu01.Feed(iter([]))
    assert feed.run(name, last + 1, 2**20, 0) == []
    with pytest.raises(StopIteration):
        feed.run(name, last, 2**20, 0)


def test_small_lcg_fails_birthday_spacings():
    values = np.cumprod(np.full(10_000_000, 69069, np.uint32), dtype=np.uint32)
    result = run("smallcrush", io.BytesIO(values.tobytes()), tests=[1])
    assert [(each.name, each.p) for each in result.failures] == [("BirthdaySpacings", 0)]


def test_mt19937_fails_linear_complexity():
    result = run("crush", "MT19937", 1, tests=[71])
    assert result.verdict == "fail"
    assert {each.name for each in result.failures} == {"LinearComp, r = 0"}


def test_the_52_neuron_network_fails_matrix_rank(tmp_path):
    path = tmp_path / "52.json"
    nnbitgen.networks.save(nnbitgen.networks.thesis.combined_shift_register_52(), path)
    result = run("rabbit", path, 1, bits=50 * 320 * 320, tests=[11, 22])
    assert [each.name for each in result.failures] == ["MatrixRank, 320 x 320"]
    assert len(result.results) == 2


def test_a_saved_network_with_huge_weights_is_caught(tmp_path):
    nnbitgen.networks.save(nnbitgen.networks.maximal(100), tmp_path / "maximal.json")
    result = run("distinguisher", tmp_path / "maximal.json", 1, tests=[7])
    assert "Separable, n = 100" in [each.name for each in result.failures]


def test_a_fault_shows_in_the_view_that_holds_it():
    data = (np.random.PCG64(1).random_raw(2**18) & ~np.uint64(1)).tobytes()
    verdicts = {
        half: run("alphabit", io.BytesIO(data), view=View(half=half), tests=[1]).verdict
        for half in ("both", "low", "high")
    }
    assert verdicts == {"both": "fail", "low": "fail", "high": "pass"}


def test_a_test_that_gives_up_on_stuck_bits_is_a_failure():
    result = run("rabbit", io.BytesIO(bytes(2**20)), tests=[20])
    assert [each.name for each in result.failures] == ["Run of bits"] * 2


def test_a_test_that_would_never_end_is_a_failure():
    sum_collector = 62
    zeros = itertools.repeat(np.zeros(2**14, np.uint32))
    with pytest.raises(_testu01.EndlessTest):
        _testu01.Feed(zeros).run("crush", sum_collector, 0, 2**20)
    run_test = BATTERIES["crush"].start.func("crush", 2**20, zeros, None, 0)
    assert run_test(sum_collector)[0] == [("No end after 1048576 values", 0.0)]
