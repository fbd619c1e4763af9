from nnbitgen.generators._positioned import CyclicBitGenerator
from nnbitgen.generators._placement import Cycle

CYCLE: Cycle

class ManyVisible1184(CyclicBitGenerator): ...
