"""The rule for reruns and failures, on a battery whose p-values are scripted."""

import dataclasses
import json
import math

import pytest

from testu01_harness import run
from testu01_harness.batteries import BATTERIES, Battery


@pytest.fixture
def scripted(monkeypatch):
    def run_script(*runs, two_sided=True):
        def start(blocks, bits, position):
            script = iter(runs)
            return lambda test: ([(f"statistic {i}", p) for i, p in enumerate(next(script))], 0)

        monkeypatch.setitem(BATTERIES, "scripted", Battery("scripted", 1, start, None, two_sided))
        return run("scripted", "PCG64", 1)

    return run_script


@pytest.mark.parametrize(
    ("p_values", "status"),
    [
        ([0.5], "pass"),
        ([0.001], "pass"),
        ([0.999], "pass"),
        ([0.0009, 0.5], "cleared"),
        ([0.9991, 0.5], "cleared"),
        ([2e-10, 0.0009, 0.5], "cleared"),
        ([0.0009, 0.9991, 0.0009], "fail"),
        ([0.0009, 1e-11], "fail"),
        ([1e-11], "fail"),
        ([1 - 1e-11], "fail"),
        ([0.0], "fail"),
        ([1.0], "fail"),
    ],
)
def test_rule(scripted, p_values, status):
    result = scripted(*([p] for p in p_values), [0.123])
    (statistic,) = result.results
    assert [statistic.p, *statistic.reruns] == p_values
    assert statistic.status == status
    assert result.verdict == ("fail" if status == "fail" else "pass")


def test_it_is_the_same_statistic_that_must_stay_suspect(scripted):
    result = scripted([1e-4, 0.5], [0.5, 1e-4], [1e-4, 1e-4])
    assert [each.status for each in result.results] == ["cleared", "pass"]


def test_a_rerun_can_fail_another_statistic(scripted):
    assert [each.status for each in scripted([1e-4, 0.5], [0.5, 0]).results] == ["cleared", "fail"]


def test_a_rerun_that_loses_a_statistic_fails(scripted):
    assert scripted([0.5, 1e-4], [0.5]).verdict == "fail"


def test_one_sided_battery(scripted):
    assert scripted([1.0], two_sided=False).verdict == "pass"
    assert scripted([0.0], two_sided=False).verdict == "fail"


def test_undefined_p_value_fails_and_is_valid_json(scripted):
    report = json.loads(json.dumps(scripted([math.nan]).to_dict(), allow_nan=False))
    assert (report["verdict"], report["results"][0]["p"]) == ("fail", None)


def test_table(scripted):
    assert str(scripted([0.25, 0.9999, 0.0], [0.5, 0.5, 1e-20])).splitlines() == [
        "scripted: PCG64, seed 1, both halves, one stream",
        "",
        "test  statistic    p-value",
        "   1  statistic 0  0.2500",
        "   1  statistic 1  1 - 1.0e-04  cleared (run again: 0.5000)",
        "   1  statistic 2  0            FAIL (run again: 1.0e-20)",
        "",
        "FAIL: 1 of 3 statistics failed; 1 suspect, and cleared on fresh data",
    ]


@pytest.mark.parametrize(("laps", "data"), [(0.9, "fresh data"), (1.1, "the same cycle again")])
def test_a_rerun_past_the_first_lap_is_not_called_fresh(scripted, laps, data):
    table = str(dataclasses.replace(scripted([1e-4], [0.5]), laps=laps))
    assert table.endswith(f"cleared on {data}")
    assert f"read {laps} laps" in table
