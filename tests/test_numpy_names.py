"""Libraries rebuild a bit generator from the name in its state, which they look up in np.random."""

import json
import subprocess
import sys

import numpy as np
import pytest

from nnbitgen import NeuralBitGen
from shipped import CLASSES


class OfAUser(NeuralBitGen):
    pass


@pytest.mark.parametrize("cls", [*CLASSES, OfAUser], ids=lambda cls: cls.__name__)
def test_a_state_alone_rebuilds_the_generator(cls):
    original = cls(1)
    state = json.loads(json.dumps(original.state))
    rebuilt = getattr(np.random, state["bit_generator"])(np.random.SeedSequence(2))
    rebuilt.state = state
    assert type(rebuilt) is cls
    assert rebuilt.random_raw(3).tolist() == original.random_raw(3).tolist()


def test_two_classes_of_one_name_are_an_error():
    twins = [type("Twin", (NeuralBitGen,), {}) for _ in range(2)]
    with pytest.raises(AttributeError, match="2 of nnbitgen's bit generators have that name"):
        getattr(np.random, twins[0].__name__)


def test_other_names_are_missing_as_before():
    with pytest.raises(AttributeError, match=r"^module 'numpy.random' has no attribute 'nothing'$"):
        _ = np.random.nothing


def test_nothing_is_replaced_and_the_thesiss_generators_load_on_demand():
    script = """
import sys, numpy as np
np.random.NeuralBitGen = "taken"
np.random.__getattr__ = lambda name: "theirs" if name == "Orthogonal66" else getattr(object, name)
before = dict(vars(np.random))
import nnbitgen
assert {name for name in vars(np.random) if vars(np.random)[name] is not before.get(name)} == {
    "__getattr__"
}
assert (np.random.NeuralBitGen, np.random.Orthogonal66) == ("taken", "theirs")
loaded = len(sys.modules)
assert np.random.XorParity40 is nnbitgen.XorParity40
assert len(sys.modules) > loaded
"""
    subprocess.run([sys.executable, "-c", script], check=True)
