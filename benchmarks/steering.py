"""Steered mannequins on a height field, beside as many that only play a clip."""

from collections.abc import Callable

import numpy as np

from benchmarks.peers.walk import grid
from benchmarks.timing import Work, medians, report
from poseblend import Collider, HeightField, PhysicsWorld, RigidBody
from poseblend.scene.kernel import Array

ROUNDS, CALLS = 10, 20
_CELL = 1.0  # Metres.
_MOST_CELLS = 290  # Along a side, which is about all that a height field holds.
_REORDER_STEPS = 300


def hills(world: PhysicsWorld, size: float) -> None:
    cell = max(_CELL, size / _MOST_CELLS)
    x, z = np.meshgrid(*[np.arange(0, size + cell, cell)] * 2)
    heights = 0.4 * np.sin(x / 3) * np.cos(z / 4) + np.random.default_rng(0).uniform(-0.05, 0.05, x.shape)
    node = world.scene.create_node("hills")
    node.add_component(RigidBody("static", colliders=[Collider(shape=HeightField(heights=heights, size=(size, size)))]))
    world.add_body(node)


def crowd(places: Array, speeds: Callable[[], float | None]) -> Work:
    """Each is sent somewhere else every few seconds, which is timed too."""
    world, random = PhysicsWorld(), np.random.default_rng(1)
    hills(world, round(float(np.ptp(places)) + 60))
    actors = [world.add_actor("mannequin", position=place, controller={}, ragdoll={}) for place in places]

    def step() -> object:
        for index in range(world.step_count % _REORDER_STEPS, len(places), _REORDER_STEPS):
            angle = random.uniform(0, 2 * np.pi)
            actors[index].move(to=places[index] + (25 * np.sin(angle), 0, 25 * np.cos(angle)), speed=speeds())
        world.step()
        return world.scene.world_poses()

    for _ in range(_REORDER_STEPS):
        step()
    return step


def main(scale: float) -> None:
    count, random, playing = round(1000 * scale), np.random.default_rng(2), PhysicsWorld()
    places = grid(count) - grid(count).mean(axis=0)
    hills(playing, round(float(np.ptp(places)) + 60))
    for place in places:
        playing.add_actor("mannequin", position=place, clip="walk", ragdoll={})

    def play() -> object:
        playing.step()
        return playing.scene.world_poses()

    for title, speeds in (("walking", lambda: None), ("at 1 to 4 m/s", lambda: random.uniform(1, 4))):
        found = medians({"steered": crowd(places, speeds), "only playing a clip": play}, ROUNDS, CALLS)
        report(f"{count:,} mannequins on a height field, {title}", found)
