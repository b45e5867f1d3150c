"""Keeping the aim of a masked layer, as a mesh-space blend does.

A mask drops the layer's hips, and with them much of where its chest, head or arm pointed. So after the local blend
that part is turned to where the layer has it against the way the character faces.
"""

import math

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.roles import ARM, SIDES
from poseblend.scene.animation.facing import stance, tilt_of
from poseblend.scene.kernel import Array, Floats, Floats2, inline
from poseblend.scene.maths.poses import NO_SCALE, ROTATION, pose
from poseblend.scene.maths.quaternions import (
    NO_TURN,
    Quat,
    about_y,
    arc,
    from_turn,
    inverse,
    multiply,
    put_quat_at,
    quat,
    quat_at,
    rotate,
    to_turn,
    turn_between,
    unrotate,
)
from poseblend.scene.maths.vectors import ZERO, Vec, add, dot, length, scaled, smoothstep, times, vec_at

# A waist or a neck goes freely as far as these, or as the layer's clip has it, and then ever less, by at most `_GIVE`.
_FREE_TWIST, _FREE_BEND, _GIVE = math.radians(55), math.radians(45), math.radians(20)
_HELD, _POINTING = 0.3, 0.85  # How far a hand is ahead of its shoulder, in lengths of the arm.

# A plan is a count of parts, and then the parts. Each has a path of nodes from the top of the asset, and before it:
_LENGTH = 0  # the length of that path;
_HIPS, _ANCHOR, _UNMASKED, _FIXED, _AIMED = range(1, 6)  # how many of its nodes end with each of these;
_STANDING_HIPS, _STANDING_ANCHOR, _STANDING_AIMED = 6, 10, 14  # their rotations as the figure stands;
_FORWARD, _PATH = 18, 21  # and the way that it faces.
# The aimed bone is limited against the anchor, and those after the fixed ones share its turn.
# The path ends with it, or for an arm goes on to the hand.


def plan_aim(figure: Figure, mask: Array) -> Array | None:
    """A mask over both arms aims the chest. Otherwise the head aims, and so does one arm.

    Two arms may hold something between them, so they go with the chest.
    """
    if not figure.humanoid:
        return None
    roles, tree = figure.roles, figure.skeleton.asset.tree
    hips, chest = roles["hips"], roles.get("chest", roles.get("spine", roles["hips"]))
    left, right = (list(tree.lineage(roles[f"{side}_upper_arm"])) for side in SIDES)
    fork = next((node for node in left if node in right), hips)
    if mask[fork]:
        aimed = chest if mask[chest] else fork
        parts = [_part(figure, mask, hips, aimed, aimed)]
    else:
        parts = [_part(figure, mask, chest, roles["head"], roles["head"])] if "head" in roles else []
        for side in SIDES if mask[left[0]] != mask[right[0]] else ():
            arm = [roles[f"{side}_{part}"] for part in ARM if f"{side}_{part}" in roles]
            parts += [_part(figure, mask, chest, arm[0], arm[-1])] if len(arm) > 1 else []
    parts = [part for part in parts if part]
    return np.concatenate([[len(parts)], *parts], dtype=float) if parts else None


def _part(figure: Figure, mask: Array, anchor: int, aimed: int, end: int) -> list[float]:
    """Empty if the mask leaves it out, or if the file does not hang its bones one from the other."""
    roles, tree = figure.roles, figure.skeleton.asset.tree
    path, marks = list(tree.lineage(end))[::-1], (roles["hips"], anchor, aimed)
    if not mask[aimed] or not set(marks) <= set(path):
        return []
    counts = [path.index(bone) + 1 for bone in marks]
    # A Biped hangs its legs from a bone of the spine, and its arms from the neck. Those must not turn.
    others = [roles[f"{side}_upper_{limb}"] for side in SIDES for limb in ("leg", "arm")]
    carriers = {node for bone in others if aimed not in tree.lineage(bone) for node in tree.lineage(bone)}
    fixed = counts[2] - 1 if end != aimed else max(counts[1], len(carriers.intersection(path)))
    standing = [NO_TURN]
    for node in path:
        standing.append(multiply(standing[-1], quat(figure.skeleton.local_rest[node, ROTATION])))
    header = [len(path), *counts[:2], len(path) - mask[path].sum(), fixed, counts[2]]
    return [*header, *(value for count in counts for value in standing[count]), *figure.forward, *path]


@inline
def _rotation(poses: Floats2, part: Floats, count: float) -> Quat:
    """Of the last of the first `count` nodes of the path."""
    total = NO_TURN
    for at in range(int(count)):
        total = multiply(total, quat_at(poses[int(part[_PATH + at])], 3))
    return total


@inline
def _turn(poses: Floats2, part: Floats, count: int, standing: int) -> Quat:
    return multiply(_rotation(poses, part, part[count]), inverse(quat_at(part, standing)))


@inline
def _against(outer: Quat, inner: Quat) -> Quat:
    """The short way round, so that twists can add up to more than half a turn."""
    x, y, z, w = multiply(inverse(outer), inner)
    return (x, y, z, w) if w >= 0.0 else (-x, -y, -z, -w)


@inline
def _twist(turn: Quat) -> float:
    return 2.0 * math.atan2(turn[1], turn[3])


@inline
def _excess(angle: float, free: float) -> float:
    over = max(abs(angle) - free, 0.0)
    return math.copysign(over - _GIVE * math.tanh(over / _GIVE), angle)


@inline
def _within_reach(anchor: Quat, own_anchor: Quat, aimed: Quat) -> Quat:
    """`aimed`, against `anchor`. Too much twist is taken off about the vertical, which keeps a level aim level."""
    free = max(_FREE_TWIST, abs(_twist(aimed) - _twist(own_anchor)))
    joint = multiply(inverse(anchor), multiply(about_y(-_excess(_twist(aimed) - _twist(anchor), free)), aimed))
    bend = to_turn(arc((0.0, 1.0, 0.0), rotate(joint, (0.0, 1.0, 0.0))))
    excess = _excess(length(bend), max(_FREE_BEND, tilt_of(_against(own_anchor, aimed))))
    return multiply(from_turn(scaled(bend, -excess / max(length(bend), 1e-9))), joint)


@inline
def _arm(poses: Floats2, part: Floats) -> tuple[Vec, float]:
    """From the shoulder to the hand, and the length of the arm."""
    way, size, outer, scale = ZERO, 0.0, NO_TURN, NO_SCALE
    for at in range(int(part[_LENGTH])):
        position, rotation, own_scale = pose(poses[int(part[_PATH + at])])
        if at >= part[_AIMED]:
            bone = rotate(outer, times(position, scale))
            way, size = add(way, bone), size + length(bone)
        outer, scale = multiply(outer, rotation), times(scale, own_scale)
    return way, size


@inline
def _share_out(poses: Floats2, part: Floats, turn: Vec) -> None:
    """Turn the aimed bone in the actor's space, by an equal share at each joint that is not fixed."""
    each, outer = scaled(turn, 1.0 / (part[_AIMED] - part[_FIXED])), _rotation(poses, part, part[_FIXED])
    for at in range(int(part[_FIXED]), int(part[_AIMED])):
        own = poses[int(part[_PATH + at])]
        rotation = quat_at(own, 3)
        put_quat_at(own, 3, multiply(from_turn(unrotate(outer, each)), rotation))
        outer = multiply(outer, rotation)


@inline
def keep_aim(
    plan: Floats, weight: float, poses: Floats2, facing: tuple[Quat, float], layer: Floats2, layer_forward: float
) -> None:
    """`poses` has `layer` blended in already. `facing` and `layer_forward` are what `facing_of` says of the two."""
    part = plan[1:]
    for _ in range(int(plan[0])):
        hips, own_hips = _turn(poses, part, _HIPS, _STANDING_HIPS), _turn(layer, part, _HIPS, _STANDING_HIPS)
        held, own_held = stance(_against(facing[0], hips), facing[1]), stance(own_hips, layer_forward)
        # What the local blend does to all that is masked, at full weight.
        carried = multiply(_rotation(poses, part, part[_UNMASKED]), inverse(_rotation(layer, part, part[_UNMASKED])))
        if part[_AIMED] < part[_LENGTH]:
            # An arm that is held out points at something. One that is by the body must stay by it.
            way, size = _arm(layer, part)
            aim = rotate(own_held, unrotate(own_hips, way))
            pointing = smoothstep((dot(aim, vec_at(part, _FORWARD)) / max(size, 1e-12) - _HELD) / (_POINTING - _HELD))
            turn = scaled(to_turn(arc(rotate(carried, way), rotate(hips, unrotate(held, aim)))), pointing)
        else:
            anchor, aimed = _turn(poses, part, _ANCHOR, _STANDING_ANCHOR), _turn(layer, part, _AIMED, _STANDING_AIMED)
            joint = _within_reach(
                multiply(held, _against(hips, anchor)),
                multiply(own_held, _against(own_hips, _turn(layer, part, _ANCHOR, _STANDING_ANCHOR))),
                multiply(own_held, _against(own_hips, aimed)),
            )
            turn = turn_between(multiply(carried, aimed), multiply(anchor, joint))
        _share_out(poses, part, scaled(turn, weight))
        part = part[_PATH + int(part[_LENGTH]) :]
