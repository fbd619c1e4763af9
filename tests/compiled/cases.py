"""The calls on which compiled callers are compared with NumPy."""

import numpy as np

import nnbitgen
from compiled.probe import DECLARED
from oracle import describe
from regimes import EXTREMES, REGIMES

INLINE = {
    "random": (),
    "uniform": (0.3, 7.7),
    "standard_normal": (),
    "normal": (0.3, 1.7),
    "standard_exponential": (),
    "exponential": (1.7,),
    "integers": (-3, 1000),
}


def both(seed=1):
    return nnbitgen.default_rng(seed), np.random.Generator(nnbitgen.NeuralBitGen(seed))


def assert_same(ours, expected, generators, note=""):
    assert describe(ours) == describe(expected), note
    assert generators[0].bit_generator.state == generators[1].bit_generator.state, note


def c_name(method, options):
    """The C function for a method with these options, or None."""
    words = [method, options.get("method"), np.dtype(options.get("dtype", "f8")).name]
    name = "_".join(w for w in words if w not in (None, "zig", "marginals", "float64", "int64"))
    return name if f"{name}_fill" in DECLARED and "endpoint" not in options else None


def compare_regimes(probe, regimes=(*REGIMES, *EXTREMES)):
    """Compare single draws and fills with NumPy's, and return the names that were compared."""
    ours, numpys = generators = both()
    compared, parameters = set(), np.random.default_rng(0)
    for regime in regimes:
        name = c_name(regime.method, regime.options)
        for function, count in (name, 40), (f"{name}_fill", 3), (f"{name}_fill", 700):
            if function in DECLARED:
                arguments, options = regime.call(parameters, count)
                if name == "integers" and len(arguments) == 1:
                    arguments = (0, *arguments)
                expected = getattr(numpys, regime.method)(*arguments, **options)
                values = probe.call(ours, function, *arguments, count=count)
                assert_same(values, expected, generators, f"{function}{arguments}")
                compared.add(function)
    return compared
