"""Users' subclasses of the bit generators, through copies, pickles and jumps."""

import copy
import pickle
import pickletools

import numpy as np
import pytest

import nnbitgen
from shipped import CLASSES


def subclass_of(base):
    class Mine(base):
        __slots__ = ("__dict__", "__hidden", "slot", "unset")

        def __new__(cls, seed, label):
            return super().__new__(cls)

        def __init__(self, seed, label):
            super().__init__(seed)
            self.label, self.slot, self.__hidden = label, [label], 2 * label

        def held(self):
            return self.label, self.slot, self.__hidden, hasattr(self, "unset")

    Mine.__qualname__ = f"Mine{base.__name__}"
    globals()[Mine.__qualname__] = Mine
    return Mine


SUBCLASSES = [subclass_of(base) for base in CLASSES]
COPIERS = [
    copy.copy,
    copy.deepcopy,
    *[lambda x, p=p: pickle.loads(pickle.dumps(x, p)) for p in (0, 2, pickle.HIGHEST_PROTOCOL)],
]


@pytest.mark.parametrize("cls", SUBCLASSES, ids=lambda cls: cls.__qualname__)
def test_position_attributes_and_slots_are_kept(cls):
    mine = cls(1, "a")
    mine.random_raw(3)
    twins = [copier(mine) for copier in COPIERS]
    twins.append(copy.deepcopy(np.random.Generator(mine)).bit_generator)
    if hasattr(cls, "jumped"):
        twins.append(mine.jumped(0))
    expected = mine.random_raw()
    for twin in twins:
        assert type(twin) is cls
        assert twin.held() == ("a", ["a"], "aa", False)
        assert twin.random_raw() == expected


class Restoring(nnbitgen.NeuralBitGen):
    def __getstate__(self):
        return self.state

    def __setstate__(self, state):
        self.state = state


def test_a_subclass_may_pickle_in_its_own_way():
    assert pickle.loads(pickle.dumps(Restoring(1))).random_raw() == Restoring(1).random_raw()


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_a_pickle_names_no_private_module(cls):
    used = cls(1)
    used.random_raw(3)
    stored = pickle.dumps([used, SUBCLASSES[CLASSES.index(cls)](1, "a")], 2)
    modules = [text.split()[0] for op, text, _ in pickletools.genops(stored) if op.name == "GLOBAL"]
    ours = {module for module in modules if module.startswith("nnbitgen")}
    assert "nnbitgen" in ours
    assert ours <= {"nnbitgen", "nnbitgen.networks"}
