"""The compact format, read by a decoder that was written from the docs."""

import contextlib
import json
import struct

import numpy as np
import pytest

from benchmarks.compact_reader import CompactReader
from poseblend import PhysicsWorld
from poseblend.service.hosting import compact
from poseblend.service.hosting.feed import Feed
from poseblend.service.requests import Subscription
from poseblend.service.workers.messages import StreamCursor
from tests.integration.test_live import open_stream, take
from tests.support.files import skinned
from tests.support.rigs import rig
from tests.support.server import wait_for
from tests.support.streams import actor, assert_near, node, upheavals


class Client(CompactReader):
    def __init__(self, socket):
        super().__init__()
        self.socket, self.texts = socket, []

    def next_frame(self):
        while isinstance(data := self.socket.recv(30), str):
            self.texts.append(json.loads(data))
            self.take_text(self.texts[-1])
        self.take_frame(data)
        return data

    def catch_up(self):
        """With `window=1`, this is the one frame that the server may send."""
        self.socket.send('{"type": "ack"}')
        return self.next_frame()

    def numbers(self):
        return {name: [*place, *turn.as_quat(), *size] for name, (place, turn, size) in self.poses().items()}


@contextlib.contextmanager
def listening(world, query=""):
    with open_stream(world, f"format=compact&window=1&rate=240&{query}") as socket:
        client = Client(socket)
        client.next_frame()
        yield client


def test_a_prompt_a_slow_and_a_choosy_client_all_have_the_worlds_poses(server):
    world = server.world(ground=True)
    with listening(world) as prompt, listening(world) as slow, listening(world, "nodes=giant,hero.3,sheared") as choosy:
        for number, _ in enumerate(upheavals(world)):
            truth = world("GET", "/poses")
            for client in (prompt, slow) if number % 3 == 0 else (prompt,):
                client.catch_up()
                assert client.step == truth["step"]
                assert_near(client.numbers(), truth["poses"])
            if choosy.step != truth["step"]:
                choosy.catch_up()
                assert {"giant.3", "hero.3", "tip"} < choosy.codes.keys() and "hero" not in choosy.codes
                assert_near(choosy.numbers(), {name: truth["poses"][name] for name in choosy.codes})
        assert [text["type"] for text in prompt.texts].count("nodes") == 1
        for text in prompt.texts:
            server.conformance.check_named("StreamMessage", text)

        prompt.socket.send(json.dumps({"type": "subscribe", "nodes": ["far"]}))
        prompt.next_frame()
        assert_near(prompt.numbers(), {name: pose for name, pose in truth["poses"].items() if name.startswith("far")})


def frame_sizes(world, asset, clip, resting=0):
    """The mean bytes of a frame at 30 Hz, for ten that play: compact, and packed."""
    world.apply(*(actor(f"idle{n}", [n, 0, 9], asset=asset, clip=None) for n in range(resting)))
    world.apply(*(actor(f"a{n}", [n, 0, 0], asset=asset, clip=clip, speed=1 + n / 50) for n in range(10)))
    with listening(world) as client:
        sizes = [len(world.step(2) and client.catch_up()) for _ in range(20)]
        assert_near(client.numbers(), world("GET", "/poses")["poses"])
    with open_stream(world, "format=packed") as socket:
        return np.mean(sizes), len(take(socket, "packed")["data"])


def test_ten_walkers_take_a_sixth_of_the_packed_bytes_and_those_at_rest_take_none(server):
    asset = server.ok("POST", "/v1/assets", content=rig("AnimationLibrary_Godot_Standard.gltf").source)
    assert len(asset["nodes"]) >= 55
    lean, packed = frame_sizes(server.world(), asset["id"], "Walk_Loop")
    assert lean < packed / 6
    assert frame_sizes(server.world(), asset["id"], "Walk_Loop", resting=10)[0] < lean + 8


def test_a_sixth_is_enough_even_if_every_bone_turns_fast_about_every_axis(server):
    random = np.random.default_rng(0)
    file = skinned([(f"b{n}", f"b{(n - 1) // 2}" if n else None, (0.1, 0.2, 0.002 * n)) for n in range(55)])
    turns = random.normal(size=(55, 3, 4))
    turns /= np.linalg.norm(turns, axis=2, keepdims=True)
    data = file.clip("thrash", *((n, "rotation", [0, 0.5, 1], turns[n].tolist()) for n in range(55))).glb()
    lean, packed = frame_sizes(server.world(), server.ok("POST", "/v1/assets", content=data)["id"], "thrash")
    assert lean < packed / 6


def test_a_new_node_costs_only_itself(server):
    world = server.world()
    world.apply(*(actor(f"a{n}", [n, 0, 0]) for n in range(10)))
    with listening(world) as client:
        world.apply({"op": "delete_actor", "actor": "a2"}, node("ball", position=[1, 2, 3]))
        assert len(client.catch_up()) < 70
        assert client.texts[-1]["added"] == ["ball"] and "a2.0" in client.texts[-1]["removed"]


def test_a_running_world_at_rest_sends_nothing_until_it_moves_or_is_paused(server):
    world = server.world(ground=True)
    world.apply(actor("hero", [0, 0, 0], clip=None))
    world("POST", "/run")
    with listening(world) as client:
        first = client.step
        client.socket.send('{"type": "ack"}')
        wait_for(lambda: world("GET")["step"] > first + 20)
        world.apply({"op": "teleport", "actor": "hero", "position": [1, 0, 0]})
        client.next_frame()
        assert client.step > first + 20 and client.poses()["hero"][0][0] == pytest.approx(1, abs=0.1)
        wait_for(lambda: world("GET")["step"] > client.step + 2)
        paused = world("POST", "/pause")
        assert len(client.catch_up()) == 36 and client.step == paused["step"]


def test_layers_are_as_in_the_packed_format(server):
    world = server.world(ground=True)
    world.apply(actor("hero", [0, 0, 0], ragdoll={}))
    world.step(8, commands=[{"op": "hit", "actor": "hero", "impulse": [90, 0, 0]}])
    with (
        open_stream(world, "format=compact&layers=true") as lean,
        open_stream(world, "format=packed&layers=true") as full,
    ):
        client, packed = Client(lean), take(full, "packed")["data"]
        data = client.next_frame()
    (length,) = struct.unpack_from("<I", data, 32)
    assert length > 500 and data[36 : 36 + length] == packed[24 + 40 * len(client.codes) :]


def test_a_stream_whose_encoder_was_let_go_starts_again_from_nothing(monkeypatch):
    monkeypatch.setattr(compact, "_MOST_KEPT_NODES", 10)
    world, wanted, status = PhysicsWorld(), Subscription(format="compact"), {"running": False}
    world.add_actor("mannequin", id="hero", clip="walk")
    feed, readers, cursors = Feed(world, 10), [CompactReader(), CompactReader()], [StreamCursor(), StreamCursor()]
    for turn in (0, 1, 0, 0, 1):
        world.step(3)
        frame = feed.read(wanted, cursors[turn], status)
        cursors[turn] = frame.cursor
        for text in frame.texts:
            readers[turn].take_text(json.loads(text))
        readers[turn].take_frame(frame.packed)
        found = [pose[0] for pose in readers[turn].poses().values()]
        assert np.abs(found - world.scene.world_poses()[1][:, :3]).max() < 1e-3
    assert json.loads(frame.texts[0])["type"] == "nodes"
