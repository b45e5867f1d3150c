"""Actors are copied from one another, and a snapshot leaves them in place. Neither may show."""

import numpy as np
import pytest

from poseblend import Conflict, NotFound, PhysicsWorld, Snapshot

# Places in pools, which nothing depends on, and what tells that a world pose is stale.
_BOOKKEEPING = {"links", "bindings", "data", "mask", "aim", "world_version", "seen_version", "seen_parent_version"}


def differences(first, second):
    return [
        f"{table}.{name}"
        for table, columns in first.columns.items()
        for name, values in columns.items()
        if not (name in _BOOKKEEPING and not table.startswith("behaviour"))
        and not np.array_equal(values, second.columns[table][name], equal_nan=True)
    ]


def crowd():
    world = PhysicsWorld(ground=True)
    world.scene.create_node("gap")
    for index in range(4):
        world.add_actor("mannequin", id=f"a{index}", clip="walk", position=(3 * index, 0, 0), ragdoll={})
        if index == 1:
            world.scene.node("gap").remove()  # So that the next one's rows are no plain run.
    return world


def test_a_copied_character_has_the_rows_that_its_spec_gives():
    world = crowd()
    taken = world.snapshot()
    assert not differences(taken, PhysicsWorld.from_snapshot(taken).snapshot())


def test_a_world_is_after_its_snapshot_as_any_restore_of_that_is():
    world = crowd()
    world.step(10)
    world.actor("a1").hit("chest", (90, 0, 0))
    world.actor("a2").hit("chest", (0, 0, -400))
    world.actor("a3").node.transform.scale = (1.1, 1.1, 1.1)
    world.step(20)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    assert not differences(world.snapshot(), twin.snapshot())
    assert world.step(60).events == twin.step(60).events and world.checksum() == twin.checksum()


def test_an_actor_that_is_refused_half_way_leaves_nothing():
    world, twin = crowd(), crowd()
    for each in (world, twin):
        each.scene.create_node("taken.7")
    with pytest.raises(Conflict, match="already a node"):
        world.add_actor("mannequin", id="taken", ragdoll={})
    with pytest.raises(NotFound, match="no such clip"):
        world.add_actor("mannequin", id="late", ragdoll={"get_up_clips": {"face_up": "no such clip"}})
    for each in (world, twin):
        each.add_actor("mannequin", id="late", ragdoll={})
    assert not differences(world.snapshot(), twin.snapshot())
