"""Which part of a person each limb is, and posing those parts in a way that suits any rig."""

import functools
import math

import numpy as np

from poseblend.physics.articulation.angles import from_angles, joint_angles
from poseblend.physics.characters.building.completion import completed
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.options import STANDARD_HEIGHT
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.quaternions import (
    Quat,
    arc,
    from_axes,
    inverse,
    multiply,
    normalized,
    quat,
    quat_at,
    rotate,
    slerp,
    unrotate,
)
from poseblend.scene.maths.vectors import Y_AXIS, Z_AXIS, Vec, add_scaled, clamp, cross, rejected, scaled, unit, vec
from poseblend.scene.storage.table import struct

PARTS = ("other", "hips", "spine", "chest", "head", "upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")
OTHER, HIPS, SPINE, CHEST, HEAD, UPPER_ARM, LOWER_ARM, HAND, UPPER_LEG, LOWER_LEG, FOOT = range(len(PARTS))

# Out, up and forward of a shoulder: an arm in the middle of its range, and the way that its elbow then points.
_EASY_ARM, _EASY_ELBOW = (0.57735, -0.57735, 0.57735), (0.33, -0.48, -0.81)
_HALF_TURN_ABOUT_X = (1.0, 0.0, 0.0, 0.0)
_INSIDE_LIMITS = 0.04  # Radians. A muscle that pulled against a limit would only cost passes.

# `side` is 1 on the left, -1 on the right and 0 in the trunk. The frames are those of the joint that the rig would get.
ROLE = struct(part=int, side=int, socket=4, plug=4)
ANATOMY = struct(
    is_humanoid=bool,
    chest=int,  # The highest limb of the trunk.
    arms=(np.int64, (2, 3)),  # The limbs of the left and the right, from the shoulder down. One that it lacks is 0.
    roles=(ROLE, (MOST_LINKS,)),
)


@functools.lru_cache(maxsize=32)
def anatomy_of(asset: Asset, spec: RagdollSpec, scale: float) -> Array:
    """For a completed spec. A body that is not joined as a person's would be is no part."""
    anatomy, figure = np.zeros((), ANATOMY), figure_of(asset)
    if not figure.humanoid:
        return anatomy
    usual = {body.bone: body for body in completed(asset, RagdollSpec(), scale).bodies or ()}
    names = {bone: role for role, bone in figure.roles.items()}
    for limb, body in enumerate(spec.bodies or ()):
        name, like = names.get(int(body.bone), ""), usual.get(body.bone)
        part, side = (
            name.removeprefix("left_").removeprefix("right_"),
            name.startswith("left") - name.startswith("right"),
        )
        if part in PARTS and like and like.parent == body.parent:
            anatomy["roles"][limb] = PARTS.index(part), side, like.joint.socket, like.joint.plug
            if part in ("spine", "chest"):
                anatomy["chest"] = limb
            elif UPPER_ARM <= PARTS.index(part) <= HAND:
                anatomy["arms"][int(side < 0), PARTS.index(part) - UPPER_ARM] = limb
    # The root has no joint, so the axes of the pelvis are taken from a thigh's.
    thigh = usual[figure.roles["left_upper_leg"]]
    anatomy["roles"][0]["plug"] = multiply(thigh.joint.socket, _HALF_TURN_ABOUT_X)
    anatomy["is_humanoid"] = anatomy["roles"][0]["part"] == HIPS
    return anatomy


@inline
def pace_of(height: float) -> float:
    """How many times as long a figure takes over a move as a person does."""
    return math.sqrt(height / STANDARD_HEIGHT)


@inline
def trunk_axes(anatomy: Row, ragdoll: Row) -> Quat:
    """Left, up and forward in the world, midway between those of the pelvis and of the chest."""
    pelvis = multiply(quat_at(ragdoll.limbs[0].frame, 3), quat(anatomy.roles[0].plug))
    chest = multiply(quat_at(ragdoll.limbs[anatomy.chest].frame, 3), quat(anatomy.roles[anatomy.chest].plug))
    return slerp(pelvis, chest, 0.5)


@inline
def _against_parent(joint: Row, turn: Quat) -> Quat:
    return normalized(multiply(quat(joint.socket), multiply(turn, inverse(quat(joint.plug)))))


@inline
def posed(role: Row, angles: Vec) -> Quat:
    """A limb's rotation against its parent, for radians of flex, twist and side as its joint's ranges count them."""
    return _against_parent(role, from_angles(angles))


@inline
def flex_of(role: Row, relative: Quat) -> float:
    _, along, forward = rotate(multiply(inverse(quat(role.socket)), multiply(relative, quat(role.plug))), Y_AXIS)
    return math.atan2(forward, along)


@inline
def within_limits(link: Row, relative: Quat) -> Quat:
    flex, twist, side = joint_angles(link, relative)
    most = vec(link.half_range)
    x, y, z = max(most[0] - _INSIDE_LIMITS, 0.0), max(most[1] - _INSIDE_LIMITS, 0.0), max(most[2] - _INSIDE_LIMITS, 0.0)
    return _against_parent(link, from_angles((clamp(flex, -x, x), clamp(twist, -y, y), clamp(side, -z, z))))


@inline
def seen_from_shoulder(role: Row, trunk: Row, way: Vec) -> Vec:
    """A direction in the world as out, up and forward. `role` is an upper arm's, and `trunk` the limb above it."""
    x, y, z = unrotate(multiply(quat_at(trunk.frame, 3), quat(role.socket)), way)
    return y, -role.side * x, z


@inline
def aimed_arm(role: Row, way: Vec, opening: float, flare: float) -> Quat:
    """The rotation of an upper arm that is `opening` radians off the line to its hand, which goes along `way`.

    `way` is a unit vector as the shoulder sees it. `flare` turns the elbow outward, from where it is at ease.
    """
    easy = rotate(arc(_EASY_ARM, way), _EASY_ELBOW)
    elbow = unit(rejected((easy[0] + flare, easy[1], easy[2]), way), Z_AXIS)
    along = add_scaled(scaled(way, math.cos(opening)), elbow, math.sin(opening))
    bend = add_scaled(scaled(way, math.sin(opening)), elbow, -math.cos(opening))
    y, z = (-role.side * along[1], along[0], along[2]), (-role.side * bend[1], bend[0], bend[2])
    return _against_parent(role, from_axes(cross(y, z), y, z))
