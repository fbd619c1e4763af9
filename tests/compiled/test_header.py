"""The C interface, through an extension that is built against the header and the .pxd."""

import gc
import itertools
import shutil
import subprocess
import sys
import sysconfig
import threading
import weakref

import numpy as np
import pytest

import nnbitgen
from compiled.cases import INLINE, assert_same, both, compare_regimes
from compiled.probe import DECLARED, DTYPES, python_in
from nnbitgen._compiled import api, handover
from nnbitgen._methods.distributions import PATHS
from nnbitgen.networks import shift_register
from regimes import EXTREMES, PARAMETER_COUNTS, REGIMES

ODD = [-np.inf, -1.0, -0.0, 0.0, 5e-324, 0.5, 1.0, 2.5, 9.21e18, 1e19, 1e308, np.inf, np.nan]
ODD_COUNTS = [-1, 0, 1, 30, 10**9 - 1, 10**9]


def test_inline_readers_assume_the_samplers_layout():
    """A change to any of these figures needs a new NNBITGEN_INTERFACE."""
    version_1 = {
        "buffer words": 256,
        "index": 0,
        "has_half": 8,
        "half": 12,
        "layer": 16,
        "last_inside": 8,
        "cell": 8,
    }
    assert api.VERSION == 1
    assert api.layouts() == {name: (figure, figure) for name, figure in version_1.items()}


def test_the_samplers_numbers_are_those_that_callers_were_built_with():
    version_1 = """
        random standard_normal standard_exponential exponential normal uniform random_float32
        standard_normal_float32 standard_exponential_float32 standard_exponential_inv_float32
        standard_gamma_float32 standard_exponential_inv standard_cauchy chisquare pareto power
        rayleigh standard_gamma standard_t weibull beta f gamma gumbel laplace logistic lognormal
        noncentral_chisquare vonmises wald noncentral_f triangular geometric logseries poisson zipf
        binomial negative_binomial hypergeometric dirichlet multinomial multivariate_hypergeometric
        multivariate_hypergeometric_count integers shuffle
    """
    assert (api.VERSION, list(api.NAMES)) == (1, version_1.split())


def test_every_sampler_gives_numpys_values_in_every_regime(probe, own_samplers):
    compared = compare_regimes(probe, REGIMES)
    assert compared == DECLARED.keys() - {"uint64", "uint64_fill", "uint32", "shuffle"}
    assert len([name for name in compared if name.endswith("_fill")]) == len(PATHS) + 1


def test_extreme_parameters_give_numpys_values(probe):
    assert len(compare_regimes(probe, EXTREMES)) > 30


@pytest.mark.parametrize("name", INLINE)
def test_the_common_cases_are_read_inline_and_agree(probe, table_calls, own_samplers, name):
    ours, numpys = generators = both()
    count = 20_001
    values = probe.call(ours, name, *INLINE[name], count=count)
    assert_same(values, getattr(numpys, name)(*INLINE[name], size=count), generators)
    assert 0 < table_calls.total() < 0.04 * count


def test_words_integers_and_shuffles(probe, own_samplers):
    ours, numpys = generators = both()
    for name in "uint64", "uint64_fill":
        assert_same(
            probe.call(ours, name, count=601), numpys.bit_generator.random_raw(601), generators
        )
        halves = numpys.integers(2**32, size=601, dtype="u4")
        assert_same(probe.call(ours, "uint32", count=601), halves, generators)
    spans = [1, 2, 3 << 30, 2**32 - 1, 2**32, 2**32 + 1, 3 << 62, 2**64 - 1]
    for span, name in itertools.product(spans, ["integers", "integers_fill"]):
        bounds = -(2**63), span - 2**63
        values = probe.call(ours, name, *bounds, count=99)
        assert_same(values, numpys.integers(*bounds, 99), generators, span)
    for shape in (0, 1), (1, 1), (2, 1), (3000, 1), (50, 5):
        items = np.arange(np.prod(shape), dtype="i2").reshape(shape)
        expected = numpys.permutation(items)
        probe.call(ours, "shuffle", 2 * shape[1], count=shape[0], out=items)
        assert_same(items.tolist(), expected.tolist(), generators)


def outcome(draw):
    try:
        with np.errstate(all="ignore"):
            return draw()
    except (ValueError, OverflowError) as error:
        return type(error)


def never_returns(method, arguments):
    """Some NumPy releases take these, and then reject every trial."""
    return method == "zipf" and arguments[0] > 1024


@pytest.mark.parametrize("method", [name for name, count in PARAMETER_COUNTS.items() if count])
def test_odd_parameters_give_numpys_value_or_its_kind_of_error(probe, method):
    choices = [ODD_COUNTS if "int64_t" in each else ODD for each in DECLARED[method][1]]
    ours, numpys = generators = both()
    before = handover.handovers()
    for arguments in itertools.product(*choices):
        if not never_returns(method, arguments):
            expected = outcome(lambda: getattr(numpys, method)(*arguments, size=1))  # noqa: B023
            value = outcome(lambda: probe.call(ours, method, *arguments))  # noqa: B023
            assert_same(value, expected, generators, arguments)
    assert handover.handovers() > before


VECTORS = [[], [1.0], [0.0, 0.0], [0.5, -0.0, 0.5], [0.05, 0.01, -0.0], [0.3, -1.0], [0.5, np.nan]]
SUMS = [[0.5, 0.5 + excess, 0.0] for excess in (0.995e-12, 1.1e-12)]
URNS = [[], [0], [3, 4], [3, -1], [2**62, 2**62], [2**60, 1]]


def test_odd_rows_give_numpys_value_or_its_kind_of_error(probe):
    calls = [("dirichlet", (alpha,), {}) for alpha in [*VECTORS, [np.inf, 1.0]]]
    calls += [("multinomial", each, {}) for each in itertools.product([-1, 0, 9], VECTORS + SUMS)]
    for each in itertools.product(URNS, [-1, 0, 5, 8]):
        calls += [("multivariate_hypergeometric", each, o) for o in ({}, {"method": "count"})]
    calls.append(("multivariate_hypergeometric", ([10**9 - 1, 1], 5), {}))
    ours, numpys = generators = both()
    for method, arguments, options in calls:
        name = "_".join([method, *options.values(), "fill"])
        expected = outcome(lambda: getattr(numpys, method)(*arguments, size=3, **options))  # noqa: B023
        value = outcome(lambda: probe.call(ours, name, *arguments, count=3))  # noqa: B023
        assert_same(value, expected, generators, f"{name}{arguments}")


@pytest.mark.parametrize(
    ("name", "arguments", "left", "message"),
    [
        ("normal", (0, -1), np.nan, "normal needs scale >= 0"),
        ("standard_gamma_float32", (-1,), np.nan, "needs shape >= 0"),
        ("poisson", (-1,), 0, "poisson needs 0 <= lam"),
        ("integers", (5, 5), 5, "integers needs low < high"),
        ("integers_fill", (5, 4), 77, "integers needs low < high"),
        ("beta_fill", (0, 1), 77, "beta needs a > 0"),
    ],
)
def test_a_bad_draw_takes_nothing_and_raises_on_release(probe, name, arguments, left, message):
    ours, untouched = generators = both()
    out, seen = np.full(3, 77, DTYPES.get(DECLARED[name][0], "i8")), []
    with pytest.raises(ValueError, match=message):
        probe.call(ours, name, *arguments, count=3, out=out, meanwhile=seen.append)
    np.testing.assert_array_equal(out, [left] * 3)
    assert seen == [True]
    assert not ours.bit_generator.lock.locked()
    assert_same(ours.random(), untouched.random(), generators)


def test_the_lock_and_the_bit_generator_are_held_until_release(probe):
    class Watched(nnbitgen.NeuralBitGen):
        pass

    generator = nnbitgen.Generator(Watched(1))
    source, lock = weakref.ref(generator.bit_generator), generator.bit_generator.lock
    seen = []

    def meanwhile(failed):
        generator.__init__(nnbitgen.NeuralBitGen(2))
        other = threading.Thread(target=lambda: seen.append(lock.acquire(blocking=False)))
        other.start()
        other.join()
        seen.extend([failed, source() is not None])

    probe.call(generator, "random", meanwhile=meanwhile)
    gc.collect()
    assert seen == [False, False, True]
    assert not lock.locked()
    assert source() is None


def test_it_takes_our_bit_generators_bare_or_wrapped_and_no_others(probe):
    expected = nnbitgen.default_rng(1).random(3).tolist()
    for wrap in (lambda source: source), nnbitgen.Generator, np.random.Generator:
        assert probe.call(wrap(nnbitgen.NeuralBitGen(1)), "random", count=3).tolist() == expected
        with pytest.raises(TypeError, match=r"nnbitgen's bit generators.* not PCG64"):
            probe.call(wrap(np.random.PCG64(1)), "random")
    for other in None, 5, nnbitgen.Generator.__new__(nnbitgen.Generator):
        with pytest.raises(TypeError, match="nnbitgen's bit generators"):
            probe.call(other, "random")
    with pytest.raises(ValueError, match="no seed"):
        probe.call(nnbitgen.NeuralBitGen.__new__(nnbitgen.NeuralBitGen), "random")


@pytest.mark.parametrize("name", ["uint64", "uint64_fill", "random", "random_fill"])
def test_a_draw_past_the_lap_raises(probe, name):
    source = nnbitgen.bit_generator(shift_register(17, 3))(0)
    lap, seen = 19 * (2**17 - 1) // 64, []  # 19 neurons show a bit each tick
    probe.call(source, name, count=lap, meanwhile=seen.append)
    with pytest.raises(RuntimeError, match="lap"):
        probe.call(source, name, count=2, meanwhile=seen.append)
    assert seen == [False, True]
    assert not source.lock.locked()


NOTHING_AGREES = """
import numpy as np, nnbitgen
from nnbitgen._methods import selfcheck
selfcheck.samplers_ready()
selfcheck.agrees = lambda *_: False

from compiled.cases import REGIMES, assert_same, both, compare_regimes
from compiled.probe import Probe
from nnbitgen._compiled.handover import handovers

probe = Probe(".")
assert len(compare_regimes(probe, REGIMES)) > 80
ours, numpys = generators = both()
for name, arguments in ("random", ()), ("normal", (0, 1)), ("integers", (0, 9)), ("uint64", ()):
    before = handovers()
    probe.call(nnbitgen.default_rng(1), name, *arguments, count=50)
    assert handovers() == before + 50, name
items = probe.call(ours, "shuffle", 8, count=99, out=np.arange(99))
assert_same(items, numpys.permutation(99), generators)
assert handovers() == before + 51
"""


def test_numpys_samplers_serve_where_the_check_on_first_use_fails(probe):
    python_in(probe.folder, "-c", NOTHING_AGREES)


FUSING = """
from fractions import Fraction
import nnbitgen
from nnbitgen._methods import selfcheck
from nnbitgen._samplers import numpys
selfcheck.samplers_ready()
selfcheck.agrees = lambda *_: True
numpys.set_fusing(True)

from compiled.probe import Probe

units = nnbitgen.default_rng(1).standard_normal(300)
expected = [float(Fraction(0.3) + Fraction(1.7) * Fraction(unit)) for unit in units]
assert expected != (0.3 + 1.7 * units).tolist()
assert Probe(".").call(nnbitgen.default_rng(1), "normal", 0.3, 1.7, count=300).tolist() == expected
"""


def test_rounding_follows_a_numpy_that_fuses(probe):
    python_in(probe.folder, "-c", FUSING)


@pytest.mark.skipif(sys.platform == "win32", reason="the flags are GCC's and Clang's")
@pytest.mark.parametrize(("compiler", "language"), [("cc", "c11"), ("c++", "c++11")])
def test_the_header_compiles_without_warnings(compiler, language):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    flags = [f"-std={language}", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]
    folders = ["-I", nnbitgen.get_include(), "-isystem", sysconfig.get_path("include")]
    command = [compiler, *flags, *folders, "-fsyntax-only", "-x", language[:-2], "-"]
    subprocess.run(command, input=b"#include <nnbitgen.h>\n", check=True)
