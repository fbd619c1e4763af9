# The private part of nnbitgen.h, for those who implement it.

from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t


cdef extern from "nnbitgen.h" nogil:
    """
    #define NAME_OF_ROW(name) #name " "
    #define NAME_OF_NONE(how, type, name) #name " "
    #define NAME_OF_SOME(how, type, name, ...) #name " "
    #define SAMPLER_NAMES \\
        NNBITGEN_SAMPLERS_(NAME_OF_NONE, NAME_OF_SOME, NAME_OF_SOME, NAME_OF_SOME, NAME_OF_ROW)
    """
    const char *SAMPLER_NAMES  # in the order of their ids

    enum:
        INTERFACE "NNBITGEN_INTERFACE"
        HEADER_BUFFER_WORDS "NNBITGEN_BUFFER_WORDS_"
        DRAWN "NNBITGEN_DRAWN_"
        BAD_PARAMETERS "NNBITGEN_BAD_PARAMETERS_"
        RANGE_OVERFLOWS "NNBITGEN_RANGE_OVERFLOWS_"
        NO_MEMORY "NNBITGEN_NO_MEMORY_"
        PAST_LAP "NNBITGEN_PAST_LAP_"
        INTEGERS_ID "nnbitgen_integers_id_"  # also how many samplers there are

    ctypedef union HeaderCell "nnbitgen_cell_":
        pass

    ctypedef struct Cursor "nnbitgen_cursor_":
        size_t index
        uint32_t has_half
        uint32_t half

    ctypedef struct HeaderLayer "nnbitgen_layer_":
        double width
        long long last_inside

    ctypedef struct Handle "nnbitgen_handle_":
        Cursor *cursor
        const uint64_t *words
        const HeaderLayer *layers
        const Table *table
        void *bitgen
        PyObject *source

    ctypedef struct Array "nnbitgen_array_":
        char *data
        Py_ssize_t item_size
        Py_ssize_t axes
        const Py_ssize_t *shape
        const Py_ssize_t *strides

    ctypedef struct Table "nnbitgen_table_":
        object (*open)(Handle *, object)
        int (*acquire)(Handle *, object) except -1
        int (*release)(object, int, int) except -1
        int (*draw)(PyObject *, int, const HeaderCell *, void *) noexcept
        int (*fill)(PyObject *, int, const HeaderCell *, size_t, void *, size_t) noexcept
        int (*integers)(PyObject *, uint64_t, uint64_t, int, void *, size_t) noexcept
        int (*shuffle)(PyObject *, const Array *, Py_ssize_t) noexcept
        int fuses
