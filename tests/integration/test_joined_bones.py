"""Joints and forces on bones, and blasts, on a server and in a scenario."""

import signal

import numpy as np

from poseblend import PhysicsWorld, apply_commands, bake
from tests.support.rigs import rig
from tests.support.server import Server, problem

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "idle", "ragdoll": {}}
BLAST = {"center": [0, 0, 2], "impulse": 300, "radius": 5}


def dragging():
    hand = PhysicsWorld().add_actor(rig("mannequin"), id="hero", clip="idle").bone("left_hand")
    grip = {"transform": {"position": list(hand.transform.world_position)}, "body": {"type": "kinematic-velocity"}}
    grip["body"]["linear_velocity"] = [2, 0, 0]
    return hand.id, [
        HERO,
        {"op": "create_node", "id": "grip", "authority": "physics", **grip},
        {"op": "create_joint", "id": "grab", "type": "ball", "a": hand.id, "b": "grip"},
    ]


def test_a_drag_a_force_and_a_blast_go_as_in_python_and_survive_a_kill(tmp_path):
    (hand, commands), local = dragging(), PhysicsWorld(ground=True)
    apply_commands(local, commands)
    local.step(60)
    local.actor("hero").apply_force("left_hand", (0, 90, 0), duration=1)
    local.blast(**BLAST)
    local.step(40)
    with Server(tmp_path) as server:
        world = server.world(ground=True)
        world.apply(*commands)
        world.step(60)
        world("POST", f"/nodes/{hand}/force", {"force": [0, 90, 0], "duration": 1})
        world("POST", "/blast", BLAST)
        assert problem(world.attempt("POST", "/blast", BLAST | {"radius": 0}), 422)
        world.step(20)
        server.stop(signal.SIGKILL)
        server.start()
        assert world.step(20)["checksum"] == local.checksum()
        assert world("GET", "/joints/grab")["force"] == local.joint("grab").force > 0
        world("POST", f"/nodes/{hand}/impulse", {"impulse": [0, 5, 0]})
        assert [event["bone"] for event in world.step()["events"] if event["type"] == "hit"] == ["left_hand"]


def test_a_scenario_drags_a_character_and_sets_off_a_blast():
    take = bake({"seconds": 1.5, "commands": [*dragging()[1], {"op": "blast", "time": 1, **BLAST}]})
    assert np.array_equal([event["type"] for event in take.events], ["fell", "hit"])
