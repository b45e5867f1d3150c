"""The rows behind a get-up.

What they keep is on the **stage**: the frame of the get-up playback's travel, in metres, with the clip's floor at 0.
So it all stays true when the actor or that travel is moved.
"""

from typing import Annotated

from poseblend.physics.characters.behaviours.base import behaviour_record
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.animation.records import Playbacks
from poseblend.scene.graph.records import Nodes
from poseblend.scene.graph.world import world_frame
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.poses import Frame, chain, frame
from poseblend.scene.maths.vectors import times, vec_at
from poseblend.scene.storage.table import struct

GET_UP_LIMB = struct(
    correction=4,  # What fitting adds to the clip's rotation, in the limb's own frame.
    spin=3,  # How that changed in the last step, in rad/s about the joint's axes.
    climbs=2,  # How far each end of the capsule has got into its climb over a step, from 0 to 1.
    before=4,  # The clip's rotation in the last step, against the parent or the stage,
    ends_before=(2, 3),  # and where it had the capsule's ends on the stage.
    place=3,  # Where its joint was shown on the stage,
    most_speed=float,  # and how fast that may go next. At 0, neither is known.
    # Only for `stored_fade`:
    branch=int,  # The first limb of the arm, leg, neck or tail that it is part of. -1 in the trunk.
    tuck=float,  # Its flex in the crouch, from the middle of its range.
    lying_offset=3,  # Where its joint was when it began to get up.
    swing=3,  # The turn that keeps its branch out of the floor.
)

MOST_CORNERED = 4  # Limbs: the feet and the hands.
CORNERS = struct(
    limb=int,  # Or 0 for none.
    points=(16, 3),  # In that limb's frame.
)

GET_UP = behaviour_record(
    automatic=bool,
    asked=bool,  # It was told to get up, and waits until it has landed.
    due=bool,  # It is to start at the end of this step.
    fitting=bool,  # Its animated pose is being fitted to the level.
    fit_time=float,  # For how long. At 0, what is `before` is not yet known.
    calm_time=float,  # How long it has been down on something, and slow.
    elapsed=float,
    fade_duration=float,  # Of the fade from the lying pose.
    delay=float,  # Seconds for which its clip waits, while the fade brings the limbs into place.
    duration=float,
    release_time=float,  # Seconds of the hand-back that are left.
    playback=int,  # The row of the get-up clip's.
    support=int,  # The row of the body that it lay on, or -1.
    clip_floor=float,  # The height of the clip's floor over its travel, in the actor's space.
    slope=3,  # The turn that lays the stage on the ground.
    stance=3,  # What is left of that once it stands: the pitch of a body on four legs.
    roll=3,  # The turn that the fade gives the hips, about a level axis.
    swivel=float,  # The turn about the ground's normal that it has yet to make, as it starts,
    bank=3,  # and its roll in the middle of that.
    roll_shift=3,  # How far those take the hips.
    shift=3,  # What takes the end of the clip clear of walls and ledges.
    offset=3,  # What fitting adds to the place of the hips,
    lean=4,  # and to their rotation.
    raised=float,  # Metres that it added to their height in the last step.
    hips_before=3,  # The clip's, in the last step.
    corners=(CORNERS, (MOST_CORNERED,)),
    limbs=(GET_UP_LIMB, (MOST_LINKS,)),
    # Only for `stored_fade`:
    unaided=bool,  # It fades into the user's clip, through a crouch.
    upright=4,  # The turn that takes the actor's +Y to the world's.
    floor=float,  # The height that it lay at, after that turn.
)
GetUps = Annotated[Array, GET_UP]

# A limb, while one character is being fitted. Characters use one array of these in turn.
POSED = struct(
    joint=3,  # In the parent's frame.
    rotation=4,  # The clip's, against the parent or the stage.
    clip=7,  # The clip's frame on the stage.
    heights=2,  # Of the capsule's ends over the clip's floor, as they are to be over the ground.
    nearness=2,  # How far each counts as on the floor, from 0 to 1.
    grounds=2,  # The height on the stage at which each would touch the ground, or -inf.
    lift=float,  # How far the ground is over where the clip, carried along, has what is down of it.
    normal=3,  # Of that ground, on the stage, as far as it is down.
    goal=4,  # The correction that it relaxes toward.
    astray=2,  # How far to the side each is from where the clip has it, in heights.
    hurdles=2,  # The same for higher ground that it is heading for.
    axes=4,  # In the world. The next four are about these.
    turn=3,  # What this pass adds, in radians,
    least=3,  # within these bounds.
    most=3,
    compliance=3,  # Radians for a unit of torque.
)
Posed = Annotated[Array, POSED]


@inline
def stage_of(nodes: Nodes, own: Row, character: Row, playbacks: Playbacks) -> Frame:
    """In the world."""
    actor, ((x, y, z), turn) = world_frame(nodes, character.node), frame(playbacks[own.playback].travel)
    return chain(actor, (times((x, y + own.clip_floor, z), vec_at(nodes[character.node].world, 7)), turn))
