"""The row behind a joint."""

from typing import Annotated

from poseblend.scene.kernel import Array
from poseblend.scene.storage.table import record, struct

KINDS = ("fixed", "ball", "hinge", "slider", "spring")
FIXED, BALL, HINGE, SLIDER, SPRING = range(5)
MOST_EQUATIONS = 7

# An end that is on a limb of a ragdoll. It has a copy of that limb's motion, so a joint is measured without ragdolls.
LIMB_END = struct(
    yields=bool,  # Scratch: its ragdoll is among the unknowns.
    animated=bool,  # Its ragdoll is not being simulated, and it goes where it is shown.
    ragdoll=int,  # -1 if the end is on a body or on the world.
    limb=int,
    node=int,  # Of the bone that was joined,
    limb_node=int,  # and of the bone whose body that goes with.
    following=int,  # Scratch: the next end on its ragdoll, as twice the joint's row plus the side; or -1.
    frame=7,  # Of the limb, in the world.
    linear=3,  # Of that frame's origin.
    angular=3,
    last_frame=7,  # At the start of the last step.
    mass=float,  # Of its whole ragdoll,
    height=float,  # and the length that its margins scale with.
    waking_force=float,  # What the joint bore when the ragdoll was last awake.
)

# A joint measures `second` against `first`. Each end is a frame on a body's node or on a limb, with X along the axis.
JOINT = record(
    limited=bool,
    has_motor=bool,
    has_target=bool,
    broken=bool,
    collide=bool,
    straining=bool,  # Scratch: it fights a contact in this substep, so its force is bounded.
    snagged=bool,  # Its limb cannot follow its other end, so it has opened.
    kind=int,
    first=int,  # A row of bodies, or -1 for the world or a limb.
    second=int,
    first_end=7,
    second_end=7,
    limbs=(LIMB_END, (2,)),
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
    wrenches=6 * MOST_EQUATIONS,  # Scratch: the force and the torque on `second` that each equation stands for.
)
Joints = Annotated[Array, JOINT]
