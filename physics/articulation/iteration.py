"""Projected Gauss-Seidel over islands of equations, sped up by nonsmooth nonlinear conjugate gradients.

Gauss-Seidel alone passes a load through a light body a little at a time. So after each pass, the impulses go on in the
direction that the passes so far have taken (Silcowitz-Hansen, Niebe and Erleben, 2010).
"""

import math

from poseblend.physics.articulation.equations import System, Unknowns, add_change, rate_of
from poseblend.physics.articulation.locks import solve_block
from poseblend.scene.kernel import Row, always_inline, inline
from poseblend.scene.maths.indices import offset
from poseblend.scene.maths.vectors import clamp

_SETTLED_SPEED = 1e-4  # m/s or rad/s. An island is solved once no equation changes by more in a pass.
_NO_WEIGHT = 1e-14  # An equation with less has nothing that can yield.
_PLAIN_PASSES = 3  # At the end, so that every impulse is within its bounds.
_WARM_SHARE, _WARM_PUSH_SHARE = 0.2, 0.1  # Of the passes, for an island that is warm started: on speeds, and on pushes.
_WARM_PLAIN_PASSES = 1


@always_inline
def _needed(given: float, speed: float, low: float, high: float, weight: float) -> float:
    """The change of an impulse that brings a speed into its range, or that takes it away if it is there without any."""
    mass = 1.0 / weight  # Unlike a division by it, this need not wait for the speed.
    return clamp(-given, (low - speed) * mass, (high - speed) * mass)


@always_inline
def _most_friction(system: System, equation: Row) -> float:
    return float(equation.most * max(system.equations[offset(equation.normal)].impulse, 0.0))


@always_inline
def _speed_change(system: System, equation: Row) -> float:
    most = _most_friction(system, equation) if equation.normal >= 0 else equation.most
    if most == 0.0:
        return float(-equation.impulse)
    speed = rate_of(system, equation, False) + equation.softness * equation.impulse
    needed = _needed(equation.impulse, speed, equation.low, equation.high, equation.weight + equation.softness)
    return clamp(needed, -most - equation.impulse, most - equation.impulse)


@always_inline
def _push_change(system: System, equation: Row) -> float:
    if equation.push_low == -math.inf and equation.push_high == math.inf:
        return 0.0
    speed = rate_of(system, equation, True)
    needed = _needed(equation.push, speed, equation.push_low, equation.push_high, equation.weight)
    if equation.normal >= 0:
        most = _most_friction(system, equation)
        needed = clamp(needed, -most - equation.push, most - equation.push)
    return float(min(needed, equation.most_push - equation.push))


@always_inline
def _sweep(system: System, first: int, pushes: bool) -> tuple[float, float]:
    """One pass. Gives the largest change of a speed, and the sum of the changes' energies."""
    worst, energy, index = 0.0, 0.0, first
    while index >= 0:
        equation = system.equations[offset(index)]
        if equation.lock < 0:
            equation.change = _push_change(system, equation) if pushes else _speed_change(system, equation)
            if equation.change != 0.0:
                add_change(system, equation, equation.change, pushes)
                worst = max(worst, abs(equation.change) * equation.weight)
                energy += equation.change**2 * equation.weight
        elif system.locks[equation.lock].block_size:
            worst = max(worst, solve_block(system, equation.lock, pushes))
        index = equation.following
    return worst, energy


@always_inline
def _go_on(system: System, first: int, share: float, pushes: bool) -> None:
    """Add a share of the heading so far, and the last pass's change to that heading. Blocks catch up by themselves."""
    index = first
    while index >= 0:
        equation = system.equations[offset(index)]
        if equation.lock < 0:
            # One that the last pass left alone is at a bound, or has let go.
            extra = share * equation.heading if share and equation.change != 0.0 else 0.0
            if extra != 0.0:
                add_change(system, equation, extra, pushes)
            equation.heading = extra + equation.change
        index = equation.following


@inline
def _island_of(unknowns: Unknowns, index: int) -> int:
    while unknowns[index].island != index:
        unknowns[index].island = unknowns[unknowns[index].island].island
        index = unknowns[index].island
    return index


@inline
def find_islands(system: System) -> None:
    """Chain together the equations that affect each other. Each owner's unknowns start in one island."""
    equations, entries, unknowns, tally = system.equations, system.entries, system.unknowns, system.tally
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
            island.warm = equation.warm and (island.warm or island.first < 0)
            equation.following, island.first = island.first, index


@always_inline
def relax(system: System, iterations: int, pushes: bool) -> None:
    """Solve each island until it has settled."""
    for index in range(len(system.unknowns)):
        island, last_energy = system.unknowns[index], 0.0
        first, passes, plain = island.first, iterations if island.first >= 0 else 0, _PLAIN_PASSES
        if island.warm:
            passes, plain = math.ceil(passes * (_WARM_PUSH_SHARE if pushes else _WARM_SHARE)), _WARM_PLAIN_PASSES
        for left in range(passes, 0, -1):
            worst, energy = _sweep(system, first, pushes)
            if worst < _SETTLED_SPEED:
                break
            if left > plain:
                _go_on(system, first, energy / last_energy if energy < last_energy else 0.0, pushes)
            last_energy = energy
