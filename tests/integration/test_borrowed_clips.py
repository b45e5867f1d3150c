"""Borrowed clips and layers on a server, and in scenarios."""

import signal

import numpy as np

from poseblend import PhysicsWorld, bake
from tests.support.rigs import rig, rig_path
from tests.support.server import Server, problem


def upload(server, name):
    return server.ok("POST", "/v1/assets", content=rig_path(name).read_bytes())["id"]


def test_borrowed_clips_and_layers_play_as_in_python_and_survive_a_kill(tmp_path):
    local = PhysicsWorld(ground=True)
    rising = {"face_up": {"clip_from": rig("Knight.glb"), "clip": "Lie_StandUp"}}
    actor = local.add_actor("mannequin", id="a", clip_from=rig("CesiumMan.glb"), ragdoll={"get_up_clips": rising})
    actor.play("Cheer", clip_from=rig("Knight.glb"), layer="upper", mask="chest", weight=0.7, fade=0.2)
    local.step(30)
    actor.play(layer="upper", weight=0.2, fade=0.4)
    local.step(10)
    with Server(tmp_path) as server:
        world, walker, knight = server.world(ground=True), upload(server, "CesiumMan.glb"), upload(server, "Knight.glb")
        rising = {"face_up": {"clip_from": knight, "clip": "Lie_StandUp"}}
        world(
            "POST",
            "/actors",
            {"id": "a", "asset": "mannequin", "clip_from": walker, "ragdoll": {"get_up_clips": rising}},
        )
        cheer = {"clip": "Cheer", "clip_from": knight, "layer": "upper", "mask": "chest", "weight": 0.7, "fade": 0.2}
        view = world("POST", "/actors/a/play", cheer)
        assert (view["playback"]["clip_from"], view["layers"][0]["clip_from"]) == (walker, knight)
        world.step(30)
        world("POST", "/actors/a/play", {"layer": "upper", "weight": 0.2, "fade": 0.4})
        assert world.step(10)["checksum"] == local.checksum()
        assert problem(server.client.delete(f"/v1/assets/{walker}"), 409)["code"] == "asset_in_use"
        # An id is never taken for a path on the server's disk.
        for body in ({"clip_from": str(rig_path("Fox.glb"))}, {"clip_from": "nothing"}):
            assert problem(world.attempt("POST", "/actors/a/play", body), 404)["code"] == "asset_not_found"
            for method in ("PUT", "PATCH"):
                refused = world.attempt(method, "/actors/a/ragdoll", {"get_up_clips": {"face_down": body}})
                assert problem(refused, 404)["code"] == "asset_not_found"
        server.stop(signal.SIGKILL)
        server.start()
        world("POST", "/actors/a/stop", {"layer": "upper", "fade": 0.1})
        actor.stop("upper", 0.1)
        local.step(20)
        assert world.step(20)["checksum"] == local.checksum()
        world.step(120, commands=[{"op": "fall", "actor": "a"}])
        world("POST", "/snapshots", {"id": "down"})
        world("POST", "/restore", {"snapshot": "down"})
        assert world("POST", "/actors/a/get-up")["clip"] == "Lie_StandUp"


def test_a_scenario_names_the_file_that_has_a_clip():
    path, world = str(rig_path("CesiumMan.glb")), PhysicsWorld(ground=True)
    commands = [
        {"op": "create_actor", "id": "a", "asset": "mannequin"},
        {"op": "play", "actor": "a", "clip_from": "walker", "time": 0.1, "fade": 0.2},
    ]
    take = bake({"seconds": 1, "assets": {"walker": {"path": path}}, "commands": commands})
    actor = world.add_actor("mannequin")
    world.step(6)
    actor.play(clip_from=path, fade=0.2)
    world.step(54)
    assert np.allclose(take.arrays()["position"][-1], actor.poses()[:, :3], atol=1e-5)
