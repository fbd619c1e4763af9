from nnbitgen._cyclic import CyclicBitGenerator
from nnbitgen._placement import Cycle

CYCLE: Cycle

class ManyVisible1184(CyclicBitGenerator): ...
