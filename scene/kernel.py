"""Compilation. Every Numba function in poseblend is made here, and nowhere else.

A `@kernel` is called from Python with arrays. Its signature comes from its annotations, so it
compiles exactly once. An `@inline` is a helper of kernels, and is ordinary Python when Python calls it.
Neither may allocate arrays: that spares all reference counting, and scratch space is an argument.
"""

import functools
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from multiprocessing import parent_process
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar, cast, get_args, get_type_hints

import numba
import numpy as np
from numba.extending import register_jitable

from poseblend.scene.compiler import HelperCompiler

F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = np.ndarray[Any, Any]
Row: TypeAlias = Any  # One record of a table. Kernels read its fields as attributes.
Floats = Annotated[Array, np.float64, 1]
Floats2 = Annotated[Array, np.float64, 2]
Ints = Annotated[Array, np.int64, 1]
Ints2 = Annotated[Array, np.int64, 2]

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SCALARS = {float: numba.float64, int: numba.int64, bool: numba.boolean}
_ROOT = Path(__file__).resolve().parent.parent
_MARKS = (
    b"@kernel",
    b"@inline",
    b"@always_inline",
    b"@out_of_line",
    b"@intrinsic",
    b"= record(",
    b"= struct(",
    b"def record(",
)
_kernels: list["_Kernel"] = []


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._compiled: Callable[..., Any] | None = None
        _kernels.append(self)

    def __call__(self, *arguments: Any) -> Any:
        return (self._compiled or self.compile())(*arguments)

    def compile(self) -> Callable[..., Any]:
        if self._compiled is None:
            hints = get_type_hints(self._function, include_extras=True)
            signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
            _explain_wait()
            try:
                self._compiled = self._build(signature, cache_folder())
            except OSError:  # The disk filled up, or the folder went away.
                self._compiled = self._build(signature, None)
        return self._compiled

    def _build(self, signature: tuple[Any, ...], folder: Path | None) -> Callable[..., Any]:
        dispatcher: Any = numba.njit(**_OPTIONS)(self._function)
        if folder is not None:
            config: Any = numba.config
            usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
            try:
                dispatcher.enable_caching()
            finally:
                config.CACHE_DIR = usual
        dispatcher.compile(signature)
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
        print(f"poseblend compiles its kernels {remedy}. That takes about a minute.", file=sys.stderr)


def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    _, dtype, *dimensions = get_args(hint)
    element = numba.from_dtype(np.dtype(dtype))
    return numba.types.Array(element, dimensions[0] if dimensions else 1, "C")


@functools.cache
def source_hash() -> str:
    """Names the code that kernels are made from. Numba's own check misses callees in other files."""
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for package in ("scene", "physics"):
        for path in sorted((_ROOT / package).rglob("*.py")):
            source = path.read_bytes()
            if any(mark in source for mark in _MARKS):
                digest.update(source)
    return digest.hexdigest()[:16]


@functools.cache
def cache_folder() -> Path | None:
    """Where compiled kernels are kept, or None if that place cannot be written."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "poseblend"
    folder = Path(os.environ.get("POSEBLEND_CACHE") or usual) / source_hash()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
