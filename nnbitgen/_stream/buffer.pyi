# C-level only: see buffer.pxd.
