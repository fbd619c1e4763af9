"""The bit generators among threads, on small stacks, and under signals."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import nnbitgen
from generators.helpers import THESIS
from shipped import CLASSES


@pytest.mark.parametrize("wrap", [lambda bg: bg, np.random.Generator, nnbitgen.Generator])
def test_threads_that_spawn_at_once_get_different_children(wrap):
    class Slow(np.random.SeedSequence):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            time.sleep(0)  # lets another thread in

    parent = wrap(nnbitgen.NeuralBitGen(Slow(1)))
    with ThreadPoolExecutor(4) as pool:
        children = [child for some in pool.map(parent.spawn, [200] * 4) for child in some]
    sources = [getattr(child, "bit_generator", child) for child in children]
    assert len({source.random_raw() for source in sources}) == 800


@pytest.mark.parametrize("cls", [cls for cls in THESIS if cls is not nnbitgen.Orthogonal66])
def test_threads_share_a_fill_and_its_count(cls):
    size = 2**21 + 1001
    one, two = (nnbitgen.Generator(cls(1), threads=threads) for threads in (1, 2))
    assert np.array_equal(one.random(size), two.random(size))
    assert one.bit_generator.state == two.bit_generator.state
    assert two.bit_generator.laps == size / cls.period


SMALL_STACK = """
import copy, threading
import nnbitgen
from shipped import CLASSES

def use():
    for cls in CLASSES:
        bg = cls(1)
        bg.random_raw(3000), bg.random_raw(3000, output=False), bg.random_raw(), copy.copy(bg)
        if hasattr(bg, "jumped"):
            bg.advance(3**200).jumped()
        print(cls.__name__)

threading.stack_size(32768)
threading.Thread(target=use).start()
"""


def test_a_thread_with_the_least_stack_can_use_every_class():
    try:
        threading.stack_size(threading.stack_size(32768))
    except ValueError:
        pytest.skip("threads here have larger stacks")
    script = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})" + SMALL_STACK
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == [cls.__name__ for cls in CLASSES]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no timer signals")
def test_a_signal_handler_reads_the_state_during_a_long_draw():
    bg, states = nnbitgen.NeuralBitGen(1), []

    def handler(number, frame):
        states.append(bg.state)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            bg.random_raw(10**15, output=False)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert states == [bg.state]
    assert not bg.lock.locked()
