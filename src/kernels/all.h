/* Included once by each back end of simd/, after it has defined BACKEND, WIDTH and the operations
   that simd/portable.h describes. */

#include "common.h"
#include "patterns.h"

#include "elementary.h"
#include "ziggurat.h"

#include "binomial.h"
#include "counts.h"
#include "gamma.h"
#include "integers.h"
#include "legacy.h"
#include "networks.h"
#include "neural.h"
#include "poisson.h"
#include "transforms.h"
#include "uniform.h"
#include "vonmises.h"

#ifndef BACKEND_NAME
#define BACKEND_NAME TEXT(BACKEND)
#endif
#define TABLE_(name) name##_backend
#define TABLE(name) TABLE_(name)

const Backend TABLE(BACKEND) = {
    .name = BACKEND_NAME,
    .variant = TEXT(BACKEND),
    .neural_words = neural_words,
    .neural_doubles = neural_doubles,
    .networks = &NETWORK_KERNELS,
    .unit_doubles = unit_doubles,
    .unit_floats = unit_floats,
#define FORMULA_ENTRY(name) name##_formula,
#define TRIALS_ENTRY(name) name##_trials,
    .formulas = {EACH_FORMULA(FORMULA_ENTRY)},
    .trials = {EACH_TRIALS(TRIALS_ENTRY)},
    .exp = certified_exp,
    .log = certified_log,
    .pow = certified_pow,
    .ziggurat_candidates = ziggurat_candidates,
    .ziggurat_keep = ziggurat_keep,
    .bounded = bounded,
    .booleans = booleans,
    .keep_up_to = keep_up_to,
    .poisson_products = poisson_products,
    .find_range = find_range,
    .vonmises_survey = vonmises_survey,
    .logseries_survey = logseries_survey,
    .binomial_hats = binomial_hats,
    .binomial_triangles = binomial_triangles,
    .binomial_inversions = binomial_inversions,
};
