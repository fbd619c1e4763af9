"""States and pickles that a release has written must open in every later one.

The files in data/ are never rewritten. A new class or format gets files of its own, from
`python tests/test_stored_data.py VERSION`.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import nnbitgen
from shipped import CLASSES

DATA = Path(__file__).parent / "data"
BY_NAME = {cls.__name__: cls for cls in CLASSES}


def in_use(cls):
    bg = cls(2027)
    bg.random_raw(11)
    np.random.Generator(bg).integers(5, dtype=np.uint32)  # leaves a spare half
    bg.spawn(2)
    return bg


def next_draws(bg):
    return [bg.ctypes.next_uint32(bg.ctypes.state), *bg.random_raw(4).tolist()]


def store(folder):
    folder.mkdir(exist_ok=True)
    for name, cls in BY_NAME.items():
        if (folder / f"{name}.json").exists():
            continue
        record = {
            "state": in_use(cls).state,
            "laps": in_use(cls).laps,
            "next": next_draws(in_use(cls)),
            "next_child": in_use(cls).spawn(1)[0].random_raw(),
        }
        (folder / f"{name}.json").write_text(json.dumps(record) + "\n")
        rng = nnbitgen.Generator(in_use(cls), threads=3)
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(rng, protocol=4))


def test_every_class_has_stored_data():
    assert {path.stem for path in DATA.glob("*/*.json")} == set(BY_NAME)


@pytest.mark.parametrize("path", sorted(DATA.glob("*/*.json")), ids=lambda path: path.stem)
def test_stored_data_opens_whole(path):
    record, cls = json.loads(path.read_text()), BY_NAME[path.stem]
    # The one class whose seeds have changed: those of 0.1.0 collided.
    same_seeds = (path.parent.name, path.stem) != ("0.1.0", "ManyVisible1184")
    assert (next_draws(in_use(cls)) == record["next"]) == same_seeds

    bg = cls(0)
    bg.state = record["state"]
    assert next_draws(bg) == record["next"]

    rng = pickle.loads(path.with_suffix(".pickle").read_bytes())
    assert (type(rng), rng.threads, type(rng.bit_generator)) == (nnbitgen.Generator, 3, cls)
    assert rng.bit_generator.laps == record.get("laps", 0)
    assert next_draws(rng.bit_generator) == record["next"]
    (child,) = rng.bit_generator.spawn(1)
    assert (child.seed_seq.entropy, child.seed_seq.spawn_key) == (2027, (2,))
    assert (child.random_raw() == record["next_child"]) == same_seeds


def test_every_name_in_a_pickle_of_the_first_release_is_found():
    for line in (DATA / "0.1.0" / "names.txt").read_text().splitlines()[1:]:
        module, name = line.split()
        found = pickle.loads(f"\x80\x04c{module}\n{name}\n.".encode("latin-1"))
        assert found.__name__ == name.rpartition(".")[2]


def test_what_a_jumped_copy_spawns_is_fixed():
    assert (
        nnbitgen.NeuralBitGen(0).jumped().seed_seq.entropy
        == 260819308031681456559105517072794433827
    )


if __name__ == "__main__":
    store(DATA / sys.argv[1])
