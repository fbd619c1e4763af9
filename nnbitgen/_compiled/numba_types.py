# mypy: allow-subclassing-any, allow-untyped-decorators
"""Numba's types for our generators, and their conversions.

Users' caches hold this module's name and its classes' names: never change them.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, lower_cast, models, register_model, unbox

from nnbitgen import __version__
from nnbitgen._compiled import api

FACTS = api.describe()
# A cache is keyed by its arguments' types, so their names hold all that the code assumes.
STAMP = f"{__version__}, interface {api.VERSION}{', fused' if FACTS['fuses'] else ''}"
# As nnbitgen.h declares them.
HANDLE_FIELDS = ("cursor", "words", "layers", "table", "bitgen", "source")
TABLE_FIELDS = ("open", "acquire", "release", "draw", "fill", "integers", "shuffle")
POINTER = cgutils.voidptr_t

NUMBAS_GENERATOR = types.NumPyRandomGeneratorType("generator")
NUMBAS_BIT_GENERATOR = types.NumPyRandomBitGeneratorType("bit_generator")


class BitGeneratorType(types.Type):
    """Not a subclass of Numba's, whose `next_double` and the like would then claim it."""

    def __init__(self) -> None:
        super().__init__(f"nnbitgen.BitGenerator({STAMP})")

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == NUMBAS_BIT_GENERATOR else None


class GeneratorType(types.NumPyRandomGeneratorType):
    def __init__(self) -> None:
        super().__init__("generator")
        self.name = f"nnbitgen.Generator({STAMP})"

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == NUMBAS_GENERATOR else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        # "Unsafe" keeps this out of inference: it serves explicit signatures, fields and lists.
        return Conversion.unsafe if other == NUMBAS_GENERATOR else None


BIT_GENERATOR, GENERATOR = BitGeneratorType(), GeneratorType()


@register_model(BitGeneratorType)
class HandleModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, [(name, types.voidptr) for name in HANDLE_FIELDS])


@register_model(GeneratorType)
class GeneratorModel(models.StructModel):
    """Numba's boxing and its `bit_generator` attribute, which we inherit, need these names."""

    def __init__(self, manager: Any, numba_type: Any) -> None:
        members = [
            ("bit_generator", BIT_GENERATOR),
            ("meminfo", types.MemInfoPointer(types.voidptr)),
            ("parent", types.pyobject),
        ]
        super().__init__(manager, numba_type, members)


def pointer_at(builder: Any, array: Any, position: int) -> Any:
    pointers = builder.bitcast(array, POINTER.as_pointer())
    return builder.load(builder.gep(pointers, [cgutils.intp_t(position)]))


def call_table(builder: Any, table: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = pointer_at(builder, table, TABLE_FIELDS.index(name))
    return builder.call(builder.bitcast(function, signature.as_pointer()), arguments)


def _find_table(context: Any, builder: Any, python: Any) -> Any:
    """The table, or null with an exception. Cached code holds no address, so it asks once."""
    module = builder.module
    found = ir.GlobalVariable(module, POINTER, module.get_unique_name("nnbitgen_table"))
    found.linkage, found.initializer = "internal", POINTER(None)

    def call(name: str, value: Any, *others: Any, variadic: bool = False) -> Any:
        fixed = [POINTER] * (3 if variadic else 1 + len(others))
        signature = ir.FunctionType(POINTER, fixed, var_arg=variadic)
        function = cgutils.get_or_insert_function(module, signature, name)
        return builder.call(function, [value, *others])

    def text(words: str) -> Any:
        return context.insert_const_string(module, words)

    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(found))):
        imported = call("PyImport_ImportModule", text(api.__name__))
        with builder.if_then(cgutils.is_not_null(builder, imported)):
            version = python.long_from_ssize_t(cgutils.intp_t(api.VERSION))
            capsule = python.call_method(imported, "table", [version])
            python.decref(version)
            python.decref(imported)
            with builder.if_then(cgutils.is_not_null(builder, capsule)):
                builder.store(call("PyCapsule_GetPointer", capsule, text("nnbitgen.table")), found)
                python.decref(capsule)
    return builder.load(found)


def _open(context: Any, builder: Any, python: Any, generator: Any) -> tuple[Any, Any]:
    """Return the native generator, and whether an exception is set instead. Needs the GIL."""
    native = cgutils.create_struct_proxy(GENERATOR)(context, builder)
    native.parent = generator
    table = _find_table(context, builder, python)
    with cgutils.if_likely(builder, cgutils.is_not_null(builder, table)):
        handle = native._get_ptr_by_name("bit_generator")
        kept = call_table(builder, table, "open", POINTER, [handle, generator])
        with cgutils.if_likely(builder, cgutils.is_not_null(builder, kept)):
            native.meminfo = python.nrt_meminfo_new_from_pyobject(POINTER(None), kept)
            python.decref(kept)
    return native._getvalue(), cgutils.is_null(builder, native.meminfo)


@unbox(GeneratorType)
def _unbox(numba_type: Any, generator: Any, unboxer: Any) -> Any:
    native, failed = _open(unboxer.context, unboxer.builder, unboxer.pyapi, generator)
    return NativeValue(native, is_error=failed)


@lower_cast(BitGeneratorType, types.NumPyRandomBitGeneratorType)
def _to_numbas_bit_generator(context: Any, builder: Any, ours: Any, theirs: Any, value: Any) -> Any:
    handle = context.make_helper(builder, ours, value)
    result = context.make_helper(builder, theirs)
    result.parent = handle.source
    members = ("state", "fnptr_next_uint64", "fnptr_next_uint32", "fnptr_next_double")  # bitgen_t's
    for position, name in enumerate(members):
        address = builder.ptrtoint(pointer_at(builder, handle.bitgen, position), cgutils.intp_t)
        setattr(result, name, address)
    result.state_address = result.state
    return result._getvalue()


@lower_cast(GeneratorType, types.NumPyRandomGeneratorType)
def _to_numbas_generator(context: Any, builder: Any, ours: Any, theirs: Any, value: Any) -> Any:
    native, result = context.make_helper(builder, ours, value), context.make_helper(builder, theirs)
    handle = native.bit_generator
    result.bit_generator = context.cast(builder, handle, BIT_GENERATOR, NUMBAS_BIT_GENERATOR)
    result.meminfo, result.parent = native.meminfo, native.parent
    return result._getvalue()


@lower_cast(types.NumPyRandomGeneratorType, GeneratorType)
def _from_numbas_generator(context: Any, builder: Any, theirs: Any, ours: Any, value: Any) -> Any:
    native = context.make_helper(builder, theirs, value)
    python = context.get_python_api(builder)
    gil = python.gil_ensure()
    opened, failed = _open(context, builder, python, native.parent)
    with cgutils.if_unlikely(builder, failed):
        python.err_clear()
        python.gil_release(gil)
        message = "this generator's bit generator is not a numpy.random.BitGenerator"
        context.call_conv.return_user_exc(builder, TypeError, (message,))
    # A cast borrows its argument's reference.
    context.nrt.decref(builder, ours, opened)
    python.gil_release(gil)
    result = context.make_helper(builder, ours, opened)
    result.meminfo = native.meminfo
    return result._getvalue()
