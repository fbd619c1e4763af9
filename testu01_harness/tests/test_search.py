"""The search, mostly by a small Alphabit so that it takes no time."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nnbitgen import networks
from testu01_harness import HarnessError, cli, run, screening, search
from testu01_harness.families import KINDS, BuiltIn

QUICK = {"battery": "alphabit", "bits": 4096}
COMMAND = "search majority --sizes 12,20 --battery alphabit --bits 4096 --confirm 1"


def quick(family="majority", sizes=(12, 20), **options):
    return search(family, sizes, **{"seeds": range(4), "confirm": 2, **QUICK, **options})


def rebuild(recipe):
    return eval(recipe, {name: getattr(networks, name) for name in networks.__all__})


def runs_done(**options):
    """How many runs were already done at the start, and how many there are."""
    counts = []
    quick(progress=lambda *count: counts.append(count), **options)
    return counts[0][0], counts[-1][1]


@pytest.fixture(scope="module")
def findings():
    return quick(jobs=1)


def test_each_row_repeats_by_the_harness(findings, tmp_path):
    findings.to_csv(tmp_path / "found.csv")
    with open(tmp_path / "found.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(int(row["neurons"]), int(row["seed"])) for row in rows] == [
        (size, seed) for size in (12, 20) for seed in range(4)
    ]
    for row in rows:
        network, start = rebuild(row["network"]), [*map(int, row["start"].replace(" ", ""))]
        assert len(network) == int(row["neurons"])
        orbit = network.cycle(start, max_ticks=4096)
        assert row["period"] == (str(orbit.period) if orbit else "")
        result = run("alphabit", network, start=start, bits=4096)
        assert result.verdict == row["verdict"]
        if row["p"]:
            assert (row["stopped_by"], float(row["p"])) in [
                (f"alphabit {each.test}: {each.name}", each.p) for each in result.failures
            ]
    assert {row["stopped_by"][:5] for row in rows} == {"", "short", "alpha"}


def test_winners_alone_are_confirmed_on_the_stated_starts(findings):
    assert findings.winners
    for each in findings.candidates:
        starts = [rebuild(each.network).start([each.seed, k]) for k in (1, 2)]
        expected = ["".join(map(str, x)) for x in starts] if each in findings.winners else []
        assert [trial.start for trial in each.confirmations] == expected
        assert each.trial.start not in expected


def test_the_findings_do_not_depend_on_the_workers(findings):
    assert quick(jobs=3) == findings


def test_the_cycle_and_then_the_screens_come_first(monkeypatch):
    def fails(battery, source, tests, **options):
        raise HarnessError(f"{battery} {tests}")

    monkeypatch.setattr(screening, "run", fails)
    options = {"battery": "crush", "screens": [7, 2], "look_ahead": 1000}
    found = search("registers", [9, 33], taps=1, seeds=[0], **options)
    assert [str(each.trial) for each in found.candidates] == [
        "fail (short cycle)",
        "error (smallcrush [7])",
    ]


def test_smallcrush_stops_a_pair_of_registers_by_their_rank():
    (pair,) = search("registers", 52, taps=2, cores=[22, 23], seeds=0).candidates
    assert pair.trial.stopped_by == "smallcrush 8: MatrixRank"
    assert pair.trial.period == (2**22 - 1) * (2**23 - 1)


@pytest.mark.parametrize("name", KINDS)
def test_a_family_has_the_sizes_asked_and_prints_its_networks(name):
    family = BuiltIn(name, None, None)
    calls = [family.candidate(31, seed) for seed in range(3)]
    assert [len(call.build()) for call in calls] == [31] * 3
    assert [rebuild(repr(call)) for call in calls] == [call.build() for call in calls]
    assert len({*map(repr, calls)}) == 3


def test_a_cyclic_permutation_has_one_cycle():
    permutation = BuiltIn("cyclic", [0], None).candidate(20, 1).arguments[1]
    visited = [0]
    for _ in range(19):
        visited.append(permutation[visited[-1]])
    assert sorted(visited) == list(range(20))


@pytest.mark.parametrize(
    ("name", "sizes", "taps", "cores", "count"),
    [
        ("permuted", range(31, 41), range(1, 11), range(29, 39), 55),
        ("registers", range(1, 102), [1], range(2, 100), 179),
        ("registers", range(1, 70), [2], range(2, 30), 1485),
        ("registers", [75], [3], range(2, 30), 394),
    ],
)
def test_the_thesis_counts_as_many_shapes(name, sizes, taps, cores, count):
    family = BuiltIn(name, list(taps), list(cores))
    shapes = [shape for size in sizes for shape in family.shapes(size)]
    assert len(shapes) == len(set(shapes)) == count


def test_a_function_of_ones_own():
    def pair(seed):
        return networks.combine(networks.shift_register(17, 3), networks.maximal(seed + 1))

    found = quick(pair, None, confirm=0)
    assert [(each.neurons, each.network) for each in found.candidates] == [
        (23 + seed, f"pair({seed})") for seed in range(4)
    ]
    assert quick(lambda n, seed: networks.maximal(n), [3]).candidates[0].network == "family(3, 0)"


@pytest.mark.parametrize(
    ("family", "cause"), [(lambda n, seed: 1 / 0, "ZeroDivision"), (lambda n, seed: 1, "a int")]
)
def test_a_faulty_function_is_named(family, cause):
    with pytest.raises(HarnessError, match=rf"family\(12, 0\): .*{cause}"):
        quick(family, jobs=1)


def test_a_table_grows_by_only_the_new_runs(findings, tmp_path):
    table = tmp_path / "found.csv"
    _, first = runs_done(table=table, seeds=range(2), confirm=1)
    total = 8 + 2 * len(findings.winners)
    assert runs_done(table=table) == (first, total)
    assert len(Path(f"{table}.journal").read_text().splitlines()) == 1 + total
    assert quick(table=table, sizes=[12], seeds=[0]) == findings


def test_a_torn_line_is_done_again(findings, tmp_path):
    table, journal = tmp_path / "found.csv", tmp_path / "found.csv.journal"
    _, total = runs_done(table=table)
    journal.write_bytes(journal.read_bytes()[:-9])
    assert runs_done(table=table) == (total - 1, total)
    assert quick(table=table) == findings


def test_a_stored_journal_resumes(tmp_path):
    shutil.copy(Path(__file__).parent / "data" / "search-0.2.0.csv.journal", tmp_path)
    done, total = runs_done(table=tmp_path / "search-0.2.0.csv", seeds=range(2))
    assert done == total >= 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"family": "cyclic"}, "family"), ({"bits": 512}, "number of bits"), ({"taps": 2}, "choice")],
)
def test_the_table_of_another_search_is_refused(tmp_path, change, cause):
    quick(table=tmp_path / "found.csv", seeds=[0], confirm=0)
    before = {path: path.read_bytes() for path in tmp_path.glob("found*")}
    with pytest.raises(ValueError, match=f"another {cause}"):
        quick(table=tmp_path / "found.csv", **change)
    assert {path: path.read_bytes() for path in tmp_path.glob("found*")} == before


def test_a_changed_function_is_refused(tmp_path):
    quick(lambda n, seed: networks.maximal(n), [4], table=tmp_path / "found.csv")
    with pytest.raises(ValueError, match="no longer the network"):
        quick(lambda n, seed: networks.orlitsky(n), [4], table=tmp_path / "found.csv")


@pytest.mark.parametrize("name", ["found.csv", "found.csv.journal"])
@pytest.mark.parametrize("content", ["notes", "[]\n", "1\n2\n"])
def test_another_file_is_not_overwritten(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match="a search's"):
        quick(table=tmp_path / "found.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: content}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "lcg"}, "unknown family"),
        ({"sizes": None}, "needs sizes"),
        ({"sizes": [3]}, "no network of these sizes"),
        ({"sizes": range(10**18)}, "sizes must be from 1"),
        ({"seeds": range(10**18)}, "seeds must hold"),
        ({"seeds": []}, "seeds must hold"),
        ({"rounds": 2}, "seeds or rounds"),
        ({"seeds": None, "rounds": 10**6}, "at most 1,000,000 candidates"),
        ({"family": "registers", "taps": 9}, "1 to 4 taps"),
        ({"family": networks.orthogonal, "taps": 5}, "named families"),
        ({"screens": [10]}, "no test 10"),
        ({"jobs": 0}, "jobs must be from 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        quick(**options)


def test_the_plot_shows_the_share_of_each_size(findings):
    ax = findings.plot(pytest.importorskip("matplotlib.figure").Figure().subplots())
    counts = findings.counts().values()
    assert [bar.get_height() for bar in ax.patches] == [25 * passed for passed, _ in counts]
    assert [text.get_text() for text in ax.texts] == [f"{passed}/4" for passed, _ in counts]


def test_the_command_takes_a_function_and_draws(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    (tmp_path / "mine.py").write_text("from nnbitgen.networks import orthogonal as mine")
    line = "--sizes 5 --rounds 2 --battery alphabit --plot"
    files = [f"{tmp_path}/{name}" for name in ("mine.py:mine", "found.csv", "found.png")]
    assert cli.main(["search", *files[:2], *line.split(), files[2]]) == 1
    assert "0 of 2 candidates passed" in capsys.readouterr().out
    assert (tmp_path / "found.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_resumes_after_a_kill(tmp_path, capsys):
    table, journal = tmp_path / "found.csv", tmp_path / "found.csv.journal"
    line = [*COMMAND.split(), str(table), "--seeds"]
    with subprocess.Popen([sys.executable, "-m", "testu01_harness", *line, "0-9999"]) as process:
        while not journal.exists() or journal.read_text().count("\n") < 4:
            assert process.poll() is None
            time.sleep(0.002)
        os.kill(process.pid, signal.SIGSTOP)
        assert cli.main([*line, "0"]) == 2
        assert "another search is writing" in capsys.readouterr().err
        process.kill()
    kept = journal.read_text()
    last = max(3, *(json.loads(entry)[0][1] for entry in kept.splitlines()[1:]))
    assert cli.main([*line, f"0-{last}"]) == 0
    assert journal.read_text().startswith(kept)
    tasks = [tuple(json.loads(entry)[0]) for entry in journal.read_text().splitlines()[1:]]
    assert len(tasks) == len(set(tasks))
    quick(seeds=range(last + 1), confirm=1).to_csv(tmp_path / "unbroken.csv")
    assert table.read_text() == (tmp_path / "unbroken.csv").read_text()
