"""The points at which a body touches others, in the world."""

from typing import Annotated

from poseblend.physics.bodies.continuous.paths import Surroundings, next_neighbour, path_of
from poseblend.physics.bodies.records import STATIC
from poseblend.physics.geometry.distance import Convex, friction_of, nearest, next_convex, restitution_of
from poseblend.physics.geometry.separation import separation
from poseblend.physics.geometry.support import (
    SPOKES,
    box_around,
    face_corner,
    is_ball,
    is_out_of_reach,
    next_part,
    radius_of,
    spoke_around,
    triangle_normal,
)
from poseblend.scene.kernel import Array, Floats, Row, inline
from poseblend.scene.maths.poses import Frame, chain, frame, to_inner, to_outer, undone
from poseblend.scene.maths.quaternions import rotate, unrotate
from poseblend.scene.maths.vectors import Vec, add, add_scaled, distance, dot, lerp, put, scaled, vec
from poseblend.scene.storage.table import struct

MARGIN = 0.003  # Metres. Surfaces that are nearer than this have contacts.
_SAME_NORMAL = 0.99995  # The cosine between normals that share a manifold.
_OVER_FACE = 0.999  # The cosine between a surface's normal and the manifold's, up to which a point is over it.
_CLIPPING_STEPS = 8
_SAME_POINT = 1e-4  # Metres.
_PROBE = 0.01  # Metres from an edge, at which it is tested for lying inside a surface.
_GAP_COST = 20.0  # Metres of width that a manifold gives up for a point that is a metre nearer.

POINTS = SPOKES + 1  # A manifold keeps its outermost point along each spoke, and then its deepest.
MOST_MANIFOLDS = 128
# Points that share a normal and two materials. The normal points from the other body to the first.
MANIFOLD = struct(normal=3, friction=float, restitution=float, points=(POINTS, 3), gaps=POINTS, scores=POINTS)
Manifolds = Annotated[Array, MANIFOLD]


@inline
def _open_manifold(manifolds: Manifolds, count: int, normal: Vec, material: tuple[float, float], gap: float) -> int:
    """Which manifold takes a contact: its own kind, or a new one, or in place of the furthest. -1 if none does."""
    furthest = 0
    for index in range(count):
        each = manifolds[index]
        if (each.friction, each.restitution) == material and dot(vec(each.normal), normal) > _SAME_NORMAL:
            return index
        if each.gaps[SPOKES] > manifolds[furthest].gaps[SPOKES]:
            furthest = index
    if count == len(manifolds) and gap >= manifolds[furthest].gaps[SPOKES]:
        return -1
    index = count if count < len(manifolds) else furthest
    new = manifolds[index]
    new.friction, new.restitution = material
    put(new.normal, normal)
    for slot in range(POINTS):
        new.scores[slot] = -1e300
    return index


@inline
def _offer(manifold: Row, point: Vec, gap: float) -> None:
    for slot in range(POINTS):
        score = -_GAP_COST * gap + (dot(point, spoke_around(vec(manifold.normal), slot)) if slot < SPOKES else 0.0)
        if score > manifold.scores[slot]:
            manifold.scores[slot], manifold.gaps[slot] = score, gap
            put(manifold.points[slot], point)


@inline
def _offer_corners(
    data: Floats, manifold: Row, parts: tuple[Convex, Convex], places: tuple[Frame, Frame], contact: Vec, up: Vec
) -> bool:
    """Offer the corners of the first part's face, each drawn in toward a known contact until it is over the second.

    The first of `places` is the first part's in the second's frame, and the other is the second's in the world.
    `contact` is on the first part, and `up` points toward it. Gives whether any corner had to be drawn in.
    """
    down, radius = unrotate(places[0][1], scaled(up, -1.0)), radius_of(data, parts[0])
    lift = MARGIN - min(manifold.gaps[SPOKES], 0.0)  # Points are tested from above, where the surface's normal is sure.
    last, clipped = contact, False
    for spoke in range(SPOKES):
        corner = add_scaled(to_outer(places[0], face_corner(data, parts[0], down, spoke)), up, -radius)
        if distance(corner, last) < _SAME_POINT or distance(corner, contact) < _SAME_POINT:
            continue
        last, low, high, share, gap = corner, 0.0, 1.0, 1.0, MARGIN
        for _ in range(_CLIPPING_STEPS):
            height, normal = nearest(data, parts[1], add_scaled(lerp(contact, corner, share), up, lift))
            if dot(normal, up) > _OVER_FACE:
                low, gap = share, height - lift
            else:
                high, clipped = share, True
            if low == high:
                break
            share = 0.5 * (low + high)
        if gap < MARGIN:
            _offer(manifold, to_outer(places[1], lerp(contact, corner, low)), gap)
    return clipped


@inline
def _is_internal_edge(around: Surroundings, row: int, point: Vec, normal: Vec) -> bool:
    """Whether some triangle goes on from a point of an edge in the way of a normal, as on a flat floor."""
    bodies, data = around[0], around[2]
    reach = _SAME_POINT, _SAME_POINT, _SAME_POINT
    leaf, other = next_neighbour(around, row, -1, point, reach)
    while leaf >= 0:
        if bodies[other].type == STATIC:
            place = frame(bodies[other].frame)
            edge, probe = to_inner(place, point), to_inner(place, add_scaled(point, normal, _PROBE))
            part = next_convex(data, (bodies[other].geometry, -1, -1), edge, edge, _SAME_POINT)
            while part[1] >= 0:
                if part[2] >= 0:
                    away = nearest(data, part, edge)[0]
                    if away < _SAME_POINT and nearest(data, part, probe)[0] < _PROBE * (1.0 - 1e-5) - away:
                        return True
                part = next_convex(data, part, edge, edge, _SAME_POINT)
        leaf, other = next_neighbour(around, row, leaf, point, reach)
    return False


@inline
def _add_pair(
    around: Surroundings,
    rows: tuple[int, int],
    parts: tuple[Convex, Convex],
    places: tuple[Frame, Frame],
    depth: float,
    manifolds: Manifolds,
    count: int,
) -> int:
    """Add the contacts of two parts, whose `places` are as for `_offer_corners`. Gives the new count of manifolds."""
    data, (own, part) = around[2], parts
    gap, normal, point = separation(data, own, places[0], part)
    if gap >= MARGIN:
        return count
    outward, where = rotate(places[1][1], normal), to_outer(places[1], point)
    on_triangle = part[2] >= 0 and abs(dot(triangle_normal(data, part, point), normal)) > 1.0 - 1e-8
    if part[2] >= 0 and not on_triangle and gap > -depth and _is_internal_edge(around, rows[0], where, outward):
        return count
    friction = friction_of(data, own) * friction_of(data, part)
    restitution = restitution_of(data, own) * restitution_of(data, part)
    index = _open_manifold(manifolds, count, outward, (friction, restitution), gap)
    if index < 0:
        return count
    _offer(manifolds[index], where, gap)
    if not is_ball(data, own):
        clipped = _offer_corners(data, manifolds[index], parts, places, add_scaled(point, normal, gap), normal)
        if clipped and not on_triangle:
            back = undone(places[0])
            down = rotate(back[1], scaled(normal, -1.0))
            swapped = back, chain(places[1], places[0])
            _offer_corners(data, manifolds[index], (part, own), swapped, to_outer(back, point), down)
    return max(count, index + 1)


@inline
def find_manifolds(around: Surroundings, rows: tuple[int, int], time: float, depth: float, manifolds: Manifolds) -> int:
    """List and count those of two bodies at `time`. An overlap of more than `depth` counts even at an inner edge."""
    (bodies, moves, data), count = around[:3], 0
    geometry, other_place = bodies[rows[0]].geometry, path_of(moves, rows[1], time)[0]
    places = chain(undone(other_place), path_of(moves, rows[0], time)[0]), other_place
    for piece in range(int(data[geometry])):
        own = geometry, piece, -1
        centre, half = box_around(data, own, places[0])
        reach = add(half, (MARGIN, MARGIN, MARGIN))
        part = next_part(data, (bodies[rows[1]].geometry, -1, -1), centre, centre, reach)
        while part[1] >= 0:
            if not is_out_of_reach(data, own, places[0], part, MARGIN):
                count = _add_pair(around, rows, (own, part), places, depth, manifolds, count)
            part = next_part(data, part, centre, centre, reach)
    return count
