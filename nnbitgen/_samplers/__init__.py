"""NumPy's algorithms over a `Stream`, one family a file, with no Python object and no GIL.

They may import `_stream` alone, and know nothing of networks, arguments or locks.
"""
