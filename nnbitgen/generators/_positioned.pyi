from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from nnbitgen._stream.base import SkippingBitGenerator
from nnbitgen.generators._placement import Placement
from nnbitgen.networks import Network

class CyclicBitGenerator(SkippingBitGenerator):
    period: ClassVar[int]
    @property
    def _cycle(self) -> Placement: ...
    def to_network(self) -> tuple[Network, NDArray[np.int8]]: ...
