"""One substep of everything that is jointed."""

from poseblend.physics.articulation.contacts import add_contact, note_impulse
from poseblend.physics.articulation.equations import Entries, Equations, Locks, System, Tallies, Unknowns
from poseblend.physics.articulation.iteration import find_islands, relax
from poseblend.physics.articulation.jacobians import load_ragdoll
from poseblend.physics.articulation.joints import Movers, add_joints, measure_joint
from poseblend.physics.articulation.limits import add_limits
from poseblend.physics.articulation.records import Links, Motors, Ragdolls, Touches, Work
from poseblend.physics.articulation.rigid import take_back, take_push, take_velocity
from poseblend.physics.articulation.tension import load_bodies, raise_tension
from poseblend.physics.bodies.feed import wake as wake_body
from poseblend.physics.bodies.records import Bodies
from poseblend.physics.joints.records import Joints
from poseblend.scene.kernel import Floats, Floats2, Ints, kernel
from poseblend.scene.maths.vectors import scaled, vec


@kernel
def assemble_joints(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    ragdolls: Ragdolls,
    links: Links,
    factors: Floats,
    yielding: Ints,
    joints: Joints,
    order: Ints,
    reaches: Ints,
    least_inertias: Floats2,
    gravity: Floats,
    dt: float,
) -> None:
    """Start the equations over, with the bodies that yield and the joints. Loaded ragdolls are in already."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    system.tally.equations = system.tally.entries = 0
    load_bodies(unknowns, bodies, yielding, joints, least_inertias, scaled(vec(gravity), dt), dt)
    add_joints(system, Movers(bodies, ragdolls, links, factors), joints, order, reaches, dt)


@kernel
def assemble_ragdolls(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    work: Work,
    motors: Motors,
    factors: Floats,
    touches: Touches,
    dt: float,
    step: float,
) -> None:
    """Add the ragdolls with their limits, and then all contacts."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    for row in moving:
        if not ragdolls[row].loaded:
            load_ragdoll(unknowns, ragdolls[row], links, work, factors)
        add_limits(system, ragdolls[row], links, motors, factors, dt, step)
    for index in range(len(touches)):
        add_contact(system, bodies, ragdolls, links, factors, touches[index], dt)


@kernel
def solve(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    iterations: int,
    with_speeds: bool,
) -> None:
    """For the speeds, if asked, and for the pushes."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    find_islands(system)
    if with_speeds:
        relax(system, iterations, False)
    relax(system, iterations, True)


@kernel
def measure_joints(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    joints: Joints,
    dt: float,
) -> tuple[bool, bool]:
    """Gives whether a joint broke, and whether one bore more than was allowed for."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    broke = strained = False
    for row in range(len(joints)):
        if joints[row].alive:
            broke |= measure_joint(system, joints[row], dt)
            strained |= raise_tension(bodies, joints[row], joints[row].force, dt)
    return broke, strained


@kernel
def hand_over(
    equations: Equations,
    entries: Entries,
    unknowns: Unknowns,
    locks: Locks,
    lock_factors: Floats,
    tallies: Tallies,
    bodies: Bodies,
    yielding: Ints,
    touches: Touches,
    gravity: Floats,
    dt: float,
) -> None:
    """Give the bodies their velocities, less what pybullet adds itself: gravity, and contacts that it repeats."""
    system = System(equations, entries, unknowns, locks, lock_factors, tallies[0])
    for index in range(len(touches)):
        touch = touches[index]
        note_impulse(system, touch)
        if touch.repeated:
            take_back(unknowns, bodies[touch.body], vec(touch.point), vec(touch.whole_impulse))
            take_back(unknowns, bodies[touch.other_body], vec(touch.point), scaled(vec(touch.whole_impulse), -1.0))
    for row in yielding:
        take_velocity(unknowns, bodies[row], scaled(vec(gravity), dt))
        take_push(unknowns, bodies[row], dt)
        if bodies[row].dirty:
            wake_body(bodies[row])
        bodies[row].slot = -1
