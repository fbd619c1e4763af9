"""Keeps every finished run of a search, a line each, so that it can resume after a kill."""

from __future__ import annotations

import fcntl
import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from testu01_harness.findings import Trial

FORMAT = 1


class Task(NamedTuple):
    """A candidate's run: 0 is the one that picks it, and the rest confirm it."""

    size: int
    seed: int
    run: int


class Entry(NamedTuple):
    """A finished run. `digest` tells a changed family from its old self."""

    neurons: int
    network: str
    digest: str
    trial: Trial


class Journal:
    """A file of JSON lines, locked until closed: the search's settings, and then its entries."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path = path
        self.entries: dict[Task, Entry] = {}
        self._file = path.open("a+b")
        try:
            self._lock()
            self._load({"format": FORMAT, **settings})
        except BaseException:
            self.close()
            raise

    def add(self, task: Task, entry: Entry) -> None:
        self._append([task, *entry[:-1], asdict(entry.trial)])

    def close(self) -> None:
        self._file.close()

    def _lock(self) -> None:
        try:
            # Unlike flock's, this lock does not pass to workers, which may outlive a kill a little.
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise ValueError(f"another search is writing to {self.path}") from None

    def _load(self, settings: dict[str, Any]) -> None:
        self._file.seek(0)
        content = self._file.read()
        *lines, torn = content.split(b"\n")
        if not lines and json.dumps(settings).encode().startswith(torn):
            self._file.truncate(0)
            self._append(settings)
            return
        try:
            saved, *entries = map(json.loads, lines)
            differing = [
                key for key in {**settings, **saved} if saved.get(key) != settings.get(key)
            ]
            for task, neurons, network, digest, trial in entries:
                self.entries[Task(*task)] = Entry(neurons, network, digest, Trial(**trial))
        except (ValueError, TypeError):
            raise ValueError(f"{self.path} is not a search's journal, or is damaged") from None
        if differing:
            raise ValueError(f"{self.path} belongs to a search with another {differing[0]}")
        self._file.truncate(len(content) - len(torn))

    def _append(self, line: object) -> None:
        self._file.write(json.dumps(line).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
