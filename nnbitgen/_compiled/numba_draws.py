"""Writes draws as LLVM instructions: the common cases inline, and calls to the table for the rest.

An inline case takes its word only once it is sure of the value. Otherwise the table starts afresh.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from nnbitgen._compiled import api
from nnbitgen._compiled.numba_types import BIT_GENERATOR, FACTS, POINTER, call_table

HALF, WORD, WIDE, SIZE = ir.IntType(32), ir.IntType(64), ir.IntType(128), cgutils.intp_t
DOUBLE, FLOAT = ir.DoubleType(), ir.FloatType()
CURSOR = ir.LiteralStructType([SIZE, HALF, HALF])
INDEX, HAS_HALF, SPARE_HALF = range(3)
LAYER = ir.LiteralStructType([DOUBLE, WORD])
RESULTS = {"d": DOUBLE, "f": FLOAT, "i": WORD}
# `fastmath` changes only instructions that have no flag. This one affects nothing but division.
EXACT = ("arcp",)

# The ziggurats: their table, and where a draw has its layer and its magnitude, of how many bits.
ZIGGURATS = {
    "standard_exponential": (0, 3, 11, 53),
    "standard_normal": (1, 0, 9, 52),
    "standard_exponential_float32": (2, 1, 9, 23),
    "standard_normal_float32": (3, 0, 9, 23),
}
STANDARD_FORMS = {
    "uniform": "random",
    "normal": "standard_normal",
    "exponential": "standard_exponential",
}

Formula = Callable[[Any], Any]  # from a draw, as a 64-bit integer, to a value


class Draws:
    """Writes one draw from a bit generator's handle."""

    def __init__(self, context: Any, builder: Any, handle: Any) -> None:
        self.context, self.builder = context, builder
        self.handle = context.make_helper(builder, BIT_GENERATOR, handle)

    def one(self, name: str, parameters: Sequence[Any]) -> Any:
        standard = STANDARD_FORMS.get(name, name)
        kind = RESULTS[FACTS["kinds"][name][1]]

        def call(out: Any) -> None:
            self._check(self._call("draw", self._id(name), self._cells(parameters), out), name)

        if standard in ZIGGURATS:
            formula: Formula = functools.partial(self._ziggurat, standard, kind)
        elif standard.startswith("random"):
            formula = functools.partial(self._unit, kind)
        else:
            return self._called(kind, call)

        def inline() -> None:
            scaled = self._scaling(name, parameters)
            self._read(kind == FLOAT, lambda draw: scaled(formula(draw)))

        return self._inline_or_called(kind, inline, call)

    def fill(
        self, name: str, parameters: Sequence[Any], out: Any, count: Any, free: Callable[[], None]
    ) -> None:
        cells = self._cells(parameters)
        self._check(self._call("fill", self._id(name), cells, SIZE(1), out, count), name, free)

    def whole(self, kind: Any) -> Any:
        """A word, or half of one."""

        def call(out: Any) -> None:
            self.fill_integers(WORD(0), WORD(2**kind.width - 1), kind.width, out, SIZE(1))

        def inline() -> None:
            self._read(kind == HALF, lambda draw: self.builder.trunc(draw, kind))

        return self._inline_or_called(kind, inline, call)

    def integer(self, offset: Any, span: Any, bits: int) -> Any:
        """From `offset` to `offset + span`, in an integer of at least 8 bits."""
        builder, kind = self.builder, ir.IntType(max(bits, 8))

        def read(draw_bits: int) -> None:
            lemire = functools.partial(self._lemire, span, draw_bits)
            self._read(
                draw_bits < 64, lambda x: builder.trunc(builder.add(offset, lemire(x)), kind)
            )

        def inline() -> None:
            self._require(builder.icmp_unsigned("!=", span, WORD(0)))
            if bits == 64:
                with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", span, WORD(2**32))):
                    read(64)
            read(min(bits, 32))

        return self._inline_or_called(
            kind, inline, lambda out: self.fill_integers(offset, span, bits, out, SIZE(1))
        )

    def fill_integers(
        self,
        offset: Any,
        span: Any,
        bits: int,
        out: Any,
        count: Any,
        free: Callable[[], None] = lambda: None,
    ) -> None:
        self._check(self._call("integers", offset, span, HALF(bits), out, count), None, free)

    def shuffle(self, array: Any, axes: int, axis: Any) -> None:
        builder = self.builder
        shape, strides = (
            cgutils.alloca_once_value(builder, each) for each in (array.shape, array.strides)
        )
        fields = [array.data, array.itemsize, SIZE(axes), shape, strides]  # of nnbitgen_array_
        described = cgutils.make_anonymous_struct(builder, fields)
        self._check(
            self._call("shuffle", cgutils.alloca_once_value(builder, described), axis), None
        )

    def fail(self, status: str, name: str) -> None:
        kind, message = api.error_of(FACTS["statuses"][status], name)
        self.context.call_conv.return_user_exc(self.builder, kind, (message,))

    def _id(self, name: str) -> Any:
        return HALF(api.NAMES.index(name))

    def _cells(self, parameters: Sequence[Any]) -> Any:
        cells = cgutils.alloca_once(self.builder, WORD, size=3)
        for position, value in enumerate([*parameters, *[WORD(0)] * 3][:3]):
            cell = self.builder.gep(cells, [SIZE(position)])
            self.builder.store(self.builder.bitcast(value, WORD), cell)
        return cells

    def _call(self, name: str, *arguments: Any) -> Any:
        arguments = (self.handle.source, *arguments)
        return call_table(self.builder, self.handle.table, name, HALF, list(arguments))

    def _check(
        self, status: Any, name: str | None, free: Callable[[], None] = lambda: None
    ) -> None:
        builder = self.builder
        possible = ["no memory"]
        possible += ["bad parameters"] if name and FACTS["kinds"][name][0] else []
        possible += ["range overflows"] if name == "uniform" else []
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
            free()
            for each in possible:
                number = HALF(FACTS["statuses"][each])
                with builder.if_then(builder.icmp_signed("==", status, number)):
                    self.fail(each, name or "")
            self.fail("past lap", "")

    def _called(self, kind: Any, call: Callable[[Any], None]) -> Any:
        out = cgutils.alloca_once(self.builder, WORD)
        call(self.builder.bitcast(out, POINTER))
        return self.builder.load(self.builder.bitcast(out, kind.as_pointer()))

    def _inline_or_called(
        self, kind: Any, inline: Callable[[], None], call: Callable[[Any], None]
    ) -> Any:
        builder = self.builder
        self.result = cgutils.alloca_once(builder, kind)
        self.unsure, self.done = (builder.append_basic_block(x) for x in ("unsure", "drawn"))
        inline()
        builder.position_at_end(self.unsure)
        self._give(self._called(kind, call))
        builder.position_at_end(self.done)
        return builder.load(self.result)

    def _give(self, value: Any) -> None:
        self.builder.store(value, self.result)
        self.builder.branch(self.done)

    def _require(self, condition: Any) -> None:
        """Go on inline only if this holds."""
        sure = self.builder.append_basic_block("sure")
        self.builder.cbranch(condition, sure, self.unsure).set_weights([999, 1])
        self.builder.position_at_end(sure)

    def _field(self, field: int) -> Any:
        cursor = self.builder.bitcast(self.handle.cursor, CURSOR.as_pointer())
        return cgutils.gep_inbounds(self.builder, cursor, 0, field)

    def _get(self, field: int) -> Any:
        # LLVM may keep an unordered atomic in a register, but never reads it twice. So an index
        # that has passed its test stays inside the buffer, even in a race.
        return self.builder.load_atomic(self._field(field), "unordered", self._size(field))

    def _set(self, field: int, value: Any) -> None:
        self.builder.store_atomic(value, self._field(field), "unordered", self._size(field))

    def _size(self, field: int) -> int:
        return int(CURSOR.elements[field].width // 8)

    def _read(self, halves: bool, formula: Formula) -> None:
        builder = self.builder
        if halves:
            with builder.if_then(cgutils.is_not_null(builder, self._get(HAS_HALF))):
                value = formula(builder.zext(self._get(SPARE_HALF), WORD))
                self._set(HAS_HALF, HALF(0))
                self._give(value)
        index = self._get(INDEX)
        self._require(builder.icmp_unsigned("<", index, SIZE(FACTS["buffer_words"])))
        words = builder.bitcast(self.handle.words, WORD.as_pointer())
        word = builder.load(builder.gep(words, [index], inbounds=True))
        value = formula(self._bits(word, 0, 32) if halves else word)
        self._set(INDEX, builder.add(index, SIZE(1)))
        if halves:
            self._set(HAS_HALF, HALF(1))
            self._set(SPARE_HALF, builder.trunc(builder.lshr(word, WORD(32)), HALF))
        self._give(value)

    def _bits(self, draw: Any, first: int, count: int) -> Any:
        return self.builder.and_(self.builder.lshr(draw, WORD(first)), WORD(2**count - 1))

    def _unit(self, kind: Any, draw: Any) -> Any:
        first, count = (11, 53) if kind == DOUBLE else (8, 24)
        whole = self.builder.sitofp(self._bits(draw, first, count), kind)
        return self.builder.fmul(whole, kind(2.0**-count), flags=EXACT)

    def _ziggurat(self, name: str, kind: Any, draw: Any) -> Any:
        builder = self.builder
        table, layer_bit, magnitude_bit, magnitude_bits = ZIGGURATS[name]
        layers = builder.bitcast(self.handle.layers, LAYER.as_pointer())
        position = builder.add(self._bits(draw, layer_bit, 8), WORD(256 * table))
        width, last_inside = (
            builder.load(builder.gep(layers, [position, HALF(i)], inbounds=True)) for i in (0, 1)
        )
        magnitude = self._bits(draw, magnitude_bit, magnitude_bits)
        self._require(builder.icmp_signed("<=", magnitude, last_inside))
        value = builder.fmul(builder.sitofp(magnitude, DOUBLE), width, flags=EXACT)
        if "normal" in name:
            sign = builder.shl(builder.lshr(draw, WORD(8)), WORD(63))
            value = builder.bitcast(builder.or_(builder.bitcast(value, WORD), sign), DOUBLE)
        return builder.fptrunc(value, kind)

    def _scaling(self, name: str, parameters: Sequence[Any]) -> Formula:
        """Require plain parameters, and return what they do to a standard value."""
        builder = self.builder
        if not parameters:
            return lambda value: value
        loc, scale = parameters[0], parameters[-1]
        if name == "uniform":
            scale = builder.fsub(scale, loc, flags=EXACT)
        # Only finite doubles with no sign have bits below infinity's.
        self._require(builder.icmp_unsigned("<", builder.bitcast(scale, WORD), WORD(0x7FF << 52)))
        if name == "exponential":
            return lambda value: builder.fmul(scale, value, flags=EXACT)
        if FACTS["fuses"]:
            return lambda value: builder.fma(scale, value, loc)
        return lambda value: builder.fadd(loc, builder.fmul(scale, value, flags=EXACT), flags=EXACT)

    def _lemire(self, span: Any, bits: int, draw: Any) -> Any:
        """Lemire's method on the draw's low bits."""
        builder = self.builder
        wide = WIDE if bits == 64 else WORD
        limit = builder.add(builder.zext(span, wide), wide(1))
        product = builder.mul(builder.zext(self._bits(draw, 0, bits), wide), limit)
        rest, greatest = self._bits(builder.trunc(product, WORD), 0, bits), WORD(2**bits - 1)
        doubtful = builder.and_(
            builder.icmp_unsigned("<=", rest, span), builder.icmp_unsigned("!=", span, greatest)
        )
        with cgutils.if_unlikely(builder, doubtful):
            threshold = builder.urem(builder.sub(greatest, span), builder.trunc(limit, WORD))
            self._require(builder.icmp_unsigned(">=", rest, threshold))
        return builder.trunc(builder.lshr(product, wide(bits)), WORD)
