"""The row of an actor that keeps its feet on the ground. Places are in the world."""

from typing import Annotated

from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import offset_of, record, struct

PATH_KNOTS = 13

# Lengths are in the asset's units, as in `Sole`.
LEG = struct(
    loose=bool,  # Its bones do not hang from each other in the file.
    upper=int,
    lower=int,
    foot=int,
    toes=int,  # Or -1.
    turn=4,
    drop=float,
    heel=float,
    ball=float,
    tip=float,
    hinge=float,
    half_width=float,
    toes_turn=4,
)

# Where a foot's base is when it lies flat on something.
FOOTPRINT = struct(
    on_ball=bool,  # Its heel is over an edge.
    support=int,
    place=3,
    yaw=float,
    normal=3,
)

SWING = struct(
    under_way=bool,
    share=float,  # Of its time,
    left=float,  # and the strides until it lands.
    start=3,  # From its goal to where it left the ground.
    planned_at=float,  # The `share` at which its footprint was last chosen.
    climb=float,  # From 1, up a stair, to -1, down one.
    bow=float,  # How far out it goes in mid-swing, to get round the other leg,
    bowed=3,  # and how far that has taken it from its straight way.
    rise=float,  # What its foot's lift grew by in the last step.
    clears=bool,  # There may be edges on its way, so `heights` counts.
    heights=PATH_KNOTS,  # The least that its base may be at, from `planned_at` on.
)

FOOT = struct(
    now=FOOTPRINT,  # As far along its way as it has come.
    goal=FOOTPRINT,
    aside=3,  # How far fitting moved it, to be on one tread.
    room=float,  # Its height over the ground under it.
    lift=float,  # Its height over `now`,
    hover=float,  # and a part of that which dies away, and hides changes of plan.
    overstretch=float,  # How far it was out of its leg's reach, when it was last on the ground.
    pivot_rise=float,  # As it was adopted: how far the slope had what it rolls on over its base.
    seen=3,  # The animated base and yaw in the last step.
    seen_yaw=float,
    thigh=3,  # From hip to knee, in the last step.
    stance=3,  # Its x, z and yaw when it last stood, in the figure's own axes and the asset's units.
    swing=SWING,
)

FOOTING = record(
    has_legs=bool,  # It is a humanoid with knees and feet, and all of those bones are still there.
    whole=bool,  # All of the figure hangs from its hips.
    placed=bool,  # Its feet are where the last step left them.
    adopted=bool,  # They, and `level`, were taken from a pose that something else had made.
    steered=bool,  # It has a controller. Otherwise its clips' travel moves, and its node does not.
    lent=bool,  # A reflex places the figure and its feet for now.
    node=int,
    hips=int,
    spine=int,  # What turns back when the hips turn to walk sideways, or -1.
    group=int,
    mask=int,
    support=int,  # The row of the body that it stands on, or -1.
    facing=float,  # The figure's heading in its file.
    stature=float,  # Its height in the asset's units.
    leg_length=float,  # From hip to sole, in those units.
    scale=float,  # Metres per unit.
    step_height=float,
    level=float,  # The height that the animated pose has its floor at.
    level_speed=float,
    drop=float,  # How far the pelvis is lowered for the legs to reach.
    sway=3,  # How far it is moved to be over feet that have had to stand aside.
    handover=float,  # Seconds until the pose that it was adopted from has faded.
    settling=float,  # Seconds for which that changes only slowly, since it was adopted.
    hips_height=float,  # As shown when it was adopted.
    node_frame=7,  # As last seen,
    node_jumps=int,  # with its count of teleports.
    legs=(LEG, (2,)),
    feet=(FOOT, (2,)),
)
LEGS_AT = offset_of(FOOTING, "legs")
Footings = Annotated[Array, FOOTING]
