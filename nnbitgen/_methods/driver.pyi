# C-level only: see driver.pxd.
