"""Queries away from their own routes, shots, and short answers."""

import hashlib
import json

import pytest
from numpy.testing import assert_allclose

from poseblend.service.bodies import SMALL_BYTES
from tests.integration.test_live import open_stream, take
from tests.support.server import CUBE, SPHERE, Server, problem, read_store

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "ragdoll": {}}
BALL = {"op": "create_node", "id": "ball", "authority": "physics", "body": {"colliders": [SPHERE], "mass": 2}}
DOWN = {"origin": [5, 10, 0], "direction": [0, -1, 0]}
AT_CHEST = {"origin": [0, 1.3, 5], "direction": [0, 0, -2]}
QUERIES = {
    "raycast": DOWN,
    "raycasts": {"rays": [AT_CHEST, DOWN, DOWN | {"distance": 1}]},
    "sphere_cast": AT_CHEST | {"radius": 0.1},
    "overlap": {"shape": {"type": "sphere", "radius": 0.4}, "position": [0, 0.2, 0]},
}
PADDING = " " * SMALL_BYTES


def furnished(server):
    world = server.world(ground=True)
    world.apply(HERO, BALL | {"transform": {"position": [5, 4, 0]}})
    return world


def test_a_query_has_the_same_answer_on_its_route_in_a_step_and_on_the_socket(server):
    world, typed = furnished(server), [{"type": name, **query} for name, query in QUERIES.items()]
    stepped = world.step(30, queries=typed)
    expected = [world("POST", f"/{name.replace('_', '-')}", query) for name, query in QUERIES.items()]
    assert stepped["queries"] == expected
    assert expected[0]["hit"]["point"][1] == pytest.approx(4.5 - 9.81 * 0.5**2 / 2, abs=0.05), "it is after the steps"
    with open_stream(world) as socket:
        for padding in ("", PADDING):
            for query, answer in zip(typed, expected, strict=True):
                socket.send(json.dumps(query | {"ref": 3}) + padding)
                assert take(socket, "result") == {"type": "result", "ref": 3, **answer}
        socket.send(json.dumps({"type": "step", "steps": 0, "queries": typed}))
        assert take(socket, "result")["queries"] == expected
        socket.send(json.dumps({"type": "raycast", "origin": [0, 0, 0], "ref": 4}))
        assert (error := take(socket, "error"))["ref"] == 4 and "direction" in error["detail"]
        socket.send(json.dumps({"op": "raycast", **DOWN}))
        assert "'type'" in take(socket, "error")["detail"]
    assert world("GET")["checksum"] == stepped["checksum"]


def test_a_step_with_a_bad_query_changes_nothing(server):
    world = furnished(server)
    before = world.step(2)["checksum"]
    flat = {"type": "convex_hull", "points": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]}
    for query in ({"type": "overlap", "shape": flat}, {"type": "raycast"}, DOWN):
        body = {"commands": [{"op": "fall", "actor": "hero"}], "queries": [query]}
        problem(world.attempt("POST", "/step", body), 422)
        assert world("GET")["checksum"] == before


def test_a_retry_of_a_step_is_known_by_its_queries_and_without_any_as_stores_already_have_it(server):
    world, key = furnished(server), {"Idempotency-Key": "first"}
    world("POST", "/step", {"steps": 3}, headers=key)
    stored = f"POST {world.path}/step (Step(steps=3, commands=[], poses=False),)"
    digests = read_store(server, f"SELECT digest FROM answers WHERE world = '{world.id}'")
    assert digests == [(hashlib.sha256(stored.encode()).hexdigest(),)]
    other = world.attempt("POST", "/step", {"steps": 3, "queries": [{"type": "raycast", **DOWN}]}, headers=key)
    assert problem(other, 422)["code"] == "idempotency_key_reused"


def test_a_shot_is_a_ray_and_the_hit_on_what_it_meets(server):
    world, twin = furnished(server), furnished(server)
    found = twin("POST", "/raycast", AT_CHEST)
    hit = {"op": "hit", "actor": "hero", "bone": found["hit"]["bone"], "point": found["hit"]["point"]}
    shot = world.step(5, commands=[{"op": "shoot", "impulse": 40, **AT_CHEST}], results=True)
    assert shot.pop("results") == [found]
    assert shot == twin.step(5, commands=[hit | {"impulse": [0, 0, -40]}]) and shot["events"][0]["type"] == "hit"


def test_a_shot_pushes_a_dynamic_body_and_leaves_all_else(server):
    world = furnished(server)
    world(
        "POST",
        "/nodes",
        {"id": "wall", "transform": {"position": [9, 0, 0]}, "body": {"type": "static", "colliders": [CUBE]}},
    )
    before = world("GET")["checksum"]
    for x, name in ((9, "wall"), (20, "@ground")):
        assert world("POST", "/shoot", DOWN | {"origin": [x, 9, 0], "impulse": 6})["hit"]["node"] == name
    assert world("POST", "/shoot", DOWN | {"distance": 1, "impulse": 6}) == {"hit": None}
    assert world("GET")["checksum"] == before
    assert world("POST", "/shoot", DOWN | {"impulse": 6})["hit"]["node"] == "ball"
    assert_allclose(world("GET", "/nodes/ball")["body"]["linear_velocity"], [0, -3, 0])


def test_shots_are_replayed_after_a_kill(tmp_path):
    with Server(tmp_path) as server:
        world = furnished(server)
        world.step(3, commands=[{"op": "shoot", "impulse": 90, **each} for each in (AT_CHEST, DOWN)])
        world("POST", "/shoot", AT_CHEST | {"impulse": 20})
        before = world.step(20)["checksum"]
        server.stop(9)
        server.start()
        assert world("GET")["checksum"] == before and not server.logged("world_resimulated")


def test_short_answers_have_only_ids_and_the_same_effect(server):
    world, twin = furnished(server), furnished(server)
    hit, short = {"impulse": [0, 0, -9]}, {"params": {"short": "true"}}
    command, new = {"op": "hit", "actor": "hero", **hit}, {"op": "create_node"}
    full = twin.apply(*[command] * 5, new, {"op": "delete_node", "node": "ball"})
    assert world("POST", "/actors/hero/hit", hit, **short) == {"id": "hero"}
    assert world("POST", "/actors/hero/hit", content=json.dumps(hit) + PADDING, **short) == {"id": "hero"}
    with open_stream(world, "short=true") as socket:
        for padding in ("", PADDING):
            socket.send(json.dumps(command) + padding)
            assert take(socket, "result")["results"] == [{"id": "hero"}]
    results = world("POST", "/commands", [command, new, {"op": "delete_node", "node": "ball"}], **short)["results"]
    assert results == [{"id": "hero"}, {"id": full[5]["id"]}, {"id": "ball", "deleted": True}]
    assert world.step(5) == twin.step(5)
    assert "short" in problem(world.attempt("POST", "/actors/hero/hit", hit, params={"short": "very"}), 422)["detail"]
    assert world("POST", "/actors/hero/hit", hit, params={"short": "false"})["bones"]
