"""Equations on velocities, and the iteration that solves them.

All velocities are in one vector, scaled so that kinetic energy is half its squared length. An equation is then
a sparse direction: its dot product with the vector is a speed, and an impulse moves the vector along it.
A second vector, the push, moves positions out of overlaps and is then dropped, so that doing so adds no energy.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.vectors import clamp
from poseblend.scene.storage.table import record

EQUATION = record(
    is_support=bool,  # pybullet will find this impulse for itself, so it is not handed over.
    start=int,
    end=int,
    following=int,  # The next equation of the same island.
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
)
ENTRY = np.dtype([("index", np.int64), ("value", np.float64)], align=True)
UNKNOWN = np.dtype([("speed", np.float64), ("push", np.float64), ("island", np.int64), ("first", np.int64)], align=True)
TALLY = record(equations=int, entries=int)

Equations = Annotated[Array, EQUATION]
Entries = Annotated[Array, ENTRY]
Unknowns = Annotated[Array, UNKNOWN]
Tallies = Annotated[Array, TALLY]

MOST_ENTRIES = 200  # In one equation.
_SETTLED_SPEED = 1e-4  # m/s or rad/s. An island is solved once no equation changes by more in a pass.
_NO_WEIGHT = 1e-14  # An equation with less has nothing that can yield.


class System(NamedTuple):
    equations: Equations
    entries: Entries
    unknowns: Unknowns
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
    equation.is_support, equation.normal = False, -1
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
    equation.weight = 0.0
    for at in range(equation.start, equation.end):
        equation.weight += system.entries[at].value ** 2


@inline
def speed_of(system: System, equation: Row) -> float:
    speed = 0.0
    for at in range(equation.start, equation.end):
        speed += system.entries[at].value * system.unknowns[np.uint64(system.entries[at].index)].speed
    return speed


@inline
def add_impulse(system: System, equation: Row, impulse: float) -> None:
    equation.impulse += impulse
    for at in range(equation.start, equation.end):
        system.unknowns[np.uint64(system.entries[at].index)].speed += system.entries[at].value * impulse


@inline
def _needed(impulse: float, speed: float, low: float, high: float, weight: float) -> float:
    """The total impulse that brings a speed into its range, or 0 if it is there without any."""
    free = speed - impulse * weight
    return (clamp(free, low, high) - free) / weight


@inline
def _relax_speeds(system: System, first: int) -> float:
    worst, index = 0.0, first
    while index >= 0:
        equation = system.equations[index]
        most = equation.most * (system.equations[equation.normal].impulse if equation.normal >= 0 else 1.0)
        if most > 0.0 or equation.impulse != 0.0:
            speed, weight = (
                speed_of(system, equation) + equation.softness * equation.impulse,
                equation.weight + equation.softness,
            )
            change = (
                clamp(_needed(equation.impulse, speed, equation.low, equation.high, weight), -most, most)
                - equation.impulse
            )
            if change != 0.0:
                add_impulse(system, equation, change)
                worst = max(worst, abs(change) * equation.weight)
        index = equation.following
    return worst


@inline
def _relax_pushes(system: System, first: int) -> float:
    worst, index = 0.0, first
    while index >= 0:
        equation = system.equations[index]
        if equation.push_low > -math.inf or equation.push_high < math.inf:
            speed = 0.0
            for at in range(equation.start, equation.end):
                speed += system.entries[at].value * system.unknowns[system.entries[at].index].push
            needed = _needed(equation.push, speed, equation.push_low, equation.push_high, equation.weight)
            change = min(needed, equation.most_push) - equation.push
            if change != 0.0:
                equation.push += change
                for at in range(equation.start, equation.end):
                    system.unknowns[system.entries[at].index].push += system.entries[at].value * change
                worst = max(worst, abs(change) * equation.weight)
        index = equation.following
    return worst


@inline
def _island_of(unknowns: Unknowns, index: int) -> int:
    while unknowns[index].island != index:
        unknowns[index].island = unknowns[unknowns[index].island].island
        index = unknowns[index].island
    return index


@inline
def find_islands(system: System) -> None:
    """Chain together the equations that affect each other. Each owner's unknowns start in one island."""
    equations, entries, unknowns, tally = system
    for index in range(tally.equations):
        equation = equations[index]
        if equation.end > equation.start:
            unknowns[_island_of(unknowns, entries[equation.end - 1].index)].island = _island_of(
                unknowns, entries[equation.start].index
            )
    for index in range(tally.equations - 1, -1, -1):
        equation = equations[index]
        if equation.end > equation.start and equation.weight > _NO_WEIGHT:
            island = unknowns[_island_of(unknowns, entries[equation.start].index)]
            equation.following, island.first = island.first, index


@inline
def relax(system: System, iterations: int, pushes: bool) -> None:
    """Projected Gauss-Seidel, on each island until it has settled."""
    for index in range(len(system.unknowns)):
        first = system.unknowns[index].first
        if first >= 0:
            for _ in range(iterations):
                if (_relax_pushes(system, first) if pushes else _relax_speeds(system, first)) < _SETTLED_SPEED:
                    break
