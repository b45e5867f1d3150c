"""One world cannot harm another. Each server has one regular worker, so its worlds start out sharing that."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from poseblend import PhysicsWorld, apply_commands
from tests.support.server import CUBE, SPHERE, Server, busy_scene, problem, wait_for

BALL = {"op": "create_node", "id": "ball", "authority": "physics", "body": {"colliders": [SPHERE]}}
ENDLESS = {"steps": 100_000}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    limits = {"max_request_seconds": 600, "max_worker_bytes": 600 << 20, "max_overlaps": 10**6}
    with Server(tmp_path_factory.mktemp("shared"), **limits) as server:
        yield server
        assert not server.logged("request_failed")


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as pool:
        yield pool


def was_moved(world):
    return any(entry["world"] == world.id for entry in world.server.logged("moved_to_overflow"))


def slow_world(server):
    world = server.world(ground=True, substeps=64)
    world.apply(*busy_scene())
    return world


def recorded_world(server):
    world = server.world()
    world.apply(BALL)
    world("POST", "/recording")
    world.step(5)
    return world


def test_a_long_request_holds_up_no_other_world_and_ends_when_its_world_is_deleted(shared, threads):
    slow, other, lost = slow_world(shared), recorded_world(shared), shared.logged("worker_lost")
    endless = threads.submit(slow.attempt, "POST", "/step", ENDLESS)
    steps = 5
    while not was_moved(slow):
        steps += 1
        assert other.step()["step"] == steps and not endless.done()
    assert other("GET", "/recording")["frames"] == steps + 1
    assert shared.logged("worker_lost") == lost and not was_moved(other), "the other world never left memory"
    slow("DELETE")
    assert problem(endless.result(60), 404)["code"] == "world_not_found"
    assert shared.ok("POST", "/v1/worlds", {"id": slow.id})["step"] == 0 == slow("GET")["nodes"]
    slow("DELETE")


def test_a_request_that_is_stuck_in_one_call_is_moved_and_then_applied_once(shared, threads):
    slow, other = slow_world(shared), recorded_world(shared)
    slow("POST", "/recording")
    push = [{"op": "hit", "actor": "hero", "impulse": [40, 0, 0]}]
    worker = psutil.Process(shared.worker_ids()[0])
    used = worker.cpu_times().user
    request = threads.submit(slow.step, 60, commands=push)
    wait_for(lambda: worker.cpu_times().user > used + 0.05)
    worker.suspend()  # As inside the solver, it cannot notice an interruption.
    assert other.step()["step"] == 6 and other("GET", "/recording")["frames"] == 7
    with PhysicsWorld(ground=True, substeps=64) as twin:
        apply_commands(twin, busy_scene() + push)
        twin.step(60)
        assert request.result(120)["checksum"] == twin.checksum() == slow("GET")["checksum"]
    assert was_moved(slow) and slow("GET", "/recording")["frames"] == 61
    slow("DELETE")


def test_a_running_heap_of_boxes_holds_up_no_other_world_and_can_be_deleted(shared):
    heap, other = shared.world(substeps=64, iterations=1000), recorded_world(shared)
    heap.apply(*[{"op": "create_node", "authority": "physics", "body": {"colliders": [CUBE]}}] * 500)
    heap("POST", "/run")
    time.sleep(0.2)
    assert [other.step()["step"] for _ in range(20)] == list(range(6, 26))
    assert other("GET", "/recording")["frames"] == 26
    assert was_moved(heap)
    heap("DELETE")
    assert heap.id not in [world["id"] for world in shared.ok("GET", "/v1/worlds")["items"]]
    wait_for(lambda: "poseblend_worlds_running 0.0" in shared.client.get("/metrics").text)


def test_a_request_that_needs_too_much_memory_is_refused_and_other_worlds_go_on(shared):
    greedy, other = shared.world(), recorded_world(shared)
    before = other("GET")
    refusal = problem(greedy.attempt("POST", "/commands", content=b"[" + b"[[]]," * 6_000_000 + b"[]]"), 413)
    assert refusal["setting"] == "POSEBLEND_MAX_WORKER_BYTES"
    assert other("GET") == before and other("GET", "/recording")["frames"] == 6 and greedy.step()["step"] == 1


def test_an_overflow_worker_ends_once_it_is_unused_and_its_world_goes_on(tmp_path):
    with Server(tmp_path, idle_seconds=0.5, max_request_seconds=2) as server:
        slow, other = slow_world(server), server.world()
        before = slow.step()
        other("POST", "/run")
        assert problem(slow.attempt("POST", "/step", ENDLESS), 413)["limit"] == "max_request_seconds"
        assert was_moved(slow)
        wait_for(lambda: server.logged("worker_retired"))
        assert slow("GET")["checksum"] == before["checksum"] and other("GET")["running"]
        assert len(server.logged("worker_started")) == 2
