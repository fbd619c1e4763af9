from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nnbitgen.networks._tick import Kernel

def find_cycle(
    kernel: Kernel, x: NDArray[np.uint64], limit: int, report: Callable[[int], object]
) -> tuple[int, int] | None: ...
def census(
    kernel: Kernel, most: int, report: Callable[[int], object]
) -> NDArray[np.uint32] | None: ...
