"""A compiled kernel as bytes, and back. This reaches below Numba's public interface.

Numba's own cache has the same, but ties it to the source's path and time, which an installation changes.
"""

import pickle
from typing import Any

from llvmlite import binding
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps


def compiled_bytes(dispatcher: Any) -> bytes:
    """Numba also keeps the LLVM code, for other functions to take in. None does, and reading it is slow."""
    (result,) = dispatcher.overloads.values()
    (name, kind, (machine_code, _)), *others = result._reduce()
    # That code is also where it looks up whether the machine code has a name.
    stub = binding.parse_assembly(f'define void @"{result.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}')
    return bytes(dumps(((name, kind, (machine_code, stub.as_bitcode())), *others)))


def load_compiled(dispatcher: Any, data: bytes) -> None:
    result = CompileResult._rebuild(dispatcher.targetctx, *pickle.loads(data))
    dispatcher.add_overload(result)
