"""Chooses the instruction set, once, at import."""

import os


cdef extern from "backend.h":
    size_t supported_backends(const Backend **found, bint allow_vbmi2)


cdef const Backend *supported[MOST_BACKENDS]
# The variable lets the tests reach the code for older AVX-512 processors on a newer one.
cdef size_t supported_count = supported_backends(supported, not os.environ.get("NNBITGEN_NO_VBMI2"))


def backends():
    """Return the names of the back ends that this machine can run, fastest first."""
    return [supported[i].name.decode() for i in range(supported_count)]


def backend():
    """Return the name of the back end in use.

    It is ``"avx512"``, ``"avx2"``, ``"sse2"``, ``"neon"`` or ``"portable"``: the fastest
    that can run, unless the environment variable ``NNBITGEN_BACKEND`` names another at
    import. All give the same values.
    """
    return kernels.name.decode()


cdef const Backend *choose(str name) except NULL:
    names = backends()
    if name and name not in names:
        raise ValueError(
            f"NNBITGEN_BACKEND={name!r} is not a back end that this machine can run; "
            f"choose one of: {', '.join(names)}"
        )
    cdef size_t chosen = names.index(name or names[0])
    return supported[chosen]


kernels = choose(os.environ.get("NNBITGEN_BACKEND", ""))
VARIANT = kernels.variant.decode()
