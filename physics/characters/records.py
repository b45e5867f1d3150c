"""The rows behind ragdolls. A link is what never changes about a body, and a limb is its state."""

from typing import Annotated

import numpy as np

from poseblend.physics.characters.specs import MOST_BODIES
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.poses import Frame, chain, frame, put_frame, to_outer
from poseblend.scene.maths.vectors import Vec, vec
from poseblend.scene.storage.table import record

MOST_LINKS = MOST_BODIES
STATES = ("animated", "reacting", "fallen", "getting_up")
ANIMATED, REACTING, FALLEN, GETTING_UP = range(4)
CONTROLS = ("physics_weight", "strength", "pin")
WEIGHT, STRENGTH, PIN = range(3)
STRUCK, RECOVERED, FELL, SETTLED, READY_TO_RISE, RISEN, STOPPED = (1 << bit for bit in range(7))

# Parents come first. The unknowns are the root's velocity, then each link's spin against its parent.
LINK = record(
    loose=bool,  # Its bone does not hang from its parent's bone.
    foot=bool,
    parent=int,
    bone=int,
    branch=int,  # The first link of the arm, leg, neck or tail that it is part of. -1 in the trunk.
    mass=float,
    centre=3,
    axis=3,
    inertia_along=float,
    inertia_across=float,
    start=3,
    end=3,
    radius=float,
    span=float,  # How far its capsule reaches from the bone.
    socket=4,  # Turned to the middle of the range,
    plug=4,
    half_range=3,  # so that the limits are the same to both sides.
    tuck=float,  # How far it flexes when the character gathers itself to stand.
    width=int,
    unknowns=(np.int64, (3 + 3 * MOST_LINKS,)),  # Those that move it, from the root down.
    overlaps=MOST_LINKS,  # How deep it may be in each other link. Infinite if they never meet.
    hops=MOST_LINKS,  # Joints between it and each other link.
)

LIMB = record(
    node=int,
    frame=7,  # Simulated, in the world.
    relative=4,  # Simulated, against the parent. For the root, against the world.
    centre=3,
    linear=3,
    angular=3,
    offset=3,  # Where the clip has its joint, in the parent's frame.
    target=7,  # The clip's, at the end of this step,
    target_relative=4,
    earlier=7,  # and at its start.
    earlier_relative=4,
    clip_linear=3,
    clip_angular=3,
    clip_gain=6,  # How much those two changed in this step.
    clip_local=7,  # The bone's local frame before the blend.
    last_good=7,  # Its frame as last published.
    lying_offset=3,  # `offset`, when it began to get up.
    swing=3,  # The turn that keeps its branch out of the floor meanwhile.
    shown=7,  # Scratch, as are the next few.
    speeds=3,
    damping=float,
    subtree=(2, 13),
    impulse=3,
    angular_impulse=3,
    shock=float,
    grounded=bool,
    controls=3,
    fade_from=3,
    fade_to=3,
    fade_time=3,
    fade_duration=3,
)

RAGDOLL = record(
    in_solver=bool,
    resting=bool,  # In the solver, but only as something to bump into.
    fresh=bool,  # Its velocities are to be the clip's.
    adopts=bool,  # The simulation is to go on from the pose that is shown.
    shows=bool,  # The user has given some bone a physics weight.
    blended=bool,  # Its bones hold something other than the clip's pose.
    fading=bool,
    settled=bool,
    braced=bool,  # It has just been knocked off its feet.
    stopped=bool,  # It left the world's bounds, and stays as it was until it is teleported or gets up.
    located=bool,
    reports=bool,
    auto_get_up=bool,
    unaided=bool,  # It is getting up with no clip for that.
    node=int,
    hips=int,
    state=int,
    notices=int,
    links=int,
    count=int,
    width=int,
    group=int,
    mask=int,
    place=3,  # Of the hips, as shown.
    pace=3,
    place_jumps=int,
    next_in_cell=int,
    reach=float,
    height=float,
    near_time=float,  # It stays in the solver for this long, because something is about to touch it.
    rise_time=float,
    rise_duration=float,
    swing_time=float,  # The `rise_time` that the limbs' `swing` is of.
    mass=float,
    friction=float,
    fall_speed=float,
    fall_distance=float,
    override=float,  # The least physics weight of every bone, during a hit or a fall.
    since_hit=float,
    since_report=float,
    stagger=float,
    pin_shock=float,
    pinned=float,
    fallen_time=float,
    grounded_time=float,
    still_time=float,
    floor=float,
    floor_velocity=3,
    fastest=float,
    seen_jumps=int,
    seen_actor_jumps=int,
    blow=3,  # What contacts did to it in this step, and where the most.
    blow_limb=int,
    blow_point=3,
    slot=int,
    factor=int,
    root_velocity=3,
    scratch=3 + 3 * MOST_LINKS,
    limbs=(LIMB, (MOST_LINKS,)),
)

Links = Annotated[Array, LINK]
Ragdolls = Annotated[Array, RAGDOLL]


@inline
def capsule(link: Row, place: Frame) -> tuple[Vec, Vec]:
    return to_outer(place, vec(link.start)), to_outer(place, vec(link.end))


@inline
def hang(ragdoll: Row, link: Row, index: int, own: Frame) -> None:
    """Set a limb's `shown` from its frame against its parent's."""
    put_frame(ragdoll.limbs[index].shown, chain(frame(ragdoll.limbs[link.parent].shown), own) if index else own)
