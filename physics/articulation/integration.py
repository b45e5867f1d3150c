"""Moving a ragdoll on by its solved velocities.

Between substeps it is the limbs' momenta that are kept. Projecting those onto the joints of the new pose takes the
place of Coriolis terms, and can only lose energy, which is why a limp body stays stable at 60 Hz.
"""

from poseblend.physics.articulation.equations import Unknowns
from poseblend.physics.articulation.kinematics import (
    add_whole_spin,
    angular_momentum,
    centre_of_mass,
    place_limbs,
    spread_velocities,
)
from poseblend.physics.articulation.mass_matrix import to_speeds, whole_inertia
from poseblend.physics.articulation.records import Links, Ragdolls, Work
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.matrices import solve
from poseblend.scene.maths.quaternions import put_quat, quat, quat_at, turned, unrotate
from poseblend.scene.maths.vectors import add, add_scaled, capped, put, put_at, scaled, sub, vec, vec_at

_LARGEST_TURN = 0.8  # Radians in one substep. Past this, straight-line predictions of contact fail.


@inline
def move_joints(ragdoll: Row, links: Links, speeds: Floats, dt: float) -> None:
    """Move the root and turn the joints. The limbs' frames are not yet placed."""
    root = ragdoll.limbs[0]
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        turn = capped(scaled(vec_at(speeds, 3 + 3 * index), dt), _LARGEST_TURN)
        if index:
            turn = unrotate(quat_at(ragdoll.limbs[link.parent].frame, 3), turn)
        put_quat(limb.relative, turned(quat(limb.relative), turn))
    put(root.frame, add_scaled(vec(root.frame), vec(speeds), dt))


@inline
def take_speeds(unknowns: Unknowns, ragdoll: Row, links: Links, matrix: Floats, push_share: float) -> None:
    """Leave the joints' velocities in `values`, with or without the push out of overlaps."""
    for joint in range(1 + ragdoll.count):
        unknown = unknowns[ragdoll.first_unknown + joint]
        put_at(ragdoll.values, 3 * joint, add_scaled(vec(unknown.speed), vec(unknown.push), push_share))
    to_speeds(ragdoll, links, matrix, ragdoll.values)
    spread_velocities(ragdoll, links, ragdoll.values)


@kernel
def advance_ragdolls(
    unknowns: Unknowns,
    ragdolls: Ragdolls,
    moving: Ints,
    links: Links,
    work: Work,
    factors: Floats,
    pushed: Floats,
    dt: float,
) -> None:
    """Positions move with the push, and velocities are kept without it. `pushed` is scratch."""
    for row in moving:
        ragdoll = ragdolls[row]
        matrix, root = factors[ragdoll.first_factor :], ragdoll.limbs[0]
        take_speeds(unknowns, ragdoll, links, matrix, 1.0)
        centre, velocity = centre_of_mass(ragdoll, links)
        arrival = add_scaled(centre, velocity, dt)
        for index in range(3 + 3 * ragdoll.count):
            pushed[index] = ragdoll.values[index]
        take_speeds(unknowns, ragdoll, links, matrix, 0.0)
        angular = angular_momentum(ragdoll, links)
        move_joints(ragdoll, links, pushed, dt)
        place_limbs(ragdoll, links)
        if not ragdoll.pinned:  # Turning by whole angles strays from the momenta, so put them right.
            put(root.frame, add(vec(root.frame), sub(arrival, centre_of_mass(ragdoll, links)[0])))
            place_limbs(ragdoll, links)
            lost = sub(angular, angular_momentum(ragdoll, links))
            add_whole_spin(ragdoll, arrival, solve(whole_inertia(ragdoll, links, work, arrival), lost))
