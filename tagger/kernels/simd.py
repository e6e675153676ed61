"""Explicit 16-lane vectors for kernels, since LLVM does little with loops as short as a row of labels.

LLVM maps a vector onto whatever the processor has: one AVX-512 register, two of AVX2 or four of NEON. Vectors
take + - * /, with each other or with a number on the right. Rows of scores are padded to a multiple of LANES.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tagger.kernels.jit import cgutils
from tagger.support.arrays import Array

LANES = 16
CACHE_LINE = 64
_INT32 = ir.IntType(32)


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def row_width(labels: int) -> int:
    """Return the width of a table that may omit the last label's column. It does if that saves a vector."""
    return labels - 1 if labels % LANES == 1 and labels > LANES else padded(labels)


def zeros(rows: int, width: int, dtype: Any) -> Array:
    """A matrix that starts on a cache line, so that no vector straddles two."""
    size = rows * width * np.dtype(dtype).itemsize
    memory: Array = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return np.ndarray((rows, width), dtype, memory, start)


class VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return the address of the element that the first arguments name: an array, then one index per dimension."""
    kind = signature.args[0]
    indices = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in range(1, kind.ndim + 1)]
    array = context.make_array(kind)(context, builder, arguments[0])
    return cgutils.get_item_pointer(context, builder, kind, array, indices, wraparound=False)


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: VectorType) -> Any:
    if isinstance(kind, VectorType):
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, vector.dtype), _INT32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT32, LANES), None))


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    full_name = f"llvm.{name}.v{LANES}{kind.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind] * len(vectors)), full_name)
    return builder.call(function, vectors)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + LANES]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(
            builder.bitcast(_address(context, builder, signature, arguments), kind.as_pointer()), align=4
        )

    return VectorType(matrix.dtype)(matrix, row, column), generate


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    """matrix[row, column : column + LANES] = value, a vector or a number"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = _as_vector(context, builder, arguments[3], signature.args[3], VectorType(matrix.dtype))
        address = builder.bitcast(_address(context, builder, signature, arguments), vector.type.as_pointer())
        builder.store(vector, address, align=4)

    return types.void(matrix, row, column, value), generate


@intrinsic
def splat(_: Any, like: Any, number: Any) -> Any:
    """The number in every lane, in the float width of the array `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_vector(context, builder, arguments[1], signature.args[1], signature.return_type)

    return VectorType(like.dtype)(like, number), generate


@intrinsic
def prefetch(_: Any, array: Any, row: Any, column: Any) -> Any:
    """Start loading array[row, column] into the cache. With one dimension, `column` is ignored."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, row, column), generate


@intrinsic
def value_in_line(_: Any, pairs: Any, first: Any, key: Any) -> Any:
    """Of the four (key, value) pairs of uint64 from pairs[first] on, the value for `key`, or 0. It never branches."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(ir.IntType(64), 8)
        line = builder.load(
            builder.bitcast(_address(context, builder, signature, arguments), kind.as_pointer()), align=8
        )
        keys, values = (_lanes(builder, line, range(i, 8, 2)) for i in (0, 1))
        wanted = _lanes(builder, builder.insert_element(line, arguments[2], _INT32(0)), [0] * 4)
        matches = builder.sext(builder.icmp_unsigned("==", keys, wanted), values.type)
        return _folded(builder, builder.and_(values, matches), lambda builder, a, b: builder.or_(a, b))

    return types.uint64(pairs, first, types.uint64), generate


def _binary(name: Any, emit: Callable[[Any, Any, Any], Any]) -> Any:
    """Teach Numba `name(vector, vector or number)`."""
    type_callable(name)(lambda _: lambda a, b: a if isinstance(a, VectorType) else None)

    @lower_builtin(name, VectorType, types.Any)
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return emit(builder, arguments[0], _as_vector(context, builder, arguments[1], *reversed(signature.args)))

    return name


def _unary(emit: Callable[[Any, Any], Any], reduces: bool = False) -> Any:
    def define(_: Any, vector: Any) -> Any:
        result = vector.dtype if reduces else vector
        return result(vector), lambda context, builder, signature, arguments: emit(builder, arguments[0])

    return intrinsic(define)


def _lanes(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes)))


def _folded(builder: Any, vector: Any, combine: Callable[[Any, Any, Any], Any]) -> Any:
    """Combines the lanes in halves: the same order, and so the same sum, on every processor."""
    while (half := vector.type.count // 2) > 0:
        vector = combine(builder, *(_lanes(builder, vector, range(i, i + half)) for i in (0, half)))
    return builder.extract_element(vector, _INT32(0))


def _exp(builder: Any, x: Any) -> Any:
    """exp(x) = 2^k exp(r), with k = round(x / ln 2) and a Taylor series in r. It is 0 below -80; x may not pass 80."""
    bits, mantissa, degree = (32, 23, 6) if isinstance(x.type.element, ir.FloatType) else (64, 52, 13)
    integers = ir.VectorType(ir.IntType(bits), LANES)

    def constant(number: float, kind: Any = x.type) -> Any:
        return ir.Constant(kind, [number] * LANES)

    bounded = _larger(builder, x, constant(-80.0))
    k = _call(builder, "rint", builder.fmul(bounded, constant(1 / math.log(2))))
    r = bounded
    for piece in (0.693359375, -2.1219444005469057e-4):  # ln 2 in two pieces, the first exact in few bits.
        r = _call(builder, "fmuladd", k, constant(-piece), r)
    series = constant(1 / math.factorial(degree))
    for power in reversed(range(degree)):
        series = _call(builder, "fmuladd", series, r, constant(1 / math.factorial(power)))
    shift = builder.shl(builder.fptosi(k, integers), constant(mantissa, integers))
    result = builder.bitcast(builder.add(builder.bitcast(series, integers), shift), x.type)
    return builder.select(builder.fcmp_ordered(">", x, constant(-80.0)), result, constant(0.0))


@intrinsic
def lanes_above(_: Any, vector: Any, bound: Any) -> Any:
    """A bit for each lane that exceeds `bound`, a vector or a number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        above = builder.fcmp_ordered(">", arguments[0], _as_vector(context, builder, arguments[1], bound, vector))
        return builder.zext(builder.bitcast(above, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(vector, bound), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), lambda context, builder, _, values: builder.cttz(values[0], cgutils.false_bit)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _binary(_operator, lambda builder, a, b, name=_instruction: getattr(builder, name)(a, b, flags=["contract"]))  # type: ignore[misc]

maximum = _binary(lambda a, b: None, _larger)
minimum = _binary(lambda a, b: None, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
sqrt = _unary(lambda builder, x: _call(builder, "sqrt", x))
exp = _unary(_exp)
lane_sum = _unary(lambda builder, x: _folded(builder, x, lambda builder, a, b: builder.fadd(a, b)), reduces=True)
lane_max = _unary(lambda builder, x: _folded(builder, x, _larger), reduces=True)
