"""The gap between two convex parts, against that of the hull of their Minkowski difference."""

import numpy as np
import pytest
from scipy import optimize, spatial
from scipy.spatial.transform import Rotation

from poseblend import Box, Capsule, Collider, ConvexHull
from poseblend.physics.geometry.packing import packed_geometry
from poseblend.physics.geometry.separation import separation
from poseblend.physics.geometry.solid import solid_of

SIGNS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


def random_part(random, kind):
    """Its packed geometry, and the corners and radius of its core in its mass frame."""
    sides = random.uniform(0.05, 1, 3)
    shape = {
        "box": Box(size=sides),
        "hull": ConvexHull(points=random.normal(size=(10, 3)) * sides),
        "capsule": Capsule(radius=0.1, height=0.2 + sides[0]),
    }[kind]
    solid = solid_of((Collider(shape=shape),))
    ends = np.array([(0, 0, -0.5), (0, 0, 0.5)]) * sides[0]
    corners = {"box": SIGNS * sides / 2, "hull": solid.pieces[0].vertices, "capsule": ends}[kind]
    return packed_geometry(solid), corners, 0.1 * (kind == "capsule")


def way_to_hull(points):
    """From the origin, which is outside it."""
    weight = 1e4  # Of the row that makes the shares sum to 1.
    shares = optimize.nnls(np.vstack([points.T, np.full(len(points), weight)]), [0, 0, 0, weight])[0]
    return shares @ points / shares.sum()


@pytest.mark.parametrize("other_kind", ["box", "hull", "capsule"])
@pytest.mark.parametrize("own_kind", ["box", "hull"])
def test_gaps_and_shallow_overlaps_match_the_minkowski_difference(own_kind, other_kind):
    random = np.random.default_rng(1)
    for _ in range(15):
        own_data, own, _ = random_part(random, own_kind)
        other_data, other, radius = random_part(random, other_kind)
        data, parts = np.concatenate([own_data, other_data]), ((0, 0, -1), (len(own_data), 0, -1))
        turn, far = Rotation.random(rng=random), 6 * Rotation.random(rng=random).apply((1, 0, 0))
        difference = (turn.apply(own)[:, None] - other).reshape(-1, 3)
        way = way_to_hull(difference + far)
        distance = np.linalg.norm(way)

        gap, normal, _ = separation(data, parts[0], (tuple(far), tuple(turn.as_quat())), parts[1])
        assert gap == pytest.approx(distance - radius, abs=1e-6)
        assert np.dot(normal, way) == pytest.approx(distance)

        near = far - way * (1 + 0.002 / distance)
        depth = spatial.ConvexHull(difference + near).equations[:, 3].max()
        if depth < 0:
            gap = separation(data, parts[0], (tuple(near), tuple(turn.as_quat())), parts[1])[0]
            assert gap == pytest.approx(depth - radius, abs=0.002)
