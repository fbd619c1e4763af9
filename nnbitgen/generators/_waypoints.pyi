from nnbitgen.generators._positioned import CyclicBitGenerator

WAYPOINT_SPACING: int

class WaypointBitGenerator(CyclicBitGenerator): ...
