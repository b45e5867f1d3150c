"""Equations on velocities.

All velocities are in one vector, scaled so that kinetic energy is half its squared length. An equation is then
a sparse direction: its dot product with the vector is a speed, and an impulse moves the vector along it.
A second vector, the push, moves positions out of overlaps and is then dropped, so that doing so adds no energy.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from poseblend.scene.kernel import Array, Floats, Row, always_inline, inline
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import Vec
from poseblend.scene.storage.table import struct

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
ENTRY = np.dtype([("index", np.int64), ("value", np.float64)], align=True)
UNKNOWN = struct(
    speed=float,
    push=float,
    scale=float,  # For a body's: the square root of its mass or inertia.
    island=int,
    first=int,  # In an island's own unknown: its first equation,
    warm=bool,  # and whether all its equations are.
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

MOST_ENTRIES = 200  # In one equation.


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


@inline
def append(system: System, equation: Row, index: int, value: float) -> None:
    entry = system.entries[equation.end]
    entry.index, entry.value = index, value
    equation.end += 1
    system.tally.entries = equation.end


@inline
def weigh(system: System, equation: Row) -> None:
    weight = 0.0
    for at in range(equation.start, equation.end):
        weight += system.entries[offset(at)].value ** 2
    equation.weight = weight


@always_inline
def _triple(system: System, at: int) -> tuple[tuple[np.uint64, np.uint64, np.uint64], Vec]:
    """Entries come in threes, for neighbouring unknowns. Unsigned indices spare the test for negative ones."""
    entries, own = system.entries, np.uint64(at)
    first, one, two = np.uint64(entries[own].index), np.uint64(1), np.uint64(2)
    values = entries[own].value, entries[own + one].value, entries[own + two].value
    return (first, first + one, first + two), values


@always_inline
def rate_of(system: System, equation: Row, pushes: bool) -> float:
    """The equation's speed, or its part of the push."""
    rate = 0.0
    for at in range(equation.start, equation.end, 3):
        (i, j, k), (a, b, c) = _triple(system, at)
        x, y, z = system.unknowns[i], system.unknowns[j], system.unknowns[k]
        rate += a * x.push + b * y.push + c * z.push if pushes else a * x.speed + b * y.speed + c * z.speed
    return rate


@always_inline
def add_impulse(system: System, equation: Row, impulse: float) -> None:
    equation.impulse += impulse
    for at in range(equation.start, equation.end, 3):
        (i, j, k), (a, b, c) = _triple(system, at)
        x, y, z = system.unknowns[i], system.unknowns[j], system.unknowns[k]
        x.speed, y.speed, z.speed = x.speed + a * impulse, y.speed + b * impulse, z.speed + c * impulse


@always_inline
def add_push(system: System, equation: Row, push: float) -> None:
    equation.push += push
    for at in range(equation.start, equation.end, 3):
        (i, j, k), (a, b, c) = _triple(system, at)
        x, y, z = system.unknowns[i], system.unknowns[j], system.unknowns[k]
        x.push, y.push, z.push = x.push + a * push, y.push + b * push, z.push + c * push


@always_inline
def add_change(system: System, equation: Row, change: float, pushes: bool) -> None:
    if pushes:
        add_push(system, equation, change)
    else:
        add_impulse(system, equation, change)
