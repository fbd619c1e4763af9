"""Shuffles and choices of every layout, and with users' code in the way."""

import subprocess
import sys
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided

import nnbitgen
from handovers import numpys_methods
from oracle import Made, Pair, describe, outcome


@st.composite
def views(draw):
    """An array, and a function that gives a view of it."""
    shape = draw(st.lists(st.sampled_from([1, 2, 3, 5, 18]), min_size=1, max_size=3))
    shape.insert(draw(st.integers(0, len(shape))), draw(st.sampled_from([1, 2, 300, 1500])))
    dtype = draw(st.sampled_from(["u1", "i2", "f4", "i8", "c16", "S63", "i4,f8", object]))
    steps = tuple(slice(None, None, draw(st.sampled_from([1, 1, 1, -1, 2]))) for _ in shape)
    order = draw(st.permutations(range(len(shape))))
    while np.prod(shape) > 30_000:
        shape[np.argsort(shape)[-2]] = 2
    whole = np.arange(np.prod(shape)).astype(dtype).reshape(shape)
    return whole, lambda array: array[steps].transpose(order)


@given(views(), st.integers(-2, 1), st.booleans())
def test_any_view_along_any_axis(view, axis, spare_half):
    (whole, part), pair = view, Pair(1)
    pair.call("random", int(spare_half), np.float32)
    ours, numpys = whole.copy(), whole.copy()
    with numpys_methods():
        pair.check_valid("permutation", Made(part, whole), axis)
        pair.check_valid("permuted", Made(part, whole), axis=axis)
        pair.check_valid("choice", Made(part, whole), 2, axis=axis)
        for rng, array in ((pair.ours, ours), (pair.numpys, numpys)):
            rng.shuffle(part(array), axis)
            rng.permuted(part(array), axis=axis, out=part(array))
    for rng, array in ((pair.ours, ours), (pair.numpys, numpys)):
        rng.permuted(part(array), out=part(array))
    assert describe(ours) == describe(numpys)
    pair.check_valid("permuted", Made(part, whole))


@pytest.mark.parametrize(
    "part",
    [
        lambda table: table[["f0"]],
        lambda table: table[["f2", "f0"]],
        lambda table: table[["f0"]][1],
        lambda table: table.view([("pair", table[["f1"]].dtype)]),
        lambda table: table.view([("pairs", table[["f1"]].dtype, (1,))]),
        lambda table: table["f1"],
        lambda table: table,
    ],
)
def test_views_of_some_fields(part):
    pair, tables = (
        Pair(2),
        [np.arange(72, dtype="u1").reshape(4, 18).view("u1,u1,u1") for _ in "ab"],
    )
    for rng, table in zip((pair.ours, pair.numpys), tables, strict=True):
        for axis in (0, -1):
            rng.shuffle(part(table), axis)
            rng.permuted(view := part(table), axis=axis, out=view)
    assert tables[0].tobytes() == tables[1].tobytes() != bytes(range(72))


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.broadcast_arrays(np.arange(6), np.zeros((3, 6)))[0],
        lambda: np.broadcast_arrays(np.arange(6), np.zeros((1, 6)))[0],
        lambda: np.broadcast_arrays(np.arange(6), np.zeros((3, 6)))[0][1],
        lambda: as_strided(np.arange(9), (4, 6), (8, 8)),
        lambda: as_strided(np.arange(9), (4, 6), (0, 8)),
    ],
)
@pytest.mark.parametrize("axis", [0, -1])
def test_arrays_that_repeat_their_items(make, axis):
    pair, results = Pair(3), []
    for rng in (pair.ours, pair.numpys):
        shuffled, out = make(), make()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            rng.shuffle(shuffled, axis)
            rng.permuted(out, axis=axis, out=out)
        results.append((shuffled.tolist(), out.tolist(), [str(each.message) for each in caught]))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    "items",
    [
        [3, 1, 2],
        (0.5, 1.5),
        ["rock", "", "scissors"],
        ["a\0", "b\0\0"],
        [1, 2.5],
        [1, 2**63],
        [1, 2**64],
        [True, False],
        [1, "a"],
        [None],
        [[1, 2], [3, 4]],
        [b"a", b"bc"],
        range(9, -9, -4),
        range(2**62, 2**62 + 3),
        np.array([1, 2, 3], ">i2"),
        np.array([1, 2, 3], np.dtype("f4", metadata={"unit": "m"})),
        np.array([1, 2, 3], "M8[s]"),
        np.array([(1, 2.0), (3, 4.0)], "i1,f8"),
        np.array(["a" * 40, "b"], np.dtypes.StringDType()),
        np.ma.array([1, 2, 3], mask=[0, 1, 0]),
    ],
    ids=repr,
)
def test_choices_from_any_items(items, own_path):
    pair, even = Pair(4), [1 / len(items)] * len(items)
    for size in (None, None, 1, (1, 1)):
        for replace in (True, False):
            for p in (None, even, np.array(even, "f4")):
                pair.check_valid("choice", Made(lambda: items), size, replace, p)


@pytest.mark.parametrize("population", [1, 2, 64, 9999, 10**6, 2**32, 2**32 + 50, 2**63 - 1])
def test_choices_from_any_number(population, own_path):
    pair = Pair(5)
    for size in (None, min(population, 100), min(population, 3000), min(population, 60_000)):
        for replace, shuffle in ((True, True), (False, True), (False, False)):
            pair.check_valid("choice", population, size, replace, shuffle=shuffle)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_ranges_that_seldom_or_never_reject(dtype, own_path):
    pair, limits = Pair(6), np.iinfo(dtype)
    powers = [2**bits for bits in range(1, limits.bits + 1)]
    for values in (*powers, *[power - 1 for power in powers], 1000 % limits.max):
        for low in {limits.min, limits.max - values + 1, max(limits.min, -(values // 2))}:
            pair.call("integers", low, low + values, 16_411 if values < 2**16 else 1031, dtype)
    pair.check_valid("integers", np.array([1, 9, 99], "u8"), np.uint64(100), dtype=dtype)


def test_too_large_a_sample_is_refused_before_any_memory_is_taken():
    rng = nnbitgen.default_rng(1)
    rng.choice(5)
    tracemalloc.start()
    for p in (None, [0.2] * 5):
        with pytest.raises(ValueError, match="larger sample"):
            rng.choice(5, 2 * 10**8, replace=False, p=p)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


CALLS_OF_OTHER_METHODS = [
    ("bytes", (9,), {}),
    ("choice", (5,), {}),
    ("choice", ([1, 2, 3], 4), {}),
    ("choice", (2,), {"p": [0.5, 0.5]}),
    ("choice", (2, 2, False, [0.5, 0.5]), {}),
    ("choice", (5, 2, False), {}),
    ("permutation", (5,), {}),
    ("permutation", ([1, 2, 3],), {}),
    ("permutation", (np.eye(3), 1), {}),
    ("permuted", (np.eye(3),), {}),
    ("permuted", (np.eye(3),), {"axis": 1}),
    ("multivariate_normal", ([0, 0], np.eye(2)), {}),
]


@pytest.mark.parametrize("name", ["shuffle", "random", "integers", "standard_normal"])
@pytest.mark.parametrize("in_class", [True, False])
def test_overrides_are_called_wherever_numpy_calls_them(name, in_class):
    def record_of(base):
        def override(self, *args, **kwargs):
            calls.append(repr((args, kwargs)))
            return getattr(base, name)(self, *args, **kwargs)

        calls = []
        rng = type("Own", (base,), {name: override} if in_class else {})(nnbitgen.NeuralBitGen(1))
        if not in_class:
            setattr(rng, name, override.__get__(rng))
        return [outcome(rng, *call)[1] for call in CALLS_OF_OTHER_METHODS], calls

    ours = record_of(nnbitgen.Generator)
    assert ours == record_of(np.random.Generator)
    assert ours[1]


def test_a_subclass_without_overrides_keeps_our_paths(own_path):
    pair = Pair(1)
    pair.ours = type("Own", (nnbitgen.Generator,), {})(nnbitgen.NeuralBitGen(1))
    for method, args, kwargs in CALLS_OF_OTHER_METHODS:
        pair.check_valid(method, *args, **kwargs)


RESIZING = """
import numpy as np, nnbitgen

class Shrinking:
    def __init__(self, value): self.value = value
    def __index__(self): return self.__array__().item()
    def __float__(self): return float(self.__array__())
    def __array__(self, dtype=None, copy=None):
        big.resize(1, refcheck=False)
        return np.array(self.value, dtype)

rng = nnbitgen.default_rng(1)
for call in [
    lambda: rng.choice(big, Shrinking(10**5)),
    lambda: rng.choice(big, (Shrinking(10**5),), replace=False),
    lambda: rng.choice(big, 10**5, axis=Shrinking(0)),
    lambda: rng.choice(big, 10**5, p=[Shrinking(0.0)] + [0.0] * (big.size - 2) + [1.0]),
    lambda: rng.integers(big, [Shrinking(9)]),
    lambda: rng.multivariate_normal(big, Shrinking([[1.0]])),
    lambda: rng.permuted([Shrinking(1)] * 2, axis=0, out=big),
]:
    big = np.ones(10**5, int)
    try:
        result = call()
    except (TypeError, ValueError, IndexError):
        continue
    assert result.size == 1 or (result == 1).all()
"""


def test_an_argument_may_resize_another():
    subprocess.run([sys.executable, "-c", RESIZING], check=True)


AT_SHUTDOWN = """
import sys, numpy as np, nnbitgen

def calls(rng, eye=np.eye(3), items=list(range(9))):
    rng.shuffle(mixed := items[:])
    results = [rng.integers(9, size=2), rng.integers([5, 9]), rng.choice(items, 2, False)]
    results += [rng.choice(2, 2, p=[0.5, 0.5]), rng.permutation(5), rng.permuted(eye, axis=0)]
    return mixed, rng.bytes(3), [result.tolist() for result in results]

class Last:
    def __del__(self, calls=calls, rng=nnbitgen.default_rng(1), write=sys.stdout.write):
        write(str(calls(rng) == self.expected))

if sys.argv[1] == "used":
    nnbitgen.fast_paths()
last = Last()
last.expected = calls(np.random.Generator(nnbitgen.NeuralBitGen(1)))
"""


@pytest.mark.parametrize("before", ["used", "unused"])
def test_calls_at_shutdown(before):
    done = subprocess.run([sys.executable, "-c", AT_SHUTDOWN, before], capture_output=True)
    assert (done.stdout, done.stderr) == (b"True", b"")


SMALL_STACK = """
import threading, numpy as np, nnbitgen
from nnbitgen.generators import CombinedShiftRegister75

def work(rng, n):
    rng.integers(1000, size=n), rng.integers(np.arange(1, 999), dtype="i2"), rng.bytes(n)
    rng.shuffle(list(range(9999))), rng.shuffle(np.zeros((99, 99))), rng.permutation(9999)
    rng.permuted(np.zeros((99, 99)), axis=1), rng.choice(np.zeros(5), n, p=[0.2] * 5)
    rng.choice(20000, 9999, False), rng.choice(9999, 5000, False)
    rng.choice(2, 2, False, [0.5, 0.5])
    rng.standard_normal(n), rng.poisson(30, n), rng.binomial(999, 0.4, n), rng.beta(2, 3, n)
    print("done")

if np.lib.NumpyVersion(np.__version__) < "2.4.0":
    nnbitgen.fast_paths()  # which runs NumPy's own ufuncs, and 2.0's overflow such a stack
threading.stack_size(32768)
slow = nnbitgen.Generator(CombinedShiftRegister75(1))
for arguments in (slow, 9999), (nnbitgen.default_rng(1, threads=2), 2**21 + 999):
    thread = threading.Thread(target=work, args=arguments)
    thread.start()
    thread.join()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the least stack differs elsewhere")
def test_threads_with_small_stacks():
    done = subprocess.run([sys.executable, "-c", SMALL_STACK], capture_output=True, text=True)
    if "ValueError: size" in done.stderr:
        pytest.skip("this system's stacks are larger")
    assert done.stdout.split() == ["done", "done"], done.stderr
