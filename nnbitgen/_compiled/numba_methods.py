# mypy: allow-subclassing-any, allow-untyped-decorators
"""Generator's methods in Numba: which arguments each takes, and which draw it becomes.

They are lowered in the caller's own function. So nothing is left to LLVM's choice of what to
inline, and they add little to the time that compiling takes.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils, types
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_new_ref
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, signature
from numba.extending import infer_getattr, intrinsic, lower_builtin, overload, overload_method
from numba.np.random import generator_core

from nnbitgen._compiled.numba_draws import DOUBLE, HALF, WIDE, WORD, Draws
from nnbitgen._compiled.numba_types import FACTS, BitGeneratorType, GeneratorType
from nnbitgen._methods.generator import Generator

METHODS = {
    name
    for name, (_, result) in FACTS["kinds"].items()
    if result.islower() and hasattr(Generator, name)
} | {"integers"}
RESULTS = {"d": types.float64, "f": types.float32, "i": types.int64}
WHOLE = (types.Integer, types.Boolean)
NOTHING = (types.NoneType, types.Omitted)


class Argument(NamedTuple):
    type: Any
    value: Any


@functools.cache
def _python_signature(method: str) -> inspect.Signature:
    parameters = inspect.signature(getattr(Generator, method)).parameters
    return inspect.Signature([p for name, p in parameters.items() if name not in ("self", "out")])


def _checked_type(method: str, name: str, given: Any) -> Any:
    """The type in which an argument is passed."""
    given = types.unliteral(given.type if isinstance(given, types.Optional) else given)
    if name == "size":
        lengths = given if isinstance(given, types.BaseTuple) else [given]
        valid = given == types.none or all(isinstance(n, types.Integer) for n in lengths)
        wanted = "None, an integer or a tuple of integers"
    elif name == "dtype" and method == "integers":
        valid = isinstance(given, types.DTypeSpec) and isinstance(given.dtype, WHOLE)
        wanted = "one of NumPy's integer types, or np.bool_"
    elif name == "dtype":
        valid = isinstance(given, types.DTypeSpec) and given.dtype in (types.float32, types.float64)
        wanted = "np.float32 or np.float64"
    elif name == "method":
        valid, wanted = given == types.unicode_type, "a string"
    elif name == "endpoint":
        valid, wanted = given == types.boolean, "a bool"
    elif method == "integers":
        valid, wanted = (
            isinstance(given, WHOLE) or (name, given) == ("high", types.none),
            "an integer",
        )
    else:
        valid, wanted = isinstance(given, (types.Float, *WHOLE)), "a number"
    if not valid:
        raise TypingError(f"{method}'s argument {name} must be {wanted}, not {given}")
    return given


def _default_type(default: Any) -> Any:
    plain = {float: types.float64, bool: types.boolean}
    return plain.get(type(default)) or types.Omitted(default)


def _item_type(method: str, dtype: Any) -> Any:
    if isinstance(dtype, types.DTypeSpec):
        return dtype.dtype
    return types.int64 if method == "integers" else RESULTS[FACTS["kinds"][method][1]]


def _type_call(method: str, generator: Any, args: Any, keywords: Any) -> Any:
    python = _python_signature(method)
    try:
        given = python.bind(*args, **keywords).arguments
    except TypeError as error:
        raise TypingError(f"{method}{python}: {error}") from None
    typed = {
        name: _checked_type(method, name, given[name])
        if name in given
        else _default_type(p.default)
        for name, p in python.parameters.items()
    }
    result, size = _item_type(method, typed.get("dtype")), typed["size"]
    if not isinstance(size, NOTHING):
        result = types.Array(result, len(size) if isinstance(size, types.BaseTuple) else 1, "C")
    return signature(result, *typed.values(), recvr=generator).replace(pysig=python)


@infer_getattr
class Methods(AttributeTemplate):
    key = GeneratorType

    def generic_resolve(self, generator: Any, method: str) -> Any:
        if method not in METHODS:
            return None

        class Method(AbstractTemplate):
            key = f"nnbitgen.{method}"

            def generic(self, args: Any, keywords: Any) -> Any:
                return _type_call(method, generator, args, keywords)

        return types.BoundFunction(Method, generator)


class Call:
    """Lowers one call of a method."""

    def __init__(self, method: str, context: Any, builder: Any, typed: Any, values: Any) -> None:
        self.method, self.context, self.builder = method, context, builder
        self.result = typed.return_type
        generator, *arguments = map(Argument, typed.args, values)
        self.arguments = dict(zip(_python_signature(method).parameters, arguments, strict=True))
        self.item = _item_type(method, self.arguments.get("dtype", generator).type)
        self.sized = not isinstance(self.arguments["size"].type, NOTHING)
        self.draws = Draws(context, builder, context.make_helper(builder, *generator).bit_generator)

    def lower(self) -> Any:
        if self.method == "integers":
            return self._integers()
        variant = "_float32" if self.item == types.float32 else ""
        way = self.arguments.get("method")
        if way is None or isinstance(way.type, types.Omitted):
            return self._sample(self.method + variant)
        builder = self.builder
        inverse = self.context.compile_internal(
            builder, _is_inverse, types.boolean(way.type), [way.value]
        )
        result = cgutils.alloca_once(builder, self.context.get_value_type(self.result))
        with builder.if_else(inverse) as branches:
            for branch, infix in zip(branches, ("_inv", ""), strict=True):
                with branch:
                    builder.store(self._sample(self.method + infix + variant), result)
        return builder.load(result)

    def _sample(self, name: str) -> Any:
        kinds = FACTS["kinds"][name][0]
        parameters = [
            self._count(argument) if kind == "i" else self._as(types.float64, argument)
            for kind, argument in zip(kinds, self.arguments.values(), strict=False)
        ]
        if not self.sized:
            return self.draws.one(name, parameters)
        array, free = self._new_array()
        self.draws.fill(name, parameters, array.data, array.nitems, free)
        return array._getvalue()

    def _as(self, wanted: Any, argument: Argument) -> Any:
        return self.context.cast(self.builder, argument.value, argument.type, wanted)

    def _count(self, argument: Argument) -> Any:
        """A float is truncated, as in Python. One that no int64 holds becomes a refused -1."""
        if not isinstance(argument.type, types.Float):
            return self._as(types.int64, argument)
        builder, real = self.builder, self._as(types.float64, argument)
        magnitude = builder.and_(builder.bitcast(real, WORD), WORD(2**63 - 1))
        fits = builder.icmp_unsigned("<", magnitude, builder.bitcast(DOUBLE(2.0**63), WORD))
        return builder.select(fits, builder.fptosi(real, WORD), WORD(-1))

    def _new_array(self) -> tuple[Any, Callable[[], None]]:
        context, builder, size = self.context, self.builder, self.arguments["size"]
        dtype = types.NumberClass(self.item)
        arguments = [size.value, context.get_dummy_value()]
        value = context.compile_internal(builder, _empty, self.result(size.type, dtype), arguments)
        array = context.make_array(self.result)(context, builder, value)
        return array, lambda: context.nrt.decref(builder, self.result, value)

    def _exactly(self, name: str) -> Any:
        """An argument as a 128-bit integer, which holds both int64 and uint64."""
        kind, value = self.arguments[name]
        return (self.builder.sext if kind in types.signed_domain else self.builder.zext)(
            value, WIDE
        )

    def _integers(self) -> Any:
        builder, draws = self.builder, self.draws
        if isinstance(self.arguments["high"].type, NOTHING):
            low, high = WIDE(0), self._exactly("low")
        else:
            low, high = self._exactly("low"), self._exactly("high")
        high = builder.add(builder.sub(high, WIDE(1)), self._exactly("endpoint"))
        is_bool = self.item == types.boolean
        bits, least, greatest = (
            (1, 0, 1) if is_bool else (self.item.bitwidth, self.item.minval, self.item.maxval)
        )
        bad = cgutils.false_bit
        for lesser, greater in (WIDE(least), low), (low, high), (high, WIDE(greatest)):
            bad = builder.or_(bad, builder.icmp_signed(">", lesser, greater))
        offset, span = builder.trunc(low, WORD), builder.trunc(builder.sub(high, low), WORD)
        if not self.sized:
            with cgutils.if_unlikely(builder, bad):
                draws.fail("bad parameters", "integers")
            value = draws.integer(offset, span, bits)
            return cgutils.is_not_null(builder, value) if is_bool else value
        array, free = self._new_array()
        # NumPy does not look at the bounds of an empty array.
        with builder.if_then(cgutils.is_not_null(builder, array.nitems)):
            with cgutils.if_unlikely(builder, bad):
                free()
                draws.fail("bad parameters", "integers")
            draws.fill_integers(offset, span, bits, array.data, array.nitems, free)
        return array._getvalue()


def _empty(size: Any, dtype: Any) -> Any:
    return np.empty(size, dtype)


def _is_inverse(method: str) -> bool:
    if method != "zig" and method != "inv":
        raise ValueError("standard_exponential needs method to be 'zig' or 'inv'")
    return method == "inv"


def _lower(method: str, context: Any, builder: Any, typed: Any, values: Any) -> Any:
    result = Call(method, context, builder, typed, values).lower()
    return impl_ret_new_ref(context, builder, typed.return_type, result)


for _method in METHODS:
    lower_builtin(f"nnbitgen.{_method}", GeneratorType, types.VarArg(types.Any))(
        functools.partial(_lower, _method)
    )


def _overload_next(function: Any, result: Any, write: Callable[[Draws], Any]) -> None:
    """Numba's own samplers, and its users', read a bit generator through three such functions."""

    @intrinsic
    def draw(typing_context: Any, handle: Any) -> Any:
        return result(handle), lambda context, builder, _, x: write(Draws(context, builder, x[0]))

    @overload(function, inline="always", strict=False)
    def typer(bitgen: Any) -> Any:
        return (lambda bitgen: draw(bitgen)) if isinstance(bitgen, BitGeneratorType) else None


_overload_next(generator_core.next_double, types.float64, lambda draws: draws.one("random", []))
_overload_next(generator_core.next_uint32, types.uint32, lambda draws: draws.whole(HALF))
_overload_next(generator_core.next_uint64, types.uint64, lambda draws: draws.whole(WORD))


@intrinsic
def _shuffle_along(typing_context: Any, handle: Any, x: Any, axis: Any) -> Any:
    def write(context: Any, builder: Any, typed: Any, values: Any) -> None:
        array = context.make_array(x)(context, builder, values[1])
        Draws(context, builder, values[0]).shuffle(array, x.ndim, values[2])

    return types.none(handle, x, types.intp), write


@overload_method(GeneratorType, "shuffle", strict=False)
def _shuffle(generator: Any, x: Any, axis: Any = 0) -> Any:
    if not (isinstance(x, types.Array) and x.mutable and x.ndim):
        raise TypingError(f"shuffle's argument x must be an array that can be written, not {x}")
    if not isinstance(axis, (int, types.Integer, types.Omitted)):
        raise TypingError(f"shuffle's argument axis must be an integer, not {axis}")

    def shuffle(generator: Any, x: Any, axis: Any = 0) -> None:
        if not -x.ndim <= axis < x.ndim:
            raise IndexError("shuffle's axis is out of bounds for the array")
        _shuffle_along(generator.bit_generator, x, axis % x.ndim)

    return shuffle
