import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnbitgen.generators._placement import Placement
from nnbitgen.generators._waypoints import WaypointBitGenerator

CYCLE: Placement

def tables_of(weights: NDArray[np.int64]) -> NDArray[np.uint64]: ...
def walk(
    cores: ArrayLike, legs: int, weights: NDArray[np.int64] | None = None
) -> NDArray[np.uint64]: ...

class Orthogonal66(WaypointBitGenerator): ...
