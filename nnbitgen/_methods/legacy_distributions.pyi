import numpy as np

from nnbitgen._methods.engine import Path

PATHS: dict[str, Path]

class LegacyDistributions(np.random.RandomState): ...
