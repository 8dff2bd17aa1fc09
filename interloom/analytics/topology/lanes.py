"""Sixteen numbers as one value inside a kernel, so that sixteen sources or inputs share each visit to an edge.

numba vectorises a loop over a row, but stores the row after every step. These values stay in registers: LLVM maps
them to whatever vector unit the processor has. A block is a C-contiguous float array of ``WIDTH`` columns; a
one-dimensional array is a block of one lane, whose rows are plain numbers. A mask is an integer with a bit a lane.

Compiled kernels do not notice a change to this file: delete their ``__pycache__`` after editing it.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16

_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    """numba's name for the value."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


def _model(manager: Any, kind: _Lanes) -> Any:
    return models.PrimitiveModel(manager, kind, ir.VectorType(manager[kind.dtype].get_value_type(), WIDTH))


register_model(_Lanes)(_model)


def _operation(typer: Callable[..., Any]) -> Any:
    return intrinsic(typer)


def _row(block: Any) -> Any:
    return _Lanes(block.dtype) if block.ndim == 2 else block.dtype


def _lanes_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), None)


def _shuffled(builder: Any, value: Any, lanes: range | list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes)))


def _operands(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[Any]:
    """The last two arguments as lanes: a number is copied to every lane."""
    lanes = _lanes_among(*signature.args)
    for kind, value in zip(signature.args[-2:], args[-2:], strict=True):
        if kind != lanes:
            number, empty = context.cast(builder, value, kind, lanes.dtype), context.get_constant_undef(lanes)
            value = _shuffled(builder, builder.insert_element(empty, number, _INDEX(0)), [0] * WIDTH)
        yield value


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    block, row = signature.args[:2]
    data = context.make_array(block)(context, builder, args[0]).data
    rows = builder.bitcast(data, context.get_value_type(_row(block)).as_pointer())
    return builder.gep(rows, [context.cast(builder, args[1], row, types.intp)])


@_operation
def load(_: Any, block: Any, row: Any) -> Any:
    """A row of a block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _row(block)(block, row), emit


@_operation
def store(_: Any, block: Any, row: Any, value: Any) -> Any:
    """Overwrite a row of a block."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.none(block, row, _row(block)), emit


@_operation
def zero(_: Any, block: Any) -> Any:
    """A row of zeros, as wide as the block."""
    return _row(block)(block), lambda context, *_: context.get_constant_null(_row(block))


@_operation
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """``chosen`` in the lanes of the mask and ``other`` in the rest. Either may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.bitcast(builder.trunc(args[0], ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
        return builder.select(flags, *_operands(context, builder, signature, args))

    return _lanes_among(chosen, other)(types.int64, chosen, other), emit


@_operation
def below(_: Any, left: Any, right: Any) -> Any:
    """The mask of the lanes where ``left < right``. Either may be a number."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.fcmp_ordered("<", *_operands(context, builder, signature, args))
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(left, right), emit


@_operation
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, added in halves so that it is the same on every processor."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rest = args[0]
        while half := rest.type.count // 2:
            rest = builder.fadd(_shuffled(builder, rest, range(half)), _shuffled(builder, rest, range(half, 2 * half)))
        return builder.extract_element(rest, _INDEX(0))

    return value.dtype(value), emit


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
            return getattr(builder, instruction)(*_operands(context, builder, signature, args))

        return _lanes_among(left, right)(left, right), emit

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba wants the lambda's signature, unannotated.
        return (lambda left, right: apply(left, right)) if _lanes_among(left, right) else None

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
