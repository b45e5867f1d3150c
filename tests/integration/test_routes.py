import itertools
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from websockets.sync.client import connect

from poseblend import PhysicsWorld, apply_commands
from tests.support.files import BVH, slider
from tests.support.rigs import ROOT, rig_path
from tests.support.server import CUBE, SPHERE, World, busy_scene, problem
from tests.support.worlds import DT, G


def test_an_animated_box_is_let_go_and_faded_back(server):
    asset = server.ok("POST", "/v1/assets", content=rig_path("BoxAnimated.glb").read_bytes())
    world = server.world(ground=True)
    world("POST", "/actors", {"id": "box", "asset": asset["id"], "clip": 0, "position": [0, 0.5, 0]})
    collider = {"shape": {"type": "box", "size": [0.67, 1, 0.67]}}
    body = {"type": "kinematic-position", "physics_weight": 0, "animation_weight": 1, "colliders": [collider]}
    world("PATCH", "/nodes/box.0", {"authority": "blended", "body": body})

    def advance():
        world.step()
        return world("GET", "/nodes/box.0")

    world.step(45)
    world("POST", "/nodes/box.0/blend", {"physics_weight": 1, "fade": 0.1, "body_type": "dynamic"})
    assert advance()["body"]["linear_velocity"][1] == pytest.approx(2.016 - G * DT, abs=1e-3)
    heights = [advance()["world"]["position"][1] for _ in range(130)]
    assert (max(heights), heights[-1]) == (pytest.approx(2.22, abs=0.03), pytest.approx(0.5, abs=0.002))
    world("POST", "/nodes/box.0/blend", {"physics_weight": 0, "fade": 0.5})
    for step in range(1, 31):
        node = advance()
        solver, target = np.array(node["body"]["position"]), np.add(node["pose_target"]["position"], (0, 0.5, 0))
        assert_allclose(node["world"]["position"], solver + (target - solver) * step / 30, atol=1e-9)


def test_the_same_commands_give_the_same_checksums_in_python(server):
    world, local = server.world(ground=True), PhysicsWorld(ground=True)
    for commands in (busy_scene(), [{"op": "hit", "actor": "hero", "bone": "chest", "impulse": [0, 0, -400]}]):
        assert world.apply(*commands) == json.loads(json.dumps(apply_commands(local, commands)))
        answer = world.step(60)
        assert (answer["events"], answer["checksum"]) == (local.step(60).events, local.checksum())


def test_every_example_on_the_openapi_page_works(server):
    schema = server.ok("GET", "/openapi.json")
    routes = [(path, method, route) for path, methods in schema["paths"].items() for method, route in methods.items()]
    assert all(route["summary"] for _, _, route in routes)

    def turn(entry):
        route = entry[2]
        last = [
            "delete_joint",
            "delete_node",
            "delete_controller",
            "delete_ragdoll",
            "delete_actor",
            "delete_snapshot",
            "delete_world",
        ]
        last.insert(0, "delete_recording")
        first = ["create_world", "create_node", "create_joint", "create_actor", "set_controller", "take_snapshot"]
        name = route["operationId"]
        return first.index(name) if name in first else 20 + last.index(name) if name in last else 10

    for path, method, route in sorted(routes, key=turn):
        content = route.get("requestBody", {}).get("content", {})
        if "application/octet-stream" in content or route["operationId"] == "delete_asset":
            continue  # These need a file, and are tested with one.
        names = {
            each["name"]: next(iter(each["examples"])) for each in route.get("parameters", []) if each["in"] == "path"
        }
        body = content["application/json"]["examples"]["example"]["value"] if content else None
        query = {
            each["name"]: next(iter(each["examples"].values()))["value"]
            for each in route.get("parameters", [])
            if each["in"] == "query" and each["required"]
        }
        response = server.client.request(method, path.format(**names), json=body, params=query)
        if route["operationId"] == "rename_snapshot":  # The other examples go by its first name.
            server.ok("PATCH", path.format(**names | {"snapshot": body["id"]}), {"id": names["snapshot"]})
        assert str(response.status_code) in route["responses"] and response.is_success, (path, response.text)
    assert "swagger" in server.client.get("/docs").text


def test_a_patch_merges(server):
    world = server.world()
    world("POST", "/nodes", {"id": "base", "transform": {"position": [1, 0, 0], "scale": [2, 2, 2]}})
    world(
        "POST",
        "/nodes",
        {
            "id": "n",
            "transform": {"position": [3, 0, 0], "scale": [1, 2, 1]},
            "body": {"mass": 2, "drive": {"frequency": 3}},
        },
    )
    node = world(
        "PATCH",
        "/nodes/n",
        {"transform": {"scale": None}, "body": {"drive": {"damping_ratio": 0.5}}, "parent": "base", "keep_world": True},
    )
    assert node["transform"] == {"position": [1, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    assert (node["body"]["mass"], node["body"]["drive"]["frequency"], node["body"]["drive"]["damping_ratio"]) == (
        2,
        3,
        0.5,
    )
    assert world("PATCH", "/nodes/n", {"body": None, "parent": None})["body"] is None


def test_a_target_in_a_step_request_glides_over_its_steps(server):
    world = server.world()
    body = {"type": "kinematic-position", "colliders": [SPHERE]}
    world("POST", "/nodes", {"id": "n", "authority": "blended", "pose_target": {}, "body": body})
    answer = world.step(
        30, commands=[{"op": "set_pose_targets", "targets": {"n": {"position": [1, 0, 0]}}}], poses=True
    )
    assert answer["poses"]["n"]["position"] == [1, 0, 0]
    assert world("GET", "/nodes/n")["body"]["linear_velocity"][0] == pytest.approx(2)


def test_lists_come_in_pages(server):
    world = server.world()
    world.apply(*[{"op": "create_node"}] * 5)
    first = world("GET", "/nodes?limit=3")
    second = world("GET", f"/nodes?limit=3&cursor={first['next']}")
    assert [node["id"] for node in first["items"] + second["items"]] == [f"node-{n}" for n in range(1, 6)]
    assert second["next"] is None


def test_assets_are_kept_by_content_and_options(server):
    first, again = (server.ok("POST", "/v1/assets", content=BVH) for _ in range(2))
    other = server.ok("POST", "/v1/assets?up_axis=z", content=BVH)
    assert first["id"] == again["id"] != other["id"]
    assert (first["inferred"]["up_axis"], other["inferred"]["up_axis"]) == ("y", "z")
    assert server.ok("GET", f"/v1/assets/{other['id']}/pose?clip=0&time=0.25")["nodes"][0]["position"] == [1.5, 2, 3]
    server.world()("POST", "/actors", {"asset": first["id"]})
    assert problem(server.client.delete(f"/v1/assets/{first['id']}"), 409)["code"] == "asset_in_use"
    server.ok("DELETE", f"/v1/assets/{other['id']}")
    problem(server.client.get(f"/v1/assets/{other['id']}"), 404)


def test_an_upload_takes_roles_and_says_how_each_was_found(server):
    person = (ROOT / "tests" / "fixtures" / "control_person.glb").read_bytes()
    asset = server.ok("POST", "/v1/assets?role=head=Neck&role=spine=", content=person)
    assert server.ok("GET", f"/v1/assets/{asset['id']}") == asset and "spine" not in asset["roles"]
    assert (asset["roles"]["head"], asset["role_sources"]["head"], asset["heading"]) == (3, "override", 0)
    for query, cause in (("head=Nekc", "Nearest: 'Neck'"), ("haed=Neck", "'head'"), ("head", "ROLE=BONE")):
        assert cause in problem(server.client.post("/v1/assets", params={"role": query}, content=person), 422)["detail"]


def test_a_ragdoll_is_read_edited_and_sent_back(server):
    world = server.world(ground=True)
    actor = world("POST", "/actors", {"id": "hero", "asset": "mannequin", "ragdoll": {}})
    assert all(bone["has_body"] and bone["role"] for bone in actor["bones"])
    spec = world("GET", "/actors/hero/ragdoll")
    spec["bodies"] = [body for body in spec["bodies"] if body["bone"] != 2]
    assert world("PUT", "/actors/hero/ragdoll", spec) == spec
    assert not world("GET", "/actors/hero")["bones"][2]["has_body"]


def test_patching_a_ragdoll_changes_only_the_given_fields_and_leaves_it_lying(server):
    world = server.world(ground=True)
    world("POST", "/actors", {"id": "hero", "asset": "mannequin", "ragdoll": {"mass": 55, "friction": 0.3}})
    spec = world("GET", "/actors/hero/ragdoll")
    world("POST", "/actors/hero/fall")
    world("POST", "/step", {"steps": 30})
    changed = world("PATCH", "/actors/hero/ragdoll", {"auto_get_up": True, "friction": None})
    assert changed == {**spec, "auto_get_up": True, "friction": 0.8}
    assert world("GET", "/actors/hero")["state"] == "fallen"


@pytest.fixture(scope="module")
def furnished(server):
    world = server.world(ground=True)
    world.apply(*busy_scene(), {"op": "create_node", "id": "child", "parent": "cart"})
    return world


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("POST /nodes", '{"transform": {"position": [NaN, 0, 0]}}', 422, "transform.position.0"),
        ("POST /nodes", {"transform": {"rotation": [0, 0, 0, 0]}}, 422, "zero quaternion"),
        ("POST /nodes", {"transform": {"position": [0, 0, 0], "matrix": np.eye(4).tolist()}}, 422, "not both"),
        ("POST /nodes", {"body": {"colliders": [{"shape": {"type": "box", "size": [1, -1, 1]}}]}}, 422, "size.1"),
        ("POST /nodes", {"colour": "red"}, 422, "colour: there is no such field"),
        ("POST /nodes", {"id": "a b"}, 422, "id"),
        ("POST /nodes", {"id": "orb"}, 409, "already"),
        ("POST /nodes", {"parent": "ord"}, 404, "Nearest: 'orb'"),
        ("POST /nodes", '{"id": ', 422, "not JSON"),
        ("POST /nodes", b'{"id": "\xff"}', 400, "UTF-8"),
        ("POST /nodes", '{"parent": "\\ud800"}', 422, "parent"),
        ("POST /nodes", "[" * 5000, 413, "POSEBLEND_MAX_NESTING"),
        ("PATCH /nodes/cart", {"parent": "child"}, 422, "cycle"),
        ("PATCH /nodes/orb", {"transform": {"position": [0, 0, 0]}}, 409, "'blended'"),
        ("PATCH /nodes/orb", '{"body": {"mass": Infinity}}', 422, "mass"),
        ("PATCH /nodes/orb", {"body": {"\ud800": 1}}, 422, "no field"),
        ("PATCH /nodes/hero.3", {"body": {}}, 409, "ragdoll"),
        ("PUT /nodes/hero.3/authority", {"authority": "manual"}, 409, "ragdoll"),
        ("PUT /nodes/orb/authority", {"authority": "boss"}, 422, "'blended'"),
        ("PUT /nodes/box2/constraint", {"type": "follow", "source": "eye"}, 422, "cycle"),
        ("POST /nodes/cart/impulse", {"impulse": [1, 0, 0]}, 409, "no body"),
        ("POST /joints", {"type": "ball", "a": "orb", "b": "orb"}, 422, "itself"),
        ("POST /actors/hero/hit", {"bone": "chets", "impulse": [1, 0, 0]}, 404, "'chest'"),
        ("POST /actors/hero/play", {"clip": "Run"}, 404, "'run'"),
        ("POST /actors", {"asset": "nobody"}, 404, "'mannequin'"),
        ("POST /raycast", {"origin": [0, 0, 0], "direction": [0, 0, 0]}, 422, "zero length"),
        ("POST /commands", [{"op": "step"}], 422, "cannot be in a batch"),
        ("POST /commands", [{"op": "teleprot"}], 422, "'teleport'"),
        ("POST /step", {"steps": 10**9}, 413, "max_steps"),
        ("POST /step", {"poses": ["nobody"], "commands": [{"op": "fall", "actor": "hero"}]}, 404, "nobody"),
        ("POST /step", {"commands": [{"op": "update_node", "node": "orb", "pose_target": None}]}, 409, "'orb'"),
        ("POST /restore", {"snapshot": "none"}, 404, "snapshot"),
        ("GET /nowhere", None, 404, "/docs"),
        ("PUT /step", None, 405, "PUT"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(furnished, route, body, status, cause):
    before, (method, path) = furnished("GET"), route.split()
    content = body if isinstance(body, str | bytes | None) else json.dumps(body)
    assert cause in problem(furnished.attempt(method, path, content=content), status)["detail"]
    assert furnished("GET") == before


@pytest.mark.parametrize("bad", [{"op": "fall", "actor": "nobody"}, {"op": "teleport", "node": "orb", "position": [1]}])
def test_an_error_in_a_batch_carries_its_index(furnished, bad):
    batch = [{"op": "create_node", "body": {"colliders": [CUBE]}}, bad]
    assert problem(furnished.attempt("POST", "/commands", batch))["index"] == 1
    assert problem(furnished.attempt("POST", "/step", {"commands": batch}))["index"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (slider().glb()[:-9], "truncated"),
        (slider().text("http://127.0.0.1/a.bin"), "URL"),
        (slider().text("../a.bin"), "outside"),
    ],
)
def test_bad_files_are_refused(server, content, cause):
    assert cause in problem(server.client.post("/v1/assets", content=content), 422)["detail"]


def test_a_deleted_world_is_gone(server):
    world = server.world()
    world("DELETE")
    assert problem(world.attempt("POST", "/step"), 404)["code"] == "world_not_found"
    assert world.id not in [each["id"] for each in server.ok("GET", "/v1/worlds")["items"]]
    assert World(server, server.ok("POST", "/v1/worlds")["id"]).step()["step"] == 1


def test_a_key_makes_a_repeat_happen_once(server):
    world = server.world(ground=True)
    world.apply(*busy_scene())
    for path, body in (("/actors/hero/hit", {"impulse": [30, 0, 0]}), ("/step", {"steps": 5}), ("/snapshots", None)):
        first, again = (world("POST", path, body, headers={"Idempotency-Key": path}) for _ in range(2))
        assert first == again
        if path == "/step":
            assert [event["type"] for event in first["events"]].count("hit") == 1
    assert world("GET")["step"] == 5 and len(world("GET", "/snapshots")["items"]) == 1
    assert (
        problem(world.attempt("POST", "/step", {"steps": 6}, headers={"Idempotency-Key": "/step"}))["code"]
        == "idempotency_key_reused"
    )
    made = [server.ok("POST", "/v1/worlds", headers={"Idempotency-Key": world.id}) for _ in range(2)]
    assert made[0] == made[1]


def test_a_renamed_snapshot_keeps_its_place_and_its_moment_and_replaces_no_other(server):
    world = server.world()
    first = world("POST", "/snapshots", {"id": "first"})
    world.step(3)
    world("POST", "/snapshots", {"id": "second"})
    assert problem(world.attempt("PATCH", "/snapshots/first", {"id": "second"}), 409)["code"] == "snapshot_exists"
    problem(world.attempt("PATCH", "/snapshots/none", {"id": "third"}), 404)
    assert world("PATCH", "/snapshots/first", {"id": "start"}) == first | {"id": "start"}
    assert [each["id"] for each in world("GET", "/snapshots")["items"]] == ["start", "second"]
    assert world("POST", "/restore", {"snapshot": "start"})["step"] == 0


def test_snapshots_restore_fork_export_and_import(server):
    asset = server.ok("POST", "/v1/assets", content=slider().glb())
    world = server.world(ground=True)
    world.apply(*busy_scene(), {"op": "create_actor", "asset": asset["id"], "clip": "slide"})
    world.step(40)
    snapshot = world("POST", "/snapshots")
    future = world.step(80)["checksum"]
    assert world("POST", "/restore", {"snapshot": snapshot["id"]})["checksum"] == snapshot["checksum"]
    file = world.attempt("GET", f"/snapshots/{snapshot['id']}/file").content
    fork = World(server, world("POST", f"/snapshots/{snapshot['id']}/fork")["id"])
    imported = World(server, server.ok("POST", "/v1/worlds/import", content=file)["id"])
    other = server.world(ground=True)
    other("POST", "/restore", {"snapshot": other("POST", "/snapshots/import", content=file)["id"]})
    assert [each.step(80)["checksum"] for each in (world, fork, imported, other)] == [future] * 4
    world("DELETE", f"/snapshots/{snapshot['id']}")
    assert world("GET", "/snapshots")["items"] == []
    assert problem(server.client.post("/v1/worlds/import", content=file[:-30]))["code"] == "invalid_snapshot"


def test_a_deletion_between_two_pages_makes_the_second_miss_nothing(server):
    world = server.world()
    world.apply(*({"op": "create_node", "id": f"n{number}"} for number in range(5)))
    cursor = world("GET", "/nodes?limit=3")["next"]
    world("DELETE", "/nodes/n0")
    assert [node["id"] for node in world("GET", f"/nodes?cursor={cursor}")["items"]] == ["n3", "n4"]


def test_a_repeated_deletion_of_a_snapshot_spares_its_successor(server):
    world, key = server.world(), {"Idempotency-Key": "once"}
    for _ in range(2):
        world("POST", "/snapshots", {"id": "s"})
        world("DELETE", "/snapshots/s", headers=key)
    assert [each["id"] for each in world("GET", "/snapshots")["items"]] == ["s"]


def test_a_patched_target_glides_over_its_step_request(server):
    world, body = server.world(), {"type": "kinematic-position", "colliders": [SPHERE]}
    world("POST", "/nodes", {"id": "n", "authority": "blended", "pose_target": {}, "body": body})
    world.step(30, commands=[{"op": "update_node", "node": "n", "pose_target": {"position": [1, 0, 0]}}])
    assert_allclose(world("GET", "/nodes/n")["body"]["linear_velocity"], (2, 0, 0), atol=1e-9)


def test_common_slips_are_named(server):
    world = server.world()
    assert "inside 'transform'" in problem(world.attempt("POST", "/nodes", {"position": [0, 1, 0]}))["detail"]
    form = server.client.post("/v1/assets", files={"file": slider().glb()})
    assert "--data-binary" in problem(form)["detail"]
    commands = [{"op": "create_node"}, {"op": "create_node", "id": "n", "authority": "blended", "body": {}}]
    assert problem(world.attempt("POST", "/step", {"commands": commands}), 409)["index"] == 1


def test_a_step_that_names_an_unknown_node_is_refused_before_anything_is_applied(server):
    world = server.world()
    world.apply({"op": "create_node", "id": "old"})
    world("POST", "/snapshots", {"id": "s"})
    with connect(world.stream_address(), proxy=None) as socket:
        messages = map(json.loads, socket)
        next(each for each in messages if each["type"] == "poses")
        for command, name in (({"op": "create_node"}, "nobody"), ({"op": "delete_node", "node": "old"}, "old")):
            refusal = problem(world.attempt("POST", "/step", {"commands": [command], "poses": [name]}), 404)
            assert refusal["code"] == "node_not_found"
        assert problem(world.attempt("POST", "/snapshots", {"id": "s"}), 409)["code"] == "snapshot_exists"
        assert list(world.step(commands=[{"op": "create_node", "id": "new"}], poses=["new"])["poses"]) == ["new"]
        since = itertools.takewhile(lambda each: each.get("step") != 1 or each["type"] != "poses", messages)
        assert "events_missed" not in [each["type"] for each in since], "the world was opened again from its log"
    assert world("GET")["nodes"] == 2


def test_head_is_get_without_a_body_and_a_405_lists_every_method(server):
    world = server.world()
    for path in ("/healthz", world.path, "/"):
        head, get = server.client.head(path), server.client.get(path)
        assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(get.content)))
    for path, allowed in (("/nodes/n", "GET, HEAD, PATCH, DELETE"), ("/recording", "GET, HEAD, POST, DELETE")):
        assert world.attempt("PUT", path).headers["allow"] == allowed
    assert world.attempt("HEAD", "/step").headers["allow"] == "POST"
