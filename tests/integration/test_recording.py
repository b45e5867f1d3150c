import io
import os
import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Recorder, apply_commands, bake, load_asset
from tests.support.files import BVH, slider
from tests.support.judges import Glb, judge
from tests.support.server import SPHERE, Server, busy_scene, problem, wait_for

BALL = {"op": "create_node", "id": "ball", "authority": "physics", "body": {"colliders": [SPHERE]}}


def arrays(world):
    return np.load(io.BytesIO(world.attempt("GET", "/recording/take?format=npz").content))


def test_a_download_is_the_take_that_python_records(server):
    world, local = server.world(ground=True), PhysicsWorld(ground=True)
    assert world("GET", "/recording") == {"recording": False, "frames": 0, "seconds": 0, "stopped_by": None}
    assert problem(world.attempt("GET", "/recording/take"), 404)["code"] == "recording_not_found"
    world.apply(*busy_scene())
    apply_commands(local, busy_scene())
    assert world.attempt("POST", "/recording").status_code == 201
    assert problem(world.attempt("POST", "/recording"), 409)["code"] == "already_recording"
    recorder = Recorder(local)
    recorder.step(30)
    assert world.step(30)["checksum"] == local.checksum()
    assert world("POST", "/recording/stop") == {
        "recording": False,
        "frames": 31,
        "seconds": 0.5,
        "stopped_by": "request",
    }
    world.step(5)
    for options in (
        {"format": "glb"},
        {"format": "glb", "actor": "hero", "fps": 24},
        {"format": "bvh"},
        {"format": "npz"},
    ):
        response = world.attempt("GET", "/recording/take", params=options)
        assert response.content == recorder.take().to_bytes(**options)
        assert f'filename="{world.id}.{options["format"]}"' in response.headers["content-disposition"]
    assert "'hero'" in problem(world.attempt("GET", "/recording/take?actor=her"), 404)["detail"]
    assert "lasts 0.5 s" in problem(world.attempt("GET", "/recording/take?start=2"), 422)["detail"]
    world("DELETE", "/recording")
    assert world("GET", "/recording")["frames"] == 0


def test_a_bake_has_the_checksum_of_the_same_commands_over_http(server):
    world, fall = server.world(ground=True), {"op": "fall", "actor": "hero"}
    world.apply(*busy_scene())
    world.step(30)
    world.apply(fall)
    assert (
        world.step(30)["checksum"] == bake({"seconds": 1, "commands": [*busy_scene(), {"time": 0.5, **fall}]}).checksum
    )


def test_a_recording_runs_on_through_edits_restores_and_failed_requests(server):
    world = server.world(gravity=[0, 0, 0])
    world("POST", "/recording")
    world.step(2, commands=[BALL, {"op": "impulse", "node": "ball", "impulse": [500, 0, 0]}])
    snapshot = world("POST", "/snapshots")["id"]
    world.step(2)
    problem(world.attempt("POST", "/step", {"steps": 9, "poses": ["nobody"], "commands": [{"op": "create_node"}]}), 404)
    world.step(1, commands=[{"op": "delete_node", "node": "ball"}])
    world("POST", "/restore", {"snapshot": snapshot})
    world.step(2)
    take, speed = arrays(world), 500 / (1000 * 4 / 3 * np.pi * 0.5**3)
    assert take["node"].tolist() == ["ball"] and take["present"][:, 0].tolist() == [0, 1, 1, 1, 1, 0, 1, 1]
    assert_allclose(take["position"][:, 0, 0] * 60 / speed, [1, 1, 2, 3, 4, 4, 3, 4], atol=1e-5)
    assert_allclose(take["linear_velocity"][2:, 0, 0], speed, atol=1e-5)


def test_a_running_world_is_recorded_for_as_long_as_was_asked(server):
    world = server.world()
    world.apply(BALL)
    world("POST", "/recording", {"seconds": 0.25})
    world("POST", "/run", {"time_scale": 5})
    wait_for(lambda: not world("GET", "/recording")["recording"])
    assert world("GET", "/recording") == {"recording": False, "frames": 16, "seconds": 0.25, "stopped_by": "seconds"}
    world("DELETE")
    problem(world.attempt("GET", "/recording"), 404)


def test_limits_leaving_memory_and_a_crash(tmp_path):
    with Server(tmp_path, max_recording_bytes=100_000, max_recordings=1, max_open_worlds=1) as server:
        world, other = server.world(), server.world()
        world.apply(BALL)
        world("POST", "/recording")
        world.step(5)
        assert (
            problem(other.attempt("POST", "/recording"), 413)["limit"] == "max_recordings"
        )  # And `world` is put away.
        world.step(500)
        state = world("GET", "/recording")
        assert state["stopped_by"] == "max_recording_bytes" and 6 < state["frames"] == len(arrays(world)["time"]) < 500
        world("POST", "/recording")
        os.kill(server.worker_ids()[0], signal.SIGKILL)
        wait_for(lambda: len(server.logged("worker_started")) == 2)
        assert world("GET", "/recording")["frames"] == 1 and world("GET")["step"] == 505


@pytest.mark.parametrize("content", [None, BVH.encode(), slider().text()])
def test_a_model_has_the_assets_nodes_first(server, content, tmp_path):
    asset = server.ok("POST", "/v1/assets", content=content) if content else server.ok("GET", "/v1/assets/mannequin")
    response = server.client.get(f"/v1/assets/{asset['id']}/model")
    model, count = load_asset(response.content), len(asset["nodes"])
    assert response.headers["content-type"] == "model/gltf-binary" and "uri" not in str(Glb(response.content).json)
    assert model.names[:count] == tuple(node["name"] for node in asset["nodes"])
    if asset["format"] != "gltf":
        (tmp_path / "model.glb").write_bytes(response.content)
        assert judge(tmp_path / "model.glb") == [[]] and model.skeleton.joints == set(range(count))
        assert np.ptp(model.model.rest_bounds[:, 1]) == pytest.approx(1.75, rel=0.25)
