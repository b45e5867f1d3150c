"""Skeletons that are no humanoid's: whether there is one at all, its hips, and which way it faces."""

import numpy as np

from poseblend.scene.anatomy.limbs import find_pairs
from poseblend.scene.anatomy.names import names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton, unit
from poseblend.scene.anatomy.roles import Source
from poseblend.scene.animation.sampling import ROTATION_PATH
from poseblend.scene.assets.asset import axis_vector
from poseblend.scene.kernel import Array

_FEWEST_PARTS = 4  # Of a rigid figure, and of a mesh that tells bones from controls.
_ON_FLOOR = 0.1  # In heights.
_STRAY_WEIGHTS = 0.05  # A root on the floor with less than this share of the vertices is a control all the same.
_MOST_COMPARED = 64  # Parts.


def creature_hips(skeleton: PosedSkeleton) -> tuple[int, Source] | None:
    """The first bone that is part of the body, on the way down the biggest skeleton. None if there is no figure."""
    stated, names = skeleton.asset.skeleton.joints, names_of(skeleton.asset)
    if not stated and not _is_rigid_figure(skeleton):
        return None
    joints = skeleton.bones & stated or stated or skeleton.bones
    tops = [joint for joint in sorted(joints) if skeleton.tree.parents[joint] not in joints]
    hips = max(tops, key=lambda joint: _bulk(skeleton, joint))
    if hips not in skeleton.bones:
        return hips, "shape"
    is_meshed = len(skeleton.flesh) >= _FEWEST_PARTS
    hips = _below_controls(skeleton, hips) if is_meshed else _below_placeholders(skeleton, hips)
    bones = skeleton.below(hips)
    for bone in (hips, *skeleton.children[hips]):
        is_named = names[bone].part in ("hips", "torso") and names[bone].is_plain and not names[bone].side
        if is_named and 2 * len(skeleton.below(bone)) > len(bones):
            return bone, "name"
    return hips, "shape"


def _is_rigid_figure(skeleton: PosedSkeleton) -> bool:
    """Meshes in a hierarchy are a figure if they are named as one, or if some come in pairs that turn or nest."""
    parts, names, tree = sorted(skeleton.flesh), names_of(skeleton.asset), skeleton.tree
    if len(parts) < _FEWEST_PARTS:
        return False
    kinds = {names[bone].part for bone in skeleton.bones} - {None}
    if len(kinds) >= 2 and sum(bool(names[bone].side and names[bone].part) for bone in skeleton.bones) >= 2:
        return True
    clips = skeleton.asset.clips
    turned = {track.node for clip in clips for track in clip.tracks if track.path == ROTATION_PATH and track.varies}
    twins = _twins(skeleton, sorted(skeleton.bones)[:_MOST_COMPARED])
    on_parts = [pair for pair in twins if not skeleton.flesh.keys().isdisjoint(list(tree.lineage(pair[0]))[1:])]
    if clips:
        return any(turned.issuperset(pair) for pair in on_parts) or sum(map(turned.issuperset, twins)) >= 2
    return bool(on_parts) and len(twins) >= 2 and len(parts) <= 2 * len(twins) + 4


def _twins(skeleton: PosedSkeleton, bones: list[int]) -> list[tuple[int, int]]:
    """Siblings that stand either side of their parent, along X or Z."""
    twins, rest, parents = [], skeleton.rest, skeleton.tree.parents
    for place, one in enumerate(bones):
        for other in bones[:place]:
            if parents[one] == parents[other] >= 0 and (gap := skeleton.gap(one, other)) > 0:
                axis = int(np.abs(rest[one] - rest[other]).argmax())
                off_centre = abs((rest[one] + rest[other] - 2 * rest[parents[one]])[axis])
                if axis != 1 and abs(rest[one, axis] - rest[other, axis]) > 0.95 * gap and off_centre < 0.1 * gap:
                    twins.append((one, other))
    return twins


def _bulk(skeleton: PosedSkeleton, bone: int) -> tuple[int, float]:
    flesh = skeleton.flesh.get(bone)
    return len(skeleton.below(bone)), 0.0 if flesh is None else float(np.prod(np.ptp(flesh, axis=0)))


def _below_controls(skeleton: PosedSkeleton, bone: int) -> int:
    up, flesh = axis_vector(skeleton.asset.up_axis), skeleton.flesh
    heights = np.concatenate(list(flesh.values())) @ up
    floor, limbed = heights.min() + _ON_FLOOR * np.ptp(heights), {pair.parent for pair in find_pairs(skeleton)}
    while children := skeleton.children[bone]:
        child = max(children, key=lambda each: _bulk(skeleton, each))
        is_bare = len(flesh.get(bone, ())) < _STRAY_WEIGHTS * len(heights)
        is_control = is_bare and skeleton.rest[bone] @ up < floor < skeleton.points_below(child)[:8].dot(up).max()
        if bone in flesh:
            is_control = is_control and skeleton.rest[child] @ up > floor + _ON_FLOOR * np.ptp(heights)
        # With no skin, the groups above a figure are like any of its nodes.
        is_group = bone not in flesh and not skeleton.asset.skeleton.joints
        if not (is_control or is_group) and (bone in flesh or bone in limbed or len(children) > 1):
            break
        bone = child
    return bone


def _below_placeholders(skeleton: PosedSkeleton, bone: int) -> int:
    """With no mesh to tell, a root is known by standing at the origin, far from the bone that carries the rest."""
    bones, up = skeleton.below(bone), axis_vector(skeleton.asset.up_axis)
    usual = np.median([skeleton.gap(each, int(skeleton.tree.parents[each])) for each in bones[1:]] or [0.0])
    heights = skeleton.rest[bones] @ up
    floor = heights.min() + _ON_FLOOR * np.ptp(heights)
    while bone not in skeleton.flesh and skeleton.children[bone] and np.linalg.norm(skeleton.rest[bone]) < 0.1 * usual:
        child = max(skeleton.children[bone], key=lambda each: len(skeleton.below(each)))
        under_body = skeleton.rest[bone] @ up < floor and heights.min() >= -0.1 * usual
        is_limbed = under_body and len(skeleton.children[child]) >= 3 and skeleton.rest[child] @ up > floor
        is_bone = len(skeleton.below(child)) < 0.6 * len(bones) or 0.1 * usual < skeleton.gap(bone, child) < 1.8 * usual
        if is_bone and not is_limbed:
            break
        bone = child
    return bone


def creature_forward(skeleton: PosedSkeleton, hips: int) -> Array:
    """From its sides' names, else toward its head or away from its tail, else as glTF has it."""
    names, rest, up = names_of(skeleton.asset), skeleton.rest, axis_vector(skeleton.asset.up_axis)
    bones = skeleton.below(hips)
    tiny = 0.05 * skeleton.reach.get(hips, 0.0)

    def middle(field: str, value: str) -> Array:
        own = [bone for bone in bones if getattr(names[bone], field) == value]
        return np.asarray(rest[own].mean(axis=0) if own else rest[hips])

    sides = {names[bone].side for bone in bones}
    sideways = np.cross(middle("side", "left") - middle("side", "right"), up) * ({"left", "right"} <= sides)
    lengthways = middle("part", "head") - middle("part", "tail")
    lengthways = lengthways - up * (lengthways @ up)
    if np.linalg.norm(sideways) > 0.2 * tiny:
        return unit(-sideways if sideways @ lengthways < -tiny * np.linalg.norm(sideways) else sideways)
    if np.linalg.norm(lengthways) > tiny:
        return unit(lengthways)
    return _toward_front_legs(skeleton, hips, up)


def _toward_front_legs(skeleton: PosedSkeleton, hips: int, up: Array) -> Array:
    """The hips carry the hind legs, and the spine leads to the others."""
    pairs, rest = find_pairs(skeleton), skeleton.rest
    if pairs:
        ahead = unit(np.cross(rest[pairs[0].roots[0]] - rest[pairs[0].roots[1]], up))
        along = float(np.mean([(rest[pair.parent] - rest[hips]) @ ahead for pair in pairs]))
        if abs(along) > 0.05 * pairs[0].reach:
            return np.asarray(ahead * np.sign(along))
    return np.array([0.0, 0.0, 1.0])
