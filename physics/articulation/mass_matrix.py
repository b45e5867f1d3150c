"""A ragdoll's mass matrix in joint space, by the composite rigid body algorithm, and its factors M = Lᵀ·D·L.

Only an unknown's ancestors in the tree couple to it, and factoring from the leaves up keeps it so. A row is stored as
the entries for those ancestors, from the root down, and then its own. Rows are `ragdoll.width` apart.
"""

import math

from poseblend.physics.articulation.records import Links, Work
from poseblend.scene.kernel import Floats, Ints, Row, inline
from poseblend.scene.lanes import lanes_at, put_lanes_at
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.matrices import Mat, mat
from poseblend.scene.maths.quaternions import quat_at, rotate
from poseblend.scene.maths.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    put,
    put_at,
    scaled,
    sub,
    vec,
    vec_at,
)


@inline
def rows_of_joint(start: int, width: int, unknown: int) -> tuple[int, int, int]:
    """Where the rows of an unknown and of the next two start."""
    first = start + unknown * width
    return offset(first), offset(first + width), offset(first + 2 * width)


@inline
def weigh_limb(link: Row, limb: Row, origin: Vec, extra_mass: float, extra_inertia: float, out: Row) -> None:
    """Start a limb's composite with its own mass, first moment and inertia about `origin`."""
    mass, arm = link.mass + extra_mass, sub(vec(limb.centre), origin)
    axis, axial = rotate(quat_at(limb.frame, 3), vec(link.axis)), link.inertia_along - link.inertia_across
    out.mass = mass
    put(out.moment, scaled(arm, mass))
    for column in range(3):  # The capsule's own inertia, moved by the parallel axis theorem.
        put_at(out.inertia, 3 * column, add_scaled(scaled(axis, axial * axis[column]), arm, -mass * arm[column]))
        out.inertia[4 * column] += link.inertia_across + extra_inertia + mass * dot(arm, arm)


@inline
def weigh_limbs(ragdoll: Row, links: Links, work: Work, origin: Vec) -> None:
    for index in range(ragdoll.count):
        weigh_limb(links[ragdoll.links + index], ragdoll.limbs[index], origin, 0.0, 0.0, work[index].composite)


@inline
def _sum_composites(ragdoll: Row, links: Links, work: Work) -> None:
    for index in range(ragdoll.count - 1, 0, -1):
        own = work[index].composite
        parent = work[links[ragdoll.links + index].parent].composite
        parent.mass += own.mass
        put(parent.moment, add(vec(parent.moment), vec(own.moment)))
        for part in range(9):
            parent.inertia[part] += own.inertia[part]


@inline
def whole_inertia(ragdoll: Row, links: Links, work: Work, centre: Vec) -> Mat:
    weigh_limbs(ragdoll, links, work, centre)
    _sum_composites(ragdoll, links, work)
    return mat(work[0].composite.inertia)


@inline
def fill_mass_matrix(ragdoll: Row, links: Links, work: Work, matrix: Floats) -> None:
    """From limbs that were weighed about the root's origin.

    A row is the momentum that a unit of its unknown gives all below its joint, as each joint above sees that.
    """
    _sum_composites(ragdoll, links, work)
    origin, width = vec(ragdoll.limbs[0].frame), ragdoll.width
    for axis in range(3):
        put_at(matrix, axis * width, ZERO)
        matrix[axis * width + axis] = work[0].composite.mass
    for index in range(ragdoll.count):
        limb = ragdoll.limbs[index]
        below, anchor = work[index].composite, sub(vec(limb.frame), origin)
        for axis in range(3):
            spin = (X_AXIS, Y_AXIS, Z_AXIS)[axis]
            origin_velocity, row = cross(anchor, spin), (3 + 3 * index + axis) * width
            linear = add(scaled(origin_velocity, below.mass), cross(spin, vec(below.moment)))
            angular = add(vec_at(below.inertia, 3 * axis), cross(vec(below.moment), origin_velocity))
            put_at(matrix, row, linear)
            above = index
            while above >= 0:
                link, joint = links[ragdoll.links + above], sub(vec(ragdoll.limbs[above].frame), origin)
                put_at(matrix, row + link.width - 3, sub(angular, cross(joint, linear)))
                above = link.parent


@inline
def add_to_joint(ragdoll: Row, link: Row, index: int, matrix: Floats, inertia: float) -> None:
    """Add to the diagonal, under the three unknowns of a limb's joint."""
    for axis in range(3):
        matrix[(3 + 3 * index + axis) * ragdoll.width + link.width - 3 + axis] += inertia


@inline
def _lineage(ragdoll: Row, links: Links, unknown: int) -> tuple[Ints, int]:
    """The unknowns above one, and how many they are."""
    if unknown < 3:
        return links[ragdoll.links].unknowns, unknown
    link = links[ragdoll.links + unknown // 3 - 1]
    return link.unknowns, link.width - 3 + unknown % 3


@inline
def factor(ragdoll: Row, links: Links, matrix: Floats) -> None:
    """In place: L takes the ancestors' entries, and 1 / √D the diagonal."""
    width = ragdoll.width
    for unknown in range(2 + 3 * ragdoll.count, -1, -1):
        above, depth = _lineage(ragdoll, links, unknown)
        row = offset(unknown * width)
        pivot = 1.0 / matrix[row + offset(depth)]
        for level in range(depth - 1, depth - depth % 3 - 1, -1):  # The others of its own joint.
            share, other = matrix[row + offset(level)] * pivot, offset(above[level] * width)
            for column in range(level + 1):
                matrix[other + column] -= share * matrix[row + column]
            matrix[row + offset(level)] = share
        for joint in range(depth // 3 - 1, -1, -1):
            at = offset(3 * joint)
            (x_row, y_row, z_row), own = rows_of_joint(0, width, above[at]), vec_at(matrix, row + at)
            x, y, z = scaled(own, pivot)
            for column in range(0, at + 3, 4):  # Spare lanes fall past the ends of those rows, where nothing is kept.
                values = lanes_at(matrix, row + column, 4)
                put_lanes_at(matrix, x_row + column, lanes_at(matrix, x_row + column, 4) - values * x)
                put_lanes_at(matrix, y_row + column, lanes_at(matrix, y_row + column, 4) - values * y)
                put_lanes_at(matrix, z_row + column, lanes_at(matrix, z_row + column, 4) - values * z)
            put_at(matrix, row + at, (x, y, z))
        matrix[row + offset(depth)] = math.sqrt(pivot)


@inline
def to_speeds(ragdoll: Row, links: Links, matrix: Floats, values: Floats) -> None:
    """v = L⁻¹·D^-½·u: from the solver's scaled velocities to the joints' own, in place."""
    for joint in range(1 + ragdoll.count):
        above, depth = _lineage(ragdoll, links, 3 * joint)
        x_row, y_row, z_row = rows_of_joint(0, ragdoll.width, 3 * joint)
        own, (x, y, z) = offset(depth), vec_at(values, 3 * joint)
        x, y, z = x * matrix[x_row + own], y * matrix[y_row + own + 1], z * matrix[z_row + own + 2]
        for level in range(own):
            speed = values[offset(above[level])]
            x -= matrix[x_row + level] * speed
            y -= matrix[y_row + level] * speed
            z -= matrix[z_row + level] * speed
        y -= matrix[y_row + own] * x
        put_at(values, 3 * joint, (x, y, z - matrix[z_row + own] * x - matrix[z_row + own + 1] * y))


@inline
def solve_speeds(ragdoll: Row, links: Links, matrix: Floats, values: Floats) -> None:
    """v = M⁻¹·p: from momenta to the joints' velocities, in place."""
    for unknown in range(2 + 3 * ragdoll.count, -1, -1):
        above, depth = _lineage(ragdoll, links, unknown)
        row, value = offset(unknown * ragdoll.width), values[unknown]
        for level in range(depth):
            values[offset(above[level])] -= matrix[row + level] * value
        values[unknown] = value * matrix[row + depth]
    to_speeds(ragdoll, links, matrix, values)


@inline
def scaled_speed(ragdoll: Row, links: Links, matrix: Floats, speeds: Floats, unknown: int) -> float:
    """One entry of u = D^½·L·v, which is the inverse of `to_speeds`."""
    above, depth = _lineage(ragdoll, links, unknown)
    row, value = offset(unknown * ragdoll.width), speeds[unknown]
    for level in range(depth):
        value += matrix[row + level] * speeds[offset(above[level])]
    return float(value / matrix[row + depth])
