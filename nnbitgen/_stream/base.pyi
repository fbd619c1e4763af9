from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy._typing import _ArrayLikeInt_co, _ShapeLike
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

_Seed: TypeAlias = _ArrayLikeInt_co | ISeedSequence | None

class BufferedBitGenerator(np.random.BitGenerator):
    period: ClassVar[int | None]
    def __init__(self, seed: _Seed = None) -> None: ...
    @property
    def state(self) -> dict[str, Any]: ...
    @state.setter
    def state(self, value: Mapping[str, Any]) -> None: ...
    @property
    def lap(self) -> int | None: ...
    @property
    def laps(self) -> float: ...
    def __copy__(self) -> Self: ...
    @overload  # type: ignore[override,unused-ignore]
    def random_raw(
        self, size: None = None, output: Literal[True] = True, *, wrap: bool = False
    ) -> int: ...
    @overload
    def random_raw(
        self, size: _ShapeLike, output: Literal[True] = True, *, wrap: bool = False
    ) -> NDArray[np.uint64]: ...
    @overload
    def random_raw(
        self, size: _ShapeLike | None = None, output: Literal[False] = ..., *, wrap: bool = False
    ) -> None: ...

class SkippingBitGenerator(BufferedBitGenerator):
    def advance(self, delta: SupportsIndex) -> Self: ...
    def jumped(self, jumps: SupportsIndex = 1) -> Self: ...
