"""Damaged states and pickles give an error or a working generator, and never a crash.

For some minutes of this, pass --hypothesis-profile=long.
"""

import copy
import copyreg
import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnbitgen
from shipped import CLASSES

every_class = pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)

IN_USE = {cls: cls(1) for cls in CLASSES}
for generator in IN_USE.values():
    generator.random_raw(11)  # so that its pickle has a count

near_powers = st.builds(lambda n, d: 2**n + d, st.integers(0, 260), st.integers(-2, 1))
leaves = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    near_powers,
    st.floats(),
    st.text(max_size=3),
    st.sampled_from([np.int64(1), np.arange(8), np.eye(2), np.array(1), b"1"]),
)
anything = leaves | st.lists(leaves, max_size=9) | st.dictionaries(st.text(max_size=2), leaves)


def damaged(draw, value):
    """`value` with one part, at any depth, replaced or removed."""
    if not isinstance(value, dict | list | tuple) or not value or draw(st.integers(0, 5)) == 0:
        return draw(anything)
    parts = dict(value) if isinstance(value, dict) else list(value)
    keys = sorted(parts, key=lambda key: key != "state") if isinstance(value, dict) else None
    key = draw(st.sampled_from(keys or range(len(parts))))
    if draw(st.integers(0, 7)) == 7:
        del parts[key]
    else:
        parts[key] = damaged(draw, parts[key])
    return type(value)(parts)


def assert_works(bg):
    twin = pickle.loads(pickle.dumps(bg))
    assert twin.state == bg.state
    assert np.array_equal(twin.random_raw(20, wrap=True), bg.random_raw(20, wrap=True))


@every_class
@given(data=st.data())
def test_a_damaged_state_is_refused_whole_or_works(cls, data):
    bg = copy.copy(IN_USE[cls])
    before = bg.__getstate__()
    try:
        if data.draw(st.booleans()):
            bg.state = damaged(data.draw, bg.state)
        else:
            bg.__setstate__(damaged(data.draw, before))
    except (TypeError, ValueError):
        assert bg.__getstate__() == before
    assert_works(bg)


@given(data=st.data())
def test_a_generators_damaged_pickle_is_refused_whole_or_works(data):
    rng = nnbitgen.default_rng(1, threads=2)
    try:
        rng.__setstate__(damaged(data.draw, rng.__reduce__()[2]))
    except (TypeError, ValueError):
        assert rng.threads == 2
    assert rng.random() == nnbitgen.default_rng(1).random()


class OnlyOurs(pickle._Unpickler):
    """A changed byte must not name another function to call, or a vast memo for C to allocate."""

    def find_class(self, module, name):
        if name == "__newobj__":
            return copyreg.__newobj__
        return {cls.__name__: cls for cls in CLASSES}[name]


@pytest.mark.parametrize("cls", CLASSES[:6], ids=lambda cls: cls.__name__)
@given(changes=st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), max_size=3))
def test_a_pickle_with_changed_bytes_is_refused_or_works(cls, changes):
    bare = cls.__new__(cls)  # with no SeedSequence, whose unpickling is NumPy's affair
    bare.state = cls(1).state
    stored = bytearray(pickle.dumps(bare, protocol=4))
    for position, byte in changes:
        stored[12 + position % (len(stored) - 12)] = byte
    try:
        bg = OnlyOurs(io.BytesIO(stored)).load()
    except Exception:
        assert changes
        return
    if isinstance(bg, cls) and bg.capsule is not None:
        assert_works(bg)
