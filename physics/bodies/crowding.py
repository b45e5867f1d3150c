"""Counts colliders that lie inside each other, since pybullet's time and memory grow with their pairs."""

import numpy as np

from poseblend.physics.bodies.proximity import count_near_parts, update_bounds
from poseblend.physics.bodies.records import DYNAMIC, STATIC, Bodies, can_meet, is_solid
from poseblend.physics.geometry.aabb_tree import box_tree, next_near
from poseblend.scene.kernel import Array, Floats, Ints, kernel

_DEEP_SHARE = 0.5  # The share of the thinner body's inner radius by which two must overlap to count.


@kernel
def _count_pairs(bodies: Bodies, data: Floats, tree: Floats, order: Ints, exactly: bool, most: int) -> int:
    """Up to `most`. Unless it is to count `exactly`, it takes all the pieces of bodies whose boxes overlap."""
    count = 0
    for row in order:
        body = bodies[row]
        if body.type != DYNAMIC or not is_solid(data, body):
            continue
        leaf = next_near(tree, len(order), -1, body.bounds, 0.0)
        while leaf >= 0 and count < most:
            other = bodies[order[leaf]]
            if (other.type != DYNAMIC or order[leaf] > row) and is_solid(data, other) and can_meet(body, other):
                if not exactly:
                    count += int(data[body.geometry] * data[other.geometry])
                else:
                    depth = _DEEP_SHARE * min(body.inner_radius, other.inner_radius)
                    # A mesh has one set of contacts with a body, however many triangles that touches.
                    room = most - count if other.type != STATIC else min(most - count, int(data[body.geometry]))
                    count += count_near_parts(data, body, other, -depth, room)
            leaf = next_near(tree, len(order), leaf, body.bounds, 0.0)
    return count


def count_overlaps(bodies: Array, data: Array, limit: int) -> int:
    """A count of the pairs that is past `limit` if, and only if, the true one is."""
    rows = np.flatnonzero(bodies["alive"])
    pieces = int(data[bodies["geometry"][rows]].sum())
    if pieces * (pieces - 1) // 2 <= limit:
        return 0
    update_bounds(bodies)
    tree, order = box_tree(bodies["bounds"][rows])
    if _count_pairs(bodies, data, tree, rows[order], False, limit + 1) <= limit:
        return 0
    return _count_pairs(bodies, data, tree, rows[order], True, limit + 1)
