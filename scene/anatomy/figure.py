"""What an asset's skeleton amounts to."""

from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.detached_bones import joined_to_spine
from poseblend.scene.anatomy.humanoid import Humanoid, find_humanoid
from poseblend.scene.anatomy.limbs import find_pairs
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.assets.options import METRES_IN, STANDARD_HEIGHT

_STRAIGHT = 0.7  # The cosine between thighs and trunk, above which a figure is on two legs.


@dataclass(frozen=True)
class Figure:
    skeleton: PosedSkeleton
    humanoid: Humanoid | None
    roles: dict[str, int]  # Empty if the asset has no skeleton.
    height: float  # In the asset's units.


def figure_of(asset: Asset) -> Figure:
    if Figure not in asset.derived:
        skeleton, humanoid = _recognise(asset)
        roles = humanoid.roles if humanoid else {"hips": _hips(skeleton)} if asset.skeleton.joints else {}
        asset.derived[Figure] = Figure(skeleton, humanoid, roles, _height(skeleton, humanoid))
    figure: Figure = asset.derived[Figure]
    return figure


def natural_scale(asset: Asset) -> float:
    """Metres per unit, for an actor that is given no height."""
    if asset.options.unit:
        return METRES_IN[asset.options.unit]
    height = figure_of(asset.upright).height
    return STANDARD_HEIGHT / height if not asset.skeleton.units_known and height > 0 else 1.0


def _recognise(asset: Asset) -> tuple[PosedSkeleton, Humanoid | None]:
    at_rest = PosedSkeleton(asset)
    humanoid = _upright_humanoid(at_rest)
    is_whole = humanoid is not None and {"chest", "head"} <= humanoid.roles.keys()
    if (asset.model.flesh or not is_whole) and not asset.skeleton.named_roles and (tree := joined_to_spine(at_rest)):
        joined = PosedSkeleton(asset, tree=tree)
        if (whole := _upright_humanoid(joined)) and {"chest", "head"} <= whole.roles.keys():
            return joined, whole
    if humanoid:
        return at_rest, humanoid
    return _recognise_in_motion(at_rest)


def _recognise_in_motion(at_rest: PosedSkeleton) -> tuple[PosedSkeleton, Humanoid | None]:
    """For a rest pose that is no person's, by the frames that show the figure best."""
    asset = at_rest.asset
    posed = PosedSkeleton(asset, frame=int(at_rest.frames.var(axis=1).sum(axis=1).argmax()))
    humanoid = find_humanoid(posed)
    if humanoid is None:
        return at_rest, None
    straightness = humanoid.straightness(posed.frames)
    if asset.model.has_mesh:
        is_person = np.median(straightness) > _STRAIGHT
    else:  # Motion capture, where a person may sit, crouch or lie curled throughout.
        is_person = np.percentile(straightness, 90) > _STRAIGHT or humanoid.has_human_build(posed.frames)
    if not is_person:
        return at_rest, None
    if humanoid.straightness(posed.rest[None])[0] <= _STRAIGHT:
        straightest = PosedSkeleton(asset, frame=int(straightness.argmax()))
        if clearer := find_humanoid(straightest):
            return straightest, clearer
    return posed, humanoid


def _upright_humanoid(skeleton: PosedSkeleton) -> Humanoid | None:
    """One that stands or sits in its rest pose. Sitting shows only where it is known which way is up."""
    humanoid, asset = find_humanoid(skeleton), skeleton.asset
    if humanoid is None or humanoid.straightness(skeleton.rest[None])[0] > _STRAIGHT:
        return humanoid
    sits = asset.skeleton.up_axis_known and humanoid.sits(skeleton.rest, axis_vector(asset.up_axis))
    return humanoid if sits else None


def _hips(skeleton: PosedSkeleton) -> int:
    """The first joint that is part of the body, on the way down the biggest skeleton."""
    joints = skeleton.bones & skeleton.asset.skeleton.joints or skeleton.asset.skeleton.joints
    tops = [joint for joint in sorted(joints) if skeleton.tree.parents[joint] not in joints]
    top = max(tops, key=lambda joint: len(skeleton.tree.subtree(joint)))
    if top not in skeleton.bones:
        return top
    if len(skeleton.flesh) < 4:
        return _below_placeholders(skeleton, top)
    limbed = {pair.parent for pair in find_pairs(skeleton)}
    for bone in skeleton.chain(top):
        if bone in skeleton.flesh or bone in limbed or len(skeleton.children[bone]) > 1:
            return bone
    return top


def _below_placeholders(skeleton: PosedSkeleton, bone: int) -> int:
    """With no mesh to tell, a root is known by standing at the origin, far from the bone that carries the rest."""
    bones = skeleton.below(bone)
    usual = np.median([skeleton.gap(each, int(skeleton.tree.parents[each])) for each in bones[1:]] or [0.0])
    while bone not in skeleton.flesh and skeleton.children[bone] and np.linalg.norm(skeleton.rest[bone]) < 0.1 * usual:
        child = max(skeleton.children[bone], key=lambda each: len(skeleton.below(each)))
        if len(skeleton.below(child)) < 0.6 * len(bones) or 0.1 * usual < skeleton.gap(bone, child) < 1.8 * usual:
            break
        bone = child
    return bone


def _height(skeleton: PosedSkeleton, humanoid: Humanoid | None) -> float:
    asset = skeleton.asset
    up = axis_vector(asset.up_axis)
    if asset.model.rest_bounds is not None:
        return float(np.ptp(asset.model.rest_bounds @ up))
    if humanoid is not None:
        return _standing_height(skeleton, humanoid)
    heights = np.array([*skeleton.rest[sorted(skeleton.bones)], *skeleton.tips.values()]) @ up
    return float(np.ptp(heights)) or max(skeleton.reach.values(), default=0.0)


def _standing_height(skeleton: PosedSkeleton, humanoid: Humanoid) -> float:
    """Added up from lengths, because neither the rest pose nor any frame need be standing."""
    roles, frames = humanoid.roles, skeleton.frames

    def longest(first: np.ndarray, second: np.ndarray) -> float:
        return float(np.percentile(np.linalg.norm(first - second, axis=-1), 90))

    thigh, knee, foot = roles["left_upper_leg"], roles["left_lower_leg"], roles.get("left_foot")
    shin = skeleton.gap(knee, foot) if foot is not None else skeleton.reach[knee]
    leg = skeleton.gap(thigh, knee) + shin
    top = roles.get("head")
    if top is None:
        return 1.08 * leg + 1.6 * longest(humanoid.both(frames, "upper_arm"), humanoid.both(frames, "upper_leg"))
    trunk = longest(frames[:, top], humanoid.both(frames, "upper_leg"))
    skull = max(
        np.linalg.norm(skeleton.tips.get(bone, skeleton.rest[bone]) - skeleton.rest[top])
        for bone in skeleton.below(top)
    )
    # The ankle stands at about 7% of the leg's length. A head that has no top gets a usual one.
    return 1.07 * leg + trunk + (float(skull) if skull > 0.02 * leg else 0.12 * (leg + trunk))
