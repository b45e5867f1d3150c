"""Filling in what a `RagdollSpec` leaves out, and checking the rest against the rig."""

import functools
import math
from collections.abc import Sequence

from pydantic import ValidationError

from poseblend.physics.characters.building.draft import WATER, Draft
from poseblend.physics.characters.building.generic import generic_drafts
from poseblend.physics.characters.building.humanoid import HumanoidDrafter
from poseblend.physics.characters.specs import GetUpClips, RagdollBody, RagdollSpec
from poseblend.physics.geometry.solid import capsule_moments
from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.height import lies
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.assets.options import STANDARD_HEIGHT, STANDARD_MASS
from poseblend.scene.errors import Invalid

FALL_DISTANCE = 0.35  # In heights.


def human_mass(height: float) -> float:
    return _within_limits(STANDARD_MASS * (height / STANDARD_HEIGHT) ** 3)


def mass_of(bodies: Sequence[RagdollBody], densities: Sequence[float] = ()) -> float:
    """That of their capsules, by default full of water."""
    densities = densities or [WATER] * len(bodies)
    volumes = (capsule_moments(body.radius, math.dist(body.start, body.end))[0] for body in bodies)
    return _within_limits(sum(volume * density for volume, density in zip(volumes, densities, strict=True)))


def _within_limits(mass: float) -> float:
    return min(max(mass, 1e-4), 1e7)


@functools.lru_cache(maxsize=32)
def completed(asset: Asset, spec: RagdollSpec, scale: float) -> RagdollSpec:
    """The spec with every value given, bones by index and parents first. `asset` has +Y up."""
    figure = figure_of(asset)
    height = figure.height * scale
    # A snake has next to no height, so its length has a say.
    size = height if figure.humanoid else max(height, 0.4 * scale * max(figure.skeleton.reach.values(), default=0.0))
    if spec.bodies is None and not (figure.roles and size > 1e-3):
        raise Invalid(
            "no_skeleton",
            "The asset has no skeleton to build a ragdoll from. Export it with its skin, list the ragdoll's bodies "
            "yourself, or give its nodes rigid bodies.",
        )
    if spec.bodies is None:
        try:
            bodies = [draft.finish(figure.skeleton, scale) for draft in _drafts_of(asset)]
        except ValidationError:
            raise Invalid(
                "invalid_ragdoll",
                "A bone or its mesh would be over 100 km long. Give the actor a smaller height, or correct the file.",
            ) from None
        weight = mass_of(bodies, [draft.density for draft in _drafts_of(asset)])
    else:
        bodies, weight = list(spec.bodies), mass_of(spec.bodies)
    bodies = _as_tree(asset, bodies)
    clips = spec.get_up_clips or GetUpClips(**asset.get_up_clips)
    for clip in (clips.face_up, clips.face_down):
        if isinstance(clip, int | str):
            asset.clip_index(clip)
    usual_mass = human_mass(height) if figure.humanoid else weight
    whole = spec.model_copy(
        update={
            "bodies": tuple(bodies),
            "mass": spec.mass or usual_mass,
            "fall_distance": spec.fall_distance or max(FALL_DISTANCE * size, 1e-3),
            "get_up_clips": clips,
        }
    )
    return _interned(whole)


@functools.lru_cache(maxsize=64)
def _interned(spec: RagdollSpec) -> RagdollSpec:
    """Equal specs become one object, which caches then find without comparing its bodies."""
    return spec


def _as_tree(asset: Asset, bodies: list[RagdollBody]) -> list[RagdollBody]:
    roles = figure_of(asset).roles
    by_bone: dict[int, RagdollBody] = {}
    for body in bodies:
        bone = find_bone(asset, body.bone, roles)
        if bone in by_bone:
            raise _not_a_tree(f"bone {bone} has two bodies")
        parent = None if body.parent is None else find_bone(asset, body.parent, roles)
        by_bone[bone] = body.model_copy(update={"bone": bone, "parent": parent})
    order = [bone for bone, body in by_bone.items() if body.parent is None]
    if len(order) != 1:
        raise _not_a_tree(f"exactly one body must have no parent, and {len(order)} have none")
    # A body comes after its parent, and after any body on a bone above its own, which moves it too.
    needs = {
        bone: {body.parent} | (by_bone.keys() & list(asset.tree.lineage(bone))[1:]) for bone, body in by_bone.items()
    }
    if needs[order[0]] != {None}:
        raise _not_a_tree(f"the root body's bone, {order[0]}, hangs below another body's bone")
    while ready := [bone for bone in by_bone if bone not in order and needs[bone] <= set(order)]:
        order.append(ready[0])
    if stray := sorted(by_bone.keys() - set(order)):
        raise _not_a_tree(f"the bodies of bones {stray} are in a cycle, or hang from a bone that has no body")
    return [by_bone[bone] for bone in order]


def _not_a_tree(cause: str) -> Invalid:
    return Invalid("invalid_ragdoll", f"The ragdoll's bodies are not a tree: {cause}. Correct their parents.")


def warnings_about(asset: Asset, scale: float) -> list[str]:
    figure = figure_of(asset)
    height, found = figure.height * scale, list(asset.warnings)
    low, high = (0.5, 3.0) if figure.humanoid else (0.05, 15.0)
    if figure.roles and not low <= height <= high:
        found.append(f"It stands {height:.3g} m tall, which is implausible. Give it a height.")
    if _never_stands(asset):
        found.append("It does not stand upright in any pose. If the file has another axis up, give up_axis.")
    if figure.roles and not figure.humanoid:
        found.append("It is not recognised as a humanoid, so it gets a generic ragdoll and only the role 'hips'.")
    if figure.roles and asset.skeleton.units_known and not asset.model.has_mesh:
        found.append("It has no mesh that can be read, so its height and its capsules come from its bones.")
    return found


@per_asset
def _never_stands(asset: Asset) -> bool:
    figure = figure_of(asset)
    return bool(figure.humanoid and asset.skeleton.up_axis_known and lies(figure.skeleton, figure.humanoid))


@per_asset
def _drafts_of(asset: Asset) -> list[Draft]:
    figure = figure_of(asset)
    return HumanoidDrafter(figure, figure.humanoid).drafts() if figure.humanoid else generic_drafts(figure)
