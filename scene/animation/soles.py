"""A humanoid's soles, and where a pose has them.

A sole's axes are those of a flat foot: X to its left, Y up and Z ahead. Its **base** is the point under the ankle that
it would have if it were laid flat about its lowest end, which stays put while a foot rolls from heel to toe.
"""

from typing import NamedTuple

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.kernel import Array, Row, always_inline
from poseblend.scene.lanes import pick
from poseblend.scene.maths.approximate import angle_of, yawed
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import Frame, frame
from poseblend.scene.maths.quaternions import Quat, from_axes, inverse, multiply, quat, rotate
from poseblend.scene.maths.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vec, add, add_scaled, sub, vec
from poseblend.scene.retargeting.physique import physique_of

_SHORTEST = 0.01  # In heights: the least that a sole reaches ahead of its ankle, and behind it.


class Sole(NamedTuple):
    """Lengths are from the ankle, in the asset's units."""

    turn: Quat  # From the foot's own axes to the sole's.
    drop: float
    heel: float  # Negative.
    ball: float  # What it rolls over. With no bone for the toes, that is its tip.
    tip: float
    hinge: float  # How far over the sole the toes' joint is.
    toes_turn: Quat


Tread = tuple[Vec, float, Quat]  # A sole's base, its yaw, and the rest of its rotation.


@always_inline
def pivot_of(tilt: Quat, sole: Row, scale: float) -> Vec:
    """What a tilted foot rests on, from its base: its heel, or the joint of its toes, which lie flat."""
    is_forward = rotate(tilt, Z_AXIS)[1] < 0.0
    return 0.0, pick(is_forward, sole.hinge * scale, 0.0), pick(is_forward, sole.ball, sole.heel) * scale


@always_inline
def tread_of(foot: Frame, sole: Row, scale: float) -> Tread:
    """`sole` has the fields of a `Sole`."""
    rotation = multiply(foot[1], quat(sole.turn))
    x, _, z = rotate(rotation, X_AXIS)  # Unlike the way ahead, this stays level while the foot rolls.
    yaw = angle_of(-z, x)
    flat = yawed(yaw)
    tilt = multiply(inverse(flat), rotation)
    pivot = pivot_of(tilt, sole, scale)
    return (
        sub(add(foot[0], rotate(rotation, add_scaled(pivot, Y_AXIS, -sole.drop * scale))), rotate(flat, pivot)),
        yaw,
        tilt,
    )


@per_asset
def soles_of(asset: Asset) -> list[Sole]:
    """Left and right, or none if it is no humanoid with knees and feet."""
    has_feet = figure_of(asset).humanoid and physique_of(asset).has_feet
    return [_sole(asset, side) for side in SIDES] if has_feet else []


def tread_in(asset: Asset, matrices: Array, side: int) -> Tread:
    """`matrices` are those of all the asset's nodes."""
    foot = figure_of(asset).roles[f"{SIDES[side]}_foot"]
    return tread_of(frame(decompose(matrices[foot])[0].tolist()), soles_of(asset)[side], 1.0)


def _sole(asset: Asset, side: str) -> Sole:
    physique, figure = physique_of(asset), figure_of(asset)
    (foot, *toes), sole, least = physique.parts(side, "foot", "toes"), physique.soles[side], _SHORTEST * figure.height

    def turn_of(bone: int) -> Quat:
        standing = frame(decompose(figure.skeleton.rest_matrices[bone])[0].tolist())[1]
        return multiply(inverse(standing), from_axes(*map(vec, physique.rig.alignment[bone].tolist())))

    tips = [physique.outline(foot), *(physique.outline(each) + physique.rig.offset(foot, each) for each in toes)]
    drop, heel = -float(sole.heel[1]), min(float(sole.heel[2]), -least)
    tip = max(float(np.vstack(tips)[:, 2].max()), float(sole.ball[2]), least)
    if not toes or sole.ball[2] < least:
        return Sole(turn_of(foot), drop, heel, tip, tip, 0.0, turn_of(foot))
    hinge = max(drop + float(physique.rig.offset(foot, toes[0])[1]), 0.0)
    return Sole(turn_of(foot), drop, heel, float(sole.ball[2]), tip, hinge, turn_of(toes[0]))
