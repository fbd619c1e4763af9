"""The name under which dask looks for the `default_rng` of a bit generator's package."""

from nnbitgen._methods.generator import default_rng

__all__ = ["default_rng"]
