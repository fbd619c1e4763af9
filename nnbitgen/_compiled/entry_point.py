"""Numba's entry point. It runs for every user of Numba, so it loads nothing until it is needed."""

import functools
from typing import Any

import numpy as np

from nnbitgen._methods.generator import Generator


def init() -> None:
    from numba.extending import typeof_impl

    numbas_own = typeof_impl.dispatch(np.random.Generator)

    def typeof(generator: Generator, context: Any) -> Any:
        return generator._numba_type_ if _extend() else numbas_own(generator, context)

    typeof_impl.register(Generator, typeof)


@functools.cache
def _extend() -> bool:
    try:
        from nnbitgen._compiled import api  # noqa: F401
    except ImportError:  # this NumPy does not export its C samplers
        return False
    from nnbitgen._compiled import numba_methods  # noqa: F401

    return True
