from typing import Any, Self, overload

import numpy as np

from nnbitgen._methods.engine import Engine
from nnbitgen._stream.base import _Seed

# With `| Any`, our generators fit wherever NumPy's did: in a list[np.random.Generator], or in a
# variable that is later given one of NumPy's. Their own methods are checked all the same.

class Generator(np.random.Generator):
    _engine: Engine
    def __init__(self, bit_generator: np.random.BitGenerator, *, threads: int = 1) -> None: ...
    @property
    def threads(self) -> int: ...
    def spawn(self, n_children: int) -> list[Self | Any]: ...

@overload
def default_rng(
    seed: _Seed | np.random.BitGenerator | np.random.RandomState | Generator = None,
    *,
    threads: int = 1,
) -> Generator | Any: ...
@overload
def default_rng(seed: np.random.Generator, *, threads: int = 1) -> np.random.Generator | Any: ...
def fast_paths() -> dict[str, bool]: ...
