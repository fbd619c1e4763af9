"""The classes whose methods run when arguments are not plainly valid, so that errors are NumPy's.

They are looked up at each call: the tests replace them, to show that a value was ours.
"""

import numpy as np

Numpys = np.random.Generator
Legacy = np.random.RandomState
