"""One substep of everything that is jointed."""

from poseblend.physics.articulation.contacts import add_contact
from poseblend.physics.articulation.equations import (
    Entries,
    Equations,
    System,
    Tallies,
    Unknowns,
    add_impulse,
    find_islands,
    relax,
)
from poseblend.physics.articulation.jacobians import load_ragdoll
from poseblend.physics.articulation.joints import add_joint, measure_joint
from poseblend.physics.articulation.limits import add_limits
from poseblend.physics.articulation.records import Links, Motors, Ragdolls, Touches
from poseblend.physics.articulation.rigid import load_body, store_body
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.records import Joints
from poseblend.scene.kernel import Floats, Ints, kernel
from poseblend.scene.maths.vectors import scaled, vec


@kernel
def assemble(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    tallies: Tallies,
    bodies: Bodies,
    yielding: Ints,
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    motors: Motors,
    factors: Floats,
    joints: Joints,
    touches: Touches,
    gravity: Floats,
    dt: float,
    step: float,
) -> None:
    system = System(equations, entries, unknowns, tallies[0])
    system.tally.equations = system.tally.entries = 0
    for row in yielding:
        load_body(unknowns, bodies[row], scaled(vec(gravity), dt))
    for row in range(len(joints)):
        if joints[row].alive:
            add_joint(system, bodies, joints[row], dt)
    for row in moving:
        load_ragdoll(unknowns, ragdolls[row], links, factors)
        add_limits(system, ragdolls[row], links, motors, factors, dt, step)
    for index in range(len(touches)):
        add_contact(system, bodies, ragdolls, links, factors, touches[index], dt)


@kernel
def solve(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    tallies: Tallies,
    bodies: Bodies,
    yielding: Ints,
    joints: Joints,
    touches: Touches,
    gravity: Floats,
    dt: float,
    iterations: int,
) -> bool:
    """Gives whether a joint broke."""
    system = System(equations, entries, unknowns, tallies[0])
    find_islands(system)
    broke, unsettled = False, True
    while unsettled:  # What a broken joint held goes on as if it had not been there.
        relax(system, iterations, False)
        unsettled = False
        for row in range(len(joints)):
            if joints[row].alive and measure_joint(system, bodies, joints[row], dt):
                broke = unsettled = True
    relax(system, iterations, True)
    for index in range(len(touches)):
        touches[index].impulse = equations[touches[index].equation].impulse if touches[index].equation >= 0 else 0.0
    for index in range(system.tally.equations):
        if equations[index].is_support:
            add_impulse(system, equations[index], -equations[index].impulse)
    for row in yielding:
        store_body(unknowns, bodies[row], scaled(vec(gravity), dt), dt)
    return broke
