# Compiled; only other compiled modules use it.
