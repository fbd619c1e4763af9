"""Runs tasks in forked processes, where TestU01 can print, exit or crash and harm nobody.

Forking lets a task use anything, even an open file or a function that does not pickle.
"""

from __future__ import annotations

import contextlib
import os
import signal
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from typing import Generic, NoReturn, TypeVar

from testu01_harness.results import HarnessError

Task = TypeVar("Task")
Report = TypeVar("Report")

WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Mishap:
    """Why a task ended early."""

    cause: str


def run_forked(
    tasks: deque[Task], work: Callable[[Task], Iterable[Report]], processes: int
) -> Generator[tuple[Task, Report | Mishap]]:
    """Do each task in a process of its own, so many at a time, and yield what they report.

    The caller may add tasks on the way. Closing this ends every process.
    """
    running: dict[object, tuple[Task, _Process[Report]]] = {}
    try:
        while tasks or running:
            while tasks and len(running) < processes:
                task = tasks.popleft()
                process = _Process(lambda: work(task))  # noqa: B023 (called at once)
                running[process.connection] = task, process
            task, process = running[wait([each.connection for _, each in running.values()])[0]]
            report = process.receive()
            if report is None or isinstance(report, Mishap):
                del running[process.connection]
                process.close()
            if report is not None:
                yield task, report
    finally:
        for _, process in running.values():
            process.close()


def leave_if_orphaned(parent: int) -> None:
    """End this process if a kill has left nobody to report to."""
    if os.getppid() != parent:
        os._exit(0)


class _Process(Generic[Report]):
    """The parent's handle on one forked process."""

    def __init__(self, work: Callable[[], Iterable[Report]]) -> None:
        self.output = tempfile.TemporaryFile()  # noqa: SIM115 (closed in close)
        self.connection, to_parent = Pipe(duplex=False)
        parent = os.getpid()
        self.pid: int | None = os.fork()
        if self.pid == 0:
            _serve(work, to_parent, self.output.fileno(), parent)
        to_parent.close()

    def receive(self) -> Report | Mishap | None:
        """Return the next report, or None after the last."""
        try:
            report: Report | Mishap | None = self.connection.recv()
        except EOFError:
            return Mishap(self._cause_of_death())
        return report

    def close(self) -> None:
        if self.pid is not None:
            os.kill(self.pid, signal.SIGKILL)
            self._reap()
        self.connection.close()
        self.output.close()

    def _reap(self) -> int:
        assert self.pid is not None
        pid, self.pid = self.pid, None
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _cause_of_death(self) -> str:
        status = self._reap()
        if status < 0:
            return f"its process was ended by signal {-status} ({signal.strsignal(-status)})"
        self.output.seek(0)
        _, marker, complaint = self.output.read().decode(errors="replace").rpartition("ERROR in")
        details = " ".join((marker + complaint).replace("*", "").split())
        return f"TestU01 called exit({status})" + (f": {details}" if marker else "")


def _serve(
    work: Callable[[], Iterable[object]], to_parent: Connection, output: int, parent: int
) -> NoReturn:
    try:
        os.dup2(output, 1)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends us
        signal.signal(signal.SIGALRM, lambda *_: leave_if_orphaned(parent))
        signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
        for report in work():
            to_parent.send(report)
        to_parent.send(None)
    except BaseException as error:
        expected = isinstance(error, HarnessError | ValueError | OSError)
        with contextlib.suppress(OSError):
            to_parent.send(Mishap(str(error) if expected else repr(error)))
    finally:
        os._exit(0)
