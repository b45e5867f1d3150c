"""The gap between two convex parts, by GJK (Gilbert, Johnson and Keerthi, 1988).

Everything is in the frame of the `other` part's body, where the body of the `own` part is at `place`.
"""

import math

from poseblend.physics.geometry.distance import HULL, MESH, Convex, header_of, nearest
from poseblend.physics.geometry.support import centre_of, radius_of, support, triangle_normal
from poseblend.scene.kernel import Floats, inline
from poseblend.scene.maths.poses import Frame, to_outer
from poseblend.scene.maths.quaternions import unrotate
from poseblend.scene.maths.vectors import Vec, add_scaled, cross, dot, length, lerp, scaled, sub

_MOST_ITERATIONS = 40
_PRECISION = 1e-8  # Metres. Cores that are nearer than this overlap.
_MOST_DESCENTS = 8
_CLEARANCE = 1e-4  # Metres by which overlapping parts are drawn apart, to find their nearest points.
_SHALLOW = 5e-4  # Metres. A deeper overlap is worth a second search for the way out.
_SHRUNK = 0.7  # The share of its size at which a part is tried for that.

Vertex = tuple[Vec, Vec]  # A point of the Minkowski difference, and the point of `other` that it came from.
Simplex = tuple[int, Vertex, Vertex, Vertex]  # How many of the vertices count.


@inline
def _on_edge(a: Vertex, b: Vertex) -> tuple[Vertex, Simplex]:
    """The point nearest to the origin, and the vertices that it takes to hold it."""
    along = sub(b[0], a[0])
    share, square = -dot(a[0], along), dot(along, along)
    if share <= 0.0:
        return a, (1, a, a, a)
    if share >= square:
        return b, (1, b, b, b)
    return (lerp(a[0], b[0], share / square), lerp(a[1], b[1], share / square)), (2, a, b, b)


@inline
def _on_triangle(a: Vertex, b: Vertex, c: Vertex) -> tuple[Vertex, Simplex]:
    """The same. `a` is the newest vertex, so the edge across from it cannot be nearest."""
    ab, ac = sub(b[0], a[0]), sub(c[0], a[0])
    normal = cross(ab, ac)
    square = dot(normal, normal)
    if square > 1e-22 * dot(ab, ab) * dot(ac, ac):
        of_b, of_c = dot(cross(ac, a[0]), normal) / square, dot(cross(a[0], ab), normal) / square
        if of_b >= 0.0 and of_c >= 0.0 and of_b + of_c <= 1.0:
            source = add_scaled(lerp(a[1], b[1], of_b), sub(c[1], a[1]), of_c)
            return (scaled(normal, dot(a[0], normal) / square), source), (3, a, b, c)
    first, second = _on_edge(a, b), _on_edge(a, c)
    return first if dot(first[0][0], first[0][0]) <= dot(second[0][0], second[0][0]) else second


@inline
def _on_tetrahedron(a: Vertex, b: Vertex, c: Vertex, d: Vertex) -> tuple[Vertex, Simplex]:
    best, least = ((scaled(a[0], 0.0), a[1]), (3, a, b, c)), math.inf
    for left, right, across in ((b, c, d), (c, d, b), (d, b, c)):
        normal = cross(sub(left[0], a[0]), sub(right[0], a[0]))
        if dot(normal, a[0]) * dot(normal, sub(across[0], a[0])) >= 0.0:  # The origin is outside this face.
            found = _on_triangle(a, left, right)
            if dot(found[0][0], found[0][0]) < least:
                best, least = found, dot(found[0][0], found[0][0])
    return best


@inline
def lowest_point(data: Floats, own: Convex, place: Frame, normal: Vec) -> Vec:
    """The point of the core of `own` that lies furthest against a normal."""
    return to_outer(place, support(data, own, unrotate(place[1], scaled(normal, -1.0))))


@inline
def _between_cores(
    data: Floats, own: Convex, place: Frame, other: Convex, normal: Vec, size: float
) -> tuple[float, Vec, Vec]:
    """The distance, or 0 if they overlap, with `own` at `size` times its size. `normal` is a guess."""
    centre, source = to_outer(place, centre_of(data, own)), support(data, other, normal)
    closest = sub(lerp(centre, lowest_point(data, own, place, normal), size), source), source
    simplex, gap = (1, closest, closest, closest), length(closest[0])
    for _ in range(_MOST_ITERATIONS):
        if gap < _PRECISION:
            return 0.0, normal, closest[1]
        normal = scaled(closest[0], 1.0 / gap)
        source = support(data, other, normal)
        new = sub(lerp(centre, lowest_point(data, own, place, normal), size), source), source
        if gap - dot(new[0], normal) < _PRECISION:
            break
        if simplex[0] == 1:
            nearer, simplex = _on_edge(new, simplex[1])
        elif simplex[0] == 2:
            nearer, simplex = _on_triangle(new, simplex[1], simplex[2])
        else:
            nearer, simplex = _on_tetrahedron(new, simplex[1], simplex[2], simplex[3])
        if length(nearer[0]) >= gap:  # Rounding has the last word.
            break
        closest, gap = nearer, length(nearer[0])
    return gap, normal, closest[1]


@inline
def _way_out(data: Floats, own: Convex, place: Frame, other: Convex, normal: Vec) -> tuple[float, Vec, Vec]:
    """For cores that overlap. Drawing them apart along one normal gives a better one, down to a local least depth."""
    point = support(data, other, normal)
    gap = dot(sub(lowest_point(data, own, place, normal), point), normal)
    for _ in range(_MOST_DESCENTS):
        apart = add_scaled(place[0], normal, _CLEARANCE - gap), place[1]
        _, better, point = _between_cores(data, own, apart, other, normal, 1.0)
        along = dot(sub(lowest_point(data, own, place, better), support(data, other, better)), better)
        if along < gap + _PRECISION:
            break
        gap, normal = along, better
    return gap, normal, point


@inline
def separation(data: Floats, own: Convex, place: Frame, other: Convex) -> tuple[float, Vec, Vec]:
    """The gap, which is negative for an overlap, the normal from `other` to `own`, and the point on `other`."""
    centre, kind = to_outer(place, centre_of(data, own)), data[header_of(other)]
    guess = triangle_normal(data, other, centre) if kind == MESH else nearest(data, other, centre)[1]
    if kind != HULL:  # Over a face, the guess is the answer.
        lowest = lowest_point(data, own, place, guess)
        gap, normal = nearest(data, other, lowest)
        if dot(normal, guess) > 1.0 - 1e-12:
            return gap - radius_of(data, own), guess, add_scaled(lowest, guess, -gap)
    gap, normal, point = _between_cores(data, own, place, other, guess, 1.0)
    if gap == 0.0:
        gap, normal, point = _way_out(data, own, place, other, guess)
    if gap < -_SHALLOW:
        clear, guess, _ = _between_cores(data, own, place, other, guess, _SHRUNK)
        if clear > 0.0:
            second = _way_out(data, own, place, other, guess)
            if second[0] > gap + _PRECISION:
                gap, normal, point = second
    radius = radius_of(data, other)
    return gap - radius_of(data, own) - radius, normal, add_scaled(point, normal, radius)
