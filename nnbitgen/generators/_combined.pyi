from nnbitgen.generators._placement import Placement
from nnbitgen.generators._positioned import CyclicBitGenerator

CYCLE: Placement

class CombinedShiftRegister75(CyclicBitGenerator): ...
