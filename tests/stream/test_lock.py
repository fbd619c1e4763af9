"""The bit generators' lock, which stands in for `threading.RLock`."""

import contextlib
import gc
import math
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import nnbitgen

needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no timer signals")


@pytest.fixture
def lock():
    return nnbitgen.NeuralBitGen(0).lock


def elsewhere(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@contextlib.contextmanager
def held_elsewhere(lock):
    taken, done = threading.Event(), threading.Event()

    def hold():
        with lock:
            taken.set()
            done.wait()

    thread = threading.Thread(target=hold)
    thread.start()
    taken.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextlib.contextmanager
def interrupted_after(seconds):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_REAL, seconds)
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_it_is_held_until_each_acquire_is_undone(lock):
    with lock:
        assert lock.acquire(blocking=False)
        assert lock.acquire(timeout=0)
        for _ in range(2):
            lock.release()
            assert lock.locked()
            assert not elsewhere(lock.acquire, False)
    assert not lock.locked()


def test_only_its_owner_releases_it(lock):
    with pytest.raises(RuntimeError, match="un-acquired"):
        lock.release()
    with held_elsewhere(lock), pytest.raises(RuntimeError, match="un-acquired"):
        lock.release()


@pytest.mark.parametrize("arguments", [(False, 1), (True, -2), (True, math.nan), (True, None)])
def test_bad_timeouts_are_refused_as_rlock_refuses_them(lock, arguments):
    with pytest.raises((TypeError, ValueError)) as theirs:
        threading.RLock().acquire(*arguments)
    with pytest.raises(theirs.type):
        lock.acquire(*arguments)
    assert not lock.locked()


def test_a_timeout_is_waited_out(lock):
    with held_elsewhere(lock):
        began = time.monotonic()
        assert not lock.acquire(timeout=0.03)
        assert time.monotonic() - began >= 0.029
    assert lock.acquire(timeout=math.inf)


def test_threads_exclude_each_other(lock):
    counter = [0]

    def count(_):
        for _ in range(200):
            with lock:
                seen = counter[0]
                time.sleep(0)
                counter[0] = seen + 1

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    assert counter == [800]


def test_threads_that_draw_without_the_gil_share_out_the_stream():
    bg = nnbitgen.NeuralBitGen(0)
    with ThreadPoolExecutor(4) as pool:
        words = np.concatenate(list(pool.map(bg.random_raw, [301] * 2000)))
    assert np.array_equal(np.sort(words), np.sort(nnbitgen.NeuralBitGen(0).random_raw(len(words))))


def test_a_condition_releases_it_at_any_depth(lock):
    condition, news = threading.Condition(lock), []

    def tell():
        with condition:
            news.append(1)
            condition.notify()

    with condition, lock:
        threading.Thread(target=tell).start()
        assert condition.wait_for(lambda: news, 60)
    assert not lock.locked()


@needs_timer
@pytest.mark.parametrize("wait", [lambda bg: bg.lock.acquire(), lambda bg: bg.random_raw(5)])
def test_ctrl_c_ends_a_wait(wait):
    bg = nnbitgen.NeuralBitGen(0)
    with held_elsewhere(bg.lock), interrupted_after(0.02):
        wait(bg)
    assert not bg.lock.locked()
    assert bg.state == nnbitgen.NeuralBitGen(0).state


@needs_timer
def test_ctrl_c_leaves_a_condition_s_waiter_with_the_lock(lock):
    condition = threading.Condition(lock)

    def tell_and_dawdle():
        with condition:
            condition.notify()
            time.sleep(0.2)

    with interrupted_after(0.1), condition:
        threading.Thread(target=tell_and_dawdle).start()
        while True:
            condition.wait()


def test_it_outlives_its_bit_generator():
    lock = nnbitgen.XorParity40(0).lock
    gc.collect()
    with lock:
        assert "<locked" in repr(lock)
