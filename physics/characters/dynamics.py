"""A ragdoll's equations of motion, in joint space, so that its limbs cannot stretch.

Between steps it is the limbs' momenta that are kept. Projecting those onto the joints of the new pose takes the
place of Coriolis terms, and can only lose energy, which is why a limp body stays stable at 60 Hz.

The mass matrix is factored as Lᵀ·D·L along the tree. The row of an unknown holds its ancestors, then itself.
"""

import math

from poseblend.physics.articulation.equations import System, Unknowns, append
from poseblend.physics.characters.angles import without_overshoot
from poseblend.physics.characters.records import FALLEN, Links, Ragdolls
from poseblend.scene.kernel import Floats, Ints, Row, inline, kernel
from poseblend.scene.maths.matrices import Mat, mat, solve
from poseblend.scene.maths.poses import chain, frame, put_frame, to_outer
from poseblend.scene.maths.quaternions import put_quat, quat, quat_at, rotate, turned, unrotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    dot,
    put,
    put_at,
    scaled,
    sub,
    vec,
    vec_at,
)

_LARGEST_TURN = 0.8  # Radians in one substep. Past this, straight-line predictions of contact fail.


@inline
def spin_momentum(link: Row, limb: Row, spin: Vec) -> Vec:
    axis = rotate(quat_at(limb.frame, 3), vec(link.axis))
    return add_scaled(
        scaled(spin, link.inertia_across), axis, (link.inertia_along - link.inertia_across) * dot(axis, spin)
    )


@inline
def place_limbs(ragdoll: Row, links: Links) -> None:
    """Forward kinematics, from the root's position and each limb's relative rotation."""
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        own = vec(limb.offset) if index else vec(limb.frame), quat(limb.relative)
        put_frame(limb.frame, chain(frame(ragdoll.limbs[link.parent].frame), own) if index else own)
        put(limb.centre, to_outer(frame(limb.frame), vec(link.centre)))


@inline
def spread_velocities(ragdoll: Row, links: Links, speeds: Floats) -> None:
    """From the unknowns to each limb's own velocity."""
    put(ragdoll.root_velocity, vec(speeds))
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        put(limb.speeds, vec_at(speeds, 3 + 3 * index))
        linear, angular = vec(speeds), vec(limb.speeds)
        if index:
            parent = ragdoll.limbs[links[ragdoll.links + index].parent]
            linear = add(vec(parent.linear), cross(vec(parent.angular), sub(vec(limb.frame), vec(parent.centre))))
            angular = add(angular, vec(parent.angular))
        put(limb.linear, add(linear, cross(angular, sub(vec(limb.centre), vec(limb.frame)))))
        put(limb.angular, angular)


@inline
def weigh_limb(out: Floats, link: Row, limb: Row, origin: Vec, extra_mass: float, extra_inertia: float) -> None:
    """Write mass, first moment and inertia about `origin` into 13 numbers."""
    mass, arm = link.mass + extra_mass, sub(vec(limb.centre), origin)
    axis, gap = rotate(quat_at(limb.frame, 3), vec(link.axis)), link.inertia_along - link.inertia_across
    out[0] = mass
    put_at(out, 1, scaled(arm, mass))
    for column in range(3):
        put_at(out, 4 + 3 * column, add_scaled(scaled(axis, gap * axis[column]), arm, -mass * arm[column]))
        out[4 + 4 * column] += link.inertia_across + extra_inertia + mass * dot(arm, arm)


@inline
def sum_subtrees(ragdoll: Row, links: Links, layer: int) -> None:
    for index in range(ragdoll.count - 1, 0, -1):
        own, parent = ragdoll.limbs[index].subtree, ragdoll.limbs[links[ragdoll.links + index].parent].subtree
        for part in range(13):
            parent[layer, part] += own[layer, part]


@inline
def fill_mass_matrix(ragdoll: Row, links: Links, matrix: Floats) -> None:
    """From each limb's mass properties in the first layer of `subtree`."""
    sum_subtrees(ragdoll, links, 0)
    origin, width = vec(ragdoll.limbs[0].frame), ragdoll.width
    for axis in range(3):
        put_at(matrix, axis * width, ZERO)
        matrix[axis * width + axis] = ragdoll.limbs[0].subtree[0, 0]
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        sums, anchor = limb.subtree[0], sub(vec(limb.frame), origin)
        for axis in range(3):
            spin = (X_AXIS, Y_AXIS, Z_AXIS)[axis]
            slide, row = cross(anchor, spin), (3 + 3 * index + axis) * width
            linear = add(scaled(slide, sums[0]), cross(spin, vec_at(sums, 1)))
            angular = add(vec_at(sums, 4 + 3 * axis), cross(vec_at(sums, 1), slide))
            put_at(matrix, row, linear)
            above = index
            while above >= 0:
                link = links[ragdoll.links + above]
                put_at(
                    matrix,
                    row + link.width - 3,
                    sub(angular, cross(sub(vec(ragdoll.limbs[above].frame), origin), linear)),
                )
                above = link.parent


@inline
def _lineage(ragdoll: Row, links: Links, unknown: int) -> tuple[Ints, int]:
    """The unknowns above one, and how many they are."""
    if unknown < 3:
        return links[ragdoll.links].unknowns, unknown
    link = links[ragdoll.links + unknown // 3 - 1]
    return link.unknowns, link.width - 3 + unknown % 3


@inline
def factor(ragdoll: Row, links: Links, matrix: Floats) -> None:
    width = ragdoll.width
    for unknown in range(2 + 3 * ragdoll.count, -1, -1):
        above, depth = _lineage(ragdoll, links, unknown)
        row = matrix[unknown * width : unknown * width + depth + 1]
        pivot = 1.0 / row[depth]
        for level in range(depth - 1, -1, -1):
            share, other = row[level] * pivot, matrix[above[level] * width :]
            for column in range(level + 1):
                other[column] -= share * row[column]
            row[level] = share
        row[depth] = math.sqrt(pivot)  # Kept as 1 / √D, which is how it is used.


@inline
def to_speeds(ragdoll: Row, links: Links, matrix: Floats, values: Floats) -> None:
    """From the solver's scaled velocities to the joints' own, in place."""
    for unknown in range(3 + 3 * ragdoll.count):
        above, depth = _lineage(ragdoll, links, unknown)
        row = matrix[unknown * ragdoll.width :]
        value = values[unknown] * row[depth]
        for level in range(depth):
            value -= row[level] * values[above[level]]
        values[unknown] = value


@inline
def solve_speeds(ragdoll: Row, links: Links, matrix: Floats, values: Floats) -> None:
    """From momenta to the joints' velocities, in place."""
    for unknown in range(2 + 3 * ragdoll.count, -1, -1):
        above, depth = _lineage(ragdoll, links, unknown)
        row, value = matrix[unknown * ragdoll.width :], values[unknown]
        for level in range(depth):
            values[above[level]] -= row[level] * value
        values[unknown] = value * row[depth]
    to_speeds(ragdoll, links, matrix, values)


@inline
def load_ragdoll(unknowns: Unknowns, ragdoll: Row, links: Links, factors: Floats) -> None:
    """Factor the bare mass matrix, and give the solver the velocities that the muscles left in `scratch`."""
    matrix, speeds = factors[ragdoll.factor :], ragdoll.scratch
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        weigh_limb(limb.subtree[0], links[ragdoll.links + index], limb, vec(ragdoll.limbs[0].frame), 0.0, 0.0)
    fill_mass_matrix(ragdoll, links, matrix)
    factor(ragdoll, links, matrix)
    for index in range(3 + 3 * ragdoll.count):
        above, depth = _lineage(ragdoll, links, index)
        row, value = matrix[index * ragdoll.width :], speeds[index]
        for level in range(depth):
            value += row[level] * speeds[above[level]]
        unknown = unknowns[ragdoll.slot + index]
        unknown.speed, unknown.push, unknown.island, unknown.first = value / row[depth], 0.0, ragdoll.slot, -1


@inline
def append_scratch(system: System, equation: Row, ragdoll: Row, link: Row, factors: Floats) -> None:
    """Add the direction that `scratch` holds over the unknowns above `link`."""
    values, above = ragdoll.scratch, link.unknowns
    for depth in range(link.width - 1, -1, -1):
        row, value = factors[ragdoll.factor + above[depth] * ragdoll.width :], values[depth]
        for level in range(depth):
            values[level] -= row[level] * value
        values[depth] = value * row[depth]
    for depth in range(link.width):
        append(system, equation, ragdoll.slot + above[depth], values[depth])


@inline
def append_limb(
    system: System, equation: Row, ragdoll: Row, links: Links, factors: Floats, index: int, point: Vec, direction: Vec
) -> None:
    """Add the speed of a limb's point along `direction`. A resting ragdoll does not yield."""
    if ragdoll.resting:
        return
    put(ragdoll.scratch, direction)
    above = index
    while above >= 0:
        link = links[ragdoll.links + above]
        put_at(ragdoll.scratch, link.width - 3, cross(sub(point, vec(ragdoll.limbs[above].frame)), direction))
        above = link.parent
    append_scratch(system, equation, ragdoll, links[ragdoll.links + index], factors)


@inline
def momenta(ragdoll: Row, links: Links) -> tuple[Vec, Vec, Vec]:
    """The centre of mass, its velocity, and the angular momentum about it."""
    centre, velocity, angular = ZERO, ZERO, ZERO
    for index in range(ragdoll.count):
        share, limb = links[ragdoll.links + index].mass / ragdoll.mass, ragdoll.limbs[index]
        centre, velocity = add_scaled(centre, vec(limb.centre), share), add_scaled(velocity, vec(limb.linear), share)
    for index in range(ragdoll.count):
        link, limb = links[ragdoll.links + index], ragdoll.limbs[index]
        orbit = cross(sub(vec(limb.centre), centre), sub(vec(limb.linear), velocity))
        angular = add(add_scaled(angular, orbit, link.mass), spin_momentum(link, limb, vec(limb.angular)))
    return centre, velocity, angular


@inline
def whole_inertia(ragdoll: Row, links: Links, centre: Vec) -> Mat:
    for index in range(ragdoll.count):
        weigh_limb(
            ragdoll.limbs[index].subtree[0], links[ragdoll.links + index], ragdoll.limbs[index], centre, 0.0, 0.0
        )
    sum_subtrees(ragdoll, links, 0)
    return mat(ragdoll.limbs[0].subtree[0, 4:])


@inline
def add_whole_spin(ragdoll: Row, centre: Vec, spin: Vec) -> None:
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        put(limb.linear, add(vec(limb.linear), cross(spin, sub(vec(limb.centre), centre))))
        put(limb.angular, add(vec(limb.angular), spin))


@inline
def _integrate(ragdoll: Row, links: Links, values: Floats, dt: float) -> None:
    """Move the root and turn the joints. The limbs' frames are not yet placed."""
    root = ragdoll.limbs[0]
    for index in range(ragdoll.count):
        limb, turn = ragdoll.limbs[index], capped(scaled(vec_at(values, 3 + 3 * index), dt), _LARGEST_TURN)
        if index:
            turn = unrotate(quat_at(ragdoll.limbs[links[ragdoll.links + index].parent].frame, 3), turn)
        relative = turned(quat(limb.relative), turn)
        if index and ragdoll.state == FALLEN and dot(turn, turn) > 0.002:
            relative = without_overshoot(links[ragdoll.links + index], quat(limb.relative), relative)
        put_quat(limb.relative, relative)
    put(root.frame, add_scaled(vec(root.frame), vec(values), dt))


@kernel
def advance_ragdolls(
    unknowns: Unknowns, ragdolls: Ragdolls, moving: Ints, links: Links, factors: Floats, dt: float
) -> None:
    for row in moving:
        ragdoll = ragdolls[row]
        matrix, values, count = factors[ragdoll.factor :], ragdoll.scratch, 3 + 3 * ragdoll.count
        for index in range(count):
            values[index] = unknowns[ragdoll.slot + index].speed + unknowns[ragdoll.slot + index].push
        to_speeds(ragdoll, links, matrix, values)
        spread_velocities(ragdoll, links, values)
        centre, velocity, _ = momenta(ragdoll, links)
        arrival = add_scaled(centre, velocity, dt)
        for index in range(count):
            unknown = unknowns[ragdoll.slot + index]
            values[index], unknown.push = unknown.speed, values[index]
        to_speeds(ragdoll, links, matrix, values)
        spread_velocities(ragdoll, links, values)
        angular = momenta(ragdoll, links)[2]
        for index in range(count):
            values[index] = unknowns[ragdoll.slot + index].push
        _integrate(ragdoll, links, values, dt)
        place_limbs(ragdoll, links)
        if ragdoll.pinned == 0.0:  # Turning by whole angles strays from the momenta, so put them right.
            centre = momenta(ragdoll, links)[0]
            put(ragdoll.limbs[0].frame, add(vec(ragdoll.limbs[0].frame), sub(arrival, centre)))
            place_limbs(ragdoll, links)
            lost = sub(angular, momenta(ragdoll, links)[2])
            add_whole_spin(ragdoll, arrival, solve(whole_inertia(ragdoll, links, arrival), lost))


@inline
def cap_whole_spin(ragdoll: Row, links: Links, most: float) -> None:
    """Slow a tumble without changing the velocity of the centre of mass."""
    centre, _, angular = momenta(ragdoll, links)
    spin = solve(whole_inertia(ragdoll, links, centre), angular)
    if dot(spin, spin) > most * most:
        add_whole_spin(ragdoll, centre, sub(capped(spin, most), spin))
