"""NumPy's algorithms over a `Stream`, one family a file, with no Python object and no GIL.

`job` says what a sampler is, `patterns` has the loops that they share, and `table` lists them.
A family is a ``.pxd`` file of inline functions, so that all are compiled into `table` and can be
inlined into one another. They may import `_stream` alone, and know nothing of networks,
arguments or locks.
"""
