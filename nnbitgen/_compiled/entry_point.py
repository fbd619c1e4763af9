"""Numba's entry point. It runs for every user of Numba, so it loads nothing until it is needed."""

import functools
from typing import Any

import numpy as np

from nnbitgen._methods.generator import Generator


def init() -> None:
    from numba.extending import typeof_impl

    numbas_own = typeof_impl.dispatch(np.random.Generator)

    def typeof(generator: Any, context: Any) -> Any:
        return generator._numba_type_ if _extend(Generator) else numbas_own(generator, context)

    typeof_impl.register(Generator, typeof)


@functools.cache
def _extend(generator_class: Any) -> bool:
    try:
        from nnbitgen._compiled import api
    except ImportError:  # this NumPy does not export its C samplers
        return False
    from nnbitgen._compiled import numba_methods, numba_types  # noqa: F401 (the first registers)

    generator_class._numba_type_ = api.NumbaType(
        numba_types.GENERATOR, numba_types.NUMBAS_GENERATOR
    )
    return True
