from nnbitgen.generators._positioned import CyclicBitGenerator
from nnbitgen.generators._placement import Cycle

CYCLE: Cycle

class CombinedShiftRegister75(CyclicBitGenerator): ...
