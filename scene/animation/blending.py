"""The blend stage: crossfading one local pose into another, or adding one to it."""

import math

from poseblend.scene.animation.records import Bindings
from poseblend.scene.graph.records import ARC_SLOTS, Nodes
from poseblend.scene.kernel import Floats, Floats2, Row, inline
from poseblend.scene.maths.approximate import unit_quat
from poseblend.scene.maths.poses import NO_SCALE, Frame, mix, pose, put_pose
from poseblend.scene.maths.quaternions import NO_TURN, Quat, from_turn, inverse, multiply, slerp
from poseblend.scene.maths.vectors import ZERO, add, lerp, scaled, times

# A side is the largest component of the turn between two poses, 0 to 3, plus 4 if that is negative.
_SHORTEST_ARC = 3


@inline
def _turn_toward(old: Quat, new: Quat, share: float, side: int) -> tuple[Quat, int]:
    """Slerp that keeps to the side that it set out on, or a bone would snap round as the gap passed 180°.

    Gives the side to pass next time. A quaternion's largest component cannot change its sign within a step.
    """
    gap = multiply(inverse(old), new)
    if (gap[side & 3] < 0.0) != (side >= 4):
        gap = -gap[0], -gap[1], -gap[2], -gap[3]
    largest = 3
    for part in range(3):
        largest = part if abs(gap[part]) > abs(gap[largest]) else largest
    side = largest + (4 if gap[largest] < 0.0 else 0)
    x, y, z, w = gap
    if w >= 0.0:
        return slerp(old, new, share) if share > 0.0 else old, side
    sine = math.sqrt(x * x + y * y + z * z)
    return multiply(old, from_turn(scaled((x, y, z), 2.0 * share * math.atan2(sine, w) / max(sine, 1e-9)))), side


@inline
def crossfade(
    nodes: Nodes, bindings: Bindings, fading: Row, share: float, poses: Floats2, other: Floats2, mask: Floats
) -> None:
    """Move `poses` toward `other` by `share`. `fading` is the layer or the playback that `other` came from.

    `mask` has 0 for each node that is left alone, or is empty.
    """
    slot, has_slot = fading.arc % ARC_SLOTS, fading.arc < ARC_SLOTS
    for at in range(len(bindings)):
        arcs, index = nodes[bindings[at].row].arcs, bindings[at].index
        if len(mask) and not mask[index]:
            continue
        old, new = pose(poses[index]), pose(other[index])
        side = int(arcs[slot]) if fading.begun and has_slot else _SHORTEST_ARC
        rotation, side = _turn_toward(old[1], new[1], share, side)
        arcs[slot] = side if has_slot else arcs[slot]
        put_pose(poses[index], (lerp(old[0], new[0], share), rotation, lerp(old[2], new[2], share)))


@inline
def mix_gaits(bindings: Bindings, share: float, poses: Floats2, other: Floats2) -> None:
    """As `crossfade`, in half the time, for poses that are never far apart. Rotations are interpolated linearly."""
    for at in range(len(bindings)):
        index = bindings[at].index
        (position, (x, y, z, w), scale), new = pose(poses[index]), pose(other[index])
        keep, (a, b, c, d) = 1.0 - share, new[1]
        take = math.copysign(share, x * a + y * b + z * c + w * d)
        rotation = unit_quat(keep * x + take * a, keep * y + take * b, keep * z + take * c, keep * w + take * d)
        put_pose(poses[index], (lerp(position, new[0], share), rotation, lerp(scale, new[2], share)))


@inline
def add_changes(bindings: Bindings, share: float, poses: Floats2, changes: Floats2, mask: Floats) -> None:
    """Add a share of an additive clip's pose to `poses`, in each node's own space."""
    for at in range(len(bindings)):
        index = bindings[at].index
        if not len(mask) or mask[index]:
            (position, rotation, scale), change = (
                pose(poses[index]),
                mix((ZERO, NO_TURN, NO_SCALE), pose(changes[index]), share),
            )
            put_pose(poses[index], (add(position, change[0]), multiply(rotation, change[1]), times(scale, change[2])))


@inline
def crossfade_root(fading: Row, share: float, old: Frame, new: Frame) -> Frame:
    side = int(fading.root_arc) if fading.begun else _SHORTEST_ARC
    rotation, fading.root_arc = _turn_toward(old[1], new[1], share, side)
    return lerp(old[0], new[0], share), rotation
