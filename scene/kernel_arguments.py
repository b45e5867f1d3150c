"""A kernel checks its own arrays as it takes them. This reaches below Numba's public interface.

Numba's dispatcher would look up the type of each argument, to choose among signatures, and a kernel has only one. Calls
skip that, which leaves Numba's test of the size of an array's items. The rest is added here.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import boxing, cgutils, pythonapi
from numba.np.numpy_support import as_dtype

_ADDRESS, _INT, _CHARACTER = cgutils.voidptr_t, cgutils.int32_t, cgutils.int8_t
# How NumPy's C structs begin. Every object starts with its count of references and its type.
_ARRAY = ir.LiteralStructType([cgutils.intp_t, _ADDRESS, _ADDRESS, _INT, *[_ADDRESS] * 4, _INT])
_DTYPE = ir.LiteralStructType([cgutils.intp_t, _ADDRESS, _ADDRESS, *[_CHARACTER] * 3])
_DIMENSIONS, _ITS_DTYPE, _FLAGS = 3, 7, 8
_KIND, _BYTE_ORDER = 3, 5
_CONTIGUOUS_AND_WRITEABLE = 0x401
_SWAPPED = np.dtype(float).newbyteorder().byteorder
_MOST_WORDS = 5 + 2 * 64  # In Numba's struct for an array, with a length and a stride for each dimension.


def entry_point(dispatcher: Any) -> Callable[..., Any]:
    """The compiled code of a kernel, for as long as its dispatcher is kept."""
    (result,) = dispatcher.overloads.values()
    direct: Callable[..., Any] = result.entry_point
    return direct


def _field(builder: Any, address: Any, struct: Any, index: int) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, builder.bitcast(address, struct.as_pointer()), 0, index))


def _fits(builder: Any, array: Any, wanted: Any) -> Any:
    dtype, flags = _field(builder, array, _ARRAY, _ITS_DTYPE), _INT(_CONTIGUOUS_AND_WRITEABLE)
    fits = builder.icmp_unsigned("!=", _field(builder, dtype, _DTYPE, _BYTE_ORDER), _CHARACTER(ord(_SWAPPED)))
    for found, needed in (
        (_field(builder, array, _ARRAY, _DIMENSIONS), _INT(wanted.ndim)),
        (builder.and_(_field(builder, array, _ARRAY, _FLAGS), flags), flags),
        (_field(builder, dtype, _DTYPE, _KIND), _CHARACTER(ord(as_dtype(wanted.dtype).kind))),
    ):
        fits = builder.and_(fits, builder.icmp_unsigned("==", found, needed))
    return fits


def _take_array(wanted: Any, array: Any, call: Any) -> Any:
    if call.context.enable_nrt or wanted.layout != "C" or not wanted.mutable:  # Not for one of poseblend's kernels.
        return boxing.unbox_array(wanted, array, call)
    builder, native = call.builder, call.context.get_value_type(wanted)
    room = builder.bitcast(cgutils.alloca_once(builder, cgutils.intp_t, size=_MOST_WORDS), _ADDRESS)
    fits = cgutils.alloca_once_value(builder, cgutils.false_bit)
    is_array = cgutils.is_null(builder, call.pyapi.numba_array_adaptor(array, room))
    taken = builder.load(builder.bitcast(room, native.as_pointer()))
    with builder.if_then(is_array, likely=True):
        size = call.context.make_array(wanted)(call.context, builder, taken).itemsize
        same_size = builder.icmp_unsigned("==", size, size.type(as_dtype(wanted.dtype).itemsize))
        builder.store(builder.and_(same_size, _fits(builder, array, wanted)), fits)
    refused = builder.not_(builder.load(fits))
    with builder.if_then(refused, likely=False):
        message = f"A kernel takes a writeable {wanted.ndim}D array of {as_dtype(wanted.dtype).name}, with no gaps."
        call.pyapi.err_set_string("PyExc_TypeError", message)
    return pythonapi.NativeValue(taken, is_error=refused)


pythonapi._unboxers.functions[types.Array] = _take_array
