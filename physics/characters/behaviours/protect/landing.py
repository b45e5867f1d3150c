"""Where a falling body will meet the level."""

from typing import NamedTuple

from poseblend.physics.level.ground import cast_nearby
from poseblend.physics.level.survey import Nearby, find_nearby
from poseblend.scene.graph.records import Nodes
from poseblend.scene.kernel import Floats, Ints, Row, inline
from poseblend.scene.maths.vectors import ZERO, Vec, add, add_scaled, length, scaled, sub, vec

_CHORDS = 4  # That the arc of a fall is cast along.
_RADIUS = 0.03  # Heights, of the ball that is cast. It rounds the edges of stairs, and fits inside any chest.


class Landing(NamedTuple):
    seconds: float
    way: Vec  # From where it is to there.
    normal: Vec


@inline
def _flown(velocity: Vec, gravity: Vec, seconds: float) -> Vec:
    return add_scaled(scaled(velocity, seconds), gravity, 0.5 * seconds * seconds)


@inline
def find_landing(
    nodes: Nodes,
    tree: Floats,
    order: Ints,
    level: Nearby,
    ragdoll: Row,
    start: Vec,
    velocity: Vec,
    gravity: Vec,
    horizon: float,
) -> Landing:
    """For a point in free flight. If it meets nothing within `horizon` seconds, a floor where it then is."""
    radius, before = _RADIUS * ragdoll.height, ZERO
    for chord in range(_CHORDS):
        after = _flown(velocity, gravity, horizon * (chord + 1) / _CHORDS)
        move, origin = sub(after, before), add(start, before)
        size = length(move)
        if size > 0.0:
            reach = 0.5 * size + radius
            near = find_nearby(nodes, tree, order, level, ragdoll, add_scaled(origin, move, 0.5), (reach, reach, reach))
            travelled, normal, found = cast_nearby(near, origin, scaled(move, 1.0 / size), radius, size)
            if found >= 0:
                share = travelled / size
                return Landing(horizon * (chord + share) / _CHORDS, add_scaled(before, move, share), normal)
        before = after
    return Landing(horizon, before, vec(ragdoll.up))
