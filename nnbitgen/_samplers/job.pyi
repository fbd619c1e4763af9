# C-level only: see job.pxd.
