"""Ragdolls as unknowns of the equations, and the directions along which their limbs move."""

from poseblend.physics.articulation.equations import System, Unknowns, append
from poseblend.physics.articulation.mass_matrix import factor, fill_mass_matrix, scaled_speed, weigh_limbs
from poseblend.physics.articulation.records import Links, Work
from poseblend.scene.kernel import Floats, Row, inline
from poseblend.scene.maths.vectors import Vec, cross, put, put_at, sub, vec


@inline
def load_ragdoll(unknowns: Unknowns, ragdoll: Row, links: Links, work: Work, factors: Floats) -> None:
    """Factor the bare mass matrix, and give the solver the velocities that the motors left in `driven`."""
    matrix = factors[ragdoll.first_factor :]
    weigh_limbs(ragdoll, links, work, vec(ragdoll.limbs[0].frame))
    fill_mass_matrix(ragdoll, links, work, matrix)
    factor(ragdoll, links, matrix)
    for index in range(3 + 3 * ragdoll.count):
        unknown = unknowns[ragdoll.first_unknown + index]
        unknown.speed = scaled_speed(ragdoll, links, matrix, ragdoll.driven, index)
        unknown.push, unknown.island, unknown.first = 0.0, ragdoll.first_unknown, -1


@inline
def append_jacobian(system: System, equation: Row, ragdoll: Row, link: Row, factors: Floats) -> None:
    """Add D^-½·L⁻ᵀ·Jᵀ, for the row J that `values` holds over the unknowns above `link`."""
    values, above = ragdoll.values, link.unknowns
    for depth in range(link.width - 1, -1, -1):
        row, value = factors[ragdoll.first_factor + above[depth] * ragdoll.width :], values[depth]
        for level in range(depth):
            values[level] -= row[level] * value
        values[depth] = value * row[depth]
    for depth in range(link.width):
        append(system, equation, ragdoll.first_unknown + above[depth], values[depth])


@inline
def append_limb(
    system: System, equation: Row, ragdoll: Row, links: Links, factors: Floats, index: int, point: Vec, direction: Vec
) -> None:
    """Add the speed of a limb's point along `direction`. A resting ragdoll does not yield."""
    if ragdoll.resting:
        return
    put(ragdoll.values, direction)
    above = index
    while above >= 0:
        link = links[ragdoll.links + above]
        put_at(ragdoll.values, link.width - 3, cross(sub(point, vec(ragdoll.limbs[above].frame)), direction))
        above = link.parent
    append_jacobian(system, equation, ragdoll, links[ragdoll.links + index], factors)
