import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from websockets.sync.client import connect

from poseblend import PhysicsWorld, apply_commands
from poseblend.service.api.large_bodies import ROUTES
from poseblend.service.bodies import KINDS, SMALL_BYTES
from tests.support.server import Server, busy_scene, problem

MANY = 1_000_000
PADDING = b" " * SMALL_BYTES
RAY = b'{"origin":[0,9,0],"direction":[0,-1,0]}'


def repeated(item, count=MANY):
    return b"[" + b",".join([item] * count) + b"]"


def peak_megabytes(process_id):
    return int(Path(f"/proc/{process_id}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """A request past either cap would get a 413, and not the 422 that names its first mistake."""
    with Server(tmp_path_factory.mktemp("capped"), max_worker_bytes=1 << 30, max_request_seconds=10) as server:
        before, done = peak_megabytes(server.process.pid), threading.Event()

        def watch_health():
            with server.connect() as client:
                return {client.get("/healthz", timeout=3).status_code for _ in iter(lambda: done.wait(0.02), True)}

        with ThreadPoolExecutor() as threads:
            health = threads.submit(watch_health)
            yield server
            done.set()
        assert health.result() == {200}
        assert peak_megabytes(server.process.pid) < before + 150 and not server.logged("worker_lost")


OVERSIZED = {
    "commands": ("POST /commands", lambda: repeated(b"{}", 4 * MANY), "0: a command is an object"),
    "unknown ops": ("POST /step", lambda: b'{"commands":%b}' % repeated(b'{"op":"x"}'), "commands.0: There is no op"),
    "one ray too many": ("POST /raycasts", lambda: b'{"rays":%b}' % repeated(RAY, 100_001), "at most 100000"),
    "empty rays": ("POST /raycasts", lambda: b'{"rays":%b}' % repeated(b"{}"), "rays.0.origin"),
    "heights": (
        "POST /overlap",
        lambda: b'{"shape":{"type":"height_field","size":[1,1],"heights":[%b]}}' % repeated(b"null", 2 * MANY),
        "heights.0.0",
    ),
    "keys": ("PUT /nodes/n/clip", lambda: b'{"keys":%b}' % repeated(b"1", 3 * MANY), "keys.0"),
    "a patch": ("PATCH /nodes/n", lambda: b'{"body":{"colliders":%b}}' % repeated(b"1", 3 * MANY), "colliders.0"),
    "unknown fields": ("POST /run", lambda: json.dumps(dict.fromkeys(range(MANY), 0)).encode(), "no such field"),
    "a node named import": ("PATCH /nodes/import", lambda: repeated(b"{}"), "body"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_huge_faulty_request_gets_its_first_error(capped, name):
    (route, content, expected), world = OVERSIZED[name], capped.world()
    world.apply({"op": "create_node", "id": "n"})
    before = world("GET")
    assert expected in problem(world.attempt(*route.split(), content=content()), 422)["detail"]
    assert world("GET") == before


def test_a_huge_message_on_a_stream_gets_its_first_error_and_a_large_one_its_answer(capped):
    with connect(capped.world().stream_address(), proxy=None, max_size=None) as socket:

        def answer_to(message):
            socket.send(message)
            return next(each for each in map(json.loads, socket) if "ref" in each)

        refusal = answer_to(b'{"ref":7,"commands":%b}' % repeated(b"{}"))
        assert (refusal["type"], refusal["ref"], refusal["index"]) == ("error", 7, 0)
        made = answer_to(b'{"ref":"a","commands":%b}' % repeated(b'{"op":"create_node"}', 1000))
        assert (made["type"], made["ref"], len(made["results"])) == ("result", "a", 1000)
        assert answer_to(PADDING + b'{"ref":8,"op":"fall","actor":"nobody"}')["ref"] == 8
        assert answer_to(PADDING + b'{"ref":9,"type":"step"}')["step"] == 1
        assert answer_to(PADDING + b'{"ref":1,"type":"subscribe","nodes":["node-1"]}') == {"type": "result", "ref": 1}
        assert next(each for each in map(json.loads, socket) if each.get("ids") == ["node-1"])


@pytest.mark.parametrize(
    ("route", "content"),
    [
        ("POST /commands", b'[{"op":"create_node"},{"op":"teleport","node":"n","position":[1]}]'),
        ("POST /step", b'{"commands":[{"op":"fall","actor":"nobody"}]}'),
        ("POST /nodes", b'{"position":[0,1,0]}'),
        ("POST /nodes", b'{"id": "\xff"}'),
        ("POST /nodes", b"[" * 50),
        ("POST /joints", b'{"type":"rope"}'),
        ("POST /restore", b'{"snapshot":"none"}'),
        ("PUT /step", b"{}"),
    ],
)
def test_a_large_body_is_refused_just_as_a_small_one_is(capped, route, content):
    world = capped.world()
    small, large = (problem(world.attempt(*route.split(), content=content + end)) for end in (b"", PADDING))
    assert small == large


def test_a_large_body_does_what_a_small_one_does_and_is_the_same_request_to_a_key(capped):
    world, twin, key = capped.world(ground=True), PhysicsWorld(ground=True), {"Idempotency-Key": "once"}
    hit = {"op": "hit", "actor": "hero", "impulse": [30, 0, 0]}
    first = world("POST", "/commands", content=json.dumps(busy_scene()).encode() + PADDING, headers=key)
    assert world("POST", "/commands", busy_scene(), headers=key) == first
    world("POST", "/actors/hero/hit", content=b'{"impulse":[30,0,0]}' + PADDING)
    apply_commands(twin, [*busy_scene(), hit])
    twin.step(9)
    assert world("POST", "/step", content=b'{"steps":9}' + PADDING)["checksum"] == twin.checksum()
    assert world("POST", "/snapshots", content=b'{"id":"s"}' + PADDING)["id"] == "s"


def test_every_route_that_takes_json_can_take_a_large_body(capped):
    paths = capped.ok("GET", "/openapi.json")["paths"].values()
    operations = [each for path in paths for each in path.values()]
    with_json = {each["operationId"] for each in operations if "application/json" in str(each.get("requestBody"))}
    assert with_json == {route.operation_id or route.name for route in ROUTES} <= KINDS.keys()
