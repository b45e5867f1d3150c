"""Compilation. Every Numba function in poseblend is made here, and nowhere else.

A `@kernel` is called from Python with arrays. Its signature comes from its annotations, so it
compiles exactly once. An `@inline` is a helper of kernels, and is ordinary Python when Python calls it.
Neither may allocate arrays: that spares all reference counting, and scratch space is an argument.
"""

import functools
import sys
from collections.abc import Callable
from multiprocessing import parent_process
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from numba.extending import register_jitable

from poseblend.scene.collection import without_collection
from poseblend.scene.compiler import HelperCompiler
from poseblend.scene.kernel_arguments import entry_point
from poseblend.scene.kernel_cache import cache_folder, folder_with, keep
from poseblend.scene.machine_code import compiled_bytes, load_compiled

F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = np.ndarray[Any, Any]
Row: TypeAlias = Any  # One record of a table. Kernels read its fields as attributes.
Bools = Annotated[Array, np.bool_, 1]
Floats = Annotated[Array, np.float64, 1]
Floats2 = Annotated[Array, np.float64, 2]
Ints = Annotated[Array, np.int64, 1]
Ints2 = Annotated[Array, np.int64, 2]

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SCALARS = {float: numba.float64, int: numba.int64, bool: numba.boolean}
_kernels: list["_Kernel"] = []


class _Kernel:
    __slots__ = ("__call__", "__dict__")  # So that a call goes straight to the compiled code, with no Python between.

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None
        self.__call__: Callable[..., Any] = lambda *arguments: self.compile()(*arguments)
        _kernels.append(self)

    def compile(self) -> Callable[..., Any]:
        if self._compiled is None:
            hints = get_type_hints(self._function, include_extras=True)
            signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
            self._compiled = self._build(signature)
            self.__call__ = entry_point(self._compiled)
        return self._compiled

    def _build(self, signature: tuple[Any, ...]) -> Callable[..., Any]:
        dispatcher: Any = numba.njit(**_OPTIONS)(self._function)
        name = f"{self._function.__module__}.{self._function.__name__}"
        if folder := folder_with(name):
            load_compiled(dispatcher, (folder / name).read_bytes())
        else:
            _explain_wait()
            with without_collection():
                dispatcher.compile(signature)
            keep(name, compiled_bytes(dispatcher))
        dispatcher.disable_compile()
        return cast(Callable[..., Any], dispatcher)


def kernel(function: F) -> F:
    """Compile `function` at its first call, or load it from the cache."""
    return cast(F, functools.update_wrapper(_Kernel(function), function))


def inline(function: F) -> F:
    """Let kernels call `function`."""
    return cast(F, register_jitable(**_OPTIONS, pipeline_class=HelperCompiler)(function))


def always_inline(function: F) -> F:
    """As `inline`, for a helper in an inner loop that the compiler would else call, copying its many arguments."""
    return cast(F, register_jitable(**_OPTIONS, pipeline_class=HelperCompiler, forceinline=True)(function))


def out_of_line(function: F) -> F:
    """As `inline`, for a large helper under an `always_inline`.

    Numba forces all that one calls into its caller too. Many copies of a large helper take minutes to compile.
    """
    return cast(F, register_jitable(**_OPTIONS, pipeline_class=HelperCompiler, forceinline=False)(function))


def compile_share(share: int, shares: int) -> None:
    """Several processes can each compile one share of the imported kernels into the cache.

    Neighbours have helpers in common. So two processes work through one run of them from its ends, until they meet.
    """
    run, runs = share // 2, (shares + 1) // 2
    own = _kernels[len(_kernels) * run // runs : len(_kernels) * (run + 1) // runs]
    for each in reversed(own) if share % 2 else own:
        each.compile()


@functools.cache
def _explain_wait() -> None:
    """To a person at a terminal, a first step that takes a minute would look like a hang."""
    folder = cache_folder()
    if sys.stderr and sys.stderr.isatty() and not (folder and any(folder.iterdir())) and not parent_process():
        remedy = "once" if folder else "at every start, until POSEBLEND_CACHE names a folder that it can write"
        print(f"poseblend compiles its kernels {remedy}. That takes a minute or two.", file=sys.stderr)


@functools.cache
def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    _, dtype, *dimensions = get_args(hint)
    element = numba.from_dtype(np.dtype(dtype))
    return numba.types.Array(element, dimensions[0] if dimensions else 1, "C")
