"""Plans a search of a family of networks, and shares it among processes."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import operator
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from nnbitgen.networks import Network
from testu01_harness.batteries import find_battery
from testu01_harness.families import KINDS, BuiltIn, Family, Own
from testu01_harness.findings import Candidate, Findings
from testu01_harness.journal import Entry, Journal, Task
from testu01_harness.processes import Mishap, run_forked
from testu01_harness.results import HarnessError
from testu01_harness.screening import CRUSHES, Screening

DEFAULT_ROUNDS = 10  # as in the thesis
DEFAULT_CONFIRMATIONS = 5
MAX_CANDIDATES = 10**6
MAX_SIZE = 2**16
MAX_SEED = 2**32 - 1
MAX_CONFIRMATIONS = 1000
MAX_LOOK_AHEAD = 2**36
MAX_JOBS = 1024


def search(
    family: str | Callable[..., Network],
    sizes: Iterable[int] | None = None,
    *,
    seeds: Iterable[int] | None = None,
    rounds: int | None = None,
    taps: Iterable[int] | None = None,
    cores: Iterable[int] | None = None,
    battery: str = "smallcrush",
    bits: int | None = None,
    screens: Iterable[int] | None = None,
    look_ahead: int | None = None,
    confirm: int = DEFAULT_CONFIRMATIONS,
    jobs: int | None = None,
    table: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Findings:
    """Search a family of networks for those that pass a battery.

    A candidate starts from ``network.start(seed)``. It is dropped at the first failure: of its
    cycle's length, of each screen in turn, and then of the whole battery.

    Parameters
    ----------
    family : str or callable
        "permuted", "cyclic", "orthogonal", "registers", "mixture", "majority" or "whitened"; or a
        function of a size and a seed that gives a `Network`. Without `sizes`, it gets just a seed.
    sizes : iterable of int
        The numbers of neurons, hidden ones included.
    seeds : iterable of int, optional
        The candidates to try at each size. Seeds take a size's shapes in turn.
    rounds : int, optional
        In place of `seeds`: try each shape so many times. The default is 10.
    taps : iterable of int, optional
        For a named family, the numbers of taps to try, or of registers. 0 means no gadget.
    cores : iterable of int, optional
        For a named family, the sizes that a core or a register may have. By default, any.
    battery, bits : optional
        As for `run`.
    screens : iterable of int, optional
        The tests to run first, in this order: SmallCrush's if the battery is one of the three
        Crushes, and otherwise the battery's own. By default, those that the family fails most.
    look_ahead : int, optional
        Follow a candidate for this many bits of output, to find its cycle. The default is 2**27
        for the Crushes, and otherwise `bits`.
    confirm : int, optional
        Run each winner again from ``network.start([seed, k])``, for k from 1 to this.
    jobs : int, optional
        How many candidates to test at once; by default one on each core. The findings do not
        depend on it.
    table : path, optional
        Write the findings here as CSV, and keep each finished run in a file beside it, whose name
        ends in ``.journal``. A later call with the same table does only the runs that are new, and
        its findings include the earlier ones.
    progress : callable, optional
        Called with the number of finished runs and their total, which grows with each winner.

    Returns
    -------
    Findings

    Raises
    ------
    HarnessError
        If a candidate cannot be built.

    Examples
    --------
    >>> search("majority", [12, 20], seeds=range(2), battery="alphabit", bits=4096).counts()
    {12: (0, 2), 20: (2, 2)}
    """
    chosen = _family(family, sizes is not None, taps, cores)
    screening = _screening(chosen, battery, bits, screens, look_ahead)
    confirm = _integer(confirm, "confirm", 0, MAX_CONFIRMATIONS)
    jobs = _usable_cores() if jobs is None else _integer(jobs, "jobs", 1, MAX_JOBS)
    tasks = _tasks(chosen, sizes, seeds, rounds)

    entries: dict[Task, Entry] = {}
    journal = None
    with contextlib.ExitStack() as cleanup:
        if table is not None:
            journal = _open_journal(Path(table), chosen, screening)
            cleanup.callback(journal.close)
            entries = journal.entries
            _check_unchanged(chosen, journal)
            _findings(battery, entries).to_csv(table)
            cleanup.callback(lambda: _findings(battery, entries).to_csv(table))

        def with_confirmations(task: Task) -> list[Task]:
            won = task in entries and entries[task].trial.verdict == "pass" and not task.run
            return [task._replace(run=k) for k in range(confirm + 1)] if won else [task]

        def work(task: Task) -> Iterator[Entry]:
            call = chosen.candidate(task.size, task.seed)
            network = call.build()
            start = network.start([task.seed, task.run] if task.run else task.seed)
            yield Entry(len(network), repr(call), _digest(network), screening.trial(network, start))

        planned = [each for task in tasks for each in with_confirmations(task)]
        waiting = deque(task for task in planned if task not in entries)
        done, total = len(planned) - len(waiting), len(planned)
        report = progress or (lambda done, total: None)
        report(done, total)
        for task, entry in cleanup.enter_context(
            contextlib.closing(run_forked(waiting, work, jobs))
        ):
            if isinstance(entry, Mishap):
                raise HarnessError(f"{chosen.candidate(task.size, task.seed)}: {entry.cause}")
            entries[task] = entry
            # An error, such as a lack of memory, may not come again: the next call retries it.
            if journal and entry.trial.verdict != "error":
                journal.add(task, entry)
            confirmations = with_confirmations(task)[1:]
            waiting.extendleft(reversed(confirmations))
            done, total = done + 1, total + len(confirmations)
            report(done, total)
    return _findings(battery, entries)


def _family(
    family: str | Callable[..., Network],
    sized: bool,
    taps: Iterable[int] | None,
    cores: Iterable[int] | None,
) -> Family:
    if callable(family):
        if taps is not None or cores is not None:
            raise ValueError("taps and cores are for the named families, not for a function")
        return Own(family, sized)
    if family not in KINDS:
        raise ValueError(f"unknown family {family!r}; choose from {', '.join(KINDS)}")
    if not sized:
        raise ValueError(f"the {family} family needs sizes")
    return BuiltIn(
        family,
        None if taps is None else _integers(taps, "taps", 0, MAX_SIZE),
        None if cores is None else _integers(cores, "cores", 1, MAX_SIZE),
    )


def _screening(
    family: Family,
    name: str,
    bits: int | None,
    screens: Iterable[int] | None,
    look_ahead: int | None,
) -> Screening:
    battery, crush = find_battery(name), name in CRUSHES
    bits = battery.sample_size(bits)
    if screens is None:
        screens = family.screens if crush else ()
    if look_ahead is None:
        look_ahead = battery.look_ahead or min(bits or 0, MAX_LOOK_AHEAD)
    tests = find_battery(CRUSHES[0] if crush else name).numbers(screens)
    return Screening(battery, bits, tests, _integer(look_ahead, "look_ahead", 0, MAX_LOOK_AHEAD))


def _tasks(
    family: Family, sizes: Iterable[int] | None, seeds: Iterable[int] | None, rounds: int | None
) -> list[Task]:
    if seeds is not None and rounds is not None:
        raise ValueError("give seeds or rounds, not both")
    rounds = DEFAULT_ROUNDS if rounds is None else _integer(rounds, "rounds", 1, MAX_CANDIDATES)
    listed = None if seeds is None else _integers(seeds, "seeds", 0, MAX_SEED)
    tried, count = {}, 0
    for size in [0] if sizes is None else _integers(sizes, "sizes", 1, MAX_SIZE):
        if shapes := len(family.shapes(size)):
            tried[size] = listed or range(rounds * shapes)
            if (count := count + len(tried[size])) > MAX_CANDIDATES:
                raise ValueError(f"a search takes at most {MAX_CANDIDATES:,} candidates")
    if not tried:
        raise ValueError("the family has no network of these sizes, taps and cores")
    # Seed by seed, so that a search that is cut short has tried every size alike.
    tasks = (Task(size, seed, 0) for size in tried for seed in tried[size])
    return sorted(tasks, key=operator.attrgetter("seed"))


def _open_journal(table: Path, family: Family, screening: Screening) -> Journal:
    path = table.with_name(f"{table.name}.journal")
    if table.exists() and not path.exists():
        raise ValueError(
            f"{table} exists, and there is no {path.name} to show that it is a search's"
        )
    settings = {
        **family.settings,
        "battery": screening.battery.name,
        "number of bits": screening.bits,
        "list of screens": screening.screens,
        "look-ahead": screening.look_ahead,
    }
    return Journal(path, settings)


def _check_unchanged(family: Family, journal: Journal) -> None:
    for task, entry in itertools.islice(journal.entries.items(), 1):
        if _digest(family.candidate(task.size, task.seed).build()) != entry.digest:
            raise ValueError(f"{entry.network} is no longer the network of {journal.path}")


def _digest(network: Network) -> str:
    numbers = [each.tolist() for each in (*network.synapses, network.thresholds, network.visible)]
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]


def _findings(battery: str, entries: Mapping[Task, Entry]) -> Findings:
    candidates = []
    for (_, seed), tasks in itertools.groupby(sorted(entries), lambda task: task[:2]):
        first, *later = (entries[task] for task in tasks)
        confirmations = tuple(entry.trial for entry in later)
        candidates.append(Candidate(first.neurons, seed, first.network, first.trial, confirmations))
    return Findings(battery, tuple(sorted(candidates, key=operator.attrgetter("neurons"))))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _integer(value: int, name: str, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name}: {value!r} is not an integer") from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high:,}, got {number}")
    return number


def _integers(values: Iterable[int], name: str, low: int, high: int) -> list[int]:
    """Return them in order, each once. A single integer serves too."""
    if not isinstance(values, Iterable):
        values = [values]
    listed = [
        _integer(each, name, low, high) for each in itertools.islice(values, MAX_CANDIDATES + 1)
    ]
    if not 0 < len(listed) <= MAX_CANDIDATES:
        raise ValueError(f"{name} must hold from 1 to {MAX_CANDIDATES:,} numbers")
    return sorted(set(listed))
