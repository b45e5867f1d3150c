"""Rigid bodies as unknowns: three for the velocity, and three for the spin about the principal axes."""

import math

from poseblend.physics.articulation.equations import System, Unknowns, append
from poseblend.physics.bodies.feed import FASTEST_SPIN, set_velocity, wake
from poseblend.physics.bodies.records import NEW_POSE, velocity_at
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.poses import frame, put_frame
from poseblend.scene.maths.quaternions import quat_at, rotate, turned, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    distance,
    dot,
    over,
    scaled,
    sub,
    times,
    vec,
)

BODY_UNKNOWNS = 6
_LARGEST_PUSH_TURN = 0.5  # Radians in one substep.
_UNCHANGED = 1e-9  # m/s plus rad/s. A smaller change must not keep a body awake.


@inline
def root_inertia(body: Row) -> Vec:
    return math.sqrt(body.inertia[0]), math.sqrt(body.inertia[1]), math.sqrt(body.inertia[2])


@inline
def load_body(unknowns: Unknowns, body: Row, fall: Vec) -> None:
    """`fall` is the velocity that gravity is about to add."""
    linear = scaled(add(vec(body.linear), fall), math.sqrt(body.mass))
    angular = times(unrotate(quat_at(body.frame, 3), vec(body.angular)), root_inertia(body))
    for part in range(BODY_UNKNOWNS):
        unknown = unknowns[body.slot + part]
        unknown.speed = linear[part] if part < 3 else angular[part - 3]
        unknown.push, unknown.island, unknown.first = 0.0, body.slot, -1


@inline
def append_body(system: System, equation: Row, body: Row, point: Vec, direction: Vec, axis: Vec) -> float:
    """Add a point's speed along `direction` and the spin about `axis`. If the body cannot yield, give that instead."""
    if body.slot < 0:
        return dot(velocity_at(body, point), direction) + dot(vec(body.angular), axis)
    lever = add(cross(sub(point, vec(body.frame)), direction), axis)
    linear, angular = (
        scaled(direction, 1.0 / math.sqrt(body.mass)),
        over(unrotate(quat_at(body.frame, 3), lever), root_inertia(body)),
    )
    for part in range(BODY_UNKNOWNS):
        append(system, equation, body.slot + part, linear[part] if part < 3 else angular[part - 3])
    return 0.0


@inline
def _unscaled(body: Row, linear: Vec, angular: Vec) -> tuple[Vec, Vec]:
    return scaled(linear, 1.0 / math.sqrt(body.mass)), rotate(quat_at(body.frame, 3), over(angular, root_inertia(body)))


@inline
def store_body(unknowns: Unknowns, body: Row, fall: Vec, dt: float) -> None:
    u, at = unknowns, body.slot
    linear, angular = _unscaled(
        body, (u[at].speed, u[at + 1].speed, u[at + 2].speed), (u[at + 3].speed, u[at + 4].speed, u[at + 5].speed)
    )
    shift, turn = _unscaled(
        body, (u[at].push, u[at + 1].push, u[at + 2].push), (u[at + 3].push, u[at + 4].push, u[at + 5].push)
    )
    linear = sub(linear, fall)
    if shift != ZERO or turn != ZERO:
        position, rotation = frame(body.frame)
        put_frame(
            body.frame,
            (add_scaled(position, shift, dt), turned(rotation, capped(scaled(turn, dt), _LARGEST_PUSH_TURN))),
        )
        body.news |= NEW_POSE
    if body.news & NEW_POSE or distance(linear, vec(body.linear)) + distance(angular, vec(body.angular)) > _UNCHANGED:
        set_velocity(body, linear, capped(angular, FASTEST_SPIN))
        wake(body)
    body.slot = -1
