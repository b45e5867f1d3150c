"""Things to walk on. All rise along +Z."""

import numpy as np

from poseblend import Box, Collider, HeightField, Mesh
from tests.support.worlds import about, body, box

RISER, TREAD = 0.17, 0.28
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def block(world, name, centre, size, kind="static", authority="physics", as_mesh=False, **fields):
    triangles = [each for a, b, c, d in _FACES for each in ((a, b, c), (a, c, d))]
    mesh = [Collider(shape=Mesh(vertices=_CORNERS * np.divide(size, 2), triangles=triangles))]
    return body(world, name, centre, kind, authority, colliders=mesh if as_mesh else box(*size), **fields)[0]


def stairs(world, start=2.0, count=10, landing=4.0, riser=RISER, tread=TREAD, as_mesh=False):
    """Gives the height of the landing at their top."""
    end = start + count * tread + landing
    if as_mesh:
        edge = [(riser * (n + up), start + n * tread) for n in range(count) for up in (0, 1)] + [(count * riser, end)]
        vertices = [(x, y, z) for y, z in edge for x in (-3, 3)]
        triangles = [
            each for n in range(0, len(vertices) - 2, 2) for each in ((n, n + 2, n + 1), (n + 1, n + 2, n + 3))
        ]
        colliders = [Collider(shape=Mesh(vertices=vertices, triangles=triangles))]
    else:
        colliders = [
            Collider(
                shape=Box(size=(6, riser, end - start - n * tread)),
                position=(0, (n + 0.5) * riser, (end + start + n * tread) / 2),
            )
            for n in range(count)
        ]
    body(world, "stairs", kind="static", colliders=colliders)
    return count * riser


def ramp(world, degrees, start=2.0, length=8.0, shape="box"):
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    if shape == "height_field":
        field = HeightField(heights=np.outer(np.linspace(0, length * sine, 9), np.ones(3)), size=(8, length * cosine))
        body(world, "ramp", (0, 0, start + length * cosine / 2), "static", colliders=[Collider(shape=field)])
    else:
        centre = 0, length * sine / 2 - 0.5 * cosine, start + length * cosine / 2 + 0.5 * sine
        block(world, "ramp", centre, (8, 1, length), rotation=about("x", -degrees), as_mesh=shape == "mesh")


def rough(world, seed=0, size=24.0, cell=0.5, height=0.12):
    heights = np.random.default_rng(seed).uniform(0, height, (round(size / cell) + 1,) * 2)
    body(world, "terrain", kind="static", colliders=[Collider(shape=HeightField(heights=heights, size=(size, size)))])
