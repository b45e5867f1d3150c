"""client.js in Node, copied alone to another folder, against a real server."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.rigs import ROOT, require
from tests.support.server import Server, wait_for
from tests.support.streams import actor, assert_near, node, upheavals

_NEWEST = """await until(() => stream.status && stream.newest?.step === %d && stream.newest.pose(%r));
    return Object.fromEntries(ids.map((id) => [id, stream.newest.pose(id)]))"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    require(shutil.which("node"), "Node")
    with Server(tmp_path_factory.mktemp("web")) as running:
        running.flags = ("--port", running.address.rpartition(":")[2])  # For when it starts again.
        yield running


@pytest.fixture
def js(server, tmp_path):
    """Runs the body of an async function, which has `client` and `open(world, options)`."""
    shutil.copy(ROOT / "service" / "viewer" / "client.js", tmp_path / "client.mjs")
    command = [
        "node",
        "--experimental-websocket",
        "--no-warnings",
        ROOT / "tests/support/repl.mjs",
        tmp_path / "client.mjs",
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def run(code):
            print(json.dumps(code), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer["value"]

        run(f"""client = new Client({server.address!r});
            open = (world, options) => {{
                stream = client.stream(world, options);
                stream.addEventListener("nodes", ({{ detail }}) => (ids = detail.ids));
            }}""")
        yield run


def comes_to_agree(js, world):
    truth = world("GET", "/poses")

    def agrees():
        found = js(_NEWEST % (truth["step"], "hero"))
        return found.keys() == truth["poses"].keys() and all(found.values()) and found

    assert_near(wait_for(agrees), truth["poses"])


def test_it_has_the_worlds_poses_and_actors_whatever_happens_and_after_a_restart(server, js):
    world = server.world(ground=True)
    js(f"open({world.id!r}, {{ nodes: null }})")
    for _ in upheavals(world):
        comes_to_agree(js, world)
        actors = {each["id"]: each["asset"] for each in world("GET", "/actors")["items"]}
        assert js("return Object.fromEntries(stream.actors)") == actors
    server.stop()
    assert js("return stream.send([]).catch((problem) => problem.code)") == "unreachable"
    server.start()
    world.step(5)
    comes_to_agree(js, world)


def test_the_packed_format_and_layers_read_as_the_compact_one_does(server, js):
    world = server.world(ground=True)
    world.apply(actor("hero", [0, 0, 0], ragdoll={}))
    world.step(8, commands=[{"op": "hit", "actor": "hero", "impulse": [90, 0, 0]}])
    compact, packed = (
        js(f"""open({world.id!r}, {{ format: {name!r}, layers: true }});
            await until(() => stream.newest);
            return [null, "targets", "solver"].map((layer) =>
                ids.map((id) => stream.newest.pose(id, layer).slice(0, 3)))""")
        for name in ("compact", "packed")
    )
    assert_allclose(compact, packed, atol=1e-3)
    assert np.abs(np.subtract(packed[0], packed[1])).max() > 0.02


def test_a_message_may_be_sent_before_it_has_connected_and_a_refusal_says_why(server, js):
    world = server.world(ground=True)
    ray = {"type": "raycast", "origin": [0, 3, 0], "direction": [0, -1, 0]}
    assert js(f"open({world.id!r}); return (await stream.send({ray})).hit.distance") == pytest.approx(3)
    assert js("return stream.send({ op: 'fall', actor: 'nobody' }).catch((each) => each.code)") == "actor_not_found"
    assert js(f"open('nowhere'); return stream.send({ray}).catch((each) => each.code)") == "world_not_found"


def played(js, frames, drawn_per_second):
    """Where a page would draw the cart, if the frames came at their own times. It keeps the clock itself."""
    return js(f"""
        const frames = {frames}.map(([time, bytes]) => [time, Uint8Array.from(bytes).buffer]), drawn = [];
        stream.status = {{ ...stream.status, running: true, time_scale: 1 }};
        for (let time = 0; time < 3; time += 1 / {drawn_per_second}) {{
            while (frames[0]?.[0] <= time) socket.onmessage({{ data: frames.shift()[1] }});
            drawn.push([time, stream.sample(1000 * (time + 1)).pose("cart")[0]]);
        }}
        return drawn""")


@pytest.mark.parametrize("drawn_per_second", [144, 4])
def test_it_glides_between_frames_rests_when_they_stop_and_does_not_glide_across_a_teleport(
    server, js, drawn_per_second
):
    world = server.world()
    world.apply({**node("cart"), "authority": "kinematic"})
    js(f"""WebSocket = class extends WebSocket {{ constructor(url) {{ super(url); globalThis.socket = this; }} }};
        open({world.id!r}, {{ rate: 240, window: null }});
        await until(() => stream.newest);
        const take = socket.onmessage;
        held = [];
        socket.onmessage = ({{ data }}) =>
            typeof data === "string" ? take({{ data }}) : held.push([...new Uint8Array(data)]);
        release = () => (socket.onmessage = take, stream.subscribe({{ rate: 20 }}))""")
    drive = {"op": "set_motion", "node": "cart", "type": "velocity", "linear": [2, 0, 0]}
    orders = {
        10: [drive],
        20: [{"op": "clear_motion", "node": "cart"}],
        40: [{"op": "teleport", "node": "cart", "position": [9, 0, 0]}],
    }
    for turn in range(41):
        world.step(3, commands=orders.get(turn, []))
        js(f"await until(() => held.length > {turn})")
    # A running world would have sent only these.
    frames = [[(turn + 1) / 20, data] for turn, data in enumerate(js("return held")) if len(data) > 36]
    assert len(frames) == 11
    js("release(); stream.close()")
    time, x = np.transpose(played(js, frames, drawn_per_second))
    assert (x[time < 0.55] == 0).all() and (x[time > 2.3] == 9).all()
    assert_allclose(x[(time > 1.24) & (time < 2)], 1, atol=1e-5)
    assert not ((x > 1.001) & (x < 9)).any()
    speeds = np.diff(x[(x > 0) & (x < 0.999)]) * drawn_per_second
    assert drawn_per_second == 4 or (len(speeds) > 60 and np.abs(speeds - 2).max() < 0.4)


def test_a_token_in_any_script_is_sent_as_utf_8(js):
    sent = js("""const real = fetch;
        fetch = async (url, options) => Response.json(new Headers(options.headers).get("Authorization"));
        return new Client(client.address, "é сезам").call("GET", "/v1/worlds").finally(() => (fetch = real))""")
    assert sent.encode("latin-1") == "Bearer é сезам".encode()


def test_with_no_answer_only_a_page_of_another_origin_is_told_to_allow_it(server, js):
    ask = """globalThis.location = new URL(%r);
        fetch = () => Promise.reject(new TypeError("Failed to fetch"));
        return client.call("GET", "/healthz").catch(({ message }) => message)"""
    assert "http://localhost:5173 in POSEBLEND_ALLOWED_ORIGINS" in js(ask % "http://localhost:5173/game")
    assert js(ask % server.address) == "The server does not answer. Is it running?"
