"""From the solver's answer to the nodes."""

import numpy as np

from poseblend.physics.bodies.feed import is_within, stop, wake
from poseblend.physics.bodies.records import DYNAMIC, NEW_SETTINGS, STATIC, Bodies
from poseblend.scene.graph.ownership import show
from poseblend.scene.graph.records import BLENDED, PHYSICS, Intents, Nodes
from poseblend.scene.graph.world import world_to_local
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import NO_SCALE, chain, frame, mix, pose, put_frame, undone
from poseblend.scene.maths.quaternions import quat_at, turn_between, turned
from poseblend.scene.maths.vectors import add, add_scaled, distance, length, put, scaled, vec, vec_at

STATE_SIZE = 13  # Position, rotation, linear and angular velocity.
_ABSURD_SPEED = 1e15  # m/s and rad/s.
# A body may sleep once it has been under this many m/s and rad/s for this long.
_STILL_SPEED, _STILL_SPIN, _STILL_SECONDS = 0.005, 0.02, 0.5
# So may one that our contacts hold, if it only trembles: under these m/s and rad/s, within these metres and radians.
_TREMBLE_SPEED, _TREMBLE_SPIN, _TREMBLE_SHIFT, _TREMBLE_TURN = 0.03, 0.5, 0.0005, 0.008


@inline
def animation_share(body: Row) -> float:
    total = body.animation_weight + body.physics_weight
    return float(body.animation_weight / total) if total > 0.0 else 0.0


@inline
def _trembles(body: Row) -> bool:
    """As a plank can on the rim of a disc, for ever, which would keep a whole pile awake."""
    if not body.settling or length(vec(body.linear)) > _TREMBLE_SPEED or length(vec(body.angular)) > _TREMBLE_SPIN:
        return False
    if body.still_time == 0.0:
        return True
    now, before = frame(body.frame), frame(body.still_frame)
    return distance(now[0], before[0]) < _TREMBLE_SHIFT and length(turn_between(before[1], now[1])) < _TREMBLE_TURN


@kernel
def absorb_states(bodies: Bodies, rows: Ints, states: Floats, dt: float, bounds: float) -> None:
    """Take in the solver's state of each dynamic body in `rows`."""
    for index in range(len(rows)):
        body, at = bodies[rows[index]], index * STATE_SIZE
        position, rotation = vec_at(states, at), quat_at(states, at + 3)
        linear, angular = vec_at(states, at + 7), vec_at(states, at + 10)
        sound = is_within(add(linear, angular), _ABSURD_SPEED) and abs(rotation[3]) < 2.0
        if not (sound and is_within(position, bounds)):
            stop(body)
            continue
        put_frame(body.frame, (position, rotation))
        put(body.linear, linear)
        put(body.angular, angular)
        # The solver's own test would put to sleep a body that drifts at 0.2 m/s.
        if (length(linear) > _STILL_SPEED or length(angular) > _STILL_SPIN) and not _trembles(body):
            wake(body)
        elif body.can_sleep and not body.may_sleep:
            if body.still_time == 0.0:
                put_frame(body.still_frame, (position, rotation))
            body.still_time += dt
            if body.still_time > _STILL_SECONDS:
                body.may_sleep = True
                body.dirty |= NEW_SETTINGS


@kernel
def move_kinematic(bodies: Bodies, dt: float, arrives: bool) -> None:
    for row in range(len(bodies)):
        body = bodies[row]
        if body.alive and body.type != DYNAMIC and body.type != STATIC:
            position, rotation = frame(body.frame)
            moved = add_scaled(position, vec(body.linear), dt), turned(rotation, scaled(vec(body.angular), dt))
            put_frame(body.frame, frame(body.goal) if arrives else moved)


@kernel
def publish_bodies(nodes: Nodes, intents: Intents, bodies: Bodies, rows: Ints, tick: int) -> bool:
    """Blend and write each body's node, in the order given. Gives whether any body has an event."""
    eventful = False
    for row in rows:
        body = bodies[row]
        node = nodes[body.node]
        eventful |= body.stopped
        if node.authority != PHYSICS and node.authority != BLENDED:
            if body.carried:
                node.dropped |= np.uint8(1 << PHYSICS)
            continue
        scale = NO_SCALE if node.authority == BLENDED else vec_at(node.local, 7)
        converted, value = world_to_local(
            nodes, body.node, chain(frame(body.frame), undone(frame(body.mass_frame))), scale
        )
        body.under_zero_scale = not converted
        eventful |= body.under_zero_scale != body.zero_scale_reported
        if converted:
            if node.authority == BLENDED:
                value = mix(value, pose(intents[node.intent].target), animation_share(body))
            show(nodes, intents, body.node, value, tick)
    return eventful
