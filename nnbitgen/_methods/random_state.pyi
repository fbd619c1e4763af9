import numpy as np

from nnbitgen._methods.engine import Engine, Path
from nnbitgen._stream.base import _Seed

PATHS: dict[str, Path]

class RandomState(np.random.RandomState):
    _engine: Engine
    def __init__(self, seed: _Seed | np.random.BitGenerator = None) -> None: ...
    def seed(self, seed: _Seed | np.typing.ArrayLike = None) -> None: ...
