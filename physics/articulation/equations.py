"""Equations on velocities.

All velocities are in one vector, scaled so that kinetic energy is half its squared length. An equation is then
a sparse direction: its dot product with the vector is a speed, and an impulse moves the vector along it.
A second vector, the push, moves positions out of overlaps and is then dropped, so that doing so adds no energy.

An unknown is a vector, such as a joint's spin, and an entry is a direction's part along one. Each has a fourth number,
always 0, so that it is one set of lanes.
"""

import math
from typing import Annotated, NamedTuple

from poseblend.physics.specs import MOST_LINKS
from poseblend.scene.kernel import Array, Floats, Row, always_inline, inline
from poseblend.scene.lanes import lane, lanes, lanes_at, put_lanes_at
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import ZERO, Vec, dot, vec
from poseblend.scene.storage.table import in_whole_lines, struct

EQUATION = struct(
    warm=bool,  # It starts from its impulse of the last substep.
    start=int,
    end=int,
    following=int,  # The next equation of the same island.
    lock=int,  # Its place among the locks, or -1.
    normal=int,  # For friction, the equation whose impulse bounds this one's. Otherwise -1.
    low=float,  # The speed must lie between these two.
    high=float,
    most=float,  # The largest impulse, or the coefficient of friction.
    softness=float,
    weight=float,  # The squared length of its direction.
    impulse=float,
    push_low=float,
    push_high=float,
    most_push=float,
    push=float,
    change=float,  # Scratch: of its impulse or its push in the last pass,
    heading=float,  # and the direction that the passes so far have taken.
)
ENTRY = struct(value=4, index=int)
UNKNOWN = in_whole_lines(
    struct(
        speed=4,
        push=4,
        scale=3,  # For a body's: the square root of its mass or inertia.
        island=int,
        first=int,  # In an island's own unknown: its first equation,
        warm=bool,  # and whether all its equations are.
    )
)
# An equation of a joint that is solved exactly, together with the others of its block.
LOCK = struct(
    equation=int,
    block_size=int,  # In the first lock of a block, and otherwise 0.
    first=int,  # The earliest lock that shares a body with it.
    row=int,  # Where its row of the factor starts, which runs from `first` to itself.
    value=float,  # Scratch.
)
TALLY = struct(equations=int, entries=int, locks=int)

Equations = Annotated[Array, EQUATION]
Entries = Annotated[Array, ENTRY]
Unknowns = Annotated[Array, UNKNOWN]
Locks = Annotated[Array, LOCK]
Tallies = Annotated[Array, TALLY]

MOST_ENTRIES = 2 * (1 + MOST_LINKS)  # In one equation.


class System(NamedTuple):
    equations: Equations
    entries: Entries
    unknowns: Unknowns
    locks: Locks
    lock_factors: Floats
    tally: Row


@inline
def has_room(system: System, count: int) -> bool:
    tally = system.tally
    return bool(
        tally.equations + count <= len(system.equations) and tally.entries + count * MOST_ENTRIES <= len(system.entries)
    )


@inline
def begin(system: System) -> Row:
    """A new equation with no entries, which asks for nothing yet."""
    equation = system.equations[system.tally.equations]
    system.tally.equations += 1
    equation.start = equation.end = system.tally.entries
    equation.warm, equation.lock, equation.normal = False, -1, -1
    equation.low = equation.push_low = -math.inf
    equation.high = equation.push_high = equation.most = equation.most_push = math.inf
    equation.softness = equation.impulse = equation.push = 0.0
    return equation


@always_inline
def put_padded(out: Floats, value: Vec) -> None:
    put_lanes_at(out, 0, lanes((value[0], value[1], value[2], 0.0)))


@inline
def load_unknown(unknown: Row, speed: Vec, island: int) -> None:
    put_padded(unknown.speed, speed)
    put_padded(unknown.push, ZERO)
    unknown.island, unknown.first = island, -1


@inline
def append(system: System, equation: Row, index: int, value: Vec) -> None:
    entry = system.entries[equation.end]
    entry.index = index
    put_padded(entry.value, value)
    equation.end += 1
    system.tally.entries = equation.end


@inline
def weigh(system: System, equation: Row) -> None:
    weight = 0.0
    for at in range(equation.start, equation.end):
        value = vec(system.entries[offset(at)].value)
        weight += dot(value, value)
    equation.weight = weight


@always_inline
def rate_of(system: System, equation: Row, pushes: bool) -> float:
    """The equation's speed, or its part of the push."""
    rate = lanes((0.0, 0.0, 0.0, 0.0))
    for at in range(equation.start, equation.end):
        entry = system.entries[offset(at)]
        unknown = system.unknowns[offset(entry.index)]
        rate += lanes_at(entry.value, 0, 4) * lanes_at(unknown.push if pushes else unknown.speed, 0, 4)
    return float((lane(rate, 0) + lane(rate, 2)) + lane(rate, 1))


@always_inline
def _move(system: System, equation: Row, size: float, pushes: bool) -> None:
    for at in range(equation.start, equation.end):
        entry = system.entries[offset(at)]
        unknown = system.unknowns[offset(entry.index)]
        values = unknown.push if pushes else unknown.speed
        put_lanes_at(values, 0, lanes_at(values, 0, 4) + lanes_at(entry.value, 0, 4) * size)


@always_inline
def add_impulse(system: System, equation: Row, impulse: float) -> None:
    equation.impulse += impulse
    _move(system, equation, impulse, False)


@always_inline
def add_change(system: System, equation: Row, change: float, pushes: bool) -> None:
    if pushes:
        equation.push += change
        _move(system, equation, change, True)
    else:
        add_impulse(system, equation, change)
