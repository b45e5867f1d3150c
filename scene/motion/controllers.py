"""The kernel that runs motion controllers."""

from typing import Annotated

from poseblend.scene.animation.sampling import find_key
from poseblend.scene.graph.ownership import intended, is_heard, submit
from poseblend.scene.graph.records import BLENDED, KINEMATIC, Intents, Nodes
from poseblend.scene.graph.world import local_to_world, mark_jump, world_to_local
from poseblend.scene.kernel import Array, Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.poses import Frame, frame, pose, put_frame, put_pose
from poseblend.scene.maths.quaternions import about_y, looking, multiply, slerp, turned
from poseblend.scene.maths.vectors import (
    Y_AXIS,
    Vec,
    add,
    add_scaled,
    capped,
    clamp,
    distance,
    length,
    lerp,
    progress,
    put,
    scaled,
    smoothstep,
    sub,
    vec,
    vec_at,
)
from poseblend.scene.motion.spline import SAMPLE_SIZE
from poseblend.scene.storage.table import record

VELOCITY, EASED, PATH = range(3)
EASINGS = ("linear", "ease_in", "ease_out", "ease_in_out")

MOTION = record(
    moves=bool,
    turns=bool,
    loop=bool,
    stays_upright=bool,  # On a path that climbs.
    running=bool,  # It wrote the node in the last step,
    last=10,  # and this is what it wrote.
    ended=bool,
    node=int,
    kind=int,
    seen_jumps=int,
    time=float,
    linear=3,
    angular=3,
    acceleration=3,
    angular_acceleration=3,
    max_speed=float,
    max_angular_speed=float,
    start=7,
    goal=7,
    duration=float,
    easing=int,
    data=int,
    samples=int,
    speed=float,
    facing=float,  # Radians about +Y that turn its front to -Z.
)
MotionRows = Annotated[Array, MOTION]


@inline
def _coast(motion: Row, now: Frame, dt: float) -> Frame:
    """The mean of the old and the new velocity makes constant acceleration exact."""
    old, old_spin = capped(vec(motion.linear), motion.max_speed), capped(vec(motion.angular), motion.max_angular_speed)
    linear = capped(add_scaled(old, vec(motion.acceleration), dt), motion.max_speed)
    angular = capped(add_scaled(old_spin, vec(motion.angular_acceleration), dt), motion.max_angular_speed)
    put(motion.linear, linear)
    put(motion.angular, angular)
    return add_scaled(now[0], add(old, linear), 0.5 * dt), turned(now[1], scaled(add(old_spin, angular), 0.5 * dt))


@inline
def _ease(motion: Row, now: Frame) -> Frame:
    t = progress(motion.time, motion.duration)
    if motion.easing:
        t = t * t if motion.easing == 1 else t * (2.0 - t) if motion.easing == 2 else smoothstep(t)
    start, goal = frame(motion.start), frame(motion.goal)
    if t < 1.0:
        goal = lerp(start[0], goal[0], t), slerp(start[1], goal[1], t)
    return goal[0] if motion.moves else now[0], goal[1] if motion.turns else now[1]


@inline
def _point_on_path(motion: Row, paths: Floats, along: float) -> Vec:
    total = motion.duration * motion.speed
    along = along % total if motion.loop else clamp(along, 0.0, total)
    at = motion.data + SAMPLE_SIZE * find_key(paths, motion.data, SAMPLE_SIZE, motion.samples - 1, along)
    span = paths[at + SAMPLE_SIZE] - paths[at]
    return lerp(
        vec_at(paths, at + 1), vec_at(paths, at + SAMPLE_SIZE + 1), (along - paths[at]) / span if span > 0 else 0.0
    )


@inline
def _follow_path(motion: Row, paths: Floats, now: Frame) -> Frame:
    along = motion.speed * (motion.time if motion.loop else min(motion.time, motion.duration))
    reach = min(0.02, 0.01 * motion.duration * motion.speed)
    ahead = sub(_point_on_path(motion, paths, along + reach), _point_on_path(motion, paths, along - reach))
    ahead = (ahead[0], 0.0, ahead[2]) if motion.stays_upright else ahead
    turns = motion.turns and not (motion.stays_upright and length(ahead) < 1e-6 * reach)
    rotation = multiply(looking(ahead, Y_AXIS), about_y(motion.facing)) if turns else now[1]
    return _point_on_path(motion, paths, along), rotation


@kernel
def advance_motions(
    nodes: Nodes, intents: Intents, motions: MotionRows, order: Ints, paths: Floats, dt: float, tick: int, ended: Ints
) -> int:
    """A controller waits while it is not heard. Lists in `ended` the nodes that arrived, and counts them."""
    count = 0
    for index in order:
        motion = motions[index]
        row = motion.node
        # One that has arrived holds its node only until something else has it, or moves it.
        holds = motion.running and (nodes[row].authority == KINEMATIC or nodes[row].authority == BLENDED)
        if (motion.ended and not holds) or not is_heard(nodes, row, KINEMATIC):
            motion.running = False
            continue
        local = intended(nodes, intents, row)
        resumed = not motion.running or motion.seen_jumps != nodes[row].jumps
        if not resumed and nodes[row].authority == KINEMATIC:  # Undoes a write by the application.
            local = pose(motion.last)
        now = local_to_world(nodes, row, local)
        last = pose(motion.last)
        displaced = (motion.moves and local[0] != last[0]) or (motion.turns and local[1] != last[1])
        if motion.kind == EASED and resumed and displaced and not motion.ended:  # The rest of the way, from here.
            motion.time, motion.duration = 0.0, motion.duration - motion.time
        if motion.time == 0.0:
            put_frame(motion.start, now)
        snaps = motion.kind == EASED and progress(motion.time, motion.duration) == 1.0
        motion.time += dt
        if motion.kind == VELOCITY:
            goal = _coast(motion, now, dt)
        else:
            goal = _ease(motion, now) if motion.kind == EASED else _follow_path(motion, paths, now)
            if motion.kind == PATH:
                snaps = motion.turns or distance(goal[0], now[0]) > 1.01 * motion.speed * dt
            if resumed and snaps:
                mark_jump(nodes[row])
            if not (motion.ended or motion.loop) and progress(motion.time, motion.duration) == 1.0:
                motion.ended = True
                ended[count] = row
                count += 1
        converted, moved = world_to_local(nodes, row, goal, local[2])
        if converted:
            local = moved[0] if motion.moves else local[0], moved[1] if motion.turns else local[1], local[2]
        submit(nodes, intents, row, KINEMATIC, local, tick)
        put_pose(motion.last, local)
        motion.running, motion.seen_jumps = True, nodes[row].jumps
    return count
