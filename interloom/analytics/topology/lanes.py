"""Sixteen doubles as one value inside a kernel, so that sixteen sources or inputs share each visit to an edge.

numba vectorises a loop over a row, but stores the row after every step. These values stay in registers: LLVM maps
them to whatever vector unit the processor has. A block is a C-contiguous float64 array of ``WIDTH`` columns; a
one-dimensional array is a block of one lane, whose rows are plain numbers. A mask is an integer with a bit a lane.

Compiled kernels do not notice a change to this file: delete their ``__pycache__`` after editing it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    """numba's name for the value."""


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(typer: Callable[..., Any]) -> Any:
    return intrinsic(typer)


def _shuffled(builder: Any, value: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes)))


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A number copied to every lane; lanes as they are."""
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    return _shuffled(builder, builder.insert_element(_VECTOR(ir.Undefined), number, _INDEX(0)), [0] * WIDTH)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    rows = builder.bitcast(data, _VECTOR.as_pointer()) if signature.args[0].ndim == 2 else data
    return builder.gep(rows, [context.cast(builder, args[1], signature.args[1], types.intp)])


@_operation
def load(_: Any, block: Any, row: Any) -> Any:
    """A row of a block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return (_LANES if block.ndim == 2 else types.float64)(block, row), emit


@_operation
def store(_: Any, block: Any, row: Any, value: Any) -> Any:
    """Overwrite a row of a block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.none(block, row, value), emit


@_operation
def zero(_: Any, block: Any) -> Any:
    """A row of zeros, as wide as the block."""
    kind, value = (_LANES, _VECTOR(None)) if block.ndim == 2 else (types.float64, ir.DoubleType()(0))
    return kind(block), lambda *_: value


@_operation
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """``chosen`` in the lanes of the mask and ``other`` in the rest. Either may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.trunc(context.cast(builder, args[0], mask, types.int64), ir.IntType(WIDTH))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(
            flags, _spread(context, builder, chosen, args[1]), _spread(context, builder, other, args[2])
        )

    return _LANES(mask, chosen, other), emit


@_operation
def below(_: Any, left: Any, right: Any) -> Any:
    """The mask of the lanes where ``left < right``. Either may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sides = (_spread(context, builder, kind, value) for kind, value in zip(signature.args, args, strict=True))
        return builder.zext(builder.bitcast(builder.fcmp_ordered("<", *sides), ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(left, right), emit


@_operation
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, added in halves so that it is the same on every processor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rest = args[0]
        while half := rest.type.count // 2:
            rest = builder.fadd(_shuffled(builder, rest, range(half)), _shuffled(builder, rest, range(half, 2 * half)))
        return builder.extract_element(rest, _INDEX(0))

    return types.float64(value), emit


@_operation
def bit_count(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@_operation
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.cttz(args[0], cgutils.true_bit)


def _arithmetic(instruction: str, *symbols: Any) -> None:
    @_operation
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            sides = (_spread(context, builder, kind, value) for kind, value in zip(signature.args, args, strict=True))
            return getattr(builder, instruction)(*sides)

        return _LANES(left, right), emit

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba wants the lambda's signature, unannotated.
        return (lambda left, right: apply(left, right)) if _LANES in (left, right) else None

    for symbol in symbols:
        overload(symbol)(choose)


_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fsub", operator.sub)
_arithmetic("fmul", operator.mul)
_arithmetic("fdiv", operator.truediv)


def aligned_zeros(rows: int, columns: int = WIDTH, dtype: Any = np.float64) -> np.ndarray:
    """A block that starts on a cache line, which makes products about a quarter faster."""
    room = np.zeros(rows * columns + 64, dtype)
    start = -room.ctypes.data % 64 // room.itemsize
    return room[start : start + rows * columns].reshape(rows, columns)
