"""Which glTF extensions poseblend can answer for."""

from collections.abc import Container
from typing import Any

from poseblend.scene.assets.gltf import schema

_READ = (schema.DRACO, *schema.MESHOPT, schema.POINTER, "KHR_mesh_quantization", "VRM")
# Families that are read, or that say only how things look, which bakes and the viewer are given as it came.
_FAMILIES = ("VRMC_", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_", "KHR_lights_", "EXT_lights_")


def unknown_extensions(raw: dict[str, Any], ignored: Container[str]) -> list[str]:
    """Those that the file says it cannot be read without."""
    required = raw.get("extensionsRequired")
    names = dict.fromkeys(map(str, required if isinstance(required, list) else ()))
    return [name for name in names if name not in _READ and name not in ignored and not name.startswith(_FAMILIES)]
