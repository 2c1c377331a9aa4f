"""Eight numbers that a kernel adds and scales as one, in vector registers.

Numba leaves loops as short as a row of eigenvectors scalar, which is several times slower.
Every load and store is checked against its array's shape, whatever Numba's own setting.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _is_block(kind: Any) -> bool:
    return (kind.dtype, kind.ndim, kind.layout) == (types.float64, 2, "C")


def _address(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, (row, column) = signature.args[0], arguments[1:3]
    array = target.make_array(kind)(target, builder, arguments[0])
    rows, columns = cgutils.unpack_tuple(builder, array.shape)
    last = builder.add(column, column.type(WIDTH - 1))
    for index, size in (row, rows), (column, columns), (last, columns):
        # As an unsigned number, a negative index is too large.
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, size)):
            target.call_conv.return_user_exc(builder, IndexError, ("lanes lie outside the array",))
    entry = cgutils.get_item_pointer(target, builder, kind, array, [row, column])
    return builder.bitcast(entry, _VECTOR.as_pointer())


def _load(context: Any, array: Any, row: Any, column: Any) -> Any:
    """``array[row, column : column + WIDTH]`` of a contiguous float64 array."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(target, builder, signature, arguments), align=8)

    return (_LANES(array, types.intp, types.intp), generate) if _is_block(array) else None


def _store(context: Any, array: Any, row: Any, column: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(target, builder, signature, arguments), align=8)

    signature = types.void(array, types.intp, types.intp, _LANES)
    return (signature, generate) if _is_block(array) and array.mutable else None


def _repeat(context: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float64), generate


def _define(operation: Any, instruction: str) -> None:
    def generate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])

    type_callable(operation)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _Lanes, _Lanes)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
load: Callable[..., Any] = intrinsic(_load)
store: Callable[..., None] = intrinsic(_store)
repeat: Callable[..., Any] = intrinsic(_repeat)
