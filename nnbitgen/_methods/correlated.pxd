cdef object draw_correlated(generator, mean, cov, size, check_valid, tol, method)
