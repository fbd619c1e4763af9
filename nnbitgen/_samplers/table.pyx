"""Every sampler, with parameters that reach each of its methods, for the check against NumPy.

A name is that of a method of `Generator`, and after a colon its variant. No sampler may be used
before `ready()` has returned True.
"""

from nnbitgen._samplers import elementary, numpys

cimport cython

from nnbitgen._samplers.beta cimport beta_sampler
from nnbitgen._samplers.binomials cimport binomial_sampler
from nnbitgen._samplers.chisquare cimport chisquare_sampler, f_sampler, t_sampler
from nnbitgen._samplers.colors cimport marginals_sampler, shuffled_colors_sampler
from nnbitgen._samplers.dirichlet cimport dirichlet_sampler
from nnbitgen._samplers.exponential cimport (
    exponential_sampler,
    inverse_exponential_32_sampler,
    inverse_exponential_sampler,
    pareto_sampler,
    power_sampler,
    rayleigh_sampler,
    standard_exponential_32_sampler,
    standard_exponential_sampler,
    weibull_sampler,
)
from nnbitgen._samplers.gamma cimport gamma_sampler, standard_gamma_sampler
from nnbitgen._samplers.gamma32 cimport gamma_32_sampler
from nnbitgen._samplers.geometric cimport geometric_sampler
from nnbitgen._samplers.hypergeometric cimport hypergeometric_sampler
from nnbitgen._samplers.inverses cimport gumbel_sampler, laplace_sampler, logistic_sampler
from nnbitgen._samplers.logseries cimport logseries_sampler
from nnbitgen._samplers.multinomial cimport multinomial_sampler
from nnbitgen._samplers.negative_binomial cimport negative_binomial_sampler
from nnbitgen._samplers.noncentral cimport noncentral_chisquare_sampler, noncentral_f_sampler
from nnbitgen._samplers.normal cimport (
    cauchy_sampler,
    lognormal_sampler,
    normal_sampler,
    standard_normal_32_sampler,
    standard_normal_sampler,
)
from nnbitgen._samplers.poisson cimport poisson_sampler
from nnbitgen._samplers.uniform cimport (
    triangular_sampler,
    uniform_sampler,
    unit_32_sampler,
    unit_sampler,
)
from nnbitgen._samplers.vonmises cimport vonmises_sampler
from nnbitgen._samplers.wald cimport wald_sampler
from nnbitgen._samplers.zipf cimport zipf_sampler

SAMPLERS = {}
cdef object found_numpys = None


@cython.final
cdef class Entry:
    """A sampler, and tuples of parameters."""


cdef int add(str name, Sampler sampler, list regimes) except -1:
    cdef Entry entry = Entry()
    entry.sampler = sampler
    entry.regimes = tuple([row if type(row) is tuple else (row,) for row in regimes])
    SAMPLERS[name] = entry
    return 0


def ready():
    """Set up on the first call. Return whether NumPy's C samplers are there to settle near ties."""
    global found_numpys
    if found_numpys is None:
        elementary.build_tables()
        found_numpys = numpys.find_routines()
    return found_numpys


cdef list ZIGGURAT = [()] * 16  # enough draws to reach its tail
cdef list SHAPES = [1.1, 2.5, 40.0, 1.0, 0.3]  # just above 1, roots can be negative
cdef list DEGREES = [2.2, 5.0, 80.0, 2.0, 0.6]
cdef list PLACED = [(0.3, 1.7)]
cdef list URNS = [([30, 50, 7], 40), ([3, 1, 4], 6)]

add("beta", beta_sampler(), [(2.2, 1.1), (0.5, 0.7), (0.4, 3.0), (1e-3, 2e-3), (1e-110, 2e-110)])
add("binomial", binomial_sampler(), [(9, 0.3), (40, 0.8), (130, 0.4), (2000, 0.65), (999, 0.1)])
add("chisquare", chisquare_sampler(), DEGREES)
add("dirichlet", dirichlet_sampler(), [[2.5, 0.3, 1.0], [0.05, 0.0, 0.002], [0.5, 0.5]])
add("exponential", exponential_sampler(), [1.7] * 8)
add("f", f_sampler(), [(df, 4.1) for df in DEGREES])
add("gamma", gamma_sampler(), [(shape, 1.7) for shape in SHAPES])
add("geometric", geometric_sampler(), [1e-17, 1e-9, 0.1, 0.333, 1.0 / 3, 0.7, 1.0])
add("gumbel", gumbel_sampler(), PLACED)
add("hypergeometric", hypergeometric_sampler(), [(30, 50, 9), (30, 50, 10), (900, 70, 800)])
add("laplace", laplace_sampler(), PLACED)
add("logistic", logistic_sampler(), PLACED)
add("lognormal", lognormal_sampler(), PLACED * 8)
add("logseries", logseries_sampler(), [0.1, 0.7, 0.9999])
add("multinomial", multinomial_sampler(), [(9, [0.2, 0.7, 0.1]), (900, [0.3, 0.0, 0.6, 0.1])])
add("multivariate_hypergeometric", marginals_sampler(), URNS)
add("multivariate_hypergeometric:count", shuffled_colors_sampler(), URNS)
add("negative_binomial", negative_binomial_sampler(), [(6.0, 0.4), (0.5, 0.1)])
add("noncentral_chisquare", noncentral_chisquare_sampler(), [(4.0, 2.5), (0.6, 21.0), (3.0, 0.0)])
add("noncentral_f", noncentral_f_sampler(), [(5.0, 8.0, 2.0), (0.6, 1.5, 2.0), (3.0, 3.0, 0.0)])
add("normal", normal_sampler(), PLACED * 8)
add("pareto", pareto_sampler(), [1.7] * 4)
add("poisson", poisson_sampler(), [0.0, 0.3, 9.9, 10.0, 77.7, 1e6])
add("power", power_sampler(), [1.7] * 4)
add("random", unit_sampler(), [()])
add("random:float32", unit_32_sampler(), [()])
add("rayleigh", rayleigh_sampler(), [1.7] * 4)
add("standard_cauchy", cauchy_sampler(), [()] * 4)
add("standard_exponential", standard_exponential_sampler(), ZIGGURAT)
add("standard_exponential:float32", standard_exponential_32_sampler(), ZIGGURAT)
add("standard_exponential:inv", inverse_exponential_sampler(), [()])
add("standard_exponential:inv,float32", inverse_exponential_32_sampler(), [()])
add("standard_gamma", standard_gamma_sampler(), SHAPES)
add("standard_gamma:float32", gamma_32_sampler(), SHAPES + [0.15, 0.55, 0.85] * 3)
add("standard_normal", standard_normal_sampler(), ZIGGURAT)
add("standard_normal:float32", standard_normal_32_sampler(), ZIGGURAT)
add("standard_t", t_sampler(), DEGREES)
add("triangular", triangular_sampler(), [(-0.3, 1.1, 4.7)])
add("uniform", uniform_sampler(), PLACED)
add("vonmises", vonmises_sampler(), [(2.9, kappa) for kappa in (1e-9, 1e-6, 0.7, 30.1, 3e6)])
add("wald", wald_sampler(), [(1.5, 2.1), (70.0, 0.01)])
add("weibull", weibull_sampler(), [1.7] * 4)
add("zipf", zipf_sampler(), [1.02, 1.2, 2.2, 30.0])
