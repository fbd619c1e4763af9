"""What NumPy and its users expect of a bit generator, over every class that we ship."""

import copy
import ctypes
import gc
import json
import pickle
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.random import Generator, RandomState, SeedSequence

from nnbitgen import NeuralBitGen
from nnbitgen._stream.base import BufferedBitGenerator, SkippingBitGenerator
from oracle import Pair
from shipped import CLASSES

SKIPPING = [cls for cls in CLASSES if hasattr(cls, "advance")]
every_class = pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
every_skipping_class = pytest.mark.parametrize("cls", SKIPPING, ids=lambda cls: cls.__name__)


def words(bg, count=5):
    return bg.random_raw(count).tolist()


def half(bg):
    return int(Generator(bg).integers(2**32, dtype=np.uint32))


def midway(cls):
    """Inside a buffer, with a spare half and children spawned."""
    bg = cls(1)
    bg.random_raw(3)
    half(bg)
    bg.spawn(2)
    return bg


def future(bg):
    return half(bg), words(bg), half(bg), words(bg.spawn(1)[0])


@every_class
@pytest.mark.parametrize(
    "seed", [0, 2**200, np.uint8(3), [1, 2], (1, 2), range(3), np.arange(3), [], True]
)
def test_takes_every_seed_that_pcg64_takes(cls, seed):
    assert cls(seed).seed_seq.pool.tolist() == np.random.PCG64(seed).seed_seq.pool.tolist()
    assert words(cls(seed)) == words(cls(seed=SeedSequence(seed)))


@every_class
def test_seeds_differ(cls):
    assert isinstance(cls(), np.random.BitGenerator)
    assert words(cls(1)) != words(cls(2))
    assert len({tuple(words(cls())) for _ in range(3)}) > 1


@every_class
@pytest.mark.parametrize("seed", [-1, 1.5, "1", [1, -1], [1.5], object()])
def test_a_bad_seed_raises_as_numpy_does_and_changes_nothing(cls, seed):
    with pytest.raises((TypeError, ValueError)) as numpys:
        np.random.PCG64(seed)
    bg = midway(cls)
    with pytest.raises(numpys.type, match="seed"):
        bg.__init__(seed)
    assert future(bg) == future(midway(cls))


@every_class
def test_the_lock_and_pointers_never_change(cls):
    bg = cls(1)
    rng, legacy, interface, lock = Generator(bg), RandomState(bg), bg.ctypes, bg.lock
    expected = Generator(cls(2)).random(3).tolist()
    for restart in (lambda: bg.__init__(2), lambda: bg.__setstate__(cls(2).__getstate__())):
        restart()
        drawn = [rng.random(), legacy.random_sample(), interface.next_double(interface.state)]
        assert drawn == expected
        assert bg.lock is lock


@every_class
@pytest.mark.parametrize("name", ["ctypes", "cffi"])
def test_callbacks(cls, name):
    a, b, c = words(cls(1), 3)
    bg = cls(1)
    interface = getattr(bg, name)
    assert interface.next_uint32(interface.state) == a % 2**32
    assert interface.next_uint64(interface.state) == b
    assert interface.next_double(interface.state) == (c >> 11) * 2.0**-53
    assert interface.next_uint32(interface.state) == a >> 32
    assert np.random.BitGenerator.random_raw(bg) == words(cls(1), 4)[3]


@every_class
def test_a_generator_keeps_its_bit_generator_alive(cls):
    rng = Generator(cls(1))
    gc.collect()
    assert rng.random(300).tolist() == Generator(cls(1)).random(300).tolist()


@every_class
def test_state_is_fresh_and_plain(cls):
    bg = cls(1)
    state = bg.state
    assert list(state) == list(np.random.PCG64().state)
    assert state["bit_generator"] == cls.__name__
    assert json.loads(json.dumps(state)) == state
    state["state"].clear()
    assert bg.state == cls(1).state
    half(bg)
    assert (bg.state["has_uint32"], bg.state["uinteger"]) == (1, words(cls(1))[0] >> 32)
    half(bg)
    assert (bg.state["has_uint32"], bg.state["uinteger"]) == (0, 0)


@every_class
def test_state_does_not_depend_on_how_words_were_drawn(cls):
    singly, at_once = cls(1), cls(1)
    assert [singly.random_raw() for _ in range(301)] == words(at_once, 301)
    assert singly.state == at_once.state


@every_class
def test_state_resumes_from_json(cls):
    bg, other = midway(cls), cls(2)
    other.state = json.loads(json.dumps(bg.state)) | {"has_gauss": 0, "gauss": 0.0}
    assert (half(other), words(other, 300)) == (half(bg), words(bg, 300))


@every_class
def test_random_state_gets_and_sets_it(cls):
    legacy = RandomState(cls(1))
    legacy.standard_normal()
    state = legacy.get_state(legacy=False)
    expected = legacy.standard_normal(3).tolist()
    legacy.set_state(state)
    assert legacy.standard_normal(3).tolist() == expected


def spoiled_states(good):
    yield [good], "dict"
    yield good | {"bit_generator": "PCG64"}, "bit_generator"
    yield good | {"state": 7}, "state"
    yield good | {"has_uint32": 2}, "has_uint32"
    yield good | {"uinteger": 2**32}, "uinteger"
    yield good | {"uinteger": -1}, "uinteger"
    for key in good:
        yield {k: v for k, v in good.items() if k != key}, key
    for key, value in good["state"].items():
        yield good | {"state": {k: v for k, v in good["state"].items() if k != key}}, key
        for bad in (-1, 2**100_000, 1.5, None, "1"):
            spoiled = [*value[:-1], bad] if isinstance(value, list) else bad
            yield good | {"state": good["state"] | {key: spoiled}}, key
        if isinstance(value, list):
            yield good | {"state": good["state"] | {key: value[1:]}}, key


@every_class
def test_a_bad_state_names_the_field_and_changes_nothing(cls):
    bg = midway(cls)
    for state, field in spoiled_states(cls(2).state):
        with pytest.raises((TypeError, ValueError), match=field):
            bg.state = state
    assert future(bg) == future(midway(cls))


COPIERS = [
    copy.copy,
    copy.deepcopy,
    *[lambda x, p=p: pickle.loads(pickle.dumps(x, p)) for p in (0, 2, pickle.HIGHEST_PROTOCOL)],
]


@every_class
@pytest.mark.parametrize("copier", COPIERS)
def test_copies_keep_position_spare_half_and_spawn_count(cls, copier):
    bg = midway(cls)
    twin = copier(bg)
    assert type(twin) is cls
    assert future(twin) == future(bg)
    assert future(copier(Generator(midway(cls))).bit_generator) == future(midway(cls))
    assert future(copier(RandomState(midway(cls)))._bit_generator) == future(midway(cls))


def test_pickles_open_in_a_fresh_process():
    script = (
        "import pickle, sys\n"
        "for bg, rng, legacy in pickle.load(sys.stdin.buffer):\n"
        "    print(bg.spawn(1)[0].random_raw(), rng.integers(2**32), legacy.random_sample())"
    )
    objects = [(midway(cls), Generator(midway(cls)), RandomState(midway(cls))) for cls in CLASSES]
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(objects))
    assert printed.decode().splitlines() == [
        f"{bg.spawn(1)[0].random_raw()} {rng.integers(2**32)} {legacy.random_sample()}"
        for bg, rng, legacy in objects
    ]


@every_class
def test_spawn_rebuilds_from_the_seed_alone(cls):
    children = cls(1).spawn(3)
    assert [type(child) for child in children] == [cls] * 3
    streams = [words(child) for child in children]
    assert streams == [words(cls(seed)) for seed in SeedSequence(1).spawn(3)]
    assert len({tuple(stream) for stream in streams}) == 3


@every_class
def test_random_raw(cls):
    expected = words(cls(1), 27)
    bg = cls(1)
    assert bg.random_raw((3, 4), output=False) is None
    assert bg.random_raw(output=False) is None
    assert bg.random_raw(0).shape == (0,)
    assert bg.random_raw() == expected[13]
    array = bg.random_raw((3, 4))
    assert (array.dtype, array.shape) == (np.uint64, (3, 4))
    assert array.ravel().tolist() == expected[14:26]
    for size in (-1, 1.5, (2, -1), 2**70):
        for output in (True, False):
            with pytest.raises((TypeError, ValueError)):
                bg.random_raw(size, output)
    assert bg.random_raw() == expected[26]


@every_class
def test_an_object_that_was_never_seeded_refuses_to_draw(cls):
    bg = cls.__new__(cls)
    with pytest.raises(ValueError, match="seed"):
        bg.__init__(-1)
    uses = [bg.random_raw, lambda: bg.state, lambda: bg.ctypes, lambda: bg.cffi, bg.to_network]
    uses += [lambda: pickle.dumps(bg), lambda: Generator(bg), lambda: RandomState(bg)]
    if cls in SKIPPING:
        uses += [lambda: bg.advance(1), bg.jumped]
    for use in uses:
        with pytest.raises(ValueError, match=r"no seed|Invalid bit generator"):
            use()
    with pytest.raises((TypeError, AttributeError)):
        bg._benchmark(1)
    bg.state = cls(1).state
    assert words(bg) == words(cls(1))


@pytest.mark.parametrize("base", [BufferedBitGenerator, SkippingBitGenerator])
def test_the_abstract_bases_refuse_to_draw(base):
    with pytest.raises(NotImplementedError, match="abstract"):
        base(1)
    with pytest.raises(ValueError, match="Invalid bit generator"):
        Generator(base.__new__(base))
    with pytest.raises(NotImplementedError, match="abstract"):
        base.__new__(base).state = CLASSES[0](1).state | {"bit_generator": base.__name__}


@every_skipping_class
def test_advance(cls):
    expected = words(cls(1), 12)
    bg = cls(1)
    assert bg.advance(np.int64(5)) is bg
    assert words(bg, 2) == expected[5:7]
    assert words(bg.advance(-5), 1) == expected[2:3]
    assert words(bg.advance(1), 1) == expected[4:5]
    half(bg)
    assert half(bg.advance(0)) == expected[6] % 2**32
    for a, b in [(2**64 + 1, -3), (-(3**400), 7**100)]:
        assert cls(1).advance(a).advance(b).state == cls(1).advance(a + b).state
    assert words(cls(1).advance(cls.period), 12) == expected


@every_skipping_class
@pytest.mark.parametrize("amount", [1.5, 1.0, "1", None])
def test_a_bad_skip_changes_nothing(cls, amount):
    bg = midway(cls)
    with pytest.raises(TypeError, match="delta"):
        bg.advance(amount)
    with pytest.raises(TypeError, match="jumps"):
        bg.jumped(amount)
    assert future(bg) == future(midway(cls))


@every_skipping_class
def test_jumped(cls):
    bg = midway(cls)
    once, twice = bg.jumped(), bg.jumped(np.int8(2))
    assert type(once) is cls
    assert once.state["has_uint32"] == 0
    assert once.jumped(-1).state["state"] == bg.state["state"]
    assert future(once.jumped(1)) == future(twice)
    assert future(bg) == future(midway(cls))


@every_skipping_class
def test_jumped_copies_spawn_reproducible_distinct_children(cls):
    def child(bg):
        return tuple(words(bg.spawn(1)[0]))

    assert child(cls(1).jumped()) == child(cls(1).jumped())
    assert len({child(cls(1)), child(cls(1).jumped(1)), child(cls(1).jumped(2))}) == 3


steps = st.one_of(
    st.tuples(st.sampled_from(["half", "word", "pickle", "state"]), st.just(0)),
    st.tuples(st.just("bulk"), st.integers(0, 9) | st.integers(240, 300)),
    st.tuples(st.just("skip"), st.integers(-200, 200)),
)


@every_class
@settings(max_examples=30)
@given(sequence=st.lists(steps, max_size=20))
def test_any_sequence_agrees_with_a_list_and_an_index(cls, sequence):
    model, index, spare = words(cls(7), 300 * len(sequence) + 1), 0, None
    bg = cls(7)
    for step, count in sequence:
        if step == "half" and spare is not None:
            assert half(bg) == spare
            spare = None
        elif step == "half":
            assert half(bg) == model[index] % 2**32
            index, spare = index + 1, model[index] >> 32
        elif step == "word":
            assert bg.random_raw() == model[index]
            index += 1
        elif step == "bulk":
            assert words(bg, count) == model[index : index + count]
            index += count
        elif step == "skip" and cls in SKIPPING and index + count >= 0:
            bg.advance(count)
            index, spare = index + count, None
        elif step == "pickle":
            bg = pickle.loads(pickle.dumps(bg))
        elif step == "state":
            state, bg = bg.state, cls(8)
            bg.state = state
    assert bg.random_raw() == model[index]


@every_class
def test_the_fast_generator_gives_numpys_values(cls):
    pair = Pair(1, cls, threads=2)
    for size in (None, 3, 301):
        pair.call("integers", 1000, size=size)
        pair.call("random", size)
        pair.call("standard_normal", size, np.float32)
        pair.call("normal", 1, 2, size)
        pair.check("permutation", 50)


@every_class
def test_a_bad_out_consumes_nothing(cls):
    read_only = np.zeros(4)
    read_only.flags.writeable = False
    rng = Generator(cls(1))
    for out in (np.zeros(4, np.float32), read_only, np.zeros(8)[::2]):
        with pytest.raises((TypeError, ValueError)):
            rng.random(out=out)
    assert rng.bit_generator.state == cls(1).state


@every_class
def test_a_race_without_the_lock_stays_inside_the_buffer(cls):
    """ctypes releases the GIL, as Numba's prange does."""
    bg = cls(1)
    interface = bg.ctypes
    assert isinstance(interface.state, ctypes.c_void_p)
    drawn = []

    def draw():
        drawn.extend(interface.next_double(interface.state) for _ in range(3000))

    threads = [threading.Thread(target=draw) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(drawn) == 9000
    assert all(0 <= value < 1 for value in drawn)
    if cls is NeuralBitGen:  # the others build a word in place, so a race can see half of one
        assert 0.45 < np.mean(drawn) < 0.55
    bg.__init__(1)
    assert words(bg) == words(cls(1))
