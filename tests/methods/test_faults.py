"""Signals, small stacks, shutdown, and arguments that run code or are too large to scan."""

import signal
import subprocess
import sys
import time
import tracemalloc

import numpy as np
import pytest

import nnbitgen
from oracle import Pair

needs_alarms = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM")


@pytest.fixture
def alarm():
    """Gives a function that sets a handler to run after some seconds."""

    def after(seconds, handler):
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, seconds)

    previous = signal.getsignal(signal.SIGALRM)
    yield after
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.measures_memory
def test_shapes_that_do_not_fit_are_refused_before_a_scan():
    rng, loc, scale = nnbitgen.default_rng(1), np.zeros((10**6, 1)), np.ones(10**6)
    rng.laplace()
    tracemalloc.start()
    with pytest.raises(ValueError, match="broadcast"):
        rng.laplace(loc, scale, size=3)  # 10**12 pairs: a scan would never end
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**7


@pytest.mark.parametrize("error", [ValueError, TypeError, MemoryError, OverflowError])
def test_an_error_while_an_argument_is_converted_reaches_the_caller(error):
    class FailsOnce:
        failed = False

        def __array__(self, dtype=None, copy=None):
            if not self.failed:
                self.failed = True
                raise error("from a handler")
            return np.full(3, 0.25)

    rng = nnbitgen.default_rng(1)
    for call in (rng.exponential, rng.poisson, rng.dirichlet, lambda p: rng.multinomial(5, p)):
        with pytest.raises(error, match="from a handler"):
            call(FailsOnce())


@needs_alarms
def test_a_handler_that_raises_during_a_conversion_is_heard(alarm):
    def handler(*_):
        raise ValueError("from a handler")

    rng, nested = nnbitgen.default_rng(1), [[1]] * 10**6
    rng.exponential()
    alarm(0.002, handler)
    with pytest.raises(ValueError, match="from a handler"):
        rng.exponential(nested)


@needs_alarms
def test_ctrl_c_ends_a_long_fill_and_leaves_the_generator_usable(alarm):
    rng, seen = nnbitgen.default_rng(1), []
    rng.multivariate_hypergeometric([1, 1], 1)

    def handler(*_):
        seen.append(rng.bit_generator.state)  # which takes the lock again
        raise KeyboardInterrupt

    alarm(0.05, handler)
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        # Some minutes' work, in a few megabytes.
        rng.multivariate_hypergeometric([10**5, 10**5], 10**5, 5 * 10**5, method="count")
    assert time.monotonic() - started < 20
    assert rng.bit_generator.state == seen[0]
    assert 0 <= rng.random() < 1


def test_an_argument_may_resize_an_earlier_one():
    loc = np.zeros(10**5)

    class Shrinking:
        def __array__(self, dtype=None, copy=None):
            loc.resize(3, refcheck=False)
            return np.ones(3)

    assert nnbitgen.default_rng(1).normal(loc, Shrinking()).shape == (3,)


def test_masks_and_many_dimensions_get_numpys_verdict():
    pair = Pair()
    pair.check("poisson", np.ma.array([1.0, 2.0], mask=True))
    assert issubclass(pair.check("normal", np.zeros((1,) * 33))[0], Exception)


SMALL_STACK = """
import threading, numpy as np, nnbitgen
from regimes import REGIMES

nnbitgen.fast_paths()
chooser, done = np.random.default_rng(1), []
calls = [
    (regime.method, *regime.call(chooser, 2000, arrays))
    for regime in REGIMES for arrays in (False, True)
    if regime.method != "multivariate_normal"  # LAPACK needs a larger stack
]
rngs = [nnbitgen.default_rng(1), nnbitgen.Generator(nnbitgen.CombinedShiftRegister75(1))]

def draw():
    for rng in rngs:
        done.extend(getattr(rng, name)(*args, **options) for name, args, options in calls)

try:
    threading.stack_size(32768)
except ValueError:  # below this system's least
    threading.stack_size(131072)
thread = threading.Thread(target=draw)
thread.start()
thread.join()
assert len(done) == 2 * len(calls)
"""

AT_SHUTDOWN = """
import nnbitgen

class Late:
    def __init__(self):
        self.rng, self.print = nnbitgen.default_rng(1), print

    def __del__(self):
        self.print(self.rng.poisson(30), self.rng.random(), self.rng.integers(9), flush=True)

late = Late()
"""


def run(script):
    setup = f"import sys; sys.path[:] = {sys.path!r}\n"
    return subprocess.run([sys.executable, "-c", setup + script], capture_output=True, text=True)


@pytest.mark.measures_memory
def test_every_method_runs_on_a_small_stack():
    result = run(SMALL_STACK)
    assert result.returncode == 0, result.stderr


def test_a_first_use_at_shutdown():
    result, rng = run(AT_SHUTDOWN), Pair(1).numpys
    assert not result.stderr
    assert result.stdout.split() == [
        str(x) for x in (rng.poisson(30), rng.random(), rng.integers(9))
    ]
