"""Solving the locked directions of connected joints exactly, whatever the ratios of their masses.

With J the rows of a block of joints, J·Jᵀ is factored as L·Lᵀ by Cholesky's method in skyline form. The joints
come in an order that keeps those which share a body close together, so a chain costs only its length.
"""

import math

from poseblend.physics.articulation.equations import System, add_change, rate_of
from poseblend.scene.kernel import Row, inline
from poseblend.scene.maths.vectors import dot, vec

_COMPLIANCE = 1e-6  # Of a row's own weight. It shares a load between joints that hold the same thing.


@inline
def _product(system: System, first: Row, second: Row) -> float:
    entries, total = system.entries, 0.0
    for own in range(first.start, first.end):
        for other in range(second.start, second.end):
            if entries[own].index == entries[other].index:
                total += dot(vec(entries[own].value), vec(entries[other].value))
    return total


@inline
def factor_locks(system: System) -> None:
    locks, factors, used = system.locks, system.lock_factors, 0
    for index in range(system.tally.locks):
        lock = locks[index]
        equation, lock.row = system.equations[lock.equation], used
        used += index - lock.first + 1
        equation.softness += _COMPLIANCE * equation.weight
        for column in range(lock.first, index + 1):
            other = locks[column]
            value = _product(system, equation, system.equations[other.equation])
            for inner in range(max(lock.first, other.first), column):
                value -= factors[lock.row + inner - lock.first] * factors[other.row + inner - other.first]
            if column < index:
                factors[lock.row + column - lock.first] = value * factors[other.row + column - other.first]
            else:  # The diagonal is kept as its reciprocal.
                factors[used - 1] = 1.0 / math.sqrt(max(value, 0.0) + equation.softness)


@inline
def solve_block(system: System, start: int, pushes: bool) -> float:
    """Bring a block's speeds, or its pushes, to their targets. Gives the most that any was off."""
    locks, factors, end, worst = system.locks, system.lock_factors, start + system.locks[start].block_size, 0.0
    for index in range(start, end):
        lock, equation = locks[index], system.equations[locks[index].equation]
        target, given = (equation.push_low, equation.push) if pushes else (equation.low, equation.impulse)
        value = target - rate_of(system, equation, pushes) - equation.softness * given
        worst = max(worst, abs(value))
        for column in range(lock.first, index):
            value -= factors[lock.row + column - lock.first] * locks[column].value
        lock.value = value * factors[lock.row + index - lock.first]
    for index in range(end - 1, start - 1, -1):
        lock, equation = locks[index], system.equations[locks[index].equation]
        equation.change = lock.value * factors[lock.row + index - lock.first]
        for column in range(lock.first, index):
            locks[column].value -= factors[lock.row + column - lock.first] * equation.change
        add_change(system, equation, equation.change, pushes)
    return worst
