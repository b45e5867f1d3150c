"""Lanes: several numbers that one instruction works on at once (SIMD).

In a kernel, lanes take arithmetic, comparisons, `&`, `|`, `min`, `max`, `abs` and `math.sqrt`, with each other and with
plain numbers. So a helper that has no branch runs on lanes as it is, and gives each what it would give a number. In
place of a branch it uses `pick`.

The functions that kernels call come first. The rest tells Numba their types, and the LLVM code for them.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

T = TypeVar("T")

_NUMBER_BYTES = 8
ELEMENTS = {types.float64: ir.DoubleType(), types.int64: ir.IntType(64), types.boolean: ir.IntType(1)}


def lanes(values: Any) -> Any:
    """A tuple of numbers, side by side."""
    return np.array(values)


def lanes_at(values: Any, start: int, width: int) -> Any:
    """So many numbers of an array that has no gaps. `width` is a constant."""
    return values[start : start + width].copy()


def put_lanes_at(out: Any, start: int, values: Any) -> None:
    """The inverse of `lanes_at`."""
    out[start : start + len(values)] = values


def lane(value: T, index: int) -> T:
    """What one lane has of lanes, or of tuples of them. Only for kernels."""
    raise NotImplementedError


def every(conditions: Any) -> bool:
    """Whether a comparison holds in all its lanes."""
    return bool(conditions)


def pick(condition: Any, chosen: T, other: T) -> T:
    """`chosen if condition else other`, lane by lane. They are numbers, or tuples of them."""
    return chosen if condition else other


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(f"Lanes({element}, {width})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ELEMENTS[kind.element], kind.width))


def _width_of(*kinds: Any) -> int:
    """0 if none is lanes."""
    return max((kind.width for kind in kinds if isinstance(kind, LanesType)), default=0)


def vector_of(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for index, value in enumerate(values):
        vector = builder.insert_element(vector, value, cgutils.int32_t(index))
    return vector


def converted(target: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """A plain number goes into every lane."""
    if not isinstance(wanted, LanesType):
        return target.cast(builder, value, kind, wanted)
    if not isinstance(kind, LanesType):
        return vector_of(builder, [target.cast(builder, value, kind, wanted.element)] * wanted.width)
    return value if kind == wanted else builder.uitofp(value, target.get_value_type(wanted))


@lower_cast(types.Boolean, LanesType)  # type: ignore[untyped-decorator]
@lower_cast(types.Number, LanesType)  # type: ignore[untyped-decorator]
def _spread(target: Any, builder: Any, kind: Any, wanted: LanesType, value: Any) -> Any:
    return converted(target, builder, value, kind, wanted)


def _call(builder: Any, name: str, value: Any) -> Any:
    kind = ir.FunctionType(value.type, [value.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"{name}.v{value.type.count}f64"), [value])


def _define(function: Any, count: int, emit: Callable[..., Any], takes: Any = types.float64, gives: Any = None) -> None:
    """Let a function of `count` numbers take lanes for any of them."""

    def result(*kinds: Any) -> Any:
        return LanesType(gives or takes, width) if (width := _width_of(*kinds)) else None

    def generate(target: Any, builder: Any, call: Any, values: Any) -> Any:
        wanted = LanesType(takes, call.return_type.width)
        return emit(
            builder, *(converted(target, builder, *each, wanted) for each in zip(values, call.args, strict=True))
        )

    type_callable(function)(lambda _: (lambda a: result(a)) if count == 1 else (lambda a, b: result(a, b)))
    mixed = [pair for plain in (types.Number, types.Boolean) for pair in ((LanesType, plain), (plain, LanesType))]
    for kinds in [(LanesType,)] if count == 1 else [(LanesType, LanesType), *mixed]:
        lower_builtin(function, *kinds)(generate)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


for _name, _emit in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_function, 2, getattr(ir.IRBuilder, _emit))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}.items():
    _define(getattr(operator, _name), 2, _comparison(_sign), gives=types.boolean)
_define(operator.and_, 2, ir.IRBuilder.and_, takes=types.boolean)
_define(operator.or_, 2, ir.IRBuilder.or_, takes=types.boolean)
_define(operator.neg, 1, ir.IRBuilder.fneg)
_define(float, 1, lambda builder, a: a)
_define(abs, 1, lambda builder, a: _call(builder, "llvm.fabs", a))
_define(
    operator.mod,
    2,
    lambda builder, a, b: builder.fsub(a, builder.fmul(b, _call(builder, "llvm.floor", builder.fdiv(a, b)))),
)
_define(math.sqrt, 1, lambda builder, a: _call(builder, "llvm.sqrt", a))
_define(min, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
_define(max, 2, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))


def _tuple_like(kind: Any, parts: list[Any]) -> Any:
    return types.BaseTuple.from_types(parts, getattr(kind, "instance_class", None))


def _lanes_type(values: Any) -> Any:
    return LanesType(types.int64 if isinstance(values[0], types.Integer) else types.float64, len(values))


def _lane_type(value: Any, index: Any) -> Any:
    if isinstance(value, types.BaseTuple):
        return _tuple_like(value, [_lane_type(part, index) for part in value])
    return value.element if isinstance(value, LanesType) else value


def _pick_type(condition: Any, chosen: Any, other: Any) -> Any:
    if isinstance(chosen, types.BaseTuple):
        return _tuple_like(chosen, [_pick_type(condition, *parts) for parts in zip(chosen, other, strict=True)])
    return LanesType(types.float64, width) if (width := _width_of(condition, chosen, other)) else types.float64


type_callable(lanes)(lambda _: _lanes_type)
type_callable(lanes_at)(
    lambda _: (
        lambda values, start, width: (
            LanesType(values.dtype, width.literal_value) if isinstance(width, types.IntegerLiteral) else None
        )
    )
)
type_callable(put_lanes_at)(lambda _: lambda out, start, values: types.none)
type_callable(lane)(lambda _: _lane_type)
type_callable(pick)(lambda _: _pick_type)
type_callable(every)(lambda _: lambda conditions: types.boolean)


@lower_builtin(lanes, types.BaseTuple)  # type: ignore[untyped-decorator]
def _lanes(target: Any, builder: Any, call: Any, values: Any) -> Any:
    parts = zip(cgutils.unpack_tuple(builder, values[0]), call.args[0], strict=True)
    return vector_of(builder, [target.cast(builder, *part, call.return_type.element) for part in parts])


def _address_in(target: Any, builder: Any, call: Any, values: Any, kind: LanesType) -> Any:
    start = builder.gep(target.make_array(call.args[0])(target, builder, values[0]).data, [values[1]])
    return builder.bitcast(start, target.get_value_type(kind).as_pointer())


@lower_builtin(lanes_at, types.Array, types.Integer, types.Integer)  # type: ignore[untyped-decorator]
def _lanes_at(target: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.load(_address_in(target, builder, call, values, call.return_type), align=_NUMBER_BYTES)


@lower_builtin(put_lanes_at, types.Array, types.Integer, LanesType)  # type: ignore[untyped-decorator]
def _put_lanes_at(target: Any, builder: Any, call: Any, values: Any) -> None:
    builder.store(values[2], _address_in(target, builder, call, values, call.args[2]), align=_NUMBER_BYTES)


@lower_builtin(lane, types.Any, types.Integer)  # type: ignore[untyped-decorator]
def _lane(target: Any, builder: Any, call: Any, values: Any) -> Any:
    def taken(value: Any, kind: Any) -> Any:
        if not isinstance(kind, types.BaseTuple):
            return builder.extract_element(value, values[1]) if isinstance(kind, LanesType) else value
        parts = list(map(taken, cgutils.unpack_tuple(builder, value), kind))
        return target.make_tuple(builder, _lane_type(kind, None), parts)

    return taken(values[0], call.args[0])


@lower_builtin(pick, types.Any, types.Any, types.Any)  # type: ignore[untyped-decorator]
def _pick(target: Any, builder: Any, call: Any, values: Any) -> Any:
    def picked(wanted: Any, chosen: Any, chosen_kind: Any, other: Any, other_kind: Any) -> Any:
        if not isinstance(wanted, types.BaseTuple):
            chosen, other = (
                converted(target, builder, chosen, chosen_kind, wanted),
                converted(target, builder, other, other_kind, wanted),
            )
            return builder.select(values[0], chosen, other)
        chosen, other = cgutils.unpack_tuple(builder, chosen), cgutils.unpack_tuple(builder, other)
        return target.make_tuple(builder, wanted, list(map(picked, wanted, chosen, chosen_kind, other, other_kind)))

    return picked(call.return_type, values[1], call.args[1], values[2], call.args[2])


@lower_builtin(every, types.Any)  # type: ignore[untyped-decorator]
def _every(_target: Any, builder: Any, call: Any, values: Any) -> Any:
    if not isinstance(call.args[0], LanesType):
        return values[0]
    bits = ir.IntType(call.args[0].width)
    return builder.icmp_unsigned("==", builder.bitcast(values[0], bits), bits(-1))
