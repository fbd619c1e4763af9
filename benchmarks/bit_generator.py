"""NeuralBitGen as a bit generator: words, callbacks, construction, skipping and import."""

import ctypes
import ctypes.util
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
from numpy.random import PCG64, SFC64, Generator

import nnbitgen
from nnbitgen import NeuralBitGen
from timing import figure, print_table, race, timer, times

HERE = Path(__file__).parent
N = 65536


class DoesNothing:
    """A bit generator whose callback is the C library's fabs: one instruction and a return."""

    def __init__(self) -> None:
        fabs = ctypes.CDLL(ctypes.util.find_library("m") or "ucrtbase").fabs
        self.callbacks = (ctypes.c_void_p * 5)(None, *[ctypes.cast(fabs, ctypes.c_void_p)] * 4)
        signature = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)
        self.name = ctypes.create_string_buffer(b"BitGenerator")
        self.capsule = signature(("PyCapsule_New", ctypes.pythonapi))(self.callbacks, self.name, 0)
        self.lock = threading.Lock()


def best_in_fresh_processes(*scripts: str) -> list[float]:
    """Run each script, and return the least of each number that they print."""
    printed = [subprocess.check_output([sys.executable, "-c", s], cwd=HERE) for s in scripts]
    return np.min([[float(word) for word in line.split()] for line in printed], axis=0).tolist()


def import_milliseconds() -> float:
    script = (
        "import time, numpy.random; start = time.perf_counter(); import nnbitgen;"
        "print(time.perf_counter() - start)"
    )
    return 1e3 * best_in_fresh_processes(*[script] * 7)[0]


def print_callback_seconds(first: int) -> None:
    classes, out = [NeuralBitGen, PCG64, SFC64, DoesNothing], np.empty(N)
    order = classes[first:] + classes[:first]
    seconds = race({c: timer("rng.random(out=out)", rng=Generator(c()), out=out) for c in order})
    print(*(seconds[cls] for cls in classes))


def callback_seconds() -> list[float]:
    # A processor may call faster the first target that it met, so each gets to be the first.
    script = "import bit_generator; bit_generator.print_callback_seconds({})"
    return best_in_fresh_processes(*[script.format(i % 4) for i in range(12)])


def bytes_an_instance() -> int:
    tracemalloc.start()
    generators = [NeuralBitGen(seed) for seed in range(1000)]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size // len(generators)


def compare() -> None:
    def each(statement: str, *classes: type) -> list[float]:
        timers = {
            cls: timer(statement, cls=cls, bg=cls(1), saved=cls(2).state, n=N, far=3**200)
            for cls in classes
        }
        return list(race(timers, rounds=100).values())

    cases = [
        ("`Generator.random`, ns a value", callback_seconds(), 1e9 / N),
        ("`random_raw`, ns a word", each("bg.random_raw(n)", NeuralBitGen, PCG64, SFC64), 1e9 / N),
        ("construction, µs", each("cls(12345)", NeuralBitGen, PCG64, SFC64), 1e6),
        ("getting `state`, µs", each("bg.state", NeuralBitGen, PCG64, SFC64), 1e6),
        ("setting `state`, µs", each("bg.state = saved", NeuralBitGen, PCG64, SFC64), 1e6),
        ("`advance(3**200)`, µs", each("bg.advance(far)", NeuralBitGen, PCG64), 1e6),
        ("`jumped()`, µs", each("bg.jumped()", NeuralBitGen, PCG64), 1e6),
    ]
    rows = []
    for label, (ours, *others), unit in cases:
        cells = [f"{figure(other * unit)} ({times(other / ours)})" for other in others]
        rows.append([label, figure(ours * unit), *cells, *[""] * (3 - len(cells))])
    print_table(
        f"The bit generator on {nnbitgen.backend()}; in brackets, NeuralBitGen's speed-up",
        ["", "NeuralBitGen", "PCG64", "SFC64", "empty callback"],
        rows,
    )
    print(f"\nAn instance: {bytes_an_instance():,} bytes. Import: {import_milliseconds():.1f} ms.")
