"""The stream of words, its lock, the back end in use, and the bit generators' base classes.

It imports nothing else of the package but `_checks`.
"""
