"""Decoding Draco and meshopt, with their libraries.

meshopt's decoder fills a buffer whose size is known beforehand. Draco's takes whatever memory its stream asks for, so
it runs in a process that has a cap, and whose death does no harm.
"""

import io
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import meshopt
import numpy as np

from poseblend.scene.assets.gltf import schema
from poseblend.scene.errors import Invalid
from poseblend.scene.kernel import Array
from poseblend.scene.limits import MEGABYTE

_DRACO_PROCESS = Path(__file__).with_name("draco_process.py")
_SPARE_BYTES = 128 * MEGABYTE
_SPARE_SECONDS = 5  # Of processor time, so that a busy machine refuses nothing.
_SLOWEST_BYTES_PER_SECOND = 20 * MEGABYTE
_MOST_WAIT = 30  # Seconds on the clock for each second of processor time.


def damaged(extension: str, cause: str) -> Invalid:
    return Invalid(
        "invalid_asset",
        f"The glTF file's data that is compressed with {extension} is damaged: {cause}. Export it again.",
    )


def decode_meshopt(stream: bytes, view: schema.MeshoptView, extension: str) -> bytes:
    try:
        return bytes(meshopt.decode_gltf_buffer(stream, view.count, view.byte_stride, view.mode, view.filter).tobytes())
    except ValueError as error:
        raise damaged(extension, str(error).lower()) from None


def decode_draco(streams: dict[int, bytes], most_bytes: int) -> dict[tuple[int, str], Array]:
    """The arrays of each stream, by its key and then `faces` or an attribute's id. Decoding may take `most_bytes`."""
    given, seconds = io.BytesIO(), _SPARE_SECONDS + most_bytes // _SLOWEST_BYTES_PER_SECOND
    arrays: dict[str, Any] = {str(key): np.frombuffer(stream, np.uint8) for key, stream in streams.items()}
    np.savez(given, **arrays)
    try:
        run = subprocess.run(
            [sys.executable, "-P", _DRACO_PROCESS, str(_SPARE_BYTES + most_bytes), str(seconds)],
            input=given.getvalue(),
            capture_output=True,
            timeout=_MOST_WAIT * seconds,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # A Ctrl-C is for its parent to act on.
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Invalid("decoder_failed", f"The decoder of {schema.DRACO} could not run ({error}). Try again.") from None
    if run.returncode:
        said = run.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200].rstrip(".")
        is_large = "MemoryError" in said or "bad_alloc" in said
        raise damaged(schema.DRACO, "it holds far more than its accessors say" if is_large else said or "it is no mesh")
    decoded = np.load(io.BytesIO(run.stdout))
    return {(int(name.partition("/")[0]), name.partition("/")[2]): decoded[name] for name in decoded.files}
