"""Signals are heard in the middle of long calls, and leave the generator and the items whole."""

import signal

import numpy as np
import pytest

import nnbitgen
from nnbitgen import Orthogonal66

pytestmark = [
    pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM"),
    pytest.mark.usefixtures("own_path"),
]


def interrupted(rng, call, then=None):
    """Make a call in which a handler runs, and return whether that was before its end."""
    before, seen = rng.bit_generator.state, []

    def handler(*_):
        if not rng.bit_generator.lock.locked() or rng.bit_generator.state == before:
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            return
        seen.append(rng.bit_generator.state)
        if then is None:
            raise KeyboardInterrupt
        then()

    previous = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    try:
        call()
    except KeyboardInterrupt:
        assert seen == [rng.bit_generator.state]
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert not rng.bit_generator.lock.locked()
    assert rng.bytes(8) != rng.bytes(8)
    return bool(seen)


N = 10**7


@pytest.mark.parametrize(
    "call",
    [
        lambda rng: rng.bytes(8 * N),
        lambda rng: rng.integers(2**40 + 1, size=N),
        lambda rng: rng.integers([2**40, 2**41], size=(N // 2, 2)),
        lambda rng: rng.choice([1, 2], N, p=[0.5, 0.5]),
        lambda rng: rng.choice(2**40, N // 2, replace=False),
        lambda rng: rng.permutation(N),
        lambda rng: rng.shuffle([None] * N),
        lambda rng: rng.permuted(np.zeros((N // 2, 5), "u1"), axis=1),
        lambda rng: rng.multivariate_normal([0, 0], np.eye(2), N // 2),
    ],
)
def test_ctrl_c_over_a_slow_generator(call):
    rng = nnbitgen.Generator(Orthogonal66(1))
    assert interrupted(rng, lambda: call(rng))


@pytest.mark.parametrize("method", ["random", "standard_normal"])
def test_ctrl_c_on_several_threads(method):
    rng, out = nnbitgen.Generator(Orthogonal66(1), threads=2), np.zeros(5 * N)
    assert interrupted(rng, lambda: getattr(rng, method)(out=out))
    assert rng._engine.sharing["shared"]
    assert not out[-1]
    # What was written is the start of the true sequence.
    written, alone = np.count_nonzero(out), nnbitgen.Generator(Orthogonal66(1))
    assert np.array_equal(out[:written], getattr(alone, method)(written))


def test_a_list_may_shrink_while_it_is_shuffled():
    rng, items = nnbitgen.Generator(Orthogonal66(1)), [None] * N
    with pytest.raises(IndexError, match="shrank"):
        interrupted(rng, lambda: rng.shuffle(items), items.clear)
