"""Keeps the finished tests of a run, so that it can resume after a kill."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from testu01_harness.files import replace_text
from testu01_harness.results import Outcome

FORMAT = 1


class Checkpoint:
    """A JSON file of finished tests, tied to the run that `identity` describes.

    With no `path`, the file is in the user's cache, and lasts only until the run is complete.
    """

    def __init__(
        self, identity: dict[str, Any], tests: list[int], path: str | os.PathLike[str] | None
    ) -> None:
        self._identity = {"format": FORMAT, **identity}
        self._temporary = path is None
        # The end of a run of a few tests must not remove the file of a longer one.
        self.path = _cache_path([self._identity, tests]) if path is None else Path(path).resolve()
        self.outcomes = self._load()
        self._save()  # an unwritable place should show now, not after the first test

    def add(self, test: int, outcome: Outcome) -> None:
        self.outcomes[test] = outcome
        self._save()

    def complete(self) -> None:
        if self._temporary:
            self.path.unlink(missing_ok=True)

    def _load(self) -> dict[int, Outcome]:
        try:
            saved = json.loads(self.path.read_bytes())
            differing = [key for key, own in self._identity.items() if saved["run"].get(key) != own]
            outcomes = {}
            for test, (first, *reruns) in saved["finished"].items():
                runs = [[(str(name), float(p)) for name, p in run] for run in (first, *reruns)]
                position, laps = saved.get("read", {}).get(test, (0, None))
                outcomes[int(test)] = Outcome(runs, int(position), laps and float(laps))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, KeyError, AttributeError):
            raise ValueError(f"{self.path} is not a checkpoint, or is damaged") from None
        if differing:
            raise ValueError(f"{self.path} belongs to a run with another {' and '.join(differing)}")
        return outcomes

    def _save(self) -> None:
        finished = {test: outcome.runs for test, outcome in self.outcomes.items()}
        read = {test: (outcome.position, outcome.laps) for test, outcome in self.outcomes.items()}
        document = {"run": self._identity, "finished": finished, "read": read}
        try:
            if self._temporary:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            replace_text(self.path, json.dumps(document))
        except OSError as error:
            raise OSError(
                f"cannot write the checkpoint {self.path} ({error.strerror}); name another"
            ) from None


def _cache_path(key: object) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    return cache / "testu01_harness" / f"{digest[:32]}.json"
