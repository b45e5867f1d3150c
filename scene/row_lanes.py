"""Rows side by side: a table that is indexed by lanes of row numbers gives those rows as one.

Each of its fields is then lanes, to read or to set. So a helper with no branch works on one character or on several.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

from poseblend.scene.kernel import Array, Ints, Row, always_inline
from poseblend.scene.lanes import ELEMENTS, LanesType, converted, lanes_at, vector_of

ABREAST = 4  # Rows. Wider instructions slow some processors down.


@always_inline
def side_by_side(table: Array, rows: Ints) -> Row:
    """Of `ABREAST` rows. One may come more than once."""
    return table[lanes_at(rows, 0, ABREAST)]


class _RowsType(types.Type):  # type: ignore[misc]
    """The addresses of several records, or of the same array in each."""

    def __init__(self, item: Any, width: int) -> None:
        self.item, self.width = item, width
        super().__init__(f"Rows({item}, {width})")


@register_model(_RowsType)
class _RowsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _RowsType) -> None:
        super().__init__(manager, kind, ir.ArrayType(cgutils.voidptr_t, kind.width))


def _field_type(item: Any, width: int) -> Any:
    return LanesType(item, width) if item in ELEMENTS else _RowsType(item, width)


def _moved(builder: Any, rows: Any, offset: Any) -> list[Any]:
    return [builder.gep(address, [offset]) for address in cgutils.unpack_tuple(builder, rows)]


def _read(target: Any, builder: Any, addresses: list[Any], kind: Any) -> Any:
    if isinstance(kind, _RowsType):
        return cgutils.pack_array(builder, addresses)
    pointer = target.get_data_type(kind.element).as_pointer()
    return vector_of(
        builder, [target.unpack_value(builder, kind.element, builder.bitcast(each, pointer)) for each in addresses]
    )


def _write(target: Any, builder: Any, addresses: list[Any], value: Any, kind: Any, item: Any) -> None:
    value, pointer = (
        converted(target, builder, value, kind, LanesType(item, len(addresses))),
        target.get_data_type(item).as_pointer(),
    )
    for index, address in enumerate(addresses):
        target.pack_value(
            builder, item, builder.extract_element(value, cgutils.int32_t(index)), builder.bitcast(address, pointer)
        )


def _item_type(whole: Any, index: Any) -> Any:
    if isinstance(whole, types.Array) and isinstance(index, LanesType):
        return _field_type(whole.dtype, index.width)
    return _field_type(whole.item.dtype, whole.width) if isinstance(whole, _RowsType) else None


type_callable(operator.getitem)(lambda _: _item_type)
type_callable(operator.setitem)(
    lambda _: lambda rows, index, value: types.none if isinstance(rows, _RowsType) else None
)


def _items(target: Any, builder: Any, call: Any, values: Any) -> list[Any]:
    size = target.get_abi_sizeof(target.get_data_type(call.args[0].item.dtype))
    return _moved(builder, values[0], builder.mul(values[1], values[1].type(size)))


@lower_builtin(operator.getitem, types.Array, LanesType)  # type: ignore[untyped-decorator]
def _get_rows(target: Any, builder: Any, call: Any, values: Any) -> Any:
    start = target.make_array(call.args[0])(target, builder, values[0]).data
    indices = [builder.extract_element(values[1], cgutils.int32_t(each)) for each in range(call.args[1].width)]
    addresses = [builder.bitcast(builder.gep(start, [index]), cgutils.voidptr_t) for index in indices]
    return _read(target, builder, addresses, call.return_type)


@lower_builtin(operator.getitem, _RowsType, types.Integer)  # type: ignore[untyped-decorator]
def _get_item(target: Any, builder: Any, call: Any, values: Any) -> Any:
    return _read(target, builder, _items(target, builder, call, values), call.return_type)


@lower_builtin(operator.setitem, _RowsType, types.Integer, types.Any)  # type: ignore[untyped-decorator]
def _set_item(target: Any, builder: Any, call: Any, values: Any) -> None:
    _write(target, builder, _items(target, builder, call, values), values[2], call.args[2], call.args[0].item.dtype)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = _RowsType

    def generic_resolve(self, rows: _RowsType, name: str) -> Any:
        return _field_type(rows.item.typeof(name), rows.width)


@imputils.lower_getattr_generic(_RowsType)  # type: ignore[untyped-decorator]
def _get_field(target: Any, builder: Any, rows: _RowsType, value: Any, name: str) -> Any:
    addresses = _moved(builder, value, cgutils.intp_t(rows.item.offset(name)))
    return _read(target, builder, addresses, _field_type(rows.item.typeof(name), rows.width))


@imputils.lower_setattr_generic(_RowsType)  # type: ignore[untyped-decorator]
def _set_field(target: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    item = call.args[0].item
    addresses = _moved(builder, values[0], cgutils.intp_t(item.offset(name)))
    _write(target, builder, addresses, values[1], call.args[1], item.typeof(name))
