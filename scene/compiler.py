"""What poseblend adds to Numba's compiler. Like `machine_code` and the lanes, it reaches below its public interface."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

CACHE_LINE = 64  # Bytes.
_FOR_READING, _ALL_CACHES, _DATA = 0, 3, 1  # The arguments of LLVM's prefetch.


class _NoEngine:
    def set_env(self, *_: Any) -> None:
        """There is no machine code to tell of its environment."""


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Stays LLVM code. Numba would optimise it and make machine code of it again in each caller, up to the kernel."""

    codegen = _NoEngine()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(Compiler):  # type: ignore[misc]
    """For functions that only kernels call. It about halves the time that compiling takes."""

    def __init__(self, typing_context: Any, target_context: Any, _library: Any, *others: Any) -> None:
        super().__init__(typing_context, target_context, _HelperLibrary(target_context.codegen(), "helper"), *others)


def processor() -> object:
    """The name and the features of the one that kernels are compiled for."""
    return cpu_target.target_context.codegen().magic_tuple()


def prefetch(row: Any, start: int, end: int) -> None:
    """Have the processor fetch these bytes of a record or an array, while a kernel goes on. The row need not exist.

    `start` and `end` are constants.
    """


@type_callable(prefetch)  # type: ignore[untyped-decorator]
def _prefetch_type(_context: Any) -> Any:
    return lambda row, start, end: types.none if isinstance(end, types.IntegerLiteral) else None


@lower_builtin(prefetch, types.Any, types.IntegerLiteral, types.IntegerLiteral)  # type: ignore[untyped-decorator]
def _prefetch(target: Any, builder: Any, call: Any, values: Any) -> None:
    row, start, end = call.args[0], call.args[1].literal_value, call.args[2].literal_value
    is_array = isinstance(row, types.Array)
    first = builder.bitcast(
        target.make_array(row)(target, builder, values[0]).data if is_array else values[0], cgutils.voidptr_t
    )
    offsets = [*range(start - start % CACHE_LINE, end, CACHE_LINE)]
    if is_array or row.size % CACHE_LINE:  # It may start anywhere in a line.
        offsets.append(end - 1)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in offsets:
        address = builder.gep(first, [cgutils.intp_t(offset)])
        builder.call(function, [address, *map(cgutils.int32_t, (_FOR_READING, _ALL_CACHES, _DATA))])
