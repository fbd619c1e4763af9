import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnbitgen.generators._placement import Placement
from nnbitgen.generators._waypoints import WaypointBitGenerator

CYCLE: Placement

def walk(cores: ArrayLike, ticks: int) -> NDArray[np.uint64]: ...
def cores_at(positions: ArrayLike) -> NDArray[np.uint64]: ...

class PermutedMaximal37(WaypointBitGenerator): ...
