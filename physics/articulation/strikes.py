"""Where a free body has just gone into a jointed one.

pybullet finds such a contact a substep after it began, and answers it as if there were no joint. Found here first, the
blow meets the whole of what it struck.
"""

from poseblend.physics.articulation.records import Touches
from poseblend.physics.bodies.continuous.paths import outer_radius
from poseblend.physics.bodies.records import DYNAMIC, Bodies, can_meet, is_solid, velocity_at
from poseblend.physics.geometry.separation import separation
from poseblend.scene.kernel import Floats, Ints, inline, kernel
from poseblend.scene.maths.poses import chain, frame, to_outer, undone
from poseblend.scene.maths.quaternions import quat_at, rotate
from poseblend.scene.maths.vectors import distance, length, put, sub, vec

_LEAST_SPEED = 0.5  # m/s. Anything slower goes in by less than pybullet's own margins.
_NEAR = 0.002  # Metres.


@inline
def add_pair(bodies: Bodies, data: Floats, row: int, other_row: int, reach: float, touches: Touches, count: int) -> int:
    """Add a touch for each two pieces that are within `reach`, and give the new count."""
    body, other = bodies[row], bodies[other_row]
    place = chain(undone(frame(other.frame)), frame(body.frame))
    for piece in range(int(data[body.geometry])):
        for other_piece in range(int(data[other.geometry])):
            gap, normal, point = separation(data, (body.geometry, piece, -1), place, (other.geometry, other_piece, -1))
            point, normal = to_outer(frame(other.frame), point), rotate(quat_at(other.frame, 3), normal)
            velocity = sub(velocity_at(body, point), velocity_at(other, point))
            if gap < reach and count < len(touches):
                touch, count = touches[count], count + 1
                touch.ragdoll = touch.other_ragdoll = -1
                touch.body, touch.other_body, touch.gap = row, other_row, gap
                touch.friction = body.friction * other.friction
                put(touch.point, point)
                put(touch.other_point, point)
                put(touch.normal, normal)
                put(touch.velocity, velocity)
                put(touch.other_velocity, velocity_at(other, point))
    return count


@kernel
def find_strikes(bodies: Bodies, data: Floats, jointed: Ints, touches: Touches) -> int:
    """Fill `touches`, and count them. The rows in `jointed` are dynamic, and in order."""
    count, at, fastest = 0, 0, 0.0
    for row in jointed:
        fastest = max(fastest, length(vec(bodies[row].linear)))
    for row in range(len(bodies)):
        body = bodies[row]
        if at < len(jointed) and jointed[at] == row:
            at += 1
        elif body.type == DYNAMIC and is_solid(data, body) and length(vec(body.linear)) + fastest > _LEAST_SPEED:
            for other_row in jointed:
                other = bodies[other_row]
                is_near = distance(vec(body.frame), vec(other.frame)) < outer_radius(body) + outer_radius(other) + _NEAR
                is_fast = is_near and distance(vec(body.linear), vec(other.linear)) > _LEAST_SPEED
                if is_fast and is_solid(data, other) and can_meet(body, other):
                    count = add_pair(bodies, data, row, other_row, _NEAR, touches, count)
    for at in range(count):  # pybullet takes them out of each other.
        touches[at].gap = max(touches[at].gap, 0.0)
    return count
