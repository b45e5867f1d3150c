"""Controllers on a server, and in scenarios."""

import signal

import pytest

from poseblend import PhysicsWorld, bake
from tests.support.rigs import rig, rig_path
from tests.support.server import Server, problem


def test_a_character_is_steered_as_in_python_and_survives_a_kill_in_mid_jump(tmp_path):
    local, clips = PhysicsWorld(ground=True), {"walk": {"clip_from": rig("CesiumMan.glb")}}
    hero = local.add_actor("mannequin", id="hero", ragdoll={}, controller={"clips": clips})
    hero.teleport((1, 0, 1), heading=1)
    hero.update_controller(acceleration=9)
    hero.move(to=(4, 0, 3), speed=2)
    local.step(40)
    hero.jump(4)
    local.step(10)
    with Server(tmp_path) as server:
        world = server.world(ground=True)
        walker, prop = (
            server.ok("POST", "/v1/assets", content=rig_path(name).read_bytes())["id"]
            for name in ("CesiumMan.glb", "BoxAnimated.glb")
        )
        controller = {"clips": {"walk": {"clip_from": walker}}}
        world("POST", "/actors", {"id": "hero", "asset": "mannequin", "ragdoll": {}, "controller": controller})
        view = world("POST", "/actors/hero/teleport", {"position": [1, 0, 1], "heading": 1})
        assert (view["position"], view["heading"], view["has_controller"]) == ([1, 0, 1], pytest.approx(1), True)
        assert world("PATCH", "/actors/hero/controller", {"acceleration": 9}) == world("GET", "/actors/hero/controller")
        world("POST", "/actors/hero/move", {"to": [4, 0, 3], "speed": 2})
        world.step(40)
        world("POST", "/actors/hero/jump", {"speed": 4})
        refused = server.client.post(f"{world.path}/actors/hero/move", content='{"to": [NaN, 0, 1e999]}')
        assert 400 <= refused.status_code < 500
        refused = server.client.post(f"{world.path}/actors", json={"asset": prop, "controller": {}})
        assert problem(refused, 422)["code"] == "no_skeleton"
        assert world.step(10)["checksum"] == local.checksum()
        assert problem(server.client.delete(f"/v1/assets/{walker}"), 409)["code"] == "asset_in_use"
        server.stop(signal.SIGKILL)
    with Server(tmp_path) as server:
        answer = server.ok("POST", f"{world.path}/step", {"steps": 150})
        assert answer["events"] == local.step(150).events
        assert [event["type"] for event in answer["events"]] == ["landed", "arrived"]
        assert answer["checksum"] == local.checksum()


def test_a_scenario_steers_a_character():
    commands = [
        {"op": "create_actor", "id": "hero", "asset": "mannequin", "controller": {}},
        {"op": "teleport", "actor": "hero", "position": [1, 0, 0]},
        {"op": "move", "actor": "hero", "to": [1, 0, 3], "speed": 2},
        {"time": 0.5, "op": "jump", "actor": "hero"},
    ]
    take = bake({"version": 1, "seconds": 3, "commands": commands})
    assert [event.type for event in take.events] == ["landed", "arrived"]
    assert take.arrays()["position"][-1, 0, ::2] == pytest.approx((1, 3), abs=0.1)
