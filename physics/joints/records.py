"""The row behind a joint."""

from typing import Annotated

from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import record

KINDS = ("fixed", "ball", "hinge", "slider", "spring")
FIXED, BALL, HINGE, SLIDER, SPRING = range(5)
MOST_EQUATIONS = 7

# A joint measures `second` against `first`. Each end is a frame on a body's node, with X along the axis.
JOINT = record(
    limited=bool,
    has_motor=bool,
    has_target=bool,
    broken=bool,
    kind=int,
    first=int,  # A row of bodies, or -1 for the world.
    second=int,
    first_end=7,
    second_end=7,
    low=float,
    high=float,
    motor_speed=float,
    motor_target=float,
    motor_force=float,
    stiffness=float,
    damping=float,
    rest_length=float,
    break_force=float,
    break_torque=float,
    force=float,
    torque=float,
    angle=float,  # Of a hinge, with its whole turns.
    tension=float,  # The force that its bodies' inertias allow for in this substep,
    last_tension=float,  # and in the last.
    impulses=MOST_EQUATIONS,  # The last substep's, which the next starts from.
    equation=int,  # Scratch: its first equation, and how many it has.
    equation_count=int,
    first_lock=int,
)
Joints = Annotated[Array, JOINT]
