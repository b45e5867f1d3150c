"""The row behind a constraint."""

from typing import Annotated

import numpy as np

from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.vectors import progress, smoothstep
from poseblend.scene.storage.table import record

FOLLOW, LOOK_AT, TWO_BONE, CHAIN = range(4)
LONGEST_CHAIN = 33

CONSTRAINT_ROW = record(
    rotate=bool,
    has_pole=bool,
    started=bool,
    limited=bool,  # It is a look-at on a humanoid's head, neck or back.
    has_neutral=bool,  # Its ranges count from `neutral`, and not from the pose under it.
    swings=bool,  # Its yaw is not that of its goal.
    node=int,
    kind=int,
    source=int,
    pole_source=int,
    seen_jumps=int,  # The source's. When it jumps, so does what depends on it.
    point=3,  # For `follow`, the offset.
    pole=3,
    up=3,
    forward=3,
    top=3,  # The node's own axis that stays nearest to `up`.
    ranges=3,  # Radians of yaw, pitch and roll, to either side.
    neutral=4,
    yaw=float,
    swing_speed=float,  # rad/s
    turn=4,  # For `follow`, applied last.
    bend=3,  # The way that a limb last bent, in its root's frame. A straight limb bends that way again.
    weight=float,
    weight_from=float,
    fade_time=float,
    fade_duration=float,
    count=int,
    middle=int,
    chain=(np.int64, (LONGEST_CHAIN,)),  # From the root of the limb down to `node`.
    under=(LONGEST_CHAIN, 7),  # The local frames that those would have without it,
    written=(LONGEST_CHAIN, 7),  # and that it last left them with. If one still has that, nothing else has moved it.
)
ConstraintRows = Annotated[Array, CONSTRAINT_ROW]


@inline
def weight_now(constraint: Row) -> float:
    share = smoothstep(progress(constraint["fade_time"], constraint["fade_duration"]))
    return float((1.0 - share) * constraint["weight_from"] + share * constraint["weight"])
