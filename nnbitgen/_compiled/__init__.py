"""What Numba, Cython and C call: the samplers behind a table of C functions.

`api` is the table, which ``include/nnbitgen.h`` declares, and `handover` has NumPy's C samplers
for what ours leave. The `numba_` modules extend Numba, and only `entry_point` imports them. This
folder may import `_methods` and all that lies below it.
"""

from pathlib import Path


def get_include() -> str:
    """Return the folder that holds ``nnbitgen.h``, for building C, C++ and Cython extensions.

    Examples
    --------
    >>> from pathlib import Path
    >>> Path(nnbitgen.get_include(), "nnbitgen.h").exists()
    True
    """
    return str(Path(__file__).absolute().parents[1] / "include")
