from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from nnbitgen._stream.base import SkippingBitGenerator
from nnbitgen.networks import Network

class NeuralBitGen(SkippingBitGenerator):
    period: ClassVar[int]
    def to_network(self) -> tuple[Network, NDArray[np.uint8]]: ...
