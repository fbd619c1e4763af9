"""Draws a job's values, without the GIL. Python and compiled callers all come through here."""

from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc
from libc.string cimport memcpy, memset

from nnbitgen._stream.backend cimport LANES
from nnbitgen._stream.bits cimport compare_and_swap, load_shared


cdef enum:
    CACHE_LINE = 64
    PADDED_END = 256  # up to this many last values go by way of padded copies

cdef size_t spare_scratch = 0  # the address of one that is kept between jobs


cdef bint begin(Job *job, size_t total) noexcept nogil:
    """Give the job its working memory. Return False if there is none."""
    job.total, job.tabulated, job.workspace, job.out_of_memory = total, False, NULL, False
    cdef size_t spare = load_shared(&spare_scratch)
    if spare and compare_and_swap(&spare_scratch, spare, 0):
        job.scratch = <Scratch *>spare
        return True
    cdef char *allocation = <char *>PyMem_RawMalloc(sizeof(Scratch) + CACHE_LINE)
    if allocation == NULL:
        return False
    job.scratch = <Scratch *>(allocation + -<size_t>allocation % CACHE_LINE)
    # Vectors read past what has been written.
    memset(job.scratch, 0, <char *>job.scratch.tables - <char *>job.scratch)
    job.scratch.allocation = allocation
    return True


cdef void finish(Job *job) noexcept nogil:
    if job.workspace != NULL:
        PyMem_RawFree(job.workspace)
    if not compare_and_swap(&spare_scratch, 0, <size_t>job.scratch):
        PyMem_RawFree(job.scratch.allocation)


cdef size_t one_by_one(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    """A block by the definition."""
    cdef const Sampler *sampler = job.sampler
    cdef const void *settings = job.settings
    cdef Cell cells[MOST_PARAMETERS]
    cdef Plan plan
    cdef size_t i
    cdef int which
    for i in range(wanted):
        if job.settings == NULL:
            for which in range(MOST_PARAMETERS):
                cells[which] = cell_at(job, which, i)
            settings = planned(sampler, cells, &plan)
        sampler.one(stream, settings, <char *>out + i * job.item_size)
    return wanted


cdef size_t through_copies(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    cdef const double *originals[MOST_PARAMETERS]
    cdef double *copy
    cdef int i
    for i in range(MOST_PARAMETERS):
        originals[i] = job.parameters[i].values
        if job.parameters[i].step:
            copy = job.scratch.padded[i]
            job.parameters[i].values = <double *>memcpy(copy, originals[i], wanted * sizeof(Cell))
    copy = job.scratch.padded[<int>MOST_PARAMETERS]
    cdef size_t made = job.block(stream, job, copy, wanted)
    memcpy(out, copy, made * job.item_size)
    for i in range(MOST_PARAMETERS):
        job.parameters[i].values = originals[i]
    return made


cdef size_t some(Stream *stream, Job *job, void *out, size_t wanted) noexcept nogil:
    """Draw up to `wanted` values, move array parameters past them, and return how many."""
    cdef size_t made
    cdef int i
    if wanted < FEW and job.sampler != NULL and job.sampler.one != NULL:
        made = one_by_one(stream, job, out, wanted)
    elif job.unpadded:
        made = job.block(stream, job, out, wanted)
    elif wanted <= PADDED_END:
        made = through_copies(stream, job, out, wanted)
    else:
        made = job.block(stream, job, out, min((wanted - 32) // LANES * LANES, job.sampler.most))
    for i in range(MOST_PARAMETERS):
        if job.parameters[i].step:
            job.parameters[i].values += made
    return made


cdef bint fill(Stream *stream, Job *job, void *out, size_t count) noexcept nogil:
    """Draw all `count` values. Return False if memory ran out."""
    cdef size_t done = 0
    if not begin(job, count):
        return False
    while done < count and not job.out_of_memory:
        done += some(stream, job, <char *>out + done * job.item_size, count - done)
    finish(job)
    return not job.out_of_memory
