"""Sources and views, against plain definitions."""

import io

import numpy as np
import pytest
import randomgen
from hypothesis import given
from hypothesis import strategies as st

import nnbitgen
from nnbitgen.sources import classes_in, open_source
from nnbitgen.views import BLOCK_WORDS, HALVES, MIN_WORDS_PER_STREAM, STREAM_KINDS, View


def first_values(blocks, count):
    values = []
    while len(values) < count:
        values += next(blocks).tolist()
    return values[:count]


def words_per_refill(streams):
    return max(BLOCK_WORDS // streams, MIN_WORDS_PER_STREAM)


def capsule_words(generator, count):
    interface = generator.ctypes
    return [interface.next_uint64(interface.state) for _ in range(count)]


def plain_view(view, streams):
    if view.lane is not None:
        streams = [words[view.lane :: 8] for words in streams]
    words = [word for row in zip(*streams, strict=True) for word in row]
    shifts = {"both": [0, 32], "low": [0], "high": [32]}[view.half]
    values = [word >> shift & 0xFFFFFFFF for word in words for shift in shifts]
    return [int(f"{value:032b}"[::-1], 2) for value in values] if view.reverse else values


class Trickle(io.BytesIO):
    """A file that, like an unbuffered pipe, gives less than it is asked for."""

    def read(self, size):
        return super().read(min(size, 13))


@pytest.mark.parametrize(
    "cls",
    [*classes_in(nnbitgen).values(), *classes_in(np.random).values(), randomgen.Xoshiro256],
)
def test_the_default_view_is_the_halves_of_the_capsules_words(cls):
    expected = plain_view(View(), [capsule_words(cls(5), 100)])
    assert first_values(View().blocks(open_source(cls, 5)), 200) == expected


@pytest.mark.parametrize("cls", [nnbitgen.NeuralBitGen, np.random.PCG64])
@pytest.mark.parametrize("child", [None, 2])
@pytest.mark.parametrize(
    "view",
    [
        View(half="low"),
        View(half="high", reverse=True),
        View(lane=0),
        View(lane=7, reverse=True),
        *(View(interleave=3, streams=kind) for kind in STREAM_KINDS),
        View(interleave=50, lane=3, half="high"),
    ],
    ids=str,
)
def test_views_across_a_blocks_edge(cls, child, view):
    def start(seed):
        return cls(seed) if child is None else cls(seed).spawn(child + 1)[child]

    if view.streams == "seeds":
        generators = [start(9 + i) for i in range(view.interleave)]
    elif view.streams == "jumped":
        generators = [start(9).jumped(i) for i in range(view.interleave)]
    else:
        generators = start(9).spawn(view.interleave) if view.interleave > 1 else [start(9)]
    count = (words_per_refill(view.interleave) + 30) * (1 if view.lane is None else 8)
    expected = plain_view(view, [each.random_raw(count).tolist() for each in generators])
    assert first_values(view.blocks(open_source(cls, 9), child), len(expected)) == expected


@given(
    st.lists(st.integers(0, 2**64 - 1), max_size=40),
    st.builds(
        View,
        lane=st.none() | st.integers(0, 7),
        half=st.sampled_from(HALVES),
        reverse=st.booleans(),
    ),
    st.sampled_from([io.BytesIO, Trickle]),
)
def test_views_of_a_file(words, view, file_type):
    file = file_type(np.array(words, "<u8").tobytes())
    values = np.concatenate(list(view.blocks(open_source(file))))
    assert values.tolist() == plain_view(view, [words])


def test_a_last_half_word_is_kept():
    file = io.BytesIO(np.array([1, 2, 3], "<u4").tobytes() + b"\x04")
    assert np.concatenate(list(View().blocks(open_source(file)))).tolist() == [1, 2, 3]


def test_an_instance_is_read_from_where_it_stands_and_left_there():
    generator = nnbitgen.NeuralBitGen(1).advance(5)
    source = open_source(generator)
    values = first_values(View().blocks(source), 4)
    View(interleave=2).blocks(source)
    assert generator.seed_seq.n_children_spawned == 0
    assert values == plain_view(View(), [generator.random_raw(2).tolist()])


def test_a_saved_network_is_a_source(tmp_path, monkeypatch):
    network = nnbitgen.networks.thesis.combined_shift_register_52()
    nnbitgen.networks.save(network, tmp_path / "this.json")  # `this` is a module too
    monkeypatch.chdir(tmp_path)
    expected = plain_view(View(), [nnbitgen.bit_generator(network)(4).random_raw(5).tolist()])
    for source in network, "this.json", tmp_path / "this.json":
        assert first_values(View().blocks(open_source(source, 4)), 10) == expected


@pytest.mark.parametrize(("neurons", "interleave"), [(3, 1), (100, 41), (130, 41)])
def test_any_network_is_a_source(neurons, interleave):
    network = nnbitgen.networks.maximal(neurons)  # a short cycle, or sums past a machine word
    seed = np.random.SeedSequence(4).spawn(1)[0] if interleave > 1 else 4
    count = words_per_refill(interleave) + 3
    bits = network.run(network.start(seed), 64 * count // neurons + 1).ravel()[: 64 * count]
    blocks = View(interleave=interleave).blocks(open_source(network, 4))
    words = np.array(first_values(blocks, 2 * count * interleave), "<u4").view("<u8")[::interleave]
    assert words.tobytes() == np.packbits(bits, bitorder="little").tobytes()


def test_a_network_from_a_chosen_start():
    network = nnbitgen.networks.orthogonal(32, seed=1)
    start = np.arange(32) % 3 == 0
    source = open_source(network, start=start)
    assert (source.seed, source.state) == (None, tuple(start))
    expected = np.packbits(network.run(start, 50), bitorder="little").view("<u4").tolist()
    assert first_values(View().blocks(source), 50) == expected
    assert first_values(View().blocks(source), 50) == expected
    for view, child in (View(), 0), (View(interleave=2), None):
        with pytest.raises(ValueError, match="one stream"):
            view.blocks(source, child)


@pytest.mark.parametrize(
    ("source", "seed", "start", "message"),
    [
        (nnbitgen.networks.maximal(3), 1, [0, 1, 1], "not both"),
        (nnbitgen.networks.maximal(3), None, [0, 1], "the state"),
        (nnbitgen.networks.maximal(3), None, [0, 1, 2], "the state"),
        ("PCG64", None, [0, 1], "only a network takes a start"),
        ("-", None, [0, 1], "only a network takes a start"),
        (np.random.PCG64(1), None, [0, 1], "only a network takes a start"),
    ],
)
def test_bad_starts(source, seed, start, message):
    with pytest.raises(ValueError, match=message):
        open_source(source, seed, start=start)


@pytest.mark.parametrize(
    ("view", "values_a_lap"),
    [(View(), 12288), (View(half="low"), 6144), (View(lane=1), 1536), (View(interleave=3), 36864)],
    ids=str,
)
@pytest.mark.parametrize("kind", [lambda network: network, nnbitgen.bit_generator])
def test_a_view_goes_round_on_the_true_words_and_counts_its_laps(kind, view, values_a_lap):
    network = nnbitgen.networks.maximal(17).with_visible([0, 1, 2])
    reading = view.blocks(open_source(kind(network), 4))
    assert not reading.laps()
    values = first_values(reading, 3 * values_a_lap)
    assert values == 3 * values[:values_a_lap]
    assert values[: values_a_lap // 2] != values[values_a_lap // 2 : values_a_lap]
    assert (reading.lap, reading.laps(3 * values_a_lap)) == (2**17 * 3 // 64, 3)
    assert reading.laps() == reading.values / values_a_lap


@pytest.mark.parametrize("source", ["PCG64", "NeuralBitGen", io.BytesIO(bytes(64))])
def test_no_laps_are_counted_where_none_can_end(source):
    reading = View().blocks(open_source(source))
    next(reading)
    assert (reading.laps() or 0) < 1e-30


def test_a_generator_that_takes_no_seed():
    def hardware(seed):
        if seed is not None:
            raise TypeError("seed cannot be set")
        return np.random.PCG64(3)

    source = open_source(hardware)
    assert source.seed is None
    assert source.start().random_raw() == np.random.PCG64(3).random_raw()


def test_a_file_does_not_hide_a_class(tmp_path, monkeypatch):
    (tmp_path / "PCG64").touch()
    monkeypatch.chdir(tmp_path)
    assert open_source("PCG64", 1).factory is np.random.PCG64


@pytest.mark.parametrize(
    ("source", "seed", "error", "message"),
    [
        ("PCG65", 1, ValueError, "choose from .*NeuralBitGen.*PCG64"),
        ("BitGenerator", 1, ValueError, "not a bit generator class"),
        ("numpy.ndarray", 1, ValueError, "not a bit generator class"),
        ("no_such_module.Class", 1, ValueError, "No module named 'no_such_module'"),
        ("../missing.json", 1, ValueError, "Nor is there a file"),
        ("", 1, ValueError, "not a bit generator class"),
        ("PCG64", -1, ValueError, "seed must be at least 0"),
        ("PCG64", 1.5, TypeError, "seed must be an integer"),
        (np.random.PCG64(1), 1, ValueError, "seed has no effect"),
        (np.random.default_rng(1), 1, TypeError, "not Generator"),
        (np.random.default_rng, 1, TypeError, "gave a Generator"),
        (np.zeros(3), 1, TypeError, "not ndarray"),
        (io.StringIO(), None, TypeError, "binary mode"),
    ],
)
def test_bad_sources(source, seed, error, message):
    with pytest.raises(error, match=message):
        View().blocks(open_source(source, seed))


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        ("PCG64", {"lane": 8}, ValueError, "lane must be at most 7"),
        ("PCG64", {"lane": 1.0}, TypeError, "lane must be an integer"),
        ("PCG64", {"interleave": 0}, ValueError, "interleave must be at least 1"),
        ("PCG64", {"interleave": 10**9}, ValueError, "interleave must be at most 65,536"),
        ("PCG64", {"half": "top"}, ValueError, "half must be one of"),
        ("PCG64", {"streams": "jumped"}, ValueError, "needs interleave"),
        ("SFC64", {"interleave": 2, "streams": "jumped"}, ValueError, "SFC64 has no jumped"),
        (np.random.PCG64(1), {"interleave": 2, "streams": "seeds"}, ValueError, "not an instance"),
        (io.BytesIO(), {"interleave": 2}, ValueError, "cannot be split"),
    ],
)
def test_bad_views(source, options, error, message):
    with pytest.raises(error, match=message):
        View(**options).blocks(open_source(source))
