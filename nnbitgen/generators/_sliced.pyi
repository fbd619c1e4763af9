# C-level only: see _sliced.pxd.
