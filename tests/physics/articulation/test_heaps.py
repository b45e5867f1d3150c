"""Heaps of limp ragdolls, which are warm started and go to sleep."""

import numpy as np
import pytest

from benchmarks.heaps import dropped, overlaps, ragdolls_of
from poseblend import PhysicsWorld, Snapshot


def resting(world):
    return world._simulation.characters.ragdolls.table.rows["resting"]


def depths(world):
    limbs, links = ragdolls_of(world)
    return overlaps(limbs["frame"], links)


@pytest.fixture(scope="module")
def settled():
    world = dropped(1, 10, 0)
    world.step(270)
    return world.snapshot()


def test_a_heap_goes_to_sleep_with_no_limb_sunk_in_another(settled):
    world = PhysicsWorld.from_snapshot(settled)
    assert resting(world).all()
    assert depths(world).max() < 0.005


def test_the_floor_bears_a_heaps_weight_while_it_is_awake():
    world = dropped(1, 10, 1)
    world.step(75)
    (limbs, links), ragdolls = ragdolls_of(world), world._simulation.characters.ragdolls.table.rows
    before = limbs["linear"][..., 1].copy()
    world.step()
    heaped = ragdolls["heap"]["warm"]  # One that has rolled clear keeps no impulses.
    assert heaped.sum() > 5 and not resting(world).any()
    on_floor = ((ragdolls["kept_keys"] - 1) >> 10 & 1 == 1) & (ragdolls["kept_keys"] > 0)
    needed = (limbs["linear"][..., 1] - before + 9.81 * world.dt)[heaped] @ links["mass"]
    assert ragdolls["kept_impulses"][on_floor][:, 1].sum() == pytest.approx(needed.sum(), rel=0.01)


@pytest.mark.parametrize("steps", [50, 140])
def test_a_heap_goes_on_from_a_snapshot_bit_for_bit(steps):
    world = dropped(1, 6, 2)
    world.step(steps)
    twin = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
    assert world.step(60).events == twin.step(60).events
    assert world.checksum() == twin.checksum()


@pytest.mark.parametrize("how", ["teleport", "remove"])
def test_the_top_of_a_sleeping_heap_comes_down_when_the_rest_are_taken_away(settled, how):
    world = PhysicsWorld.from_snapshot(settled)
    *others, top = sorted(world.actors, key=lambda actor: actor.poses()[0, 1])
    before = top.poses()[0, 1]
    for index, actor in enumerate(others):
        if how == "remove":
            actor.remove()
        else:
            actor.teleport((10.0 + 5 * index, 0, 0))
    world.step(90)
    assert top.poses()[0, 1] < before - 0.08


def test_a_hit_stirs_a_sleeping_heap_which_then_sleeps_again(settled):
    world = PhysicsWorld.from_snapshot(settled)
    lowest = min(world.actors, key=lambda actor: actor.poses()[0, 1])
    lowest.hit("hips", (300, 300, 0))
    world.step()
    assert np.count_nonzero(~resting(world)) > 1  # Or they would take the blow as a wall does.
    world.step(9)
    assert np.count_nonzero(~resting(world)) > 5
    world.step(290)
    assert resting(world).all() and depths(world).max() < 0.005
