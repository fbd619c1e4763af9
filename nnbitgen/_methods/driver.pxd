from nnbitgen._methods.engine cimport Engine, Path


cdef Path path_of(entry, str method, dict keywords)
cdef object draw(Engine engine, Path path, a, b, c, size, out)
cdef object draw_with(Engine engine, Path path, a, b, c, size, out, void *context)
