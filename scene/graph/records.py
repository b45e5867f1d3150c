"""The rows behind nodes."""

from typing import Annotated

import numpy as np

from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import in_whole_lines, offset_of, record

# In the order of `AUTHORITIES`.
MANUAL, ANIMATION, KINEMATIC, PHYSICS, BLENDED, CONSTRAINT, NETWORK = range(7)

ARC_SLOTS = 16  # How many crossfades can turn one node at a time.

# A crowd's nodes outgrow the processor's cache, so each job's fields are together, in as few of its lines as can be.
NODE = in_whole_lines(
    record(
        # What reading and writing its local pose need.
        authority=np.uint8,
        in_ragdoll=bool,  # Its ragdoll blends it, and takes its target from `local`.
        plain=bool,  # Only if it is unscaled and uncovered, and has no intent. Its first line then says all the rest.
        parent=np.int32,
        local=10,
        intent=np.int32,
        covered=np.float32,  # How much of a ragdoll's bone an exclusive layer has, such as getting up.
        version=int,
        moved_at=int,  # The tick of its last change,
        previous=10,  # and its local pose before that tick.
        # What keeping its world pose needs.
        skewed=bool,  # `world` does not say it all, and `basis` does.
        below=np.int32,  # Scratch: the way back down from a walk to the root.
        jumps=np.int32,  # Counts moves that carry no velocity: teleports, loop wraps and the like.
        world_jumps=np.int32,  # The sum of `jumps` from the root down.
        seen_version=int,
        world_version=int,
        seen_parent_version=int,
        world=10,
        # What few steps need.
        basis=9,
        arcs=(np.uint8, (ARC_SLOTS,)),  # Which way round each crossfade that is under way is turning it.
        depth=np.int32,
        dropped=np.uint8,  # A bit for each writer that was refused,
        reported=np.uint8,  # and for each of those that has had its event.
    )
)

# What owners want of a node, as opposed to what it shows: its pose target, and a fade between owners.
INTENT = record(
    has_target=bool,
    seeded=bool,  # The history was reset since the last step.
    node=int,
    version=int,
    target=10,
    previous=10,
    used=10,  # The target as the last step used it.
    glide_from=10,
    glide_to=10,
    glide_time=float,
    glide_duration=float,
    fade_from=10,
    fade_to=10,  # What the new owner last wrote.
    fade_time=float,
    fade_duration=float,
)

# Where parts of a node's row start, in bytes.
PREVIOUS_AT, WORLD_AT, SELDOM_AT = (offset_of(NODE, name) for name in ("previous", "skewed", "basis"))
ROWS_AHEAD = 40  # A kernel that goes through nodes in order prefetches the one that is this far on.

Nodes = Annotated[Array, NODE]
Intents = Annotated[Array, INTENT]
