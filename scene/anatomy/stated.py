"""Roles that are stated outright: by a file's own table, or by the user."""

import itertools
import re

from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.humanoid import Humanoid
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.anatomy.roles import ESSENTIAL, LIMBS, ROLES, TRUNK, Source, role_above
from poseblend.scene.assets.asset import Asset
from poseblend.scene.errors import Invalid, PoseblendError, quoted


def read_table(asset: Asset) -> Humanoid | None:
    """VRM names its bones in camel case."""
    stated = {re.sub("([A-Z])", r"_\1", name).lower(): node for name, node in asset.skeleton.named_roles.items()}
    stated |= {"chest": stated["upper_chest"]} if "upper_chest" in stated else {}
    roles = {role: stated[role] for role in ROLES if role in stated}
    if not roles.keys() >= set(ESSENTIAL) or fault_in(asset, roles):
        return None
    return Humanoid(roles, dict.fromkeys(roles, "file"))


def overridden(
    skeleton: PosedSkeleton, found: dict[str, int], sources: dict[str, Source]
) -> tuple[dict[str, int], dict[str, Source]]:
    """The roles that were found, changed as the asset's options say. Raises if they then form no body."""
    asset, tree = skeleton.asset, skeleton.tree
    given = {role: _bone_for(asset, role, bone) for role, bone in (asset.options.roles or {}).items()}
    roles = {role: bone for role, bone in found.items() if role not in given and bone not in given.values()}
    roles |= {role: bone for role, bone in given.items() if bone is not None}
    sources = sources | dict.fromkeys(given, "override")
    for limb in LIMBS:  # What is not said of a limb follows on from what is.
        for above, role in itertools.pairwise(limb):
            if role in given or roles.get(above) == found.get(above):
                continue
            if role not in roles or (above in roles and roles[above] not in tree.lineage(roles[role])):
                roles.pop(role, None)
                heir = skeleton.heir.get(roles.get(above, -1))
                if heir is not None and heir not in roles.values():
                    roles[role], sources[role] = heir, "shape"
    missing = [role for role in ESSENTIAL if role not in roles]
    if missing and ("hips" in missing or any(bone is not None for role, bone in given.items() if role != "hips")):
        needs = "Every skeleton needs its hips" if missing == ["hips"] else "A humanoid needs its hips and four limbs"
        raise Invalid("invalid_roles", f"roles: {needs}. Give a bone for {', '.join(missing)} too.")
    roles = {"hips": roles["hips"]} if missing else roles
    if fault := fault_in(asset, roles):
        raise Invalid("invalid_roles", f"roles: {fault}. `poseblend inspect` shows the bones and their roles.")
    return roles, {role: sources[role] for role in roles}


def _bone_for(asset: Asset, role: str, bone: int | str | None) -> int | None:
    """A name of digits can stand for an index, since flags and queries have only text."""
    if isinstance(bone, str) and bone not in asset.names and bone.isascii() and bone.isdigit() and len(bone) < 10:
        bone = int(bone)
    try:
        found = None if bone is None else find_bone(asset, bone, {})
    except PoseblendError as error:
        raise Invalid("invalid_roles", f"roles.{role}: {error.message}") from None
    if found in asset.skeleton.hidden:
        raise Invalid("invalid_roles", f"roles.{role}: Node {found} is outside the displayed scene. Give one in it.")
    return found


def fault_in(asset: Asset, roles: dict[str, int]) -> str | None:
    """A bone need not hang from that of the role above it, but it cannot hang from any other's further out."""
    by_bone: dict[int, str] = {}

    def label(role: str) -> str:
        name = asset.names[roles[role]]
        return f"{role} (node {roles[role]}{', ' + quoted(name) if name else ''})"

    for role, bone in roles.items():
        if by_bone.setdefault(bone, role) != role:
            return f"{by_bone[bone]} and {label(role)} are the same bone"
    for role, bone in roles.items():
        inner, above = set(), role_above(role, roles)
        while above:
            inner.add(above)
            above = role_above(above, roles)
        inner |= set() if role in TRUNK else {*TRUNK}  # Legs can hang from the spine, and arms from the head.
        for carrier in (by_bone[each] for each in list(asset.tree.lineage(bone))[1:] if each in by_bone):
            if carrier not in inner:
                return f"{label(role)} hangs below {label(carrier)}"
    return None
