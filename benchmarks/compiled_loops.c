/* The loops that compiled.py times. Each takes a source of words, and an array to fill. */
#include <nnbitgen.h>

#include <numpy/random/distributions.h>

#define EACH_SINGLE(DO)                                                                 \
    DO(random, nnbitgen_random(&rng), random_standard_uniform(bitgen))                  \
    DO(uniform, nnbitgen_uniform(&rng, 2, 5), random_uniform(bitgen, 2, 3))             \
    DO(normal, nnbitgen_normal(&rng, 2, 5), random_normal(bitgen, 2, 5))                \
    DO(integers, (double)nnbitgen_integers(&rng, 3, 1000),                              \
       (double)(int64_t)random_bounded_uint64(bitgen, 3, 996, 0, false))                \
    DO(gamma, nnbitgen_gamma(&rng, 3.3, 1.5), random_gamma(bitgen, 3.3, 1.5))
#define EACH_FILL(DO)                                                                   \
    DO(random_fill, nnbitgen_random_fill(&rng, out, count))                             \
    DO(standard_normal_fill, nnbitgen_standard_normal_fill(&rng, out, count))           \
    DO(standard_gamma_fill, nnbitgen_standard_gamma_fill(&rng, 3.3, out, count))

#define FUNCTION(name, before, work, after)                                             \
    static PyObject *name(PyObject *module, PyObject *arguments) {                      \
        PyObject *source;                                                               \
        Py_buffer view;                                                                 \
        if (!PyArg_ParseTuple(arguments, "Ow*", &source, &view)) return NULL;           \
        double *out = view.buf;                                                         \
        size_t count = view.len / sizeof *out;                                          \
        PyBuffer_Release(&view);                                                        \
        before;                                                                         \
        work;                                                                           \
        after;                                                                          \
        Py_RETURN_NONE;                                                                 \
    }
#define LOOP(draw) for (size_t i = 0; i < count; i++) out[i] = draw
#define OURS(name, work)                                                                \
    FUNCTION(our_##name, nnbitgen_rng rng; if (nnbitgen_acquire(&rng, source)) return NULL, \
             work, if (nnbitgen_release(&rng)) return NULL)
#define BOTH(name, ours, numpys)                                                        \
    OURS(name, LOOP(ours))                                                              \
    FUNCTION(numpys_##name, bitgen_t *bitgen = PyCapsule_GetPointer(source, "BitGenerator"), \
             LOOP(numpys), )
EACH_SINGLE(BOTH)
EACH_FILL(OURS)

#define LIST(name) {#name, name, METH_VARARGS, NULL},
#define LIST_OURS(name, work) LIST(our_##name)
#define LIST_BOTH(name, ours, numpys) LIST(our_##name) LIST(numpys_##name)
static PyMethodDef methods[] = {EACH_SINGLE(LIST_BOTH) EACH_FILL(LIST_OURS){NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "compiled_loops", NULL, 0, methods};

PyMODINIT_FUNC PyInit_compiled_loops(void) { return PyModule_Create(&definition); }
