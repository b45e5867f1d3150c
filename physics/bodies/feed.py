"""The Feed stage: what each body is to do in this step."""

import math

from poseblend.physics.bodies.records import (
    DYNAMIC,
    KINEMATIC_POSITION,
    KINEMATIC_VELOCITY,
    NEW_POSE,
    NEW_SETTINGS,
    NEW_VELOCITY,
    REBUILD,
    STATIC,
    Bodies,
)
from poseblend.scene.graph.ownership import has_target
from poseblend.scene.graph.records import BLENDED, PHYSICS, Intents, Nodes
from poseblend.scene.graph.world import local_to_world, refresh
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, chain, frame, pose, put_frame
from poseblend.scene.maths.quaternions import quat_at, rotate, turn_between, turned, unrotate
from poseblend.scene.maths.vectors import (
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    length,
    over,
    progress,
    put,
    scaled,
    sub,
    times,
    vec,
)

FASTEST_SPIN = 1000.0  # rad/s


@inline
def spin_from(body: Row, angular_impulse: Vec) -> Vec:
    rotation = quat_at(body.frame, 3)
    return rotate(rotation, over(unrotate(rotation, angular_impulse), vec(body.inertia)))


@inline
def set_velocity(body: Row, linear: Vec, angular: Vec) -> None:
    put(body.linear, linear)
    put(body.angular, angular)
    body.dirty |= NEW_VELOCITY


@inline
def wake(body: Row) -> None:
    body.still_time = 0.0
    if body.may_sleep:
        body.may_sleep = False
        body.dirty |= NEW_SETTINGS


@inline
def stop(body: Row) -> None:
    """Make a runaway body static where it last was."""
    set_velocity(body, ZERO, ZERO)
    body.type, body.next_type, body.stopped = STATIC, -1, True
    body.carried, body.steered = False, False
    body.dirty |= REBUILD


@inline
def is_within(point: Vec, bounds: float) -> bool:
    """False for NaN too."""
    return abs(point[0]) <= bounds and abs(point[1]) <= bounds and abs(point[2]) <= bounds


@inline
def _moved(start: Frame, linear: Vec, angular: Vec, dt: float) -> Frame:
    return add_scaled(start[0], linear, dt), turned(start[1], scaled(angular, dt))


@inline
def _advance_fade(body: Row, dt: float) -> None:
    if body.fade_duration > 0.0:
        body.fade_time += dt
        t = progress(body.fade_time, body.fade_duration)
        share = body.fade_to if t == 1.0 else body.fade_from + (body.fade_to - body.fade_from) * t
        body.animation_weight, body.physics_weight = share, 1.0 - share
        if t == 1.0:
            body.fade_duration = 0.0
    if body.next_type >= 0 and body.fade_duration == 0.0:
        body.steered = body.steered and body.type == body.next_type
        body.type, body.next_type, body.carried = body.next_type, -1, False
        body.dirty |= REBUILD


@inline
def _carry(body: Row, dt: float) -> None:
    """A dynamic body whose node has another owner goes where the node is shown, and forces do nothing to it."""
    if body.type == DYNAMIC:
        body.type, body.carried, body.sweeping = KINEMATIC_POSITION, True, False
        wake(body)
        body.dirty |= REBUILD
    if body.carried:
        body.force_time = max(body.force_time - dt, 0.0)


@inline
def _track_goal(nodes: Nodes, intents: Intents, body: Row, dt: float) -> None:
    """Find where the target, or else the node, wants the body, and how fast that place is moving."""
    row = body.node
    refresh(nodes, row)
    node, last = nodes[row], frame(body.goal)
    smooth = body.tracked and body.seen_jumps == node.world_jumps
    if node.authority == BLENDED and has_target(nodes, intents, row):
        intent = intents[node.intent]
        goal = chain(local_to_world(nodes, row, pose(intent.target)), frame(body.mass_frame))
        if intent.seeded or not body.tracked:
            last = chain(local_to_world(nodes, row, pose(intent.previous)), frame(body.mass_frame))
            smooth = smooth or (not body.tracked and node.jumps == body.seen_jumps)
    else:
        goal = chain(frame(node.world), frame(body.mass_frame))
        if not body.tracked:
            last, smooth = frame(body.frame), node.jumps == body.seen_jumps
    if smooth:  # Across a jump the goal keeps the velocity that it had.
        put(body.goal_linear, scaled(sub(goal[0], last[0]), 1.0 / dt))
        put(body.goal_angular, scaled(turn_between(last[1], goal[1]), 1.0 / dt) if goal[1] != last[1] else ZERO)
    put_frame(body.goal, goal)
    body.tracked, body.seen_jumps = True, node.world_jumps


@inline
def _drive(body: Row, gravity: Vec, dt: float) -> None:
    position, rotation = _moved(frame(body.goal), vec(body.goal_linear), vec(body.goal_angular), -dt)
    push = scaled(sub(position, vec(body.frame)), body.drive_stiffness)
    push = add_scaled(push, sub(vec(body.goal_linear), vec(body.linear)), body.drive_damping)
    push = add_scaled(push, gravity, -body.drive_lift * body.gravity_scale * dt)
    own = quat_at(body.frame, 3)
    twist = scaled(turn_between(own, rotation), body.drive_stiffness)
    twist = add_scaled(twist, sub(vec(body.goal_angular), vec(body.angular)), body.drive_damping)
    effort = length(times(unrotate(own, twist), vec(body.inertia)))
    if effort > body.max_torque * dt:
        twist = scaled(twist, body.max_torque * dt / effort)
    set_velocity(
        body, add(vec(body.linear), capped(push, body.max_force * dt / body.mass)), add(vec(body.angular), twist)
    )


@inline
def _feed_dynamic(body: Row, driven: bool, gravity: Vec, dt: float, bounds: float) -> None:
    damped = body.linear_damping > 0.0 or body.angular_damping > 0.0
    if damped:  # Damping alone must not keep a body awake.
        put(body.linear, scaled(vec(body.linear), math.exp(-body.linear_damping * dt)))
        put(body.angular, scaled(vec(body.angular), math.exp(-body.angular_damping * dt)))
    if driven:
        _drive(body, gravity, dt)
    if body.force_time > 0.0:
        seconds = min(body.force_time, dt)
        body.force_time = body.force_time - dt if body.force_time > dt + 1e-9 else 0.0
        linear = add_scaled(vec(body.linear), vec(body.force), seconds / body.mass)
        set_velocity(body, linear, add_scaled(vec(body.angular), spin_from(body, vec(body.torque)), seconds))
    if body.gravity_scale != 1.0:
        set_velocity(body, add_scaled(vec(body.linear), gravity, (body.gravity_scale - 1.0) * dt), vec(body.angular))
    if body.dirty & (NEW_VELOCITY | NEW_POSE):
        wake(body)
        put(body.angular, capped(vec(body.angular), FASTEST_SPIN))
    if damped and not body.may_sleep:
        body.dirty |= NEW_VELOCITY
    if not is_within(add_scaled(vec(body.frame), vec(body.linear), dt), bounds):
        stop(body)
    body.sweeping = body.continuous and length(vec(body.linear)) * dt > body.inner_radius
    if body.sweeping:
        put(body.set_out, vec(body.frame))


@inline
def _feed_kinematic(body: Row, follows: bool, dt: float, bounds: float) -> None:
    """The solver gets the pose at the start of the step, and the velocity that leads to `goal`."""
    if follows:
        set_velocity(body, vec(body.goal_linear), vec(body.goal_angular))
        put_frame(body.frame, _moved(frame(body.goal), vec(body.linear), vec(body.angular), -dt))
    else:
        if body.type != KINEMATIC_VELOCITY:
            set_velocity(body, ZERO, ZERO)
        put_frame(body.goal, _moved(frame(body.frame), vec(body.linear), vec(body.angular), dt))
    body.dirty |= NEW_POSE | NEW_VELOCITY
    if not is_within(vec(body.goal), bounds):
        stop(body)


@inline
def _place_static(body: Row, bounds: float) -> bool:
    if frame(body.goal) == frame(body.frame) or not is_within(vec(body.goal), bounds):
        return False
    put_frame(body.frame, frame(body.goal))
    body.dirty |= NEW_POSE
    return True


@kernel
def feed_bodies(
    nodes: Nodes, intents: Intents, bodies: Bodies, gravity: Floats, dt: float, bounds: float, counts: Ints
) -> bool:
    """Fills `counts` with how many bodies are of each type. Gives whether a static body has moved."""
    supports_changed = False
    counts[:] = 0
    for row in range(len(bodies)):
        body = bodies[row]
        if not body.alive or body.node < 0:
            continue
        body.velocity_given = False
        _advance_fade(body, dt)
        authority = nodes[body.node].authority
        driven = body.has_drive and authority == BLENDED
        if authority != PHYSICS and authority != BLENDED:
            _carry(body, dt)
        follows = authority != PHYSICS and not (authority == BLENDED and body.steered)
        if follows:
            _track_goal(nodes, intents, body, dt)
        else:
            body.tracked = False
        if body.type == DYNAMIC:
            _feed_dynamic(body, driven, vec(gravity), dt, bounds)
        elif body.type != STATIC:
            _feed_kinematic(body, follows, dt, bounds)
        elif follows:
            supports_changed |= _place_static(body, bounds)
        counts[body.type] += 1
    return supports_changed


@kernel
def wake_bodies(bodies: Bodies) -> None:
    for row in range(len(bodies)):
        wake(bodies[row])
