from typing import Any

class Entry:
    regimes: tuple[tuple[Any, ...], ...]

SAMPLERS: dict[str, Entry]

def ready() -> bool: ...
