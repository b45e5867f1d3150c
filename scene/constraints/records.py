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
    node=int,
    kind=int,
    source=int,
    pole_source=int,
    seen_jumps=int,  # The source's. When it jumps, so does what depends on it.
    point=3,  # For `follow`, the offset.
    pole=3,
    up=3,
    forward=3,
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
