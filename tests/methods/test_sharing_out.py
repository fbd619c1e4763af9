"""One fill on several threads gives NumPy's values and final state. Stretches here are tiny."""

import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import nnbitgen
from nnbitgen._samplers.table import SAMPLERS
from oracle import Pair
from shipped import CLASSES

pytestmark = pytest.mark.usefixtures("own_path")

VARIANTS = {
    "float32": {"dtype": np.float32},
    "inv": {"method": "inv"},
    "count": {"method": "count"},
}


def tiny(threads, seed=1, stretch_bytes=8192, cls=nnbitgen.NeuralBitGen):
    pair = Pair(seed, cls, threads)
    engine = pair.ours._engine
    engine.sharing = engine.sharing | {"stretch_bytes": stretch_bytes}
    return pair


def counted(pair, method, /, *args, **kwargs):
    """Check a call. Return how many of its items were shared out, and how many drawn twice."""
    before = pair.ours._engine.sharing
    pair.check_valid(method, *args, **kwargs)
    after = pair.ours._engine.sharing
    return after["shared"] - before["shared"], after["redone"] - before["redone"]


@pytest.mark.parametrize("name", sorted(SAMPLERS))
def test_every_sampler_in_every_regime(name):
    method, _, variant = name.partition(":")
    options = {k: v for part in variant.split(",") for k, v in VARIANTS.get(part, {}).items()}
    total_shared = 0
    for i, regime in enumerate({repr(row): row for row in SAMPLERS[name].regimes}.values()):
        for threads in (2, 3):
            pair = tiny(threads, seed=i)
            if threads == 3:
                pair.call("random", dtype=np.float32)  # which leaves a spare half
            total_shared += counted(pair, method, *regime, size=33_001, **options)[0]
    # That method's rows depend on those before them.
    assert (total_shared == 0) == (variant == "count")


@pytest.mark.parametrize(
    ("method", "args"),
    [
        ("standard_normal", ()),
        ("standard_gamma", (2.5,)),
        ("f", (7, 9)),
        ("poisson", (130,)),
        ("poisson", (3,)),
        ("zipf", (1.5,)),
        ("hypergeometric", (30, 50, 9)),
        ("dirichlet", ([2, 3, 4],)),
        ("multinomial", (20, [0.2, 0.3, 0.1, 0.4])),
    ],
)
@pytest.mark.parametrize("spare_half", [False, True])
def test_guesses_meet(method, args, spare_half):
    pair = tiny(2, stretch_bytes=1 << 17)
    pair.call("random", int(spare_half), np.float32)
    shared, redone = counted(pair, method, *args, size=400_000)
    assert shared > 380_000
    assert redone < 0.15 * shared


def test_first_guesses_that_all_miss_do_not_end_the_sharing():
    shared, redone = counted(tiny(8, stretch_bytes=1 << 15), "standard_gamma", 900, 600_000)
    assert redone
    assert shared > 550_000


@pytest.mark.parametrize("call", [("standard_cauchy",), ("beta", 2, 2)])
def test_readings_that_stay_out_of_step_leave_the_rest_to_one_thread(call):
    shared, redone = counted(tiny(2, stretch_bytes=1 << 15), *call, 500_000)
    assert 0 < redone < shared < 200_000


def test_a_few_long_rows():
    pair = Pair(1, threads=2)
    for size in (31, 32, 33, 256, 257, 1100):
        pair.check_valid("dirichlet", np.ones(1024), size)


def test_bad_guesses_cost_only_time():
    redone = [counted(tiny(3, seed, 4096), "beta", 40, 50, 9000)[1] for seed in range(50)]
    assert sum(count > 0 for count in redone) > 25


@pytest.mark.parametrize("method", ["standard_normal", "zipf", "poisson"])
def test_a_fill_may_end_anywhere_in_a_stretch(method):
    pair, args = tiny(2, stretch_bytes=2048), () if method == "standard_normal" else (11.0,)
    assert all(counted(pair, method, *args, size=size)[0] for size in range(2200, 2450, 5))


@pytest.mark.parametrize("spare_half", [False, True])
def test_whole_numbers_and_choices(spare_half):
    pair = tiny(3)
    calls = [("integers", 2, None, 2_000_003, bool), ("bytes", 300_001)]
    for dtype in ("u1", "i2", "u4", "i8"):
        half = np.iinfo(dtype).max // 2 + 1
        calls += [("integers", high, None, 300_001, dtype) for high in (10, half, half + half // 3)]
    for items in (3, np.array([1, 2, 3], "u1"), ["one", "two", "three"]):
        calls += [("choice", items, 100_001, True, p) for p in (None, [0.2, 0.3, 0.5])]
    for call in calls:
        if pair.ours.bit_generator.state["has_uint32"] != spare_half:
            pair.call("random", dtype=np.float32)
        shared, redone = counted(pair, *call)
        assert shared > 80_000, call
        assert redone < 0.1 * shared, call


def test_what_must_go_in_order_is_not_shared():
    pair, weights = tiny(2), np.full(50_000, 1 / 50_000)
    assert counted(pair, "normal", weights) == (0, 0)
    assert counted(pair, "uniform", weights) == (0, 0)
    assert counted(pair, "permutation", 50_000) == (0, 0)
    assert counted(pair, "choice", 50_000, 30_000, False, weights) == (0, 0)
    assert counted(pair, "poisson", 0, 50_000) == (0, 0)
    assert counted(Pair(1, threads=2), "standard_normal", 50_000) == (0, 0)


@pytest.mark.parametrize(
    "cls", [cls for cls in CLASSES if hasattr(cls, "advance")], ids=lambda cls: cls.__name__
)
def test_every_generator_that_can_skip(cls):
    pair = tiny(2, cls=cls)
    for method in ("random", "standard_normal", "random"):
        assert counted(pair, method, 20_001)[0]


def test_a_subclass_whose_new_takes_a_seed():
    class Seeded(nnbitgen.NeuralBitGen):
        def __new__(cls, seed):
            return super().__new__(cls)

    pair = Pair(1, Seeded, threads=2)
    assert counted(pair, "random", 2**21)[0]
    assert counted(pair, "standard_normal", 2**21)[0]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_minus_one_is_every_core_that_the_process_may_use():
    pair, cores = tiny(-1), os.sched_getaffinity(0)
    assert pickle.loads(pickle.dumps(pair.ours)).threads == pair.ours.spawn(1)[0].threads == -1
    assert (counted(pair, "standard_normal", 50_000)[0] > 0) == (len(cores) > 1)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert counted(pair, "standard_normal", 50_000)[0] == 0
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("size", [2 * 10**6, 10**7])
def test_each_thread_needs_a_fixed_amount_of_memory(size):
    rng, out = nnbitgen.default_rng(1, threads=3), np.empty(size)
    tracemalloc.start()
    rng.standard_normal(out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 3 * 2**21 < peak < 3 * 1.125 * 2**21


NO_THREADS = """
import threading, numpy as np, nnbitgen
threading.stack_size(2**60)
rng, alone = nnbitgen.default_rng(1, threads=3), nnbitgen.default_rng(1)
for method in ("random", "standard_normal"):
    assert np.array_equal(getattr(rng, method)(2**22), getattr(alone, method)(2**22))
assert rng.bit_generator.state == alone.bit_generator.state
assert rng._engine.sharing["shared"] == 0
"""


@pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux to refuse a huge stack")
def test_threads_that_fail_to_start():
    subprocess.run([sys.executable, "-c", NO_THREADS], check=True)
