"""Ragdolls as unknowns of the equations, and the directions along which their limbs move."""

from poseblend.physics.articulation.equations import System, Unknowns
from poseblend.physics.articulation.mass_matrix import (
    factor,
    fill_mass_matrix,
    rows_of_joint,
    scaled_speed,
    weigh_limbs,
)
from poseblend.physics.articulation.records import Links, Work
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import Vec, add, add_scaled, cross, put, put_at, sub, vec, vec_at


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
    for index in range(3 + 3 * ragdoll.count):
        unknown = unknowns[ragdoll.first_unknown + index]
        unknown.speed = scaled_speed(ragdoll, links, matrix, speeds, index)
        unknown.push, unknown.island, unknown.first = 0.0, ragdoll.first_unknown, -1


@inline
def append_jacobian(system: System, equation: Row, ragdoll: Row, link: Row, factors: Floats) -> None:
    """Add D^-½·L⁻ᵀ·Jᵀ, for the row J that `values` holds over the unknowns above `link`. It goes a joint at a time."""
    values, entries, start = ragdoll.values, system.entries, equation.end
    for joint in range(link.width // 3 - 1, -1, -1):
        depth, unknown = 3 * joint, link.unknowns[3 * joint]
        x_row, y_row, z_row = rows_of_joint(ragdoll.first_factor, ragdoll.width, unknown)
        x, y, z = vec_at(values, depth)
        on_x, on_y, on_z = (
            vec_at(factors, x_row + depth),
            vec_at(factors, y_row + depth),
            vec_at(factors, z_row + depth),
        )
        y -= on_z[1] * z
        x = x - on_z[0] * z - on_y[0] * y
        for above in range(joint):
            rest = add_scaled(vec_at(values, 3 * above), vec_at(factors, z_row + 3 * above), -z)
            rest = add_scaled(rest, vec_at(factors, y_row + 3 * above), -y)
            put_at(values, 3 * above, add_scaled(rest, vec_at(factors, x_row + 3 * above), -x))
        for axis, value in enumerate((x * on_x[0], y * on_y[1], z * on_z[2])):
            entry = entries[offset(start + depth) + axis]
            entry.index, entry.value = ragdoll.first_unknown + unknown + axis, value
    system.tally.entries = equation.end = start + link.width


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
    put(ragdoll.values, direction)
    above = index
    while above >= 0:
        link = links[ragdoll.links + above]
        put_at(ragdoll.values, link.width - 3, add(cross(sub(point, vec(ragdoll.limbs[above].frame)), direction), axis))
        above = link.parent
    append_jacobian(system, equation, ragdoll, links[ragdoll.links + index], factors)


@inline
def merge_trunk(system: System, equation: Row, split: int) -> None:
    """Two limbs of one ragdoll share the unknowns of a trunk. The second limb's entries start at `split`."""
    for shared in range(min(split - equation.start, equation.end - split)):
        own, other = system.entries[equation.start + shared], system.entries[split + shared]
        if own.index != other.index:
            break
        own.value, other.value = own.value + other.value, 0.0
