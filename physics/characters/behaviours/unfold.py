"""Unfolding: the muscle along the front of a thigh is too short for a folded knee and a straight hip at once.

So it pulls even in a faint. One who goes over backward does not stay bridged over their own shins.
"""

from typing import Annotated

from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.characters.behaviours.anatomy import LOWER_LEG, ROLE, UPPER_LEG, anatomy_of, flex_of
from poseblend.physics.characters.behaviours.base import Behaviour, behaviour_record
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.specs import RagdollSpec
from poseblend.physics.characters.states import FALLEN
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.quaternions import multiply, quat, quat_at, rotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    Vec,
    add_scaled,
    dot,
    length,
    put,
    scaled,
    smoothstep,
    vec,
)
from poseblend.scene.storage.table import struct

_HIP_LEVER = 0.8  # The muscle's lever at the hip, against that at the knee.
_SLACK, _TAUT_OVER = 1.0, 0.8  # Radians at the knee, with a straight hip: from where it pulls, and over how many more.
_MOST_TORQUE = 0.25  # At the knee, in weights of the body times the thigh's length.
_RECLINING_FROM, _RECLINING_OVER = 0.1, 0.4  # It sets in as the sine of the pelvis's backward tilt passes these.
_LYING, _LYING_UNDER = 0.06, 0.5  # The share of it on its side or front: while the pelvis is less upright than this.
_ARCHED = 1.4  # Radians at the knee, from which that share grows to all of it.

LEG = struct(thigh=int, shin=int, hip=ROLE, knee=ROLE)  # A leg with no knee has a `shin` of 0.
UNFOLD = behaviour_record(legs=(LEG, (2,)))


@inline
def _turn(limb: Row, impulse: Vec, share: float) -> None:
    put(limb.angular_impulse, add_scaled(vec(limb.angular_impulse), impulse, share))


@inline
def _pull(leg: Row, side: int, ragdoll: Row, weight: float, dt: float) -> None:
    hips, thigh, shin = ragdoll.limbs[0], ragdoll.limbs[leg.thigh], ragdoll.limbs[leg.shin]
    stretch = flex_of(leg.knee, quat(shin.relative)) + _HIP_LEVER * flex_of(leg.hip, quat(thigh.relative))
    if stretch <= _SLACK:
        return
    socket, up = multiply(quat_at(hips.frame, 3), quat(leg.hip.socket)), vec(ragdoll.up)
    left, down = rotate(socket, X_AXIS), rotate(socket, Y_AXIS)
    reclining = smoothstep((-dot(rotate(socket, Z_AXIS), up) - _RECLINING_FROM) / _RECLINING_OVER)
    lying = smoothstep(1.0 + dot(down, up) / _LYING_UNDER)
    lying *= _LYING + (1.0 - _LYING) * smoothstep((stretch - _ARCHED) / _TAUT_OVER)
    torque = _MOST_TORQUE * weight * length(vec(shin.offset)) * smoothstep((stretch - _SLACK) / _TAUT_OVER)
    is_upper = (dot(left, up) > 0.0) == (side == 0)  # That leg bears less, and pulls for both, so as to come free.
    impulse = torque * max(2.0 * reclining * is_upper, lying) * dt
    at_hip = scaled(left, -_HIP_LEVER * impulse)
    at_knee = scaled(rotate(multiply(quat_at(thigh.frame, 3), quat(leg.knee.socket)), X_AXIS), -impulse)
    _turn(hips, at_hip, -1.0)
    _turn(thigh, at_hip, 1.0)
    _turn(thigh, at_knee, -1.0)
    _turn(shin, at_knee, 1.0)


@kernel
def _prepare(
    rows: Annotated[Array, UNFOLD],
    characters: Characters,
    ragdolls: Ragdolls,
    present: Ints,
    gravity: Floats,
    dt: float,
) -> None:
    for row in present:
        ragdoll = ragdolls[row]
        for side in range(2 if characters[row].state == FALLEN and not ragdoll.resting else 0):
            if rows[row].legs[side].shin:
                _pull(rows[row].legs[side], side, ragdoll, ragdoll.mass * length(vec(gravity)), dt)


class Unfold(Behaviour):
    name, record = "unfold", UNFOLD

    def configure(self, row: int, spec: RagdollSpec) -> None:
        super().configure(row, spec)
        roles = anatomy_of(self.characters.asset_of(row), spec, self.characters.table.specs[row].scale)["roles"]
        limbs = {(int(role["part"]), int(role["side"])): limb for limb, role in enumerate(roles)}
        for at, side in enumerate((1, -1)):
            thigh, shin = limbs.get((UPPER_LEG, side), 0), limbs.get((LOWER_LEG, side), 0)
            self.table[row]["legs"][at] = thigh, shin if thigh else 0, roles[thigh], roles[shin]

    def prepare(self, present: Array) -> None:
        characters = self.characters
        _prepare(
            self.table.rows, characters.table.rows, self.ragdolls.table.rows, present, characters.gravity, characters.dt
        )
