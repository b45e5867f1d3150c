"""What should grow no faster than the work: making nodes, memory, and a heap of ragdolls."""

import gc
import time
from collections.abc import Callable

import numpy as np
import psutil

from benchmarks import undisturbed
from benchmarks.crowd import crowd_commands
from poseblend import Collider, PhysicsWorld, RigidBody, Scene, Sphere, apply_commands


def making_nodes(count: int) -> None:
    scene, started = Scene(), time.perf_counter()
    parent = None
    for index in range(count):
        node = scene.create_node(parent=parent if index % 10 else None, position=(index, 0, 0))
        parent = node
    seconds = time.perf_counter() - started
    print(f"Making {count:,} nodes: {seconds:.2f} s, {1e6 * seconds / count:.1f} µs each")


def memory(what: str, count: int, make: Callable[[int], object]) -> object:
    """Gives what it made. While that is kept, the next measurement cannot use its memory."""
    first = make(1)
    gc.collect()
    before = psutil.Process().memory_info().rss
    kept = make(count)
    gc.collect()
    print(f"Memory for {what}: {(psutil.Process().memory_info().rss - before) / count / 1e3:,.0f} kB")
    return first, kept


def mannequins(count: int) -> PhysicsWorld:
    world = PhysicsWorld(ground=True)
    for command in crowd_commands(count)[:count]:
        apply_commands(world, [command])
    world.step()
    return world


def with_a_ball() -> PhysicsWorld:
    world = PhysicsWorld(ground=True)
    node = world.scene.create_node()
    node.add_component(RigidBody(colliders=[Collider(shape=Sphere(radius=0.5))]))
    node.transform_authority = "physics"
    world.add_body(node)
    world.step()
    return world


def heap(count: int) -> None:
    world, random = mannequins(0), np.random.default_rng(0)
    for index in range(count):
        place = (*random.uniform(-0.5, 0.5, 1), 0.4 + 0.4 * index, *random.uniform(-0.5, 0.5, 1))
        half_turn = random.uniform(0, np.pi)
        lying = np.sqrt(0.5) * np.array([np.cos(half_turn), np.sin(half_turn), -np.sin(half_turn), np.cos(half_turn)])
        world.add_actor("mannequin", position=place, rotation=lying, ragdoll={}).fall()
    world.step()
    seconds, settled = [], 0
    while settled < count and world.time < 20:
        started = time.perf_counter()
        settled += sum(event.type == "settled" for event in world.step().events)
        seconds.append(time.perf_counter() - started)
    print(
        f"A heap of {count} ragdolls: median step {1e3 * np.median(seconds):.2f} ms, "
        f"worst {1e3 * max(seconds):.2f} ms, {settled} settled after {world.time:.1f} s"
    )


def main(scale: float) -> None:
    count = round(1000 * scale)
    kept = [
        memory("an undisturbed mannequin", count, mannequins),
        undisturbed.RIG.exists() and memory("an undisturbed character of 55 nodes", count, undisturbed.characters),
        memory("a world with one character", 100, lambda worlds: [mannequins(1) for _ in range(worlds)]),
        memory("a world with a dynamic body", 10, lambda worlds: [with_a_ball() for _ in range(worlds)]),
    ]
    del kept
    making_nodes(100 * count)
    heap(round(20 * scale))
