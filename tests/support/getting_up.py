"""Measuring a get-up from a take's arrays."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

from poseblend import PhysicsWorld, Recorder
from tests.support.characters import lowest, worst_pop
from tests.support.worlds import DT, G, step_until

_WINDOW = 6  # Steps to either side: 0.1 s.
_NEAR_FLOOR = 0.15  # Metres.


class GetUp(NamedTuple):
    off_support: float  # Metres, at the 95th percentile.
    pop: float
    depth: float  # Of the deepest capsule under the floor.
    recorder: Recorder


def off_support(centres, bones):
    """How far the point at which the floor must push lies outside the bones that are near it, in each frame."""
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
    recorder, depths = Recorder(world), []
    actor.get_up()
    while actor.state != "animated":
        recorder.step()
        depths.append(-lowest(actor))
        assert len(depths) < 900
    rising = recorder.frames
    recorder.step(30)
    arrays = recorder.take().arrays()
    bodies = [body.bone for body in actor.ragdoll.bodies]
    feet = [
        bone for role, foot in actor.roles.items() if role.endswith("foot") for bone in actor.asset.tree.subtree(foot)
    ]
    away = off_support(arrays["center_of_mass"][:rising, 0], arrays["position"][:rising, bodies + feet])
    return GetUp(np.percentile(away, 95), worst_pop(arrays["position"][:, bodies]).max(), max(depths), recorder)
