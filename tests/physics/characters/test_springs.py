"""Springs with ragdolls, snapshots and bakes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Invalid, PhysicsWorld, PoseblendError, Recorder, Snapshot, apply_commands, load_asset
from tests.support.rigs import rig
from tests.support.springs import AT, danced, dressed, vrm_1
from tests.support.worlds import trace

FOX_TAIL = "b_Tail01_012"


def fox(with_spring):
    actor = PhysicsWorld(ground=True).add_actor(rig("Fox.glb"), clip="Run", height=0.6, ragdoll={"auto_get_up": True})
    if with_spring:
        actor.add_spring(FOX_TAIL)
    return actor


def test_a_spring_changes_nothing_but_its_bones_and_a_ragdoll_has_those_while_it_shows():
    runs = []
    for actor in (fox(False), fox(True)):
        running = trace(actor.world, 40, actor.poses)
        actor.hit("hips", (120, 0, 0))
        runs.append(np.concatenate([running, trace(actor.world, 420, actor.poses)]))
    assert actor.state == "animated"
    tail = list(actor.springs[0].bones)
    assert np.array_equal(*(np.delete(each, tail, axis=1) for each in runs))
    apart = np.linalg.norm((runs[0] - runs[1])[:, tail[-1], :3], axis=1)
    assert apart[:40].max() > 0.05 and apart[50:90].max() == 0 and apart[-60:].max() > 0.05
    assert np.abs(np.diff(apart[40:])).max() < 0.03, "it passes from one to the other with no pop"
    actor.remove_spring()
    assert np.array_equal(actor.poses(), runs[0][-1])


def test_hair_follows_a_fall_stays_above_the_ground_and_does_not_jump_on_getting_up():
    actor, loose = dressed(ground=True), [AT[f"{name}{index}"] for name in ("hair", "sash") for index in range(1, 5)]
    actor.ragdoll = {}
    actor.hit("chest", (0, 0, -300))
    poses = trace(actor.world, 240, actor.poses)
    assert actor.state == "fallen" and poses[:, loose, 1].min() > -0.02 and poses[-1, loose, 1].max() < 0.4
    actor.get_up()
    actor.world.step()
    assert_allclose(actor.poses()[loose, :3], poses[-1, loose, :3], atol=0.01)


def test_a_snapshot_and_a_twin_with_refusals_go_on_bit_for_bit():
    actor, twin = (PhysicsWorld(dt=1 / 100).add_actor(vrm_1().glb(), id="hero") for _ in range(2))
    changes = [
        {"op": "add_spring", "actor": "hero", "bone": "sash0"},
        {"op": "delete_node", "node": f"hero.{AT['bow1']}"},
    ]
    for each in (actor, twin):
        danced(each, 0.73)
    for undone in ({"op": "remove_spring", "actor": "hero"}, {"op": "delete_actor", "actor": "hero"}):
        with pytest.raises(PoseblendError, match="nobody"):
            apply_commands(twin.world, [*changes, undone, {"op": "fall", "actor": "nobody"}])
    for each in (actor, twin):
        danced(each, 0.1)
        apply_commands(each.world, changes)
    restored = PhysicsWorld.from_snapshot(Snapshot.from_bytes(actor.world.snapshot().to_bytes())).actor("hero")
    expected = danced(actor, 0.5)
    for each in (twin, restored):
        assert np.array_equal(danced(each, 0.5), expected)
        assert (each.world.checksum(), each.springs) == (actor.world.checksum(), actor.springs)


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [("springs", "node", 5), ("spring_parts", "node", 10**6), ("spring_parts", "tip", np.nan)],
)
def test_a_snapshot_with_damaged_springs_is_refused(table, column, value):
    snapshot = dressed().world.snapshot()
    snapshot.columns[table][column][0] = value
    with pytest.raises(Invalid, match=r"not a whole poseblend snapshot.*spring"):
        PhysicsWorld.from_snapshot(snapshot)


def test_what_kernels_index_by_is_not_taken_from_a_snapshot():
    actor = dressed()
    snapshot = actor.world.snapshot()
    for column in ("count", "parts", "states", "shapes", "pairs"):
        snapshot.columns["springs"][column][:] = 10**9
    assert np.array_equal(danced(PhysicsWorld.from_snapshot(snapshot).actors[0], 0.5), danced(actor, 0.5))


def test_a_bake_has_the_swing(tmp_path):
    actor = dressed()
    actor.ragdoll = {}
    recorder = Recorder(actor.world)
    actor.hit("chest", (40, 0, 0))
    recorder.step(12)
    recorder.take().save(tmp_path / "take.glb")
    baked = load_asset(tmp_path / "take.glb")
    assert_allclose(baked.pose(0, 0.2)[0][: len(AT)], actor.poses()[: len(AT), :3], atol=1e-4)
    actor.remove_spring()
    assert np.linalg.norm(baked.pose(0, 0.2)[0][AT["hair5"]] - actor.poses()[AT["hair5"], :3]) > 0.01
