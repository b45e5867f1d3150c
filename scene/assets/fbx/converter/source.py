"""An FBX file as ufbx reads it, and its lists as arrays."""

import ctypes
import re
import sys
from typing import Any

import numpy as np
import ufbx
from numpy.typing import NDArray

from poseblend.scene.assets.fbx.messages import BINARY_MAGIC, Job
from poseblend.scene.errors import quoted
from poseblend.scene.text import decode_text

Array = NDArray[Any]
Element = Any  # One of ufbx's objects.

_SPARE_REFERENCES = 1 << 29
_LARGEST = 1e9  # Of any number. More is damage, and would overflow once multiplied.


class Fault(Exception):
    """Why the file cannot be read, as part of a sentence."""


class PastLimit(Exception):
    """Its text is the limit's name."""


class Source:
    def __init__(self, data: bytes, job: Job) -> None:
        self.job = job
        self.warnings: dict[str, None] = {}
        self._spent = dict.fromkeys(job.limits, 0)
        if not data.startswith(BINARY_MAGIC):
            text = decode_text(data, job.encoding)
            self.warnings |= dict.fromkeys(text.warnings)
            _check_whole(data := text.replace("\r", "\n").encode(errors="replace"))
        self.scene = _load(data, job.limits["max_depth"])
        for element in self.scene.elements:
            _keep_alive(element)

    def spend(self, limit: str, amount: int) -> None:
        """Count something against a limit, before memory is taken for it."""
        self._spent[limit] += amount
        if self._spent[limit] > self.job.limits[limit]:
            raise PastLimit(limit)

    def warn(self, message: str) -> None:
        self.warnings[message] = None


def _check_whole(text: bytes) -> None:
    """ufbx takes the end of an ASCII file for the end of whatever is open, and would lose the rest without a word."""
    bare = re.sub(rb'"[^"\n]*"|;.*', b"", text)
    if bare.count(b"{") > bare.count(b"}") or (b"Objects:" in bare and b"Connections:" not in bare):
        raise Fault("it is truncated")


def _load(data: bytes, most_depth: int) -> Element:
    try:
        return ufbx.load_memory(
            data,
            file_format=ufbx.FileFormat.FBX,
            # glTF always inherits scale. Where dividing it out cannot do, ufbx moves it to a child of the node.
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
            scale_helper_name="scale",
            generate_missing_normals=True,
            use_blender_pbr_material=True,
            skip_skin_vertices=True,
            node_depth_limit=min(most_depth, 2**31),
        )
    except ufbx.OutOfMemoryError:
        raise MemoryError from None
    except ufbx.NodeDepthLimitError:
        raise PastLimit("max_depth") from None
    except ufbx.UfbxError as error:
        raise Fault(f"it is damaged or truncated (ufbx says {quoted(str(error))})") from None


def _keep_alive(item: Element) -> None:
    """ufbx 0.0.5 loses a reference whenever it hands out an element or a list's buffer, and so frees what is in use."""
    if sys.getrefcount(item) < _SPARE_REFERENCES // 2:
        ctypes.c_ssize_t.from_address(id(item)).value += _SPARE_REFERENCES


def indices(items: Element) -> Array:
    return np.fromiter(items, np.int64, len(items))


def rows(items: Element, width: int) -> Array:
    _keep_alive(items)
    return np.array(items, float).reshape(-1, width)


def matrix(columns: Element) -> Array:
    return np.vstack([np.array(columns).T, (0, 0, 0, 1)])


def finite(values: Array, owner: str) -> Array:
    if not np.abs(values).max(initial=0.0) <= _LARGEST:
        raise Fault(f"{quoted(owner)} has numbers that are not finite, or are absurdly large")
    return values
