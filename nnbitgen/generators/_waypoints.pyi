from nnbitgen.generators._cyclic import CyclicBitGenerator

WAYPOINT_SPACING: int

class WaypointBitGenerator(CyclicBitGenerator): ...
