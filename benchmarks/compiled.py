"""Times draws from Numba and from C, beside NumPy's default generator.

python benchmarks/compiled.py [numba | c | methods [name ...]]
"""

import importlib
import sys
import tempfile
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
from setuptools import Distribution, Extension

import nnbitgen
from nnbitgen._compiled import entry_point
from timing import figure, machine, print_table, race, timer, times, wanted

DRAWS = 100_000
FILL = 5000
NUMBA_LOOP = """
def loop(rng, count, a, b):
    total = 0
    for _ in range(count):
        total += {}
    return total
"""
# Each is a draw, with the parameters a and b, and how many values it makes.
NUMBA_CASES = [
    ("random()", 0, 0, 1),
    ("normal(a, b)", 2.0, 5.0, 1),
    ("exponential(a)", 3.0, 0, 1),
    ("integers(a, b)", 3, 1000, 1),
    ("gamma(a, b)", 3.3, 1.5, 1),
    ("poisson(a)", 4.2, 0, 1),
    (f"standard_normal({FILL})[0]", 0, 0, FILL),
]
OTHER_METHODS = {
    "uniform(a, b)": [(2.0, 5.0)],
    "standard_normal(None, np.float32)": [(0, 0)],
    "integers(a, b, None, np.uint8)": [(3, 200)],
    "integers(a, b)": [(0, 2**40)],
    "lognormal(a, b)": [(0.1, 0.4)],
    "gamma(a, b)": [(3.3, 1.5), (0.4, 1.5)],
    "beta(a, b)": [(2.2, 6.0), (0.5, 0.5)],
    "chisquare(a)": [(7.0, 0)],
    "standard_t(a)": [(4.5, 0)],
    "f(a, b)": [(6.0, 9.0)],
    "standard_cauchy()": [(0, 0)],
    "laplace(a, b)": [(0.0, 2.0)],
    "logistic(a, b)": [(0.0, 2.0)],
    "rayleigh(a)": [(2.0, 0)],
    "weibull(a)": [(1.7, 0)],
    "pareto(a)": [(2.6, 0)],
    "power(a)": [(2.6, 0)],
    "triangular(0.0, a, b)": [(1.0, 4.0)],
    "wald(a, b)": [(1.5, 2.0)],
    "noncentral_chisquare(a, b)": [(4.0, 2.5)],
    "poisson(a)": [(0.3, 0), (4.2, 0), (130.0, 0)],
    "binomial(a, b)": [(1, 0.3), (40, 0.2), (2000, 0.35)],
    "negative_binomial(a, b)": [(6.0, 0.4)],
    "geometric(a)": [(0.15, 0), (0.5, 0)],
    "logseries(a)": [(0.7, 0)],
    "zipf(a)": [(2.2, 0)],
    "random(3)[0]": [(0, 0)],
    "normal(a, b, 20)[0]": [(2.0, 5.0)],
    "permutation(a)[0]": [(10, 0), (1000, 0)],
}


def numba_timers(draw: str, a: float, b: float, count: int) -> dict[str, timeit.Timer]:
    names: dict[str, Any] = {"np": np}
    exec(NUMBA_LOOP.format(f"rng.{draw}"), names)
    loop, timers = numba.njit(names["loop"]), {}
    for module in nnbitgen, np.random:
        arguments = (module.default_rng(1), count, a, b)
        loop(*arguments)
        timers[module.__name__] = timer("loop(*arguments)", loop=loop, arguments=arguments)
    return timers


def row(label: str, timers: dict[str, timeit.Timer], values: int) -> list[str]:
    ours, theirs = (1e9 * seconds / values for seconds in race(timers).values())
    return [label, figure(ours), figure(theirs), times(theirs / ours)]


def numba_row(draw: str, a: float, b: float, values: int, draws: int = DRAWS) -> list[str]:
    label = draw.removesuffix("[0]").replace("a, b", f"{a}, {b}").replace("(a)", f"({a})")
    return row(f"`{label}`", numba_timers(draw, a, b, draws // values), draws)


@numba.njit
def xoshiro_loop(count: int) -> float:
    """Blackman and Vigna's xoshiro256++, with its state in registers."""
    a, b, c, d = np.uint64(count), np.uint64(2), np.uint64(3), np.uint64(4)
    total = 0.0
    for _ in range(count):
        word = ((a + d) << np.uint64(23) | (a + d) >> np.uint64(41)) + a
        a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << np.uint64(17), d ^ b
        d = d << np.uint64(45) | d >> np.uint64(19)
        total += np.int64(word >> np.uint64(11)) * 2.0**-53
    return total


def numba_table(names: Sequence[str]) -> None:
    rows = [numba_row(*case) for case in NUMBA_CASES]
    rows.append(row("a call that takes the generator", numba_timers("random()", 0, 0, 0), 1))
    xoshiro_loop(1)
    rivals = numba_timers("random()", 0, 0, DRAWS)
    rivals["numpy.random"] = timer(lambda: xoshiro_loop(DRAWS))
    rows.append(row("`random()`, beside xoshiro256++ written in the loop", rivals, DRAWS))
    title = f"In a loop in Numba {numba.__version__}, ns a value"
    print_table(title, ["", "nnbitgen", "NumPy", "speed-up"], rows)


def methods_table(names: Sequence[str]) -> None:
    rows = (
        numba_row(draw, a, b, 1, 2000)
        for draw, cases in OTHER_METHODS.items()
        for a, b in cases
        if wanted(draw, names)
    )
    print_table("In a loop in Numba, ns a call", ["", "nnbitgen", "NumPy", "speed-up"], rows)


def build_c_loops(folder: str) -> Any:
    numpy = Path(np.__file__).parent
    extension = Extension(
        "compiled_loops",
        [str(Path(__file__).absolute().with_name("compiled_loops.c"))],
        include_dirs=[nnbitgen.get_include(), np.get_include()],
        library_dirs=[str(numpy / "random/lib"), str(numpy / "_core/lib")],
        libraries=["npyrandom", "npymath"],
    )
    options = ["-q", "build_ext", "--build-lib", folder, "--build-temp", folder]
    distribution = Distribution({"ext_modules": [extension], "script_args": options})
    distribution.parse_command_line()
    distribution.run_commands()
    sys.path.append(folder)
    return importlib.import_module("compiled_loops")


def c_table(names: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        loops = build_c_loops(folder)
    ours, numpys, out = nnbitgen.default_rng(1), np.random.PCG64(1), np.empty(FILL)

    def timers(name: str, rival: Callable[[], object] | None = None) -> dict[str, timeit.Timer]:
        loop = partial(getattr(loops, f"our_{name}"), ours, out)
        rival = rival or partial(getattr(loops, f"numpys_{name}"), numpys.capsule, out)
        return {"ours": timer(loop), "rival": timer(rival)}

    singles = {
        "random": "random()",
        "uniform": "uniform(2, 5)",
        "normal": "normal(2, 5)",
        "integers": "integers(3, 1000)",
        "gamma": "gamma(3.3, 1.5)",
    }
    rows = [row(f"`{label}`", timers(name), FILL) for name, label in singles.items()]
    header = ["", "nnbitgen", "`npyrandom` over PCG64", "speed-up"]
    print_table("In a loop in C, ns a value", header, rows)
    fills = {
        "random": partial(ours.random, out=out),
        "standard_normal": partial(ours.standard_normal, out=out),
        "standard_gamma": partial(ours.standard_gamma, 3.3, out=out),
    }
    rows = [row(f"`{name}`", timers(f"{name}_fill", fill), FILL) for name, fill in fills.items()]
    print_table(f"Fills of {FILL:,}, ns a value", ["", "from C", "from Python", "speed-up"], rows)


if __name__ == "__main__":
    entry_point.init()  # a checkout that is not installed has no entry points
    tables = {"numba": numba_table, "c": c_table, "methods": methods_table}
    print(machine())
    for name in sys.argv[1:2] or ["numba", "c"]:
        tables[name](sys.argv[2:])
