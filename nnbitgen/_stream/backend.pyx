"""Chooses the instruction set, once, at import."""

import os


cdef extern from "backend.h":
    const Backend *supported_backend(size_t rank, bint allow_vbmi2)
    Tables kernel_tables


# The variable lets the tests reach the code for older AVX-512 processors on a newer one.
cdef bint allow_vbmi2 = not os.environ.get("NNBITGEN_NO_VBMI2")


def backends():
    """Return the names of the back ends that this machine can run, fastest first."""
    names = []
    cdef const Backend *found = supported_backend(0, allow_vbmi2)
    while found != NULL:
        names.append(found.name.decode())
        found = supported_backend(len(names), allow_vbmi2)
    return names


def backend():
    """Return the name of the back end in use.

    It is ``"avx512"``, ``"avx2"``, ``"sse2"``, ``"neon"`` or ``"portable"``: the fastest
    that can run, unless the environment variable ``NNBITGEN_BACKEND`` names another at
    import. All give the same values. ``"portable8"`` is for testing.
    """
    return kernels.name.decode()


cdef const Backend *choose(str name) except NULL:
    if not name:
        return supported_backend(0, allow_vbmi2)
    names = backends()
    if name not in names:
        raise ValueError(
            f"NNBITGEN_BACKEND={name!r} is not a back end that this machine can run; "
            f"choose one of: {', '.join(names)}"
        )
    return supported_backend(names.index(name), allow_vbmi2)


kernels = choose(os.environ.get("NNBITGEN_BACKEND", ""))
tables = &kernel_tables
VARIANT = kernels.variant.decode()
backend.__module__ = backends.__module__ = "nnbitgen"
