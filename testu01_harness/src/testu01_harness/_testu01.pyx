"""TestU01 itself. It prints, keeps global state and calls ``exit``: use it only in a worker."""

from libc.stdint cimport uint32_t


cdef extern from "glue.h":
    enum:
        GLUE_SMALLCRUSH, GLUE_CRUSH, GLUE_BIGCRUSH, GLUE_RABBIT, GLUE_ALPHABIT, GLUE_MAX_TEST

    ctypedef struct glue_feed:
        const uint32_t *next
        const uint32_t *end
        int (*refill)(void *owner) noexcept
        void *owner

    int glue_run(glue_feed *feed, int battery, int test, double bits)
    int glue_statistics()
    const char *glue_name(int statistic)
    double glue_p(int statistic)


cdef dict BATTERY_CODES = {
    "smallcrush": GLUE_SMALLCRUSH,
    "crush": GLUE_CRUSH,
    "bigcrush": GLUE_BIGCRUSH,
    "rabbit": GLUE_RABBIT,
    "alphabit": GLUE_ALPHABIT,
}


class EndlessTest(Exception):
    """A test read more than its limit, waiting for something that the stream never gives."""


cdef class Feed:
    """A series of blocks that tests read one after another, each from where the last stopped."""

    cdef glue_feed feed
    cdef object blocks, error
    cdef const uint32_t[::1] block
    cdef long long allowance, loaded

    def __cinit__(self, blocks):
        self.blocks = iter(blocks)
        self.feed.refill = refill
        self.feed.owner = <void *>self

    @property
    def values(self):
        """How many values the tests have read."""
        return self.loaded - (self.feed.end - self.feed.next)

    def run(self, str battery, int test, double bits, long long limit):
        """Return the name and p-value of each statistic of a test, numbered from 1."""
        if not 1 <= test <= GLUE_MAX_TEST:
            raise ValueError(f"there is no test {test}")
        self.allowance = limit
        if glue_run(&self.feed, BATTERY_CODES[battery], test, bits):
            raise self.error
        return [(glue_name(i).decode().strip(), glue_p(i)) for i in range(glue_statistics())]

    cdef load_block(self):
        if self.allowance < 0:
            raise EndlessTest
        self.block = next(self.blocks)
        while self.block.shape[0] == 0:
            self.block = next(self.blocks)
        self.allowance -= self.block.shape[0]
        self.loaded += self.block.shape[0]
        self.feed.next = &self.block[0]
        self.feed.end = self.feed.next + self.block.shape[0]


cdef int refill(void *owner) noexcept:
    try:
        (<Feed>owner).load_block()
    except BaseException as error:
        (<Feed>owner).error = error
        return 1
    return 0
