"""Sixteen float32s as one value in numba, for loops that its compiler does not vectorise well.

LLVM maps them to whatever registers the processor has. An array must be C-contiguous, a place
counts its items as if it were flat, and no bound is checked. numba does not notice a change to
this file, so after one delete the `*.nbi` files of the kernels that use it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from explorer.algorithms.arrays import Floats

WIDTH = 16
_BYTES = 4 * WIDTH
_INDEX = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDICES = ir.VectorType(_INDEX, WIDTH)
_intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic
_declare: Callable[..., Any] = cgutils.get_or_insert_function
_tuple_of: Callable[..., Any] = types.UniTuple


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


_LANES: Any = _Lanes()
_models: Any = extending.models
extending.register_model(_Lanes)(
    lambda manager, kind: _models.PrimitiveModel(manager, kind, _VECTOR)
)


def padded_rows(rows: int, columns: int) -> Floats:
    """Zeros, widened to whole lanes, with each row at the start of a cache line."""
    width = -(-columns // WIDTH) * WIDTH
    room = np.zeros(rows * width + WIDTH, np.float32)
    return room[-room.ctypes.data % _BYTES // 4 :][: rows * width].reshape(rows, width)


def _holds(array: Any, dtype: Any) -> bool:
    return array.dtype == dtype and array.layout == "C"


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any, of: Any) -> Any:
    start = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(start, [place]), of.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, WIDTH)(ir.Undefined)
    return builder.shuffle_vector(
        builder.insert_element(empty, value, _INDEX(0)), empty, _INDICES(None)
    )


@_intrinsic
def load(_: Any, array: Any, place: Any) -> Any:
    """The lanes that start at a place."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, array, given[0], given[1], _VECTOR), align=4)

    return (_LANES(array, types.intp), build) if _holds(array, types.float32) else None


@_intrinsic
def store(_: Any, array: Any, place: Any, lanes: Any) -> Any:
    """Write the lanes from a place on."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        address = _address(context, builder, array, given[0], given[1], _VECTOR)
        builder.store(given[2], address, align=4)

    return (types.void(array, types.intp, _LANES), build) if _holds(array, types.float32) else None


@_intrinsic
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Start to bring a place's cache line near, to be written."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> None:
        address = _address(context, builder, array, given[0], given[1], ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        hint = _declare(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INDEX(1), _INDEX(3), _INDEX(1)])

    return types.void(array, types.intp), build


@_intrinsic
def gather_points(_: Any, points: Any, rows: Any, place: Any) -> Any:
    """The x and the y of the points whose rows are listed from a place on."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        whole = ir.IntType(64)  # a point is fetched in one piece
        found = ir.VectorType(whole, WIDTH)(ir.Undefined)
        listed = _address(context, builder, rows, given[1], given[2], _INDEX)
        first = _address(context, builder, points, given[0], _INDEX(0), whole)
        for lane in map(_INDEX, range(WIDTH)):
            row = builder.load(builder.gep(listed, [lane]))
            point = builder.load(builder.gep(first, [row]), align=4)
            found = builder.insert_element(found, point, lane)
        both = builder.bitcast(found, ir.VectorType(ir.FloatType(), 2 * WIDTH))
        axes = (_INDICES([*range(axis, 2 * WIDTH, 2)]) for axis in (0, 1))
        parts = [builder.shuffle_vector(both, both, lanes) for lanes in axes]
        return context.make_tuple(builder, signature.return_type, parts)

    fits = _holds(points, types.float32) and _holds(rows, types.int32)
    return (_tuple_of(_LANES, 2)(points, rows, types.intp), build) if fits else None


@_intrinsic
def every(_: Any, value: Any) -> Any:
    """The value in each lane."""
    return _LANES(types.float32), lambda _, builder, __, given: _repeated(builder, given[0])


@_intrinsic
def only_first(_: Any, lanes: Any, count: Any) -> Any:
    """With zeros after so many lanes."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        limit = _repeated(builder, builder.trunc(given[1], _INDEX))
        is_kept = builder.icmp_signed("<", _INDICES([*range(WIDTH)]), limit)
        return builder.select(is_kept, given[0], _VECTOR(None))

    return _LANES(_LANES, types.int64), build


@_intrinsic
def roots(_: Any, lanes: Any) -> Any:
    """The square root of each lane."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(_declare(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32"), given)

    return _LANES(_LANES), build


@_intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, taken by halves."""

    def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
        sums = given[0]
        while half := sums.type.count // 2:
            sides = (ir.VectorType(_INDEX, half)([*range(at, at + half)]) for at in (0, half))
            sums = builder.fadd(*(builder.shuffle_vector(sums, sums, side) for side in sides))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), build


def _define(instruction: str, *operators: Any) -> None:
    @_intrinsic
    def apply(_: Any, one: Any, other: Any) -> Any:
        def build(context: Any, builder: Any, _: Any, given: Any) -> Any:
            return getattr(builder, instruction)(*given, flags=["contract"])

        return _LANES(_LANES, _LANES), build

    def choose(one: Any, other: Any) -> Any:
        def operate(one: Any, other: Any) -> Any:
            return apply(one, other)

        return operate if one == other == _LANES else None

    for each in operators:
        extending.overload(each)(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fmul", operator.mul)
_define("fdiv", operator.truediv)
