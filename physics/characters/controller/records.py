"""The row behind a controller. Places and velocities are in the world, and speeds are over what it stands on."""

from typing import Annotated

from poseblend.scene.animation.strides import SWING_KNOTS
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import offset_of, record, struct

# Notices. All become events.
ARRIVED, BLOCKED, LANDED = 1, 2, 4

ORDER = struct(
    goes_to=bool,
    faces=bool,
    target=3,  # A velocity, or with `goes_to` a point.
    speed=float,
    face=float,
    jump=float,  # m/s, for the next step.
)

# A `Stride`, with the clip's own timing.
GAIT = struct(
    speed=float,
    cadence=float,
    ahead_at=float,
    duration=float,
    turn=4,
    velocity=3,
    centre=3,
    lift=2,
    span=2,
    home=(2, 3),
    lead=SWING_KNOTS,
)

# The stepping cycle. It runs while the figure goes anywhere, and until both feet are back under it.
CYCLE = struct(
    running=bool,
    backward=bool,
    in_air=bool,  # Its feet are.
    phase=float,  # In strides.
    cadence=float,  # Strides in a second.
    weight=float,  # Of the gaits over the base clip,
    run=float,  # and of the run over the walk, before it is eased.
    twist=float,  # Radians from the way that it faces to the way that its legs do.
    lean=3,  # A turn.
    dip=float,  # Metres by which a landing has lowered the pelvis.
    dip_speed=float,
)

CONTROLLER = record(
    started=bool,  # Its state is that of its node.
    just_put=bool,  # It faces as it was put, whichever way its clip starts.
    down=bool,  # Its node goes with a body that is fallen or getting up.
    grounded=bool,
    has_gaits=bool,
    tilts=bool,  # It has no feet to place, and is long, so all of it pitches with the ground.
    is_blocked=bool,
    slides=bool,  # Something fixed turned its last move aside.
    node=int,
    notices=int,
    obstacle=int,  # The node of what last stopped it, or -1.
    least_up=float,  # The Y of the steepest normal that it walks on,
    most_grade=float,  # and that slope as rise over run.
    turn_speed=float,
    acceleration=float,
    radius=float,
    fall_height=float,
    mass=float,
    hips_home=3,  # Where its idle has its hips over the floor, in the actor's space,
    raised=float,  # and the height of its clips' travel that puts their floor at its node.
    order=ORDER,
    place=3,  # On the ground itself. Its node is at the footing's `level`, which is smooth.
    heading=float,
    spin=float,
    turn_left=float,  # Radians to the heading that it wants.
    velocity=3,  # That it is trying to go at. In the air, its Y counts too.
    aim=3,  # What that is on its way to.
    moving=3,  # That it does go at, smoothed.
    carried=3,  # That of what it stands on, or last stood on.
    nudge=3,  # What other characters ask of its next move.
    shoved=3,  # How far something else has just moved its node.
    grade=float,  # Rise over run, along its way.
    steepness=float,  # The same up or down, or that of what is just ahead if that is more.
    stairs=float,  # The part of that which is in steps.
    to_stairs=float,  # Metres to those that it has to slow for, or 0.
    tread=float,  # Metres from one stair to the next along its way, or 0.
    riser=float,  # And up, while there is a `tread`.
    slope=float,  # That of the surface under it, which on stairs is 0.
    pitch=float,
    air_time=float,
    take_off=float,  # The height that it left the ground at.
    landing=float,  # Its downward speed as it last landed.
    stuck_time=float,
    pause=float,  # Seconds until it goes on with its order.
    waiting=float,  # From 0 to 1: how far it holds back on stairs, for its feet to catch up.
    cycle=CYCLE,
    gaits=(GAIT, (2,)),  # Walk and run.
)
GAITS_AT = offset_of(CONTROLLER, "gaits")
Controllers = Annotated[Array, CONTROLLER]
