# Tables for filters whose test depends only on the candidate count and a height.

from libc.math cimport ceil

from nnbitgen._samplers.job cimport Job


cdef extern from "backend.h":
    enum:
        ENVELOPE_CELLS

    ctypedef struct Bounds:
        double low
        double high

    ctypedef struct Envelope:
        double cells_a_count
        double cell_of_zero
        double last_cell
        Bounds *cells
        double margin
        double sign
        double offset

cdef enum:
    FILTER_WORDS = 32  # at the start of a job's tables; the cells follow

# A distribution on 0 to `last`, in which the probability of k + 1 over that of k is
# (top[0] + top[1] k) (top[2] + top[3] k) / ((k + 1) (bottom[0] + bottom[1] k)).
cdef struct Curve:
    double top[4]
    double bottom[2]
    double last
    double mode
    double peak  # the height at the mode
    double deviation
    double error  # relative, of NumPy's height and of `peak`
    double far_error  # more of it, over 20 counts from the mode
    double slack  # the absolute error of heights


cdef inline bint worth_an_envelope(const Job *job, double deviation) noexcept nogil:
    # A count of the table costs about a quarter of what a value saves.
    return job.settings != NULL and job.total > 24 + 3 * deviation and deviation < 1e5


cdef inline double next_height(
    const Curve *curve, double count, double height, int direction
) noexcept nogil:
    cdef double k = count if direction > 0 else count - 1
    if not 0 <= k < curve.last:
        return 0
    cdef double top = (curve.top[0] + curve.top[1] * k) * (curve.top[2] + curve.top[3] * k)
    cdef double bottom = (k + 1) * (curve.bottom[0] + curve.bottom[1] * k)
    return height * (top / bottom if direction > 0 else bottom / top)


cdef inline void build_envelope(Job *job, Envelope *envelope, const Curve *curve) noexcept nogil:
    """The mode starts a cell, so the heights in each cell lie between those at its ends."""
    cdef double reach = 4.5 * curve.deviation + 2
    cdef int width = <int>ceil(2 * reach / (ENVELOPE_CELLS - 4)), side = <int>ceil(reach / width)
    cdef Bounds *cells = <Bounds *>(job.scratch.tables + <int>FILTER_WORDS)
    # Each step of the recurrence errs by under 1e-15.
    cdef double near_error = curve.error + 1e-15 * reach, error, count, height, high, low = 0
    cdef int direction, cell, _
    for direction in range(-1, 2, 2):
        count, height = curve.mode, curve.peak
        if direction < 0:
            count, height = count - 1, next_height(curve, count, height, -1)
        for cell in range(side + 1):
            high = height
            for _ in range(width):
                low = height
                count, height = count + direction, next_height(curve, count, height, direction)
            error = near_error + (curve.far_error if (cell + 1) * width > 20 else 0)
            # Rounding may put the mode one count off the peak, at the same height.
            cells[side + 1 + cell if direction > 0 else side - cell] = Bounds(
                low * (1 - error) * (cell < side) - curve.slack, high * (1 + error) + curve.slack
            )
    envelope.cells = cells
    envelope.cells_a_count = 1.0 / width
    # The kernel rounds to the nearest cell.
    envelope.cell_of_zero = side + 0.5 + (0.5 - curve.mode) / width
    envelope.last_cell = 2 * side + 1
    job.tabulated = True


cdef inline void build_flat_envelope(Job *job, Envelope *envelope) noexcept nogil:
    """For a formula that makes its own test: a height below -1 accepts, and above 1 rejects."""
    envelope[0] = Envelope(0, 0, 0, <Bounds *>job.scratch.tables, 0, 1, 0)
    envelope.cells[0] = Bounds(-1, 1)
