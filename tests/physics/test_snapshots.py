import io
import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from poseblend import Invalid, NotFound, PhysicsWorld, PoseblendError, RigidBody, Snapshot, apply_commands
from tests.support.server import busy_scene, environment
from tests.support.worlds import body, box


@pytest.fixture
def world():
    world = PhysicsWorld(ground=True)
    apply_commands(world, busy_scene())
    world.step(60)
    world.actor("hero").hit("chest", (0, 0, -300))
    world.step(30)
    world.actor("hero").blend("left_upper_arm", strength=0.2, fade=2)
    world.scene.node("orb").get_component(RigidBody).blend(1.0, fade=2)
    world.step(10)
    return world


def future(world, steps=300):
    return [(world.step().events, world.checksum()) for _ in range(steps)]


def test_a_restored_world_repeats_itself_also_in_a_new_process(world, tmp_path):
    snapshot = world.snapshot()
    expected = future(world)
    world.scene.node("box1").remove()
    world.add_actor("mannequin", ragdoll={}).fall()
    world.step(17)
    world.restore(snapshot)
    assert world.checksum() == snapshot.checksum
    assert future(world) == expected
    snapshot.save(tmp_path / "world.zip")
    program = """
import sys
from poseblend import PhysicsWorld, Snapshot
world = PhysicsWorld.from_snapshot(Snapshot.load(sys.argv[1]))
for _ in range(300):
    world.step()
    print(world.checksum())
"""
    run = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "world.zip"],
        env=environment(),
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout.split() == [checksum for _, checksum in expected]


def test_a_snapshot_holds_every_stage_of_a_fall():
    world, twin = PhysicsWorld(ground=True), PhysicsWorld(ground=True)
    for each in (world, twin):
        each.add_actor("mannequin", clip="run", ragdoll={"auto_get_up": True}).hit("head", (300, 0, 0))
    for _ in range(25):
        world = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes()))
        assert future(world, 23) == future(twin, 23)
    assert world.actors[0].state == "animated"


def test_handles_follow_a_restore(world):
    snapshot, kept = world.snapshot(), world.scene.node("box0")
    held, before = kept.transform.position, kept.transform.position.copy()
    later, _ = body(world, "later")
    kept.teleport((9, 9, 9))
    world.restore(snapshot)
    assert held == before
    assert np.allclose(kept.get_component(RigidBody).position, before)
    with pytest.raises(NotFound):
        _ = later.transform.world_position


def test_a_snapshot_hardly_moves_a_resting_stack():
    world = PhysicsWorld(ground=True)
    boxes = [
        body(world, f"b{level}", (0, 0.25 + 0.5 * level, 0), colliders=box(0.5, 0.5, 0.5), can_sleep=False)[1]
        for level in range(5)
    ]
    world.step(300)
    before = boxes[-1].position
    world.snapshot()
    for _ in range(120):
        world.step()
        assert np.linalg.norm(boxes[-1].position - before) < 0.005


def repacked(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def unpacked(snapshot):
    with zipfile.ZipFile(io.BytesIO(snapshot.to_bytes())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_mutated_file_opens_or_is_refused(world):
    chance, files, outcomes = random.Random(2), unpacked(world.snapshot()), set()
    for _ in range(150):
        name = chance.choice([chance.choice(list(files)), "snapshot.json"])
        data = bytearray(files[name])
        data[chance.randrange(len(data))] = chance.choice(
            b"0123456789-" if name == "snapshot.json" else b"\x01\x7f\x80\xff"
        )
        try:
            with PhysicsWorld.from_snapshot(Snapshot.from_bytes(repacked(files | {name: data}))) as opened:
                opened.step(3)
            outcomes.add("opened")
        except PoseblendError as error:
            outcomes.add(error.code)
    assert {"opened", "invalid_snapshot"} <= outcomes


def test_a_file_says_its_version_and_a_tiny_one_cannot_claim_much(world):
    files = unpacked(world.snapshot())
    index = json.loads(files["snapshot.json"])
    with pytest.raises(Invalid, match="version 3"):
        Snapshot.from_bytes(repacked(files | {"snapshot.json": json.dumps(index | {"version": 3})}))
    index["tables"]["nodes"]["columns"]["in_ragdoll"]["shape"] = [2**30, 2**30]
    with pytest.raises(PoseblendError, match="max_unpacked_bytes"):
        Snapshot.from_bytes(repacked(files | {"snapshot.json": json.dumps(index)}))
