"""The class whose methods run when arguments are not plainly valid, so that errors are NumPy's.

It is looked up at each call: the tests replace it, to show that a value was ours.
"""

import numpy as np

Numpys = np.random.Generator
