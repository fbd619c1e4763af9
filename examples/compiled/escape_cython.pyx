"""How long Brownian motion takes to leave (-1, 1): on average, 1."""

cimport nnbitgen
from libc.math cimport fabs, sqrt

nnbitgen.import_api()


def mean_time(generator, int walks, double step):
    cdef nnbitgen.Rng rng
    cdef long long steps = 0
    cdef double x
    nnbitgen.acquire(&rng, generator)  # takes the generator's lock
    with nogil:
        for _ in range(walks):
            x = 0
            while fabs(x) < 1:
                x += nnbitgen.normal(&rng, 0, sqrt(step))
                steps += 1
    nnbitgen.release(&rng)  # gives it back, and raises if a draw had bad parameters
    return steps * step / walks
