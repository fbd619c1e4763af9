"""Sources, split runs, checkpoints and errors, from Python."""

import dataclasses
import io
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from nnbitgen import networks
from testu01_harness import HarnessError, View, run
from testu01_harness.batteries import BATTERIES


def quick(source="PCG64", seed=1, **options):
    return run("alphabit", source, seed, bits=2**14, **options)


def interrupt_after(count, **options):
    def progress(done, total):
        if done == count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(progress=progress, **options)


def counts_shown(**options):
    counts = []
    return quick(progress=lambda done, total: counts.append(done), **options), counts


def assert_no_child_is_left():
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def test_every_way_to_name_a_stream_gives_the_same_results():
    class Local(np.random.PCG64):
        pass

    expected = quick().results
    assert quick(np.random.PCG64).results == expected
    assert quick(Local).results == expected
    assert quick(np.random.PCG64(1), None).results == expected
    assert quick(io.BytesIO(np.random.PCG64(1).random_raw(2**14)), None).results == expected
    assert quick(seed=2).results != expected


def test_a_fresh_seed_is_reported_and_repeats_the_run():
    result = quick("randomgen.Xoshiro256", None)
    assert quick("randomgen.Xoshiro256", result.seed) == result


def test_testu01_prints_nothing(capfd):
    quick()
    assert capfd.readouterr() == ("", "")


def test_results_do_not_depend_on_the_number_of_jobs(cache):
    assert quick(jobs=1) == quick(jobs=4)
    assert list(cache.iterdir()) == []
    assert_no_child_is_left()


@pytest.mark.parametrize("view", [View(), View(interleave=3, streams="jumped", reverse=True)])
def test_test_k_reads_the_kth_child(view):
    split = quick(jobs=2, view=view).results
    for k, child in enumerate(np.random.PCG64(1).spawn(3), 1):
        alone = quick(child, None, tests=[k], view=view).results
        assert alone == tuple(each for each in split if each.test == k)


def test_resumes_by_default(cache):
    interrupt_after(4, jobs=2)
    assert_no_child_is_left()
    quick(jobs=1, tests=[1])  # a shorter run in between leaves the file alone
    result, counts = counts_shown(jobs=3)
    assert counts == [4, 5, 6, 7, 8, 9]
    assert list(cache.iterdir()) == []
    assert result == quick(jobs=1)


def test_a_changed_generator_of_the_same_name_starts_afresh():
    interrupt_after(4, jobs=1, source=lambda seed: np.random.PCG64(seed))
    _, counts = counts_shown(jobs=1, source=lambda seed: np.random.SFC64(seed))
    assert counts[0] == 0


@pytest.mark.parametrize("jobs", [None, 2])
def test_a_named_checkpoint_is_kept(tmp_path, jobs):
    options = {"jobs": jobs, "checkpoint": tmp_path / "run.json"}
    first = quick(**options)
    assert counts_shown(**options) == (first, [9])


@pytest.mark.parametrize("done", [1, 5])
@pytest.mark.parametrize(
    "source", [lambda: np.random.PCG64(1), lambda: io.BytesIO(np.random.PCG64(1).random_raw(2**14))]
)
def test_one_stream_resumes_where_it_stopped(tmp_path, source, done):
    options = {"seed": None, "checkpoint": tmp_path / "run.json"}
    interrupt_after(done, source=source(), **options)
    result, counts = counts_shown(source=source(), **options)
    assert (result.results, counts[0]) == (quick().results, done)


def test_one_stream_resumes_with_a_rerun_still_to_come(tmp_path):
    # Rabbit's first test is often suspect.
    options = {"bits": 512, "tests": range(1, 8)}
    results = (run("rabbit", "PCG64", seed, **options) for seed in range(200))
    unbroken = next(result for result in results if result.results[0].reruns)
    options |= {"seed": unbroken.seed, "checkpoint": tmp_path / "run.json"}
    with pytest.raises(ZeroDivisionError):
        run("rabbit", "PCG64", progress=lambda done, total: 1 / (done - 3), **options)
    assert run("rabbit", "PCG64", **options) == unbroken


def test_one_stream_resumes_only_the_same_tests(tmp_path):
    quick(tests=[2, 3], checkpoint=tmp_path / "run.json")
    with pytest.raises(ValueError, match="another series of tests"):
        quick(tests=[1, 2, 3], checkpoint=tmp_path / "run.json")


@pytest.mark.parametrize(("name", "jobs"), [("0.1.0", 1), ("0.2.0", None)])
def test_stored_checkpoints_resume(tmp_path, name, jobs):
    path = shutil.copy(Path(__file__).parent / "data" / f"checkpoint-{name}.json", tmp_path)
    result, counts = counts_shown(jobs=jobs, checkpoint=path)
    assert counts[0] == 4
    assert [s.p for s in result.results] == pytest.approx([s.p for s in quick(jobs=jobs).results])


@pytest.mark.parametrize("jobs", [None, 1, 4])
def test_stop_at_failure(jobs):
    register = networks.shift_register(7, 1).with_visible([0])
    whole = quick(register, jobs=jobs)
    first = whole.failures[0].test
    assert 1 < first < 9
    stopped = quick(register, jobs=jobs, stop_at_failure=True)
    assert stopped.results == tuple(each for each in whole.results if each.test <= first)
    assert (stopped.stopped, whole.stopped) == (True, False)
    assert str(stopped).endswith("the later tests were not run")
    assert quick(jobs=jobs, stop_at_failure=True) == quick(jobs=jobs)
    assert_no_child_is_left()


def test_a_chosen_start():
    network = networks.orthogonal(61, 1)
    start = network.start(7)
    result = quick(network, None, start=start)
    assert result.results == quick(network, 7).results
    assert (result.seed, result.start) == (None, "".join(map(str, start)))


@pytest.mark.parametrize("jobs", [None, 2])
def test_laps_are_counted(jobs):
    register = networks.shift_register(13, 1).with_visible([0])
    period = register.cycle(register.start(1)).period
    result = run("alphabit", register, 1, bits=2**16, tests=[1, 2], jobs=jobs)
    runs = sum(1 + len(each.reruns) for each in result.results)
    assert result.laps == pytest.approx(runs * 2**16 / period, rel=0.05)
    assert "laps of the source's cycle" in str(result)
    assert quick(jobs=jobs).laps is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"seed": 2}, "seed"), ({"source": "SFC64"}, "stream"), ({"view": View(lane=1)}, "view")],
)
def test_the_checkpoint_of_another_run_is_refused(tmp_path, change, cause):
    path = tmp_path / "run.json"
    quick(jobs=1, tests=[1], checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"another {cause}"):
        quick(jobs=1, checkpoint=path, **change)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [b"notes", b"[]", b'{"run": {', b"\xff\x00"])
def test_another_file_is_not_overwritten(tmp_path, content):
    path = tmp_path / "notes"
    path.write_bytes(content)
    with pytest.raises(ValueError, match="not a checkpoint"):
        quick(jobs=1, checkpoint=path)
    assert path.read_bytes() == content


def test_an_unwritable_checkpoint_is_refused(tmp_path):
    with pytest.raises(OSError, match="cannot write the checkpoint"):
        quick(jobs=1, checkpoint=tmp_path / "missing" / "run.json")


def test_input_that_is_just_long_enough_and_one_value_shorter():
    data = np.random.default_rng(1).bytes(4 * 513)
    options = {"bits": 32 * 513, "tests": [1]}
    assert len(run("alphabit", io.BytesIO(data), **options).results) == 1
    with pytest.raises(HarnessError, match=r"test 1 of alphabit.*ended early, after 512 values"):
        run("alphabit", io.BytesIO(data[:-1]), **options)


def test_testu01_calling_exit_is_an_error(monkeypatch):
    unchecked = dataclasses.replace(BATTERIES["rabbit"], bits=range(1000))
    monkeypatch.setitem(BATTERIES, "rabbit", unchecked)
    with pytest.raises(HarnessError, match=r"TestU01 called exit\(1\).*nb < 500"):
        run("rabbit", "PCG64", 1, bits=100)


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "ended by signal 9"),
        (lambda: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_mishap_in_a_worker_is_an_error(mishap, message):
    class Faulty:
        def read(self, size):
            return mishap() if size else b""

    with pytest.raises(HarnessError, match=message):
        quick(Faulty(), None)
    assert_no_child_is_left()


def test_no_statistics_is_no_pass():
    with pytest.raises(HarnessError, match="needs more bits"):
        run("rabbit", "PCG64", 1, bits=512, tests=[23])


@pytest.mark.parametrize(
    ("battery", "options", "message"),
    [
        ("diehard", {}, "unknown battery"),
        ("smallcrush", {"tests": [0]}, "tests 1 to 10"),
        ("smallcrush", {"tests": range(1, 10**18)}, "no test 11"),
        ("smallcrush", {"tests": []}, "empty"),
        ("smallcrush", {"bits": 2**20}, "fixed sample sizes"),
        ("rabbit", {"bits": 511}, "bits must be from 512"),
        ("rabbit", {"bits": 2**50}, "bits must be from 512"),
        ("smallcrush", {"jobs": 0}, "at least 1"),
        ("smallcrush", {"start": [0, 1]}, "only a network takes a start"),
        ("smallcrush", {"source": io.BytesIO(), "jobs": 2}, "cannot be split"),
    ],
)
def test_bad_options(battery, options, message):
    with pytest.raises(ValueError, match=message):
        run(battery, **{"source": "PCG64", **options})
