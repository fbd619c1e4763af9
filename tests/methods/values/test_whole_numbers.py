"""Integers and choices at their hardest, and long fills on several threads."""

import numpy as np
import pytest

from oracle import Pair

pytestmark = pytest.mark.usefixtures("own_path")


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_lemire_at_its_worst_ranges(dtype):
    half = np.iinfo(dtype).max // 2 + 1
    pair = Pair(3)
    for high in (half + 1, half + half // 2, 2 * half - 1, 2 * half, half // 2 + 1):
        for size in (100_001, *range(20), None):
            pair.call("integers", high, size=size, dtype=dtype)
    pair.check_state()


@pytest.mark.parametrize("size", [None, 1, 30, (20, 20), 990])
def test_choice_by_weight_without_replacement(size):
    p = 0.97 ** np.arange(1000.0) * (np.arange(1000) % 100 != 7)
    Pair(6).check("choice", 1000, size, replace=False, p=p / p.sum())


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_give_the_same_values(threads):
    pair = Pair(5, threads=threads)
    words = threads * 2**20 + 12345
    for _ in range(2):  # with and without a spare half
        pair.call("random", words)
        pair.call("uniform", -1, 3, words)
        pair.call("random", 2 * words, np.float32)
        pair.call("bytes", 8 * words - 1)
        pair.call("integers", 16, size=8 * words, dtype="i1")
        pair.call("integers", 2**40, size=words)
        pair.call("choice", 3, words, p=[0.2, 0.3, 0.5])
        pair.check("random", None, np.float32)
