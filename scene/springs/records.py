"""The rows behind springs. A part is a node that an actor's springs turn, or whose motion they need."""

from typing import Annotated

from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import record, struct

TICK = 1 / 60  # Seconds. VRM's drag is per frame, and its models are tuned at this rate.

# One for each actor that has springs. All but `node` follows from its spec.
SPRING_SET = record(
    node=int,
    count=int,  # Of parts.
    parts=int,  # Where each of these starts in its pool.
    states=int,
    shapes=int,
    pairs=int,
    leap=float,  # In the asset's units per second. A part that moves faster was put somewhere else.
)

PART_STATE = record(
    swings=bool,
    started=bool,
    shown=bool,  # Its node holds `written` in place of `animated`.
    node=int,
    seen_jumps=int,
    start=7,  # Its frame in the world without any spring, before this step,
    end=7,  # and after it.
    ticked=7,  # Its frame at the last tick, with the springs above it.
    tip=3,  # In the world, at the last tick,
    move=3,  # and how far that tick moved it.
    slack=3,  # Makes the poses between ticks begin at the last tick's.
    anchor=3,  # For a `Sway`: the animated tip at the last tick,
    weight=3,  # where its weight was,
    weight_move=3,  # and how far that had moved.
    held=float,  # How much of it a ragdoll has.
    share=float,  # How much of its swing shows.
    swing=4,  # In its own axes.
    animated=4,
    written=4,
)

# What never changes of a part, as in `SpringBone`. Other parts are named by their place among the actor's.
PART = struct(
    swings=bool,
    grounded=bool,
    is_center=bool,
    carrier=int,  # The nearest part above it that swings, or -1.
    center=int,
    shapes=(int, (2,)),  # The range of shapes that ride on it,
    pairs=(int, (2,)),  # and of the pairs that its tip is in.
    sole=float,  # The ground is at least this far below it.
    tip=3,
    stiffness=float,
    gravity=3,
    support=3,
    drag=float,
    sways=bool,
    sway=struct(spring=float, damping=float, pull=float),
    least_cosine=float,
    ground_gap=float,
)
SHAPE = struct(kind=int, start=3, end=3)
PAIR = struct(shape=int, gap=float)  # How far from the shape's core a tip stays, or may go.

# Scratch, for the actor whose turn it is: what the springs do to a part, and how it has moved since the last tick.
PLACED = struct(shift=7, drift=7)

SpringSets = Annotated[Array, SPRING_SET]
PartStates = Annotated[Array, PART_STATE]
Parts = Annotated[Array, PART]
Shapes = Annotated[Array, SHAPE]
Pairs = Annotated[Array, PAIR]
Placed = Annotated[Array, PLACED]
