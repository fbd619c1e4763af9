from collections.abc import Callable
from typing import Any

class Path:
    method: str
    probes: Callable[[], list[tuple[Any, ...]]]
    def __init__(self, method: str, probes: Callable[[], list[tuple[Any, ...]]]) -> None: ...
    def check(self, owner: type) -> bool: ...

class Engine:
    sharing: dict[str, int]
    on_probation: bool
    def __init__(self, owner: type, bit_generator: object, threads: int) -> None: ...
    @property
    def threads(self) -> int: ...
