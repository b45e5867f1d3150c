"""What any release stored opens as it was left, and goes on without a pop."""

import io
import json
import subprocess
import tarfile

import numpy as np
import pytest

from poseblend import PhysicsWorld, Snapshot
from tests.support.characters import worst_pop
from tests.support.rigs import FOLDER, ROOT, require
from tests.support.server import Server, command_line, environment
from tests.support.worlds import of_type, trace

ARCHIVES = [*sorted((ROOT / "tests" / "fixtures").glob("*.tar.xz")), FOLDER.parent / "released" / "cbc1088.tar.xz"]
RESIMULATED = 0.01  # Metres by which five steps of this engine may differ from five of the one that stored them.
STRAIGHTENED = 0.11  # The same, for a walker that was stored just before a seam of the old walk.


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name.removesuffix(".tar.xz"))
def stored(request, tmp_path):
    require(request.param.exists(), f"{request.param.name} in the folder `released`, beside POSEBLEND_RIGS")
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    (folder,) = (tmp_path / "unpacked").iterdir()
    return folder


def expected_of(stored):
    expected = json.loads((stored / "expected.json").read_text())
    limbs = [f"walker.{bone}" for bone in range(15)] if stored.name == "formats-1" else []
    return expected | {"in_the_old_walk": limbs}


def assert_near(found, expected, tolerance):
    for name, position in found.items():
        allowed = STRAIGHTENED if tolerance == RESIMULATED and name in expected["in_the_old_walk"] else tolerance
        assert np.linalg.norm(np.subtract(position, expected["poses"][name]["position"])) < allowed, name


def test_a_snapshot_opens_and_goes_on(stored):
    snapshot, expected = Snapshot.load(stored / "snapshot.zip"), expected_of(stored)
    world = PhysicsWorld.from_snapshot(snapshot)
    assert world.checksum() == snapshot.checksum
    has_reflexes = {any(dict(actor.ragdoll.reflexes).values()) for actor in world.actors if actor.ragdoll}
    assert has_reflexes == {stored.name == "formats-3"}  # The others were stored before there were any.
    path = [world.scene.world_poses()[1][:, :3]]
    path.extend(trace(world, expected["step"] - world.step_count, lambda: world.scene.world_poses()[1][:, :3]))
    ids = world.scene.world_poses()[0]
    assert {*ids, "last"} == {*expected["poses"], "last"}
    assert_near(dict(zip(ids, path[-1], strict=True)), expected, RESIMULATED)
    assert {actor.id: [actor.state, actor.clip] for actor in world.actors} == expected["actors"]
    moves = np.linalg.norm(np.diff(path, axis=0), axis=2)
    assert (moves[0] - moves[1]).max() < 0.02 and worst_pop(np.array(path)).max() < 0.02

    down = [actor for actor in world.actors if actor.state in ("fallen", "getting_up")]
    rising, events, path = [actor for actor in down if actor.state == "getting_up"], [], []
    for actor in down:
        actor.update_ragdoll(auto_get_up=True)
    for _ in range(600):
        events += world.step().events
        path.append(np.concatenate([actor.poses()[:, :3] for actor in rising]))
    assert worst_pop(np.array(path[:120])).max() < 0.02
    assert {event.actor for event in of_type(events, "got_up")} == {actor.id for actor in down}
    assert not of_type(events, "clip_ended")
    assert all(actor.state == "animated" and not str(actor.clip).startswith("getup") for actor in world.actors)


@pytest.mark.parametrize(("data", "tolerance"), [("stopped", 1e-9), ("killed", RESIMULATED)])
def test_a_data_folder_opens_as_it_was_left(stored, tmp_path, data, tolerance):
    (stored / data).rename(tmp_path / "data")
    expected = expected_of(stored)
    with Server(tmp_path) as server:
        world = "/v1/worlds/yard"
        found = server.client.get(f"{world}/poses").json()
        assert (found["step"], found["poses"].keys()) == (expected["step"], expected["poses"].keys())
        assert_near({name: pose["position"] for name, pose in found["poses"].items()}, expected, tolerance)
        actors = server.client.get(f"{world}/actors").json()["items"]
        assert {each["id"]: [each["state"], each["clip"]] for each in actors} == expected["actors"]
        if (stored / "recorded.npz").exists():  # Recordings are stored from version 2 of the store.
            take = server.client.get(f"{world}/recording/take", params={"format": "npz", "actor": "staggered"})
            old, new = np.load(stored / "recorded.npz"), np.load(io.BytesIO(take.raise_for_status().content))
            for name in old.files:
                np.testing.assert_array_equal(new[name], old[name], name)
            assert "contact_force" in old.files or np.isnan(new["contact_force"][:, new["mass"] > 0]).all()

        steps = [server.client.post(f"{world}/step", json={"poses": True}).json() for _ in range(4)]
        path = np.array([[each["poses"][name]["position"] for name in found["poses"]] for each in (found, *steps)])
        moves = np.linalg.norm(np.diff(path, axis=0), axis=2)
        assert (moves[0] - moves[1]).max() < 0.02 and worst_pop(path).max() < 0.02
        assert server.client.post(f"{world}/restore", json={"snapshot": "kept"}).json()["step"] == expected["step"] - 5


def test_a_batch_keeps_its_takes_and_can_be_added_to(stored):
    before = {path.name: path.read_bytes() for path in (stored / "batch").glob("*.npz")}
    command = command_line("batch", "falls.json", "--count", 3, "--seed", 1, "-o", "batch")
    run = subprocess.run(command, cwd=stored, env=environment(), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert len(before) == 2 and all((stored / "batch" / name).read_bytes() == data for name, data in before.items())
    takes = json.loads((stored / "batch" / "manifest.json").read_text())["takes"]
    assert [take["status"] for take in takes] == ["done"] * 3
    old, new = (np.load(stored / "batch" / f"take-00000{number}.npz") for number in (0, 2))
    assert all(new[name].shape[1:] == old[name].shape[1:] for name in old.files)
