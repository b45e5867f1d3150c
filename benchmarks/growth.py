"""What should grow no faster than the work: making nodes and actors, snapshots, and memory."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import psutil

from benchmarks import undisturbed
from benchmarks.crowd import crowd_commands
from benchmarks.peers.walk import grid
from benchmarks.timing import missing
from poseblend import Collider, PhysicsWorld, RigidBody, Scene, Sphere, apply_commands


def making_nodes(count: int) -> None:
    scene, started = Scene(), time.process_time()
    parent = None
    for index in range(count):
        node = scene.create_node(parent=parent if index % 10 else None, position=(index, 0, 0))
        parent = node
    seconds = time.process_time() - started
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


def making_actors(count: int) -> None:
    mannequins(1).snapshot()  # It loads kernels.
    world, started = PhysicsWorld(ground=True), time.process_time()
    for place in grid(count).tolist():
        world.add_actor("mannequin", clip="walk", position=place, ragdoll={})
    made = time.process_time()
    world.step()
    stepped = time.process_time()
    snapshot = world.snapshot()
    taken = time.process_time()
    world.restore(snapshot)
    print(f"Making {count:,} mannequins: {made - started:.2f} s. Their snapshot: {taken - stepped:.2f} s")
    print(f"Restoring that: {time.process_time() - taken:.2f} s")
    commands, world, started = crowd_commands(count)[:count], PhysicsWorld(ground=True), time.process_time()
    apply_commands(world, commands)
    print(f"Making them by commands: {time.process_time() - started:.2f} s")


def long_bake(seconds: float, format: str) -> None:
    if not (capture := undisturbed.RIG.with_name("rokoko_dance.bvh")).exists():
        return missing("A long bake", f"it needs {capture.name} in the folder POSEBLEND_RIGS")
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "poseblend", "bake", str(capture), "--seconds", str(seconds), "-o", f"{folder}/long.{format}"]
        child = subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), child.args)
    print(f"Baking {seconds:g} s of a BVH of 60 joints to .{format}: {usage.ru_maxrss / 1e3:,.0f} MB at the most")


def main(scale: float) -> None:
    count = round(1000 * scale)
    for format in ("glb", "bvh", "npz"):  # First, since a child counts the memory that its parent had.
        long_bake(600 * scale, format)
    kept = [
        memory("an undisturbed mannequin", count, mannequins),
        undisturbed.RIG.exists() and memory("an undisturbed character of 55 nodes", count, undisturbed.characters),
        memory("a world with one character", 100, lambda worlds: [mannequins(1) for _ in range(worlds)]),
        memory("a world with a dynamic body", 10, lambda worlds: [with_a_ball() for _ in range(worlds)]),
    ]
    del kept
    making_nodes(100 * count)
    making_actors(10 * count)
