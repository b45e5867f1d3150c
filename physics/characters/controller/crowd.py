"""Characters that meet push each other aside, and slip past. Each is an upright cylinder."""

import math
from typing import Annotated

from poseblend.physics.articulation.collisions import in_one_place
from poseblend.physics.articulation.records import Ragdolls
from poseblend.physics.bodies.records import can_meet
from poseblend.physics.characters.controller.records import Controllers
from poseblend.physics.characters.controller.steering import level_part
from poseblend.physics.characters.footing.records import Footings
from poseblend.physics.characters.grid import bucket_of, cell_of
from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import FALLEN, LEAVING_FLOOR
from poseblend.scene.animation.records import Bindings, Layers, Playbacks, Players
from poseblend.scene.animation.shifting import Playing, in_actor_space, shift_travel
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Array, Ints, Ints2, Row, inline, kernel
from poseblend.scene.maths.quaternions import NO_TURN
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, capped, dot, length, put, scaled, sub, vec
from poseblend.scene.storage.table import struct

RADIUS = 0.16  # In heights, for a person.
_HIPS_HEIGHT = 0.55  # In heights.
_YIELDING = 0.15  # The share of a push that one who stands still takes from one who does not.
_SLIP = 1.0  # How far it goes sideways for each metre that it is pushed back.
_HEAD_ON = 0.05  # The sine of an angle. Within it, both keep to their right.
_FASTEST_PUSH = 0.6  # Heights per second, besides what stops its own way into the other.
_LEAST_CLOSING = 0.3  # m/s. Two with no controller that meet more slowly are left as their clips have them.

FIGURE = struct(
    steered=bool,
    node=int,
    group=int,
    mask=int,
    next_in_cell=int,
    cell_x=int,
    cell_z=int,
    radius=float,
    height=float,
    place=3,  # On the floor, as it would be at the end of this step.
    velocity=3,
)
Figures = Annotated[Array, FIGURE]


@inline
def _list_figure(figures: Figures, cells: Ints, at: int, own: Row, place: Vec, velocity: Vec, dt: float) -> None:
    """`own` has a node, a group and a mask."""
    figure, place = figures[at], add_scaled(place, velocity, dt)
    figure.node, figure.group, figure.mask = own.node, own.group, own.mask
    put(figure.place, place)
    put(figure.velocity, velocity)
    figure.cell_x, figure.cell_z = cell_of(place[0]), cell_of(place[2])
    bucket = bucket_of(cells, figure.cell_x, figure.cell_z)
    figure.next_in_cell, cells[bucket] = cells[bucket], at


@inline
def _push(figure: Row, other: Row, dt: float) -> Vec:
    apart, own_velocity = level_part(sub(vec(figure.place), vec(other.place))), vec(figure.velocity)
    gap, rise = length(apart), other.place[1] - figure.place[1]
    depth = figure.radius + other.radius - gap
    if depth <= 0.0 or not -other.height < rise < figure.height or not can_meet(figure, other):
        return ZERO
    out = scaled(apart, 1.0 / gap) if gap > 1e-9 else (1.0 if figure.node > other.node else -1.0, 0.0, 0.0)
    inward, coming = max(-dot(own_velocity, out), 0.0), max(dot(vec(other.velocity), out), 0.0)
    if not figure.steered:
        is_meant = in_one_place(vec(figure.place), vec(other.place), min(figure.height, other.height))
        if inward < _LEAST_CLOSING or is_meant:
            return ZERO
    share = _YIELDING + (1.0 - 2.0 * _YIELDING) * (inward / (inward + coming) if inward + coming > 1e-6 else 0.5)
    share = share if other.steered or coming > _LEAST_CLOSING else 1.0
    back = min(depth * share, (inward + _FASTEST_PUSH * figure.height) * dt)
    right = out[2], 0.0, -out[0]
    side = -1.0 if dot(sub(own_velocity, vec(other.velocity)), right) < -_HEAD_ON * (inward + coming) else 1.0
    return add_scaled(scaled(out, back), right, side * _SLIP * min(back, inward * dt))


@inline
def _pushes_on(figures: Figures, cells: Ints, at: int, widest: float, dt: float) -> tuple[Vec, int]:
    """Their sum, and the node of one who is in its way, or -1."""
    figure, total, met = figures[at], ZERO, -1
    reach, (x, _, z) = figure.radius + widest, vec(figure.place)
    for cell_x in range(cell_of(x - reach), cell_of(x + reach) + 1):
        for cell_z in range(cell_of(z - reach), cell_of(z + reach) + 1):
            index = cells[bucket_of(cells, cell_x, cell_z)]
            while index >= 0:
                other = figures[index]
                if index != at and other.cell_x == cell_x and other.cell_z == cell_z:
                    push = _push(figure, other, dt)
                    total, met = add(total, push), other.node if dot(push, vec(figure.velocity)) < 0.0 else met
                index = other.next_in_cell
    return capped(total, (length(vec(figure.velocity)) * math.sqrt(2.0) + _FASTEST_PUSH * figure.height) * dt), met


@kernel
def part_crowd(
    nodes: Nodes,
    controllers: Controllers,
    footings: Footings,
    characters: Characters,
    ragdolls: Ragdolls,
    players: Players,
    layers: Layers,
    playbacks: Playbacks,
    bindings: Bindings,
    steered: Ints2,
    others: Ints2,
    figures: Figures,
    cells: Ints,
    dt: float,
    tick: int,
) -> None:
    """Set each controller's `nudge`, and shift the clips of others that walk into someone.

    `steered` has the rows of a footing, a player, a character and a controller, and `others` the first three.
    """
    cells[:], widest = -1, 0.0
    for at in range(len(steered)):
        own, footing, figure = controllers[steered[at, 3]], footings[steered[at, 0]], figures[at]
        is_lying = steered[at, 2] >= 0 and own.down and characters[steered[at, 2]].state == FALLEN
        figure.steered, figure.radius = not own.down, own.radius if own.started and not is_lying else 0.0
        figure.height, widest = footing.stature * footing.scale, max(widest, figure.radius)
        if figure.radius > 0.0:
            _list_figure(figures, cells, at, footing, vec(own.place), level_part(vec(own.velocity)), dt)
    for index in range(len(others)):
        character, figure = characters[others[index, 2]], figures[len(steered) + index]
        is_lying = character.state == FALLEN or character.state == LEAVING_FLOOR
        figure.steered, figure.height = False, character.height
        figure.radius = 0.0 if is_lying else RADIUS * character.height
        if figure.radius > 0.0:
            (x, y, z), widest = vec(character.activation.place), max(widest, figure.radius)
            place, velocity = (x, y - _HIPS_HEIGHT * figure.height, z), level_part(vec(character.activation.velocity))
            _list_figure(figures, cells, len(steered) + index, ragdolls[others[index, 2]], place, velocity, dt)
    for at in range(len(steered)):
        own = controllers[steered[at, 3]]
        push, own.obstacle = _pushes_on(figures, cells, at, widest, dt) if figures[at].radius > 0.0 else (ZERO, -1)
        put(own.nudge, push)
    for index in range(len(others)):
        character, at = characters[others[index, 2]], len(steered) + index
        if figures[at].radius > 0.0 and character.activation.in_solver:
            move = in_actor_space(nodes, character.node, (_pushes_on(figures, cells, at, widest, dt)[0], NO_TURN))
            if length(move[0]) > 1e-9:
                shift_travel(nodes, Playing(players[others[index, 1]], layers, playbacks, bindings), move, tick)
