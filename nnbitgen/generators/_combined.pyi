from nnbitgen.generators._cyclic import CyclicBitGenerator
from nnbitgen.generators._placement import Cycle

CYCLE: Cycle

class CombinedShiftRegister75(CyclicBitGenerator): ...
