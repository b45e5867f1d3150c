"""What bit-exact replay depends on."""

import functools
import hashlib
import importlib.metadata
import platform
from pathlib import Path

import llvmlite.binding

_ROOT = Path(__file__).resolve().parents[1]


@functools.cache
def engine_fingerprint() -> str:
    """Of the code that simulates, the libraries under it, and the processor."""
    versions = [importlib.metadata.version(name) for name in ("pybullet", "numba", "numpy", "scipy")]
    digest = hashlib.sha256(repr([versions, platform.machine(), llvmlite.binding.get_host_cpu_name()]).encode())
    for folder in ("scene", "physics", "commands"):
        for path in sorted((_ROOT / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
