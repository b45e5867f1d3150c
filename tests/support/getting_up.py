"""Measuring a get-up from a take's arrays."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from poseblend import Actor, PhysicsWorld, Recorder
from tests.support.characters import capsules, worst_pop
from tests.support.worlds import DT, G, about, body, box, step_until

_WINDOW = 6  # Steps to either side: 0.1 s.
_NEAR_FLOOR = 0.15  # Metres.


class GetUp(NamedTuple):
    off_support: float  # Metres, at the 95th percentile.
    off_capsules: float  # The same, where the undersides of the capsules' ends are support too.
    pop: float
    depth: float  # Of the deepest capsule under the floor.
    recorder: Recorder


def off_support(centres, bones):
    """How far the point at which the floor must push lies outside the bones that are near it, in each frame.

    A body so thick that no bone is near the floor goes by its lowest.
    """
    found, n = [], _WINDOW
    for frame in range(n, len(centres) - n):
        centre, places = centres[frame], bones[frame - n : frame + n + 1].reshape(-1, 3)
        acceleration = (centres[frame + n] - 2 * centre + centres[frame - n]) / (n * DT) ** 2
        point = (centre - centre[1] * acceleration / (G + acceleration[1]))[::2]
        near = places[places[:, 1] < max(_NEAR_FLOOR, places[:, 1].min() + 0.01)][:, ::2]
        hull = ConvexHull(np.concatenate([near + nudge for nudge in ((0, 0), (1e-4, 0), (0, 1e-4))]))
        starts, ends = np.moveaxis(hull.points[hull.simplices], 1, 0)
        shares = (((point - starts) * (ends - starts)).sum(axis=1) / np.square(ends - starts).sum(axis=1)).clip(0, 1)
        is_inside = (hull.equations @ (*point, 1) <= 0).all()
        found.append(
            0.0 if is_inside else np.linalg.norm(starts + shares[:, None] * (ends - starts) - point, axis=1).min()
        )
    return np.array(found)


def fall_and_get_up(asset, seed, height=1.75, **play):
    """Knocked down in a random direction, at a random moment."""
    random, world = np.random.default_rng(seed), PhysicsWorld(ground=True)
    actor = world.add_actor(asset, height=height, ragdoll={}, **play)
    world.step(int(random.integers(5, 60)))
    heading, speed = random.uniform(0, 2 * np.pi), random.uniform(3.2, 5) * np.sqrt(height / 1.75)
    actor.hit(
        "chest" if "chest" in actor.roles else "hips",
        speed * actor.ragdoll.mass * np.array([np.cos(heading), 0, np.sin(heading)]),
    )
    actor.fall()
    step_until(world, "settled", 12)
    world.step(5)
    recorder = Recorder(world)
    actor.get_up()
    while actor.state != "animated":
        recorder.step()
        assert recorder.frames < 900
    rising = recorder.frames
    recorder.step(30)
    arrays = recorder.take().arrays()
    bodies = [body.bone for body in actor.ragdoll.bodies]
    feet = [
        bone for role, foot in actor.roles.items() if role.endswith("foot") for bone in actor.asset.tree.subtree(foot)
    ]
    centres, bones = arrays["center_of_mass"][:rising, 0], arrays["position"][:rising]
    turns = {bone: Rotation.from_quat(arrays["rotation"][:rising, bone]) for bone in bodies}
    undersides = np.stack(
        [
            bones[:, each.bone] + turns[each.bone].apply(end) - (0, each.radius, 0)
            for each in actor.ragdoll.bodies
            for end in (each.start, each.end)
        ],
        axis=1,
    )
    away, off_body = (
        np.percentile(off_support(centres, np.hstack([bones[:, bodies + feet], more])), 95)
        for more in (undersides[:, :0], undersides)
    )
    return GetUp(away, off_body, worst_pop(arrays["position"][:, bodies]).max(), -undersides[..., 1].min(), recorder)


LEVEL = (0, 0, 0, 1)
FLOOR = (0, -0.5, 0), (40, 1, 40), LEVEL
# Boxes, as a centre, a size and a rotation. Each place has its surface about at the origin.
PLACES = {
    "floor": [FLOOR],
    "slope": [(Rotation.from_euler("z", 30, degrees=True).apply((0, -0.5, 0)), (40, 1, 40), about("z", 30))],
    "stairs": [((0.28 * step, 0.17 * step - 0.5, 0), (0.28, 1, 12), LEVEL) for step in range(-40, 12)],
    "corner": [FLOOR, ((1.0, 1, 0), (0.1, 2, 6), LEVEL), ((0, 1, -1.0), (6, 2, 0.1), LEVEL)],
    "wall": [FLOOR, ((0.65, 1.5, 0), (0.1, 3, 12), LEVEL)],
    "ledge": [((-2.6, -1, 0), (6, 2, 12), LEVEL), ((0, -2.5, 0), (40, 1, 40), LEVEL)],
    "crate": [((0, -0.5, 0), (1.5, 1, 1.5), LEVEL), ((0, -1.5, 0), (40, 1, 40), LEVEL)],
    "kerb": [FLOOR, ((2.3, 0, 0), (4, 0.7, 8), LEVEL)],
}


class Rise(NamedTuple):
    pop: float
    depth: float  # Of the deepest capsule in anything.
    hover: float  # The furthest that the whole body got from everything.
    foot: float  # How far from everything the higher foot ends.
    recorder: Recorder
    actor: Actor


def gaps(actor, boxes):
    """From each capsule to the nearest of some boxes."""
    starts, ends, radii = capsules(actor)
    points, least = np.linspace(starts, ends, 9), np.inf
    for centre, size, rotation in boxes:
        if np.linalg.norm(centre - starts[0]) < 2 * actor.height + np.hypot(*size[:2]) + (size[2] > 20) * size[2]:
            beyond = np.abs((points - centre) @ Rotation.from_quat(rotation).as_matrix()) - np.divide(size, 2)
            gap = np.linalg.norm(beyond.clip(min=0), axis=2) + beyond.max(axis=2).clip(max=0)
            least = np.minimum(least, gap.min(axis=0) - radii)
    return least


def lay_down(world, asset, seed, height=1.75, **play):
    """Dropped from just over the origin, turned any way about its length and about the vertical."""
    random, actor = np.random.default_rng(seed), world.add_actor(asset, height=height, ragdoll={}, **play)
    lying = Rotation.from_euler("yxy", [random.uniform(0, 360), 90, random.uniform(0, 360)], degrees=True)
    lying = lying if "head" in actor.roles else Rotation.from_euler("zy", [90, random.uniform(0, 360)], degrees=True)
    hips = actor.bone("hips").transform.world_position
    actor.node.transform.set(position=(0, 0.4 * height, 0) - lying.apply(hips), rotation=lying.as_quat())
    actor.fall()
    world.step(2)
    actor.node.transform.set(position=(0, 0, 0), rotation=LEVEL)
    return actor


def knock_over(world, asset, seed, height=1.75, **play):
    """From standing at the origin and facing any way, about along +X."""
    random = np.random.default_rng(seed)
    actor = world.add_actor(asset, height=height, ragdoll={}, rotation=about("y", random.uniform(0, 360)), **play)
    world.step(5)
    actor.hit(actor.roles.get("chest", "hips"), actor.ragdoll.mass * np.array([3.0, 0, random.uniform(-2, 2)]))
    actor.fall()
    return actor


def get_up_at(place, asset, seed, **options):
    world, boxes = PhysicsWorld(), PLACES[place]
    for index, (centre, size, rotation) in enumerate(boxes):
        body(world, f"box{index}", centre, "static", rotation=rotation, colliders=box(*size, friction=1))
    actor = (knock_over if place == "wall" else lay_down)(world, asset, seed, **options)
    step_until(world, "settled", 12)
    recorder, found, feet = Recorder(world), [], [each.foot for each in actor.ragdoll.bodies]
    recorder.step(2)
    actor.get_up()
    while actor.state != "animated":
        recorder.step()
        found.append(gaps(actor, boxes))
        assert len(found) < 900
    recorder.step(30)
    bodies, least = actor.ragdoll.bodies, np.min(found, axis=1)
    pop = worst_pop(recorder.take().arrays()["position"][:, [each.bone for each in bodies]]).max()
    return Rise(pop, -least.min(), least.max(), found[-1][feet].max(), recorder, actor)
