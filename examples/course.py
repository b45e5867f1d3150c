"""A character is steered past a wall, up a ramp, off a ledge, over rough ground, up stairs and onto a lift.

It is knocked down the stairs on its way. Give it files of your own to try: it uses their clips, or borrows some.
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from poseblend import (
    Actor,
    Box,
    Collider,
    HeightField,
    MoveTo,
    Node,
    PhysicsWorld,
    Recorder,
    RigidBody,
    Shape,
    StepResult,
)

RISER, TREAD, STAIRS_AT = 0.17, 0.28, 15.0
TOP, LIFT_AT = 10 * RISER, 20.0


def add(world: PhysicsWorld, name: str, shape: Shape, position: tuple[float, float, float], pitch: float = 0.0) -> Node:
    node = world.scene.create_node(name, position=position, rotation=(math.sin(pitch / 2), 0, 0, math.cos(pitch / 2)))
    node.add_component(
        RigidBody("kinematic-position" if name == "lift" else "static", colliders=[Collider(shape=shape)])
    )
    node.transform_authority = "kinematic"
    world.add_body(node)
    return node


def build(world: PhysicsWorld) -> None:
    """The course runs along +Z."""
    add(world, "wall", Box(size=(2.4, 1.2, 0.2)), (-1.3, 0.6, 1.5))
    slope = math.radians(25)
    length, run = 1 / math.sin(slope), 1 / math.tan(slope)
    under = 0.1 * math.cos(slope), 0.1 * math.sin(slope)
    add(world, "ramp", Box(size=(3, 0.2, length)), (0, 0.5 - under[0], 6 - run / 2 + under[1]), pitch=-slope)
    add(world, "ledge", Box(size=(3, 1, 1.5)), (0, 0.5, 6.75))
    heights = np.pad(np.random.default_rng(0).uniform(0, 0.15, (7, 7)), 1)
    add(world, "rough", HeightField(heights=heights, size=(4, 4)), (0, 0, 12))
    for stair in range(10):
        start = STAIRS_AT + stair * TREAD
        depth = LIFT_AT - 0.75 - start
        add(world, f"stair{stair}", Box(size=(4, RISER, depth)), (0, (stair + 0.5) * RISER, start + depth / 2))
    add(world, "lift", Box(size=(2, 0.2, 1.5)), (0, TOP - 0.1, LIFT_AT))
    add(world, "roof", Box(size=(3, 0.2, 2)), (0, TOP + 1.9, LIFT_AT + 1.75))


def run(world: PhysicsWorld, hero: Actor, step: Callable[[], StepResult], speed: float = 1.4) -> None:
    def until(done: Callable[[list[str]], bool]) -> None:
        for _ in range(round(40 / world.dt)):
            kinds: list[str] = [event.type for event in step().events]
            for kind in kinds:
                print(f"{world.time:5.2f} s  {kind} at {hero.position.round(1) + 0.0}")
            if done(kinds):
                return
        raise SystemExit(f"{hero.id} is stuck at {hero.position}")

    hero.move(to=(0.6, 0, 3), speed=speed)  # The wall is in the way, and it slides along it.
    until(lambda kinds: "arrived" in kinds)
    hero.move(to=(0, 0, LIFT_AT), speed=speed)
    until(lambda _: hero.position[1] > 9.5 * RISER)
    hero.hit("chest", impulse=(0, 0, -40))
    hero.fall(protect=True)
    until(lambda kinds: "arrived" in kinds)  # It gets up by itself, and still has its order.
    world.scene.node("lift").motion = MoveTo(position=(0, TOP + 1.9, LIFT_AT), duration=2, easing="ease_in_out")
    until(lambda kinds: "motion_ended" in kinds)
    hero.move(to=(0, 0, LIFT_AT + 2), speed=speed)
    until(lambda kinds: "arrived" in kinds)


if __name__ == "__main__":
    for file in sys.argv[1:] or ["mannequin"]:
        with PhysicsWorld(ground=True) as world:
            build(world)
            hero = world.add_actor(
                file, id="hero", height=1.75, position=(-1.5, 0, 0), controller={}, ragdoll={"auto_get_up": True}
            )
            recorder = Recorder(world)
            run(world, hero, recorder.step)
        recorder.take().save(name := f"course-{Path(file).stem}.glb")
        print(f"wrote {name}")
