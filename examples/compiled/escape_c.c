/* How long Brownian motion takes to leave (-1, 1): on average, 1. */
#include <nnbitgen.h>

static PyObject *mean_time(PyObject *module, PyObject *arguments) {
    PyObject *generator;
    int walks;
    double step;
    if (!PyArg_ParseTuple(arguments, "Oid", &generator, &walks, &step)) return NULL;

    nnbitgen_rng rng;
    long long steps = 0;
    if (nnbitgen_acquire(&rng, generator) < 0) return NULL; /* takes the generator's lock */
    Py_BEGIN_ALLOW_THREADS
    for (int walk = 0; walk < walks; walk++)
        for (double x = 0; fabs(x) < 1; steps++) x += nnbitgen_normal(&rng, 0, sqrt(step));
    Py_END_ALLOW_THREADS
    if (nnbitgen_release(&rng) < 0) return NULL; /* raises if a draw had bad parameters */
    return PyFloat_FromDouble(steps * step / walks);
}

static PyMethodDef methods[] = {{"mean_time", mean_time, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "escape_c", NULL, 0, methods};

PyMODINIT_FUNC PyInit_escape_c(void) {
    return nnbitgen_import() < 0 ? NULL : PyModule_Create(&definition);
}
