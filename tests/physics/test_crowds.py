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


def test_an_actor_is_the_same_whether_or_not_it_is_copied():
    worlds = PhysicsWorld(), PhysicsWorld()
    for world, first_start in zip(worlds, (0.3, 0.0), strict=True):
        world.add_actor("mannequin", clip="walk", start=first_start, ragdoll={"friction": 0.5 + first_start}).remove()
        for name in "abc":
            world.scene.create_node(name)
        world.scene.node("b").remove()
        actor = world.add_actor("mannequin", clip="walk", start=0.3, position=(1, 2, 3), ragdoll={"friction": 0.8})
        assert actor.bone("hips") in actor.bone("left_upper_leg").parent.parent.children
    assert not differences(*(world.snapshot() for world in worlds))
    assert np.array_equal(*(world.scene.world_poses()[1] for world in worlds))


def test_a_restore_works_out_again_what_a_file_says_of_any_characters_limbs():
    taken = crowd().snapshot()
    changed = Snapshot.from_bytes(taken.to_bytes())
    for table, name in (("behaviour_step", "strides.limb"), ("behaviour_step", "body.hips"), ("characters", "count")):
        column = changed.columns[table][name] = changed.columns[table][name].copy()
        column[2] = 10**6
    assert not differences(taken, PhysicsWorld.from_snapshot(changed).snapshot())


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
