"""The row behind a character, in parts by job. Its ragdoll and each behaviour have the same row of their own tables."""

from typing import Annotated

from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import offset_of, record, struct

CONTROLS = ("physics_weight", "strength", "pin")
WEIGHT, STRENGTH, PIN = range(3)

# Whether it needs simulating. This is all that an undisturbed character's step reads.
ACTIVATION = struct(
    in_solver=bool,
    located=bool,  # `place` is that of the last step.
    steered=bool,  # It has a controller.
    hips=int,  # The row of the root limb's node.
    place=3,  # Of the hips, as shown,
    velocity=3,  # and how that moves.
    place_jumps=int,
    reach=float,  # How far from the hips any capsule can get.
    near_time=float,  # It stays in the solver for this long, because something is about to touch it.
)

# How much of the simulation shows.
OUTPUT = struct(
    shows=bool,  # The user has given some bone a physics weight.
    fading=bool,  # Some control is fading.
    adopts=bool,  # The simulation is to go on from the pose that is shown.
    blended=bool,  # Its bones hold something other than the animated pose.
    reshaped=bool,  # A behaviour changes the animated pose itself.
    override=float,  # The least physics weight of every bone, while a behaviour has the body.
    load_weight=float,  # The same, while it bears a joint or a force.
)

# What tells a jump of the animated pose from a move.
TRACKING = struct(
    fresh=bool,  # It has just entered the solver, and is to take the animation's velocities.
    seen_jumps=int,
    seen_actor_jumps=int,
)

# What behaviours know of the body, as of the last substep.
SENSES = struct(
    tethered=bool,  # A joint keeps it from getting up.
    dragged=bool,  # A joint or a force is moving it.
    off_balance=bool,  # It is stepping to catch itself, or on its way back into its clip.
    centre=3,  # Of mass,
    velocity=3,  # and its velocity.
    floor=3,  # A point of the last support that does not yield,
    floor_velocity=3,  # and how that moves.
    still_time=float,  # How long it has lain still.
)

# A blow from a contact takes several steps, and is added up for its `hit` event.
IMPACT = struct(
    open=bool,
    other_body=int,  # What struck, as a touch names it.
    other_ragdoll=int,
    age=float,  # Seconds since it began,
    since_report=float,  # and since its last event or its beginning.
    push=float,  # N·s that it added in this step.
    impulse=3,  # Not yet reported.
    reported=3,  # By its last event.
    total=float,  # N·s that its events have reported.
    strongest=float,  # The largest impulse of one touch since the last event,
    limb=int,  # and where that was.
    point=3,
)

# The pose that animation asks of a limb. Behaviours never change it.
ANIMATED_LIMB = struct(
    end=7,  # In the world, at the end of this step,
    end_relative=4,
    start=7,  # and at its start.
    start_relative=4,
    linear=3,
    angular=3,
    linear_change=3,  # How much those two changed in this step.
    angular_change=3,
    local=7,  # The bone's local frame before the blend.
)

# The user's settings for a limb, in the order of `CONTROLS`.
LIMB_CONTROLS = struct(value=3, fade_from=3, fade_to=3, fade_time=3, fade_duration=3)

CHARACTER_LIMB = struct(
    foot=bool,
    loose=bool,  # Its bone does not hang from its parent's bone.
    touching=bool,  # Something pushed on it in the last substep.
    bone=int,  # In the asset.
    node=int,
    shown=7,  # Scratch: its frame in the world, as shown or as it is about to be.
    last_shown=7,  # The same, as last written.
    animated=ANIMATED_LIMB,
    controls=LIMB_CONTROLS,
)

CHARACTER = record(
    reports=bool,  # Its collisions give events.
    node=int,  # The actor's.
    state=int,
    state_changes=int,  # Counts them, so that a behaviour can tell when to start over.
    notices=int,  # A bit for each thing that the end of this step is to report.
    count=int,  # Of limbs.
    height=float,
    activation=ACTIVATION,
    output=OUTPUT,
    tracking=TRACKING,
    senses=SENSES,
    impact=IMPACT,
    limbs=(CHARACTER_LIMB, (MOST_LINKS,)),
)

# A hit, from a command or a contact.
BLOW = struct(
    character=int,
    limb=int,
    speed=float,  # The impulse over the character's mass,
    incoming=float,  # and the part of that which it did not bring on itself by walking into something.
)

TRACKING_AT = offset_of(CHARACTER, "tracking")  # An undisturbed character's step reads no further into its row.

Characters = Annotated[Array, CHARACTER]
Blows = Annotated[Array, BLOW]
