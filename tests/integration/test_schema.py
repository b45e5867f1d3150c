"""The OpenAPI schema. The `server` fixture also holds every answer of every test to it."""

import json
import re
from typing import get_args

import jsonschema_rs
import pytest

from poseblend.physics.event_types import AnyEvent
from tests.integration.test_live import open_stream
from tests.support.server import CUBE, SPHERE, busy_scene


@pytest.fixture(scope="module")
def document(server):
    return server.ok("GET", "/openapi.json")


def within(schema, document, seen):
    """A schema, and all that it is made of."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in seen:
            yield from within(document["components"]["schemas"][name], document, seen | {name})
        return
    yield schema
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    for part in (*parts, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(part, dict):
            yield from within(part, document, seen)


def test_nothing_is_untyped(document):
    for path, methods in document["paths"].items():
        for route in methods.values():
            holders = [route.get("requestBody", {}), *route["responses"].values()]
            assert all("content" in answer for status, answer in route["responses"].items() if status != "204"), path
            for content in (each for holder in holders for each in holder.get("content", {}).values()):
                for schema in within(content["schema"], document, set()):
                    assert schema.keys() & {"type", "anyOf", "oneOf"}, (path, schema)
                    assert schema.get("type") != "array" or "items" in schema, (path, schema)
                    is_described = "properties" in schema or isinstance(schema.get("additionalProperties"), dict)
                    assert schema.get("type") != "object" or is_described, (path, schema)


def test_a_body_that_keeps_what_it_leaves_out_has_no_defaults(document):
    schemas = document["components"]["schemas"]
    names = [name for name in schemas if re.fullmatch(r"\w+Patch|Update\w+Command", name)]
    assert {"NodePatch", "BodyPatch", "DrivePatch", "ReflexesPatch", "MotorPatch", "UpdateNodeCommand"} < set(names)
    for name in (*names, "PlayClip", "PlayCommand", "Subscription"):
        assert not [field for field, each in schemas[name]["properties"].items() if "default" in each], name
    assert schemas["NewActor"]["properties"]["loop"]["default"] is True


def test_a_client_that_sends_every_published_default_changes_only_what_it_names(server, document):
    def as_generated(name, **given):
        fields = document["components"]["schemas"][name]["properties"]
        return {field: each["default"] for field, each in fields.items() if "default" in each} | given

    world = server.world()
    options = {"clip": "walk", "loop": False, "root_motion": "none", "start": 0.1}
    before = world("POST", "/actors", {"id": "hero", "asset": "mannequin", **options})["playback"]
    assert world("POST", "/actors/hero/play", as_generated("PlayClip", speed=2))["playback"] == before | {"speed": 2}

    body = {"colliders": [CUBE], "gravity_scale": 0.5, "drive": {"frequency": 7, "damping_ratio": 0.2}}
    before = world("POST", "/nodes", {"id": "n", "authority": "physics", "body": body})
    patch = as_generated("NodePatch", body=as_generated("BodyPatch", drive=as_generated("DrivePatch", max_force=9)))
    server.conformance.check_named("NodePatch", patch)
    before["body"]["drive"]["max_force"] = 9
    assert world("PATCH", "/nodes/n", patch) == before


def test_every_class_of_event_is_there(document):
    named = {each["$ref"].rpartition("/")[2] for each in document["components"]["schemas"]["Event"]["anyOf"]}
    assert named > {each.__name__ for each in get_args(AnyEvent)}


def test_a_busy_worlds_events_and_stream_messages_conform(server):
    world, types = server.world(ground=True, bounds=50), set()
    sensor = {"type": "static", "sensor": True, "colliders": [SPHERE]}
    ball = {"authority": "physics", "body": {"colliders": [SPHERE], "linear_velocity": [0, 0, -40]}}
    walker = {"asset": "mannequin", "position": [9, 0, 0], "controller": {}, "ragdoll": {"report_contacts": True}}
    commands = [
        *busy_scene(),
        {"op": "create_node", "id": "gate", "transform": {"position": [-9, 1, -3]}, "body": sensor},
        {"op": "create_node", "id": "ball", "transform": {"position": [-9, 1, 0]}, **ball},
        {"op": "create_joint", "type": "hinge", "a": "box0", "motor": {"speed": 1}, "break_force": 1},
        {"op": "create_actor", "id": "walker", **walker},
        {"op": "move", "actor": "walker", "to": [9, 0, 0.5]},
        {"op": "jump", "actor": "walker"},
        {"op": "play", "actor": "walker", "layer": "arms", "mask": ["chest"], "clip": "punch", "loop": False},
        {"op": "hit", "actor": "hero", "bone": "chest", "impulse": [0, 0, -400]},
    ]
    for command in commands:
        server.conformance.check_named("Command", command)
    with open_stream(world, "parts=true&layers=true&rate=240") as socket:
        for message in (commands, {"op": "fall", "actor": "nobody"}, {"type": "step", "steps": 420}):
            socket.send(json.dumps(message))
        steps = {}  # The last of each type of message.
        while (steps.get("poses"), steps.get("result")) != (420, 420):
            message = json.loads(socket.recv(60))
            server.conformance.check_named("StreamMessage", message)
            steps[message["type"]] = message.get("step")
            types |= {message["type"], *(event["type"] for event in message.get("events", ()))}
    assert types >= {"world", "nodes", "parts", "events", "error", "hit", "fell", "landed", "arrived", "clip_ended"}
    assert types >= {"collision_start", "sensor_enter", "sensor_exit", "joint_broken", "body_stopped"}
    for kind in ("nodes", "actors", "joints"):
        for each in world("GET", f"/{kind}")["items"]:
            world("GET", f"/{kind}/{each['id']}")


def test_the_check_notices_a_missing_a_mistyped_and_an_unnamed_field(server):
    good = {"type": "fell", "step": 1, "node": "a", "actor": "a"}
    server.conformance.check_named("Event", good)
    for bad in ({"type": "fell", "step": 1, "node": "a"}, good | {"step": "1"}, good | {"more": 1}):
        with pytest.raises(jsonschema_rs.ValidationError):
            server.conformance.check_named("Event", bad)
