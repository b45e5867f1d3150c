"""The table of humanoid bones in a VRM 0.x or VRM 1.0 model, or in a VRM animation (.vrma)."""

from poseblend.scene.assets.gltf import schema

_EXTENSIONS = ("VRMC_vrm", "VRMC_vrm_animation", "VRM")
# VRM 1.0 renamed the first two bones of the thumb.
_RENAMED = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in ("left", "right")
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}


def humanoid_bones(gltf: schema.Gltf) -> dict[str, int]:
    """Nodes by their names in VRM 1.0, such as `leftUpperArm`. Entries that name no node are left out."""
    for extension in _EXTENSIONS:
        table = schema.field(gltf.extensions, extension, "humanoid", "humanBones")
        if isinstance(table, list):
            listed = {str(schema.field(entry, "bone")): entry for entry in table if schema.field(entry, "bone")}
            table = {_RENAMED.get(name, name): entry for name, entry in listed.items()}
        nodes = {name: schema.field(entry, "node") for name, entry in table.items()} if isinstance(table, dict) else {}
        if bones := {name: node for name, node in nodes.items() if type(node) is int and 0 <= node < len(gltf.nodes)}:
            return bones
    return {}
