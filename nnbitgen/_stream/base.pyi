from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

_Seed: TypeAlias = (
    int | np.integer[Any] | Sequence[int] | NDArray[np.integer[Any]] | ISeedSequence | None
)

class BufferedBitGenerator(np.random.BitGenerator):
    period: ClassVar[int | None]
    def __init__(self, seed: _Seed = None) -> None: ...
    @property
    def state(self) -> dict[str, Any]: ...
    @state.setter
    def state(self, value: Mapping[str, Any]) -> None: ...
    def __copy__(self) -> Self: ...

class SkippingBitGenerator(BufferedBitGenerator):
    def advance(self, delta: SupportsIndex) -> Self: ...
    def jumped(self, jumps: SupportsIndex = 1) -> Self: ...
