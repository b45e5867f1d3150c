"""Ragdolls as unknowns of the equations, and the directions along which their limbs move."""

from poseblend.physics.articulation.equations import System, Unknowns, load_unknown, put_padded
from poseblend.physics.articulation.mass_matrix import (
    factor,
    fill_mass_matrix,
    rows_of_joint,
    scaled_speed,
    weigh_limbs,
)
from poseblend.physics.articulation.records import Links, Work
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.lanes import lanes_at, put_lanes_at
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import ZERO, Vec, add, cross, put, sub, times, vec


@inline
def load_ragdoll(unknowns: Unknowns, ragdoll: Row, links: Links, work: Work, factors: Floats) -> None:
    """Factor the bare mass matrix, and give the solver the velocities that the motors left in `driven`."""
    matrix = factors[ragdoll.first_factor :]
    weigh_limbs(ragdoll, links, work, vec(ragdoll.limbs[0].frame))
    fill_mass_matrix(ragdoll, links, work, matrix)
    factor(ragdoll, links, matrix)
    load_speeds(unknowns, ragdoll, links, matrix, ragdoll.driven)


@inline
def load_speeds(unknowns: Unknowns, ragdoll: Row, links: Links, matrix: Floats, speeds: Floats) -> None:
    for joint in range(1 + ragdoll.count):
        x = scaled_speed(ragdoll, links, matrix, speeds, 3 * joint)
        y = scaled_speed(ragdoll, links, matrix, speeds, 3 * joint + 1)
        z = scaled_speed(ragdoll, links, matrix, speeds, 3 * joint + 2)
        load_unknown(unknowns[ragdoll.first_unknown + joint], (x, y, z), ragdoll.first_unknown)


@inline
def append_jacobian(system: System, equation: Row, ragdoll: Row, link: Row, factors: Floats) -> None:
    """Add D^-½·L⁻ᵀ·Jᵀ, for the row J over the unknowns above `link`, which the next entries hold."""
    entries, start = system.entries, equation.end
    for joint in range(link.width // 3 - 1, -1, -1):
        depth, entry = offset(3 * joint), entries[offset(start + joint)]
        unknown, (x, y, z) = offset(link.unknowns[depth]), vec(entry.value)
        x_row, y_row, z_row = rows_of_joint(ragdoll.first_factor, ragdoll.width, unknown)
        y -= factors[z_row + depth + 1] * z
        x = x - factors[z_row + depth] * z - factors[y_row + depth] * y
        for above in range(joint):  # The spare lane takes in a neighbour, and is cleared in that joint's turn.
            value, at = entries[offset(start + above)].value, 3 * above
            rest = lanes_at(value, 0, 4) - lanes_at(factors, z_row + at, 4) * z - lanes_at(factors, y_row + at, 4) * y
            put_lanes_at(value, 0, rest - lanes_at(factors, x_row + at, 4) * x)
        entry.index = ragdoll.first_unknown + unknown // 3
        scale = factors[x_row + depth], factors[y_row + depth + 1], factors[z_row + depth + 2]
        put_padded(entry.value, times((x, y, z), scale))
    system.tally.entries = equation.end = start + link.width // 3


@inline
def append_limb(
    system: System,
    equation: Row,
    ragdoll: Row,
    links: Links,
    factors: Floats,
    index: int,
    point: Vec,
    direction: Vec,
    axis: Vec,
) -> None:
    """Add a point's speed along `direction` and the spin about `axis`. A resting ragdoll does not yield."""
    if ragdoll.resting:
        return
    row = system.entries[equation.end :]
    put_padded(row[0].value, direction)
    above = index
    while above >= 0:
        link = links[ragdoll.links + above]
        lever = add(cross(sub(point, vec(ragdoll.limbs[above].frame)), direction), axis)
        put_padded(row[offset(link.width) // 3 - 1].value, lever)
        above = link.parent
    append_jacobian(system, equation, ragdoll, links[ragdoll.links + index], factors)


@inline
def merge_trunk(system: System, equation: Row, split: int) -> None:
    """Two limbs of one ragdoll share the unknowns of a trunk. The second limb's entries start at `split`."""
    for shared in range(min(split - equation.start, equation.end - split)):
        own, other = system.entries[equation.start + shared], system.entries[split + shared]
        if own.index != other.index:
            break
        put(own.value, add(vec(own.value), vec(other.value)))
        put(other.value, ZERO)
