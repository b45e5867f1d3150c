"""What a character keeps while it protects itself."""

from typing import Annotated

from poseblend.physics.characters.behaviours.anatomy import ANATOMY
from poseblend.physics.characters.behaviours.base import behaviour_record
from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import struct

# Where a joint's muscles take it, against its parent: at the start of this step, and how that moves in it.
TARGET = struct(rotation=4, spin=3)

PROTECT = behaviour_record(
    by_reflex=bool,  # It protects itself whenever it is knocked down.
    protecting=bool,
    seen_changes=int,
    lead=int,  # The side whose leg goes out first: 1 for the left, and -1 for the right.
    # These are in the seconds of a person's size.
    age=float,  # Since it began to fall.
    air_time=float,  # Since it last touched anything.
    touch_time=float,  # For which it has touched something, in all.
    down_time=float,  # For which it has been down. Falling on winds that back.
    anatomy=ANATOMY,
    targets=(TARGET, (MOST_LINKS,)),
)
Protecting = Annotated[Array, PROTECT]
