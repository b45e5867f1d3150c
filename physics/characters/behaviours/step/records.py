"""The row behind the step reflex. Places are in the world, and velocities are level and over what it stands on."""

from typing import Annotated

from poseblend.physics.characters.behaviours.base import behaviour_record
from poseblend.physics.characters.footing.records import FOOTING
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import WANTS_ATTENTION
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.storage.table import struct

# It steps until it has caught itself, brings its feet together, and goes back into its clip.
IDLE, CATCHING, CLOSING, JOINING = range(4)
# What a leg has to report.
STEPPED, TRIPPED, SLIPPED = 1, 2, 4
# The columns of a character's ties: its rows in other tables, or -1.
FOOTING_ROW, PLAYER_ROW, CONTROLLER_ROW = range(3)

ICY = 0.2  # A friction. On more, a foot that is asked for too much only gives less, and does not slide.

STRIDE = struct(
    on_floor=bool,  # In this step, its foot has touched a floor,
    snagged=bool,  # and its leg has struck something else.
    caught=bool,  # That has held it back.
    skids=bool,  # It has come down on a floor that cannot hold it.
    over_void=bool,  # There is nothing for it to land on.
    limb=int,  # Its foot.
    news=int,
    friction=float,  # Of the last floor that it touched,
    gap=float,  # and how far that was.
    snag=3,
    snag_normal=3,
    clip=3,  # The base that the clip gives it,
    clip_yaw=float,
    clip_tilt=4,
    clip_speed=float,  # and how fast that moves.
    aim=3,  # Where it is to land,
    aim_yaw=float,
    fitted=3,  # and that as it was when its footprint was last fitted.
    origin=3,  # Where it left the ground.
    line=3,  # How far it has come along the straight way from there.
    line_yaw=float,
    duration=float,
    wait=float,  # Seconds before its swing goes on.
    crossing=float,  # 1 if it crosses in front of the other leg, and -1 if behind.
    twist=float,  # Radians that it is turned from the clip's.
    first_twist=float,  # That of the pelvis as it left the ground.
    head_start=float,  # Metres that it was over its arch when the reflex took it, or over its clip when that did.
    pitch=float,
    slide=3,  # Its velocity on ice,
    slid=float,  # and how far it has gone so since it landed.
)

ARM = struct(upper=int, lower=int, reaching=float)  # Two limbs or -1, and how far it is out to a wall, from 0 to 1.

STEP = behaviour_record(
    enabled=bool,
    sturdy=bool,  # Its `fall_speed` is over the usual, so no lesser blow may outrun its steps.
    tethered=bool,
    upright=bool,  # Its clip stands on its feet.
    eager=bool,  # Its controller has somewhere to go.
    steered=bool,
    at_wall=bool,
    wall_is_high=bool,  # A hand can be put on it.
    has_hurdle=bool,
    needs_footing=bool,  # It has ended on ground that its clip knows nothing of.
    mode=int,
    last=int,  # The side that last landed.
    steps=int,
    seen_jumps=int,
    seen_hips_jumps=int,
    age=float,  # Seconds since it lost its balance,
    time=float,  # and in this mode.
    blows=float,  # m/s of recent blows that it did not bring on itself.
    shove=3,  # The velocity that recent pushes add up to, which its steps have yet to answer.
    push=3,  # What moving things gave it in the last step,
    resistance=3,  # and fixed ones.
    centre=3,  # Of the pendulum that stands for its mass.
    velocity=3,
    offset=3,  # To that from its hips.
    rest=3,  # Where that is to stop.
    fall_distance=float,
    pace=float,  # Its speed before it lost its balance.
    leg=float,  # Metres from hip to sole,
    tempo=float,  # and how many times as long as a person it takes over things.
    leg_width=float,  # How near the legs' axes may come.
    standoff=float,  # The least that its controller keeps from a wall.
    clip_hips=3,
    clip_velocity=3,
    clip_pace=3,  # The same, smoothed.
    clip_yaw=float,  # Of its pelvis.
    hips_apart=float,
    liveliness=float,  # The smoothed speed of the clip's feet.
    hips_height=float,  # Over the floor, with the clip's bobbing smoothed away.
    floor=float,  # The height that the clip has its floor at.
    first_level=float,
    shift=3,  # The move that the clip gets in this step.
    lag=3,  # The velocity against the clip with which it joins that,
    lag_time=float,  # which dies away over these seconds.
    join_time=float,
    veer=float,  # Radians by which a push has turned its way,
    turned=float,  # by which its clip is turned for that now,
    turn=float,  # and by which that changes in this step.
    weight=float,  # Of the carriage and the arms, from 0 to 1,
    flat=float,  # and of its own tilt of the feet.
    vigour=float,  # How hard it is fighting, from 0 to 1.
    heading=3,  # The way that it was last going.
    sink=float,
    sink_speed=float,
    twist=float,
    twist_speed=float,
    lean=3,
    wall=3,
    wall_normal=3,
    hurdle=3,  # The top of what has caught a foot,
    hurdle_way=3,  # and the way over it.
    strides=(STRIDE, (2,)),
    arms=(ARM, (2,)),
    body=FOOTING,  # Its legs, and its feet for as long as the reflex has them.
)
Steps = Annotated[Array, STEP]


@inline
def has_feet(own: Row) -> bool:
    """Whether the reflex, and nothing else, places the figure and its feet."""
    return bool(own.mode != IDLE and not (own.mode == JOINING and own.steered))


@inline
def announce(own: Row, characters: Characters, row: int, side: int, news: int) -> None:
    own.strides[side].news |= news
    characters[row].notices |= WANTS_ATTENTION
