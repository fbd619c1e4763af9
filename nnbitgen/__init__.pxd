# nnbitgen's generators from Cython. Build with nnbitgen.get_include() among the include folders.
# These are the functions of nnbitgen.h without their prefix; that file describes them.

from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef extern from "nnbitgen.h":
    ctypedef struct Rng "nnbitgen_rng":
        pass

    int import_api "nnbitgen_import"() except -1
    int acquire "nnbitgen_acquire"(Rng *rng, object generator) except -1
    int release "nnbitgen_release"(Rng *rng) except -1


cdef extern from "nnbitgen.h" nogil:
    bint failed "nnbitgen_failed"(const Rng *rng)

    # One value.
    double beta "nnbitgen_beta"(Rng *rng, double a, double b)
    int64_t binomial "nnbitgen_binomial"(Rng *rng, int64_t n, double p)
    double chisquare "nnbitgen_chisquare"(Rng *rng, double df)
    double exponential "nnbitgen_exponential"(Rng *rng, double scale)
    double f "nnbitgen_f"(Rng *rng, double dfnum, double dfden)
    double gamma "nnbitgen_gamma"(Rng *rng, double shape, double scale)
    int64_t geometric "nnbitgen_geometric"(Rng *rng, double p)
    double gumbel "nnbitgen_gumbel"(Rng *rng, double loc, double scale)
    int64_t hypergeometric "nnbitgen_hypergeometric"(
        Rng *rng, int64_t ngood, int64_t nbad, int64_t nsample
    )
    int64_t integers "nnbitgen_integers"(Rng *rng, int64_t low, int64_t high)
    double laplace "nnbitgen_laplace"(Rng *rng, double loc, double scale)
    double logistic "nnbitgen_logistic"(Rng *rng, double loc, double scale)
    double lognormal "nnbitgen_lognormal"(Rng *rng, double mean, double sigma)
    int64_t logseries "nnbitgen_logseries"(Rng *rng, double p)
    int64_t negative_binomial "nnbitgen_negative_binomial"(Rng *rng, double n, double p)
    double noncentral_chisquare "nnbitgen_noncentral_chisquare"(Rng *rng, double df, double nonc)
    double noncentral_f "nnbitgen_noncentral_f"(Rng *rng, double dfnum, double dfden, double nonc)
    double normal "nnbitgen_normal"(Rng *rng, double loc, double scale)
    double pareto "nnbitgen_pareto"(Rng *rng, double a)
    int64_t poisson "nnbitgen_poisson"(Rng *rng, double lam)
    double power "nnbitgen_power"(Rng *rng, double a)
    double random "nnbitgen_random"(Rng *rng)
    float random_float32 "nnbitgen_random_float32"(Rng *rng)
    double rayleigh "nnbitgen_rayleigh"(Rng *rng, double scale)
    double standard_cauchy "nnbitgen_standard_cauchy"(Rng *rng)
    double standard_exponential "nnbitgen_standard_exponential"(Rng *rng)
    float standard_exponential_float32 "nnbitgen_standard_exponential_float32"(Rng *rng)
    double standard_exponential_inv "nnbitgen_standard_exponential_inv"(Rng *rng)
    float standard_exponential_inv_float32 "nnbitgen_standard_exponential_inv_float32"(Rng *rng)
    double standard_gamma "nnbitgen_standard_gamma"(Rng *rng, double shape)
    float standard_gamma_float32 "nnbitgen_standard_gamma_float32"(Rng *rng, double shape)
    double standard_normal "nnbitgen_standard_normal"(Rng *rng)
    float standard_normal_float32 "nnbitgen_standard_normal_float32"(Rng *rng)
    double standard_t "nnbitgen_standard_t"(Rng *rng, double df)
    double triangular "nnbitgen_triangular"(Rng *rng, double left, double mode, double right)
    uint64_t uint64 "nnbitgen_uint64"(Rng *rng)
    double uniform "nnbitgen_uniform"(Rng *rng, double low, double high)
    double vonmises "nnbitgen_vonmises"(Rng *rng, double mu, double kappa)
    double wald "nnbitgen_wald"(Rng *rng, double mean, double scale)
    double weibull "nnbitgen_weibull"(Rng *rng, double a)
    int64_t zipf "nnbitgen_zipf"(Rng *rng, double a)
    uint32_t uint32 "nnbitgen_uint32"(Rng *rng)

    # `count` values.
    void beta_fill "nnbitgen_beta_fill"(Rng *rng, double a, double b, double *out, size_t count)
    void binomial_fill "nnbitgen_binomial_fill"(
        Rng *rng, int64_t n, double p, int64_t *out, size_t count
    )
    void chisquare_fill "nnbitgen_chisquare_fill"(Rng *rng, double df, double *out, size_t count)
    void exponential_fill "nnbitgen_exponential_fill"(
        Rng *rng, double scale, double *out, size_t count
    )
    void f_fill "nnbitgen_f_fill"(Rng *rng, double dfnum, double dfden, double *out, size_t count)
    void gamma_fill "nnbitgen_gamma_fill"(
        Rng *rng, double shape, double scale, double *out, size_t count
    )
    void geometric_fill "nnbitgen_geometric_fill"(Rng *rng, double p, int64_t *out, size_t count)
    void gumbel_fill "nnbitgen_gumbel_fill"(
        Rng *rng, double loc, double scale, double *out, size_t count
    )
    void hypergeometric_fill "nnbitgen_hypergeometric_fill"(
        Rng *rng, int64_t ngood, int64_t nbad, int64_t nsample, int64_t *out, size_t count
    )
    void integers_fill "nnbitgen_integers_fill"(
        Rng *rng, int64_t low, int64_t high, int64_t *out, size_t count
    )
    void laplace_fill "nnbitgen_laplace_fill"(
        Rng *rng, double loc, double scale, double *out, size_t count
    )
    void logistic_fill "nnbitgen_logistic_fill"(
        Rng *rng, double loc, double scale, double *out, size_t count
    )
    void lognormal_fill "nnbitgen_lognormal_fill"(
        Rng *rng, double mean, double sigma, double *out, size_t count
    )
    void logseries_fill "nnbitgen_logseries_fill"(Rng *rng, double p, int64_t *out, size_t count)
    void negative_binomial_fill "nnbitgen_negative_binomial_fill"(
        Rng *rng, double n, double p, int64_t *out, size_t count
    )
    void noncentral_chisquare_fill "nnbitgen_noncentral_chisquare_fill"(
        Rng *rng, double df, double nonc, double *out, size_t count
    )
    void noncentral_f_fill "nnbitgen_noncentral_f_fill"(
        Rng *rng, double dfnum, double dfden, double nonc, double *out, size_t count
    )
    void normal_fill "nnbitgen_normal_fill"(
        Rng *rng, double loc, double scale, double *out, size_t count
    )
    void pareto_fill "nnbitgen_pareto_fill"(Rng *rng, double a, double *out, size_t count)
    void poisson_fill "nnbitgen_poisson_fill"(Rng *rng, double lam, int64_t *out, size_t count)
    void power_fill "nnbitgen_power_fill"(Rng *rng, double a, double *out, size_t count)
    void random_fill "nnbitgen_random_fill"(Rng *rng, double *out, size_t count)
    void random_float32_fill "nnbitgen_random_float32_fill"(Rng *rng, float *out, size_t count)
    void rayleigh_fill "nnbitgen_rayleigh_fill"(Rng *rng, double scale, double *out, size_t count)
    void standard_cauchy_fill "nnbitgen_standard_cauchy_fill"(Rng *rng, double *out, size_t count)
    void standard_exponential_fill "nnbitgen_standard_exponential_fill"(
        Rng *rng, double *out, size_t count
    )
    void standard_exponential_float32_fill "nnbitgen_standard_exponential_float32_fill"(
        Rng *rng, float *out, size_t count
    )
    void standard_exponential_inv_fill "nnbitgen_standard_exponential_inv_fill"(
        Rng *rng, double *out, size_t count
    )
    void standard_exponential_inv_float32_fill "nnbitgen_standard_exponential_inv_float32_fill"(
        Rng *rng, float *out, size_t count
    )
    void standard_gamma_fill "nnbitgen_standard_gamma_fill"(
        Rng *rng, double shape, double *out, size_t count
    )
    void standard_gamma_float32_fill "nnbitgen_standard_gamma_float32_fill"(
        Rng *rng, double shape, float *out, size_t count
    )
    void standard_normal_fill "nnbitgen_standard_normal_fill"(Rng *rng, double *out, size_t count)
    void standard_normal_float32_fill "nnbitgen_standard_normal_float32_fill"(
        Rng *rng, float *out, size_t count
    )
    void standard_t_fill "nnbitgen_standard_t_fill"(Rng *rng, double df, double *out, size_t count)
    void triangular_fill "nnbitgen_triangular_fill"(
        Rng *rng, double left, double mode, double right, double *out, size_t count
    )
    void uint64_fill "nnbitgen_uint64_fill"(Rng *rng, uint64_t *out, size_t count)
    void uniform_fill "nnbitgen_uniform_fill"(
        Rng *rng, double low, double high, double *out, size_t count
    )
    void vonmises_fill "nnbitgen_vonmises_fill"(
        Rng *rng, double mu, double kappa, double *out, size_t count
    )
    void wald_fill "nnbitgen_wald_fill"(
        Rng *rng, double mean, double scale, double *out, size_t count
    )
    void weibull_fill "nnbitgen_weibull_fill"(Rng *rng, double a, double *out, size_t count)
    void zipf_fill "nnbitgen_zipf_fill"(Rng *rng, double a, int64_t *out, size_t count)

    # `count` rows of `length` values.
    void dirichlet_fill "nnbitgen_dirichlet_fill"(
        Rng *rng, const double *alpha, size_t length, double *out, size_t count
    )
    void multinomial_fill "nnbitgen_multinomial_fill"(
        Rng *rng, int64_t n, const double *pvals, size_t length, int64_t *out, size_t count
    )
    void multivariate_hypergeometric_fill "nnbitgen_multivariate_hypergeometric_fill"(
        Rng *rng, const int64_t *colors, size_t length, int64_t nsample, int64_t *out, size_t count
    )
    void multivariate_hypergeometric_count_fill "nnbitgen_multivariate_hypergeometric_count_fill"(
        Rng *rng, const int64_t *colors, size_t length, int64_t nsample, int64_t *out, size_t count
    )

    void shuffle "nnbitgen_shuffle"(Rng *rng, void *items, size_t count, size_t size)
