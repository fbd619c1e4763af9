"""The samplers of `RandomState`, by method, as `table` has those of `Generator`."""

import numpy as np

from nnbitgen._samplers import table

from libc.float cimport DBL_MAX
from libc.math cimport fabs

from nnbitgen._samplers.job cimport Job, Sampler, at
from nnbitgen._samplers.legacy_counts cimport (
    legacy_binomial_sampler,
    legacy_geometric_sampler,
    legacy_multinomial_sampler,
    legacy_negative_binomial_sampler,
    legacy_poisson_sampler,
    rows_accepted,
)
from nnbitgen._samplers.legacy_exponential cimport (
    legacy_exponential_sampler,
    legacy_pareto_sampler,
    legacy_power_sampler,
    legacy_rayleigh_sampler,
    legacy_standard_exponential_sampler,
    legacy_weibull_sampler,
)
from nnbitgen._samplers.legacy_gamma cimport (
    legacy_chisquare_sampler,
    legacy_gamma_sampler,
    legacy_standard_gamma_sampler,
)
from nnbitgen._samplers.legacy_ratios cimport (
    legacy_beta_sampler,
    legacy_dirichlet_sampler,
    legacy_f_sampler,
    legacy_t_sampler,
)
from nnbitgen._samplers.polar cimport (
    polar_cauchy_sampler,
    polar_lognormal_sampler,
    polar_normal_sampler,
    polar_sampler,
)
from nnbitgen._samplers.table cimport Entry


# See numpys.pxd.
cdef extern from *:
    """
    #undef FOR_RANDOM_STATE
    #define FOR_RANDOM_STATE 1
    """

SAMPLERS = {name: table.SAMPLERS[name] for name in ("gumbel", "laplace", "logistic", "triangular")}
SAMPLERS["random_sample"] = table.SAMPLERS["random"]


cdef int add(str name, Sampler sampler, tuple regimes=()) except -1:
    """By default its regimes are those of Generator's method."""
    cdef Entry entry = Entry()
    entry.sampler, entry.regimes = sampler, regimes or table.SAMPLERS[name].regimes
    SAMPLERS[name] = entry
    return 0


cdef bint range_is_finite(const Job *job, size_t count) noexcept nogil:
    cdef size_t i
    cdef bint valid = True
    for i in range(count):
        valid &= fabs(at(job.parameters[1], i) - at(job.parameters[0], i)) <= DBL_MAX
    return valid


cdef Sampler uniform = (<Entry>table.SAMPLERS["uniform"]).sampler
uniform.accepts = range_is_finite  # its ends may come in either order

cdef Sampler multinomial = legacy_multinomial_sampler()
if np.lib.NumpyVersion(np.__version__) < "2.5.0.dev0":  # until then it is Generator's C function
    multinomial = (<Entry>table.SAMPLERS["multinomial"]).sampler
    multinomial.accepts = rows_accepted

cdef tuple BINOMIAL_EDGES = ((0, 0.3), (7, 0.0), (109, 0.3))  # fusing changes the last one's mode

add("beta", legacy_beta_sampler())
add("binomial", legacy_binomial_sampler(), table.SAMPLERS["binomial"].regimes + BINOMIAL_EDGES)
add("chisquare", legacy_chisquare_sampler())
add("dirichlet", legacy_dirichlet_sampler(), (([2.5, 0.3, 1.0],), ([1.1, 40.0],)))
add("exponential", legacy_exponential_sampler())
add("f", legacy_f_sampler())
add("gamma", legacy_gamma_sampler())
add("geometric", legacy_geometric_sampler(), ((1e-6,), (0.333,), (1.0 / 3,), (0.7,), (1.0,)))
add("lognormal", polar_lognormal_sampler())
add("multinomial", multinomial)
add("negative_binomial", legacy_negative_binomial_sampler())
add("normal", polar_normal_sampler())
add("pareto", legacy_pareto_sampler())
add("poisson", legacy_poisson_sampler())
add("power", legacy_power_sampler())
add("rayleigh", legacy_rayleigh_sampler())
add("standard_cauchy", polar_cauchy_sampler())
add("standard_exponential", legacy_standard_exponential_sampler())
add("standard_gamma", legacy_standard_gamma_sampler())
add("standard_normal", polar_sampler())
add("standard_t", legacy_t_sampler())
add("uniform", uniform, ((0.3, 1.7), (1.7, 0.3)))
add("weibull", legacy_weibull_sampler())
