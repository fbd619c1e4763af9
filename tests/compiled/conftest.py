import ctypes
from collections import Counter

import pytest

from compiled.probe import build_probe
from nnbitgen._compiled import api, entry_point, handover


@pytest.fixture(scope="session")
def probe(tmp_path_factory):
    return build_probe(tmp_path_factory.mktemp("probe"))


@pytest.fixture(scope="session")
def extended():
    """An installed package has an entry point for this, but a bare checkout has none."""
    entry_point.init()


@pytest.fixture
def own_samplers():
    """The values that a test compares with NumPy's are not NumPy's own."""
    before = handover.handovers()
    yield
    assert handover.handovers() == before


@pytest.fixture
def table_calls():
    """Counts the single draws that are not made inline."""
    pointer, whole = ctypes.c_void_p, ctypes.c_uint64
    address = ctypes.PYFUNCTYPE(pointer, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )(api.table(api.VERSION), b"nnbitgen.table")
    table = (pointer * 7).from_address(address)
    originals, calls = list(table), Counter()

    def counted(position, name, *parameters):
        signature = ctypes.CFUNCTYPE(ctypes.c_int, pointer, *parameters)

        def wrapper(*arguments):
            calls[name] += 1
            return signature(originals[position])(*arguments)

        callback = signature(wrapper)
        table[position] = ctypes.cast(callback, pointer)
        return callback

    alive = [
        counted(3, "draw", ctypes.c_int, pointer, pointer),
        counted(5, "integers", whole, whole, ctypes.c_int, pointer, ctypes.c_size_t),
    ]
    yield calls
    table[:] = originals
    alive.clear()
