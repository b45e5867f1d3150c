"""The row behind a body."""

from typing import Annotated

from poseblend.scene.kernel import Array, Floats, Row, inline
from poseblend.scene.maths.vectors import Vec, add, cross, sub, vec
from poseblend.scene.storage.table import record

# In the order of `BODY_TYPES`.
STATIC, DYNAMIC, KINEMATIC_POSITION, KINEMATIC_VELOCITY = range(4)

# What the solver has yet to be told of a body.
REBUILD, NEW_POSE, NEW_VELOCITY, NEW_SETTINGS = 1, 2, 4, 8
MOVED = 16  # Its new pose is a teleport.

# A body's `frame` is its centre of mass and principal axes, in the world. That is what the solver holds.
BODY = record(
    sensor=bool,
    reports=bool,
    continuous=bool,
    sweeping=bool,  # It goes further than its inner radius in this step, so it may pass right through a sensor.
    can_sleep=bool,
    may_sleep=bool,  # It has been still for long enough that the solver may put it to sleep.
    carried=bool,  # It is dynamic, but another owner has its node, so its `type` is kinematic for now.
    steered=bool,  # It is `kinematic-velocity` and has been given a velocity, so it does not follow a target.
    settling=bool,  # pybullet's contacts would rock it, so ours hold it until it sleeps.
    has_drive=bool,
    tracked=bool,  # `goal` is that of the last step.
    velocity_given=bool,  # It has been given a velocity since the last step, which a hand-over must not replace.
    stopped=bool,  # It has just left the bounds.
    under_zero_scale=bool,
    zero_scale_reported=bool,
    node=int,  # -1 for the ground.
    type=int,
    next_type=int,  # The type to take when the fade ends, or -1.
    dirty=int,  # What pybullet has yet to be told: `REBUILD` and the other flags.
    group=int,
    mask=int,
    frame=7,
    linear=3,
    angular=3,
    set_out=3,  # Where a body that is `sweeping` began the step.
    unchecked_travel=float,  # Metres that its surface has moved since it was last checked for sinking into others.
    mass_frame=7,  # `frame`, as seen from the node.
    physics_weight=float,
    animation_weight=float,
    fade_from=float,
    fade_to=float,
    fade_time=float,
    fade_duration=float,
    still_time=float,
    still_frame=7,  # Where it was when that time began.
    goal=7,  # Where `frame` would be at the end of the step, if the body followed its target or its node.
    goal_linear=3,
    goal_angular=3,
    seen_jumps=int,
    mass=float,
    inertia=3,
    inner_radius=float,
    friction=float,  # That of its first collider.
    gravity_scale=float,
    linear_damping=float,
    angular_damping=float,
    force=3,
    torque=3,
    force_time=float,
    spent_impulse=float,  # N·s that a body on a bone has struck with, and its arm has yet to make up for.
    drive_stiffness=float,
    drive_damping=float,
    drive_lift=float,
    max_force=float,
    max_torque=float,
    geometry=int,
    extent=6,  # The centre and half size of a box around it, in `frame`.
    bounds=6,  # Scratch: the lowest and the highest corner of a box around it, in the world.
    surveyed=7,  # The `frame` that characters expected it to end a step at,
    surveyed_at=int,  # and which step that was.
    slot=int,  # Scratch: where the articulated solver keeps its velocity, or -1.
)
Bodies = Annotated[Array, BODY]


@inline
def velocity_at(body: Row, point: Vec) -> Vec:
    return add(vec(body.linear), cross(vec(body.angular), sub(point, vec(body.frame))))


@inline
def can_meet(first: Row, second: Row) -> bool:
    """For any two rows with a group and a mask."""
    return bool((first.group & second.mask) != 0 and (second.group & first.mask) != 0)


@inline
def is_solid(data: Floats, body: Row) -> bool:
    """Whether anything can bump into a row of bodies, whose packed geometry is in `data`."""
    return bool(body.alive and not body.sensor and data[body.geometry] > 0)
