# C-level only: see ziggurat.pxd.
