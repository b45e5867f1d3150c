"""Whether a figure with four limbs is a person or a beast, and which of a file's poses shows it standing."""

import numpy as np

from poseblend.scene.anatomy.humanoid import Humanoid
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, Poses, unit
from poseblend.scene.anatomy.roles import ARM, LEG
from poseblend.scene.assets.asset import Asset, axis_vector
from poseblend.scene.kernel import Array

_STRAIGHT = 0.7  # The cosine between legs and trunk, above which a figure is on two legs.
_UPRIGHT, _BOLT_UPRIGHT = 0.55, 0.85  # Cosines between the trunk and the up axis: of one that stoops, and that sits.
_STANDS, _CLEARLY_BETTER = 0.8, 0.05  # In the units of `_stance`.
_ON_AXIS = 0.97  # A cosine.
_LONGEST_ARM = 1.5  # In legs. Wings are longer.
_BROAD = 0.45  # Shoulders over trunk. A quadruped's are narrower.
_ON_ONE_AXIS = 0.9  # The share of bones' length.


def is_person(humanoid: Humanoid, poses: Poses, is_named: bool) -> bool:
    """Names that say arms and legs are believed of one that stoops or lies, but not of one on four legs."""
    asset, still, frames = poses.asset, poses.still, poses.frames
    if asset.skeleton.up_axis_known:
        up = axis_vector(asset.up_axis)
        if _is_on_two_legs(humanoid, still, up).any() or _is_on_two_legs(humanoid, frames, up).mean() > 0.5:
            return True
        is_straight = humanoid.straightness(still).max() > _STRAIGHT
        if is_straight and (
            (is_named and _may_be_on_another_axis(humanoid, poses)) or _has_human_build(humanoid, still)
        ):
            return True
        if asset.model.has_mesh:
            return False
    elif humanoid.straightness(still).max() > _STRAIGHT:
        return not _is_on_all_fours(humanoid, frames)
    # Motion capture, where a person may sit, crouch or lie curled throughout.
    is_ever_straight = np.percentile(humanoid.straightness(frames), 90) > _STRAIGHT
    if asset.skeleton.up_axis_known and not is_named:
        is_ever_straight = _is_on_two_legs(humanoid, frames, axis_vector(asset.up_axis)).mean() > 0.1
    return (bool(is_ever_straight) and not _is_on_all_fours(humanoid, frames)) or _has_human_build(humanoid, frames)


def _may_be_on_another_axis(humanoid: Humanoid, poses: Poses) -> bool:
    """As opposed to flying or swimming, with its legs trailing."""
    still, has_tail = poses.still, any(name.part == "tail" for name in names_of(poses.asset))
    arm, leg = (humanoid.length(still, *(f"left_{part}" for part in limb)) for limb in (ARM, LEG))
    return bool(np.abs(unit(humanoid.trunk(still))).max() > _ON_AXIS and arm <= _LONGEST_ARM * leg and not has_tail)


def _is_on_two_legs(humanoid: Humanoid, positions: Array, up: Array) -> Array:
    """It stands, crouches or sits."""
    rise = unit(humanoid.trunk(positions)) @ up
    if "head" in humanoid.roles:  # A bird's wings may be high over its level back.
        rise = np.minimum(
            rise, unit(positions[:, humanoid.roles["head"]] - humanoid.both(positions, LEG[0])) @ up + 0.1
        )
    straightness = np.maximum(humanoid.straightness(positions), humanoid.straightness(positions, "foot"))
    hanging = np.ones(len(positions))
    if humanoid.has("lower_leg") and humanoid.has("foot"):
        hanging = unit(humanoid.both(positions, "lower_leg") - humanoid.both(positions, "foot")) @ up
    return np.asarray(((rise > _UPRIGHT) & (straightness > _STRAIGHT)) | ((rise > _BOLT_UPRIGHT) & (hanging > 0.5)))


def _is_on_all_fours(humanoid: Humanoid, positions: Array) -> bool:
    """Mostly, with narrow shoulders, and with all limbs square to the trunk on one side of it."""
    if not (humanoid.has("hand") and humanoid.has("foot")):
        return False
    arms, legs = (
        unit(humanoid.both(positions, last) - humanoid.both(positions, first)) for first, _, last in (ARM, LEG)
    )
    trunk = humanoid.trunk(positions)
    is_narrow = humanoid.length(positions, "left_upper_arm", "right_upper_arm") < _BROAD * _longest(trunk)
    is_square = np.median(humanoid.straightness(positions, "foot")) < 0.5
    return bool(is_narrow and is_square and np.median((arms * legs).sum(axis=1)) > _STRAIGHT)


def _has_human_build(humanoid: Humanoid, positions: Array) -> bool:
    """Broad shoulders, and legs longer than both trunk and arms. That tells it from an animal in any pose."""
    if not {"head", "left_hand", "left_foot"} <= humanoid.roles.keys():
        return False
    arm, leg = (humanoid.length(positions, *(f"left_{part}" for part in limb)) for limb in (ARM, LEG))
    shoulders = humanoid.length(positions, "left_upper_arm", "right_upper_arm")
    trunk = _longest(humanoid.trunk(positions))
    return 0.5 * trunk < shoulders < trunk and 1.2 * trunk < leg < 2.2 * trunk and 0.5 * leg < arm < 0.95 * leg


def _longest(vectors: Array) -> float:
    return float(np.linalg.norm(vectors, axis=1).max())


def standing_pose(humanoid: Humanoid, poses: Poses) -> Array:
    """Local poses: the rest pose, or the bind pose if that stands better, or a frame of a clip if neither stands."""
    scores = _stance(humanoid, poses.still, poses.asset)
    best = int(scores[-1] > scores[0] + _CLEARLY_BETTER)
    moving = _stance(humanoid, poses.frames, poses.asset)
    if scores[best] < _STANDS and moving.max() > scores[best] + _CLEARLY_BETTER:
        return poses.frame_locals[int(moving.argmax())]
    return poses.still_locals[best]


def _stance(humanoid: Humanoid, positions: Array, asset: Asset) -> Array:
    """1 for a pose with both legs straight under an upright trunk."""
    trunk = unit(humanoid.trunk(positions))
    joints = np.array([humanoid.pair(positions, part) for part in LEG if humanoid.has(part)])
    score = np.ones(len(positions))
    if len(joints) > 1:
        lengths = np.linalg.norm(np.diff(joints, axis=0), axis=3).sum(axis=0)
        score = (((joints[0] - joints[-1]) * trunk[:, None]).sum(axis=2) / np.maximum(lengths, 1e-30)).min(axis=1)
    if asset.skeleton.up_axis_known:
        return np.asarray(score - 0.5 * (1.0 - trunk @ axis_vector(asset.up_axis)))
    if humanoid.has("lower_arm"):  # Zero rotations in some BVH files put every bone on one line.
        arms = unit(humanoid.pair(positions, "lower_arm") - humanoid.pair(positions, "upper_arm")).mean(axis=1)
        score = score - ((arms * trunk).sum(axis=1) > _BOLT_UPRIGHT)
    return np.asarray(score)


def creature_pose(at_rest: PosedSkeleton) -> Array:
    """The pose that its mesh was bound in. For a capture, one of the taller frames if zero rotations make it a line."""
    poses, skeleton = at_rest.poses, at_rest.asset.skeleton
    if not skeleton.has_channels:
        is_same_way_up = np.ptp(poses.still[:, sorted(at_rest.bones)], axis=1).any() and _keeps_its_way_up(at_rest)
        return poses.still_locals[-1 if is_same_way_up else 0]
    bones = sorted(at_rest.bones)
    # A branch's first bone is offset to the side, even in a file whose bones all run along one axis.
    ways = [at_rest.rest[only[0]] - at_rest.rest[bone] for bone in bones if len(only := at_rest.children[bone]) == 1]
    lengths = np.abs(np.reshape(ways, (-1, 3))).sum(axis=0)
    if lengths.max() <= _ON_ONE_AXIS * lengths.sum():
        return skeleton.rest
    heights = np.ptp(poses.frames[:, bones] @ axis_vector(skeleton.up_axis), axis=1)
    return poses.frame_locals[int(np.argsort(heights)[3 * len(heights) // 4])]


def _keeps_its_way_up(at_rest: PosedSkeleton) -> bool:
    """Some meshes are bound lying on another axis, and turned upright by their joints."""
    rest, bind = (each - each.mean(axis=0) for each in at_rest.poses.still[[0, -1]][:, sorted(at_rest.bones)])
    left, _, right = np.linalg.svd(rest.T @ bind + 1e-3 * np.eye(3) * np.square(rest).sum())
    up = axis_vector(at_rest.asset.up_axis)
    return bool(up @ left @ right @ up > _STRAIGHT)
