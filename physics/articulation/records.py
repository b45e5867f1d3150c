"""The rows that the solver works on. A link is what never changes about a capsule, and a limb is its state."""

from typing import Annotated

import numpy as np

from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.poses import Frame, to_outer
from poseblend.scene.maths.vectors import ZERO, Vec, put, vec
from poseblend.scene.storage.table import record, struct

# Parents come first. The unknowns are the root's velocity, then each link's spin against its parent.
LINK = struct(
    parent=int,
    mass=float,
    centre=3,  # Of mass. This and the capsule are in the link's own frame.
    axis=3,
    inertia_along=float,  # kg·m², about the axis and across it.
    inertia_across=float,
    start=3,
    end=3,
    radius=float,
    span=float,  # How far its capsule reaches from its joint.
    socket=4,  # Turned to the middle of the range,
    plug=4,
    half_range=3,  # so that the limits are the same to both sides.
    width=int,
    unknowns=(np.int64, (3 + 3 * MOST_LINKS,)),  # The first `width` are those that move it, from the root down.
    overlaps=MOST_LINKS,  # How deep it may be in each other link. Infinite if they never meet.
)

# A limb and all below it, taken as one rigid body, about the root's origin and along the world's axes.
COMPOSITE = struct(mass=float, moment=3, inertia=9)  # kg, kg·m, kg·m².

# Linear and angular momentum of a limb and all below it, about the root's origin.
MOMENTUM = struct(linear=3, angular=3)

# A limb's part of the work on one ragdoll. The ragdolls use one array of these in turn.
WORK = struct(
    pin_slips=bool,  # Its pin is at its limit, and gives `pin_impulse` and no more.
    pin_mass=float,  # kg that the pin's spring adds to it,
    pin_goal=3,  # moving at this velocity.
    pin_impulse=3,
    joint_inertia=float,  # kg·m² that its joint has to turn, as the mean over all axes.
    pin_inertia=float,  # The same for its turning.
    pin_spin=3,
    joint_weight=float,  # kg·m² that its joint's spring and damping add,
    joint_momentum=3,  # and their angular momentum.
    extra_damping=float,  # A multiple of that inertia, added to a joint that would spin too fast.
    composite=COMPOSITE,
    momentum=MOMENTUM,
    feed_forward=MOMENTUM,  # The impulse that following the motor targets takes.
)

# Worked out again in each substep.
LIMB_SCRATCH = struct(
    joint_spin=3,  # rad/s against its parent, along the world's axes.
    widest=3,  # The joint angles that this substep may end at, to either side.
    limits=(np.int64, (3,)),  # The equation on each of those angles, or -1.
)

LIMB = struct(
    hidden=bool,  # Its bone is scaled to nothing, so it touches nothing.
    frame=7,  # In the world.
    relative=4,  # Against the parent. For the root, against the world.
    offset=3,  # Of its joint, in the parent's frame.
    centre=3,
    linear=3,  # Of the centre.
    angular=3,
    impulse=3,  # From outside, to be taken in the next substep.
    angular_impulse=3,
    limit_impulses=3,  # In a heap: those on its joint's angles in the last substep.
    scratch=LIMB_SCRATCH,
)

MOST_KEPT = 48  # Contacts whose impulses a ragdoll in a heap keeps for the next substep.

# Worked out again in each substep.
HEAP_SCRATCH = struct(
    warm=bool,  # It is awake, and in a heap.
    leader=int,  # The way to the ragdoll that stands for all those that it lies with,
    size=int,  # in which this counts them.
    kept=int,  # How many impulses it has kept so far.
)

RAGDOLL = record(
    resting=bool,  # Asleep: only a static collider.
    stopped=bool,  # It left the world's bounds, and nothing wakes it.
    passive=bool,  # No motor steadies it, so any limb can be whipped about.
    strays=bool,  # Scratch: its last move took it too far past a limit or into something.
    pinned=bool,  # Scratch: some pin acts in this substep.
    loaded=bool,  # It bears a joint or a force, so its motors feel that, and have limits.
    first_end=int,  # Scratch: the first of the joints' ends that are on it, as their `following` counts.
    node=int,  # Bodies on nodes below this one ride on the ragdoll, and do not touch it.
    links=int,
    count=int,
    width=int,  # Of the rows of its mass matrix.
    group=int,
    mask=int,
    up=3,  # Against gravity.
    height=float,  # The length that margins scale with.
    mass=float,
    friction=float,
    joint_damping=float,  # Per second, in a joint with no strength.
    max_tumble=float,  # rad/s of the whole body, while no pin acts.
    fastest=float,  # The speed of its fastest limb.
    first_motor=int,  # Scratch: where its parts of the step's buffers start.
    first_unknown=int,
    first_factor=int,
    heap=HEAP_SCRATCH,
    values=3 + 3 * MOST_LINKS,  # Scratch: a number for each unknown.
    driven=3 + 3 * MOST_LINKS,  # Scratch: the velocities that the motors alone would give.
    limbs=(LIMB, (MOST_LINKS,)),
    slips=3 * MOST_LINKS,  # While it is loaded: how fast each limb's springs last gave way, in rad/s and m/s.
    kept_keys=(np.int64, (MOST_KEPT,)),  # In a heap: the contacts that pushed on it in the last substep, up to a 0,
    kept_impulses=(MOST_KEPT, 3),  # and by how much.
)

# A spring from a point of a limb to a moving place in the world.
PIN = struct(
    strength=float,  # From 0, which is no pin, to 1, which is rigid.
    mass=float,  # kg and kg·m² that the spring is tuned for.
    inertia=float,
    max_force=float,  # N.
    turn_share=float,  # How much of the spring's gain acts on rotation.
    point=3,  # In the limb's frame.
    place=3,  # At the start of the step.
    velocity=3,
    rotation=4,
    spin=3,
)

# What a limb is asked to do in this step. It is all that the solver is told.
MOTOR = struct(
    strength=float,  # From 0, which is limp, to 1, which is rigid.
    rotation=4,  # Against the parent, at the start of the step.
    spin=3,  # rad/s, in the parent's frame.
    feed_forward=float,  # The share of its weight, and of the next two, that it is given for free.
    linear_change=3,  # How much its target's velocity changes over the step.
    angular_change=3,
    # The targets may pass joint limits and overlap things. These say how much of that is put up with, from 0 to 1:
    leeway=float,  # within the ragdoll,
    fixed_leeway=float,  # in a surface under it that does not yield,
    dynamic_leeway=float,  # and in one that does.
    start=7,  # The frames in the world that the targets put it at.
    end=7,
    pin=PIN,
)

# What a limb of a loaded ragdoll bears, beside its motor. It has three springs, which these index.
JOINT_SPRING, PIN_SPRING, PIN_TURN_SPRING = range(3)
LOAD = struct(
    force=3,  # From outside: N in the world,
    point=3,  # at this point of the limb's frame,
    torque=3,  # and N·m.
    limits=3,  # The most that each spring gives, in N·m or N.
    contact_limit=float,  # The most N·m of its joint while something that it holds is in contact.
    # The rest is scratch.
    inertia=float,  # kg·m² of what it holds, about its joint.
    tension=float,  # N·m: the pull that passes through it, times the length that this passes along.
    welded_inertia=float,  # kg·m² that stand for a grip to which it is welded,
    welded_spin=3,  # and how that turns.
    weights=3,  # The inertia or mass that each spring adds,
    lags=9,  # and how far the motors alone leave it short of its goal, in rad/s or m/s.
)

# Boxes around all that can be touched in this substep. They are in the same places as the motors.
REACH = struct(limb=6, ragdoll=6)  # Only the first limb's has the ragdoll's.

# Each side is a body, or a limb of a ragdoll. The normal points from the second side to the first.
TOUCH = struct(
    repeated=bool,  # pybullet is to find this impulse again for itself, so it is not handed over.
    bounded=bool,  # The second side goes on whatever it meets, but has only `most` N·s to give.
    most=float,
    ragdoll=int,
    limb=int,
    body=int,
    other_ragdoll=int,
    other_limb=int,
    other_body=int,
    ordinal=int,  # Against a body: its place among the touches of this limb with that.
    equation=int,
    point=3,
    other_point=3,
    normal=3,
    gap=float,
    slack=float,  # How deep an overlap is put up with, because the motor targets have it too.
    recovery=float,  # The speed at which an overlap is pushed out, at most.
    friction=float,
    velocity=3,  # Of the first side against the second, before solving.
    other_velocity=3,
    impulse=float,  # Along the normal.
    whole_impulse=3,  # On the first side, with friction.
    tangent=3,  # The first direction of friction.
    core=3,  # Against a body: the point of the capsule's axis that it is measured from, in the limb's frame.
)

Links = Annotated[Array, LINK]
Ragdolls = Annotated[Array, RAGDOLL]
Motors = Annotated[Array, MOTOR]
Loads = Annotated[Array, LOAD]
Reaches = Annotated[Array, REACH]
Work = Annotated[Array, WORK]
Touches = Annotated[Array, TOUCH]


@inline
def capsule(link: Row, place: Frame) -> tuple[Vec, Vec]:
    return to_outer(place, vec(link.start)), to_outer(place, vec(link.end))


@inline
def wake(ragdoll: Row) -> None:
    ragdoll.resting &= ragdoll.stopped


@inline
def freeze(ragdoll: Row) -> None:
    ragdoll.resting, ragdoll.fastest = True, 0.0
    for index in range(ragdoll.count):
        put(ragdoll.limbs[index].linear, ZERO)
        put(ragdoll.limbs[index].angular, ZERO)
