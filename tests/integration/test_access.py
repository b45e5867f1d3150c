import subprocess
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.server import Server, World, command_line, environment, problem, wait_for


def test_a_web_page_cannot_drive_a_local_server(server):
    assert (
        problem(server.client.get("/v1/worlds", headers={"Host": "rebound.example"}), 403)["code"] == "host_not_allowed"
    )
    for host in ("127.0.0.1:80@evil.example", "localhost:80.evil.example", "evil.example@[::1]", "[localhost", ""):
        assert problem(server.client.get("/v1/worlds", headers={"Host": host}), 403)["code"] == "host_not_allowed"
    for host in ("localhost", "LOCALHOST.:80", "[::1]", "[::1]:8000", "127.0.0.1:"):
        assert server.client.get("/v1/worlds", headers={"Host": host}).is_success
    for origin in ("https://site.example", "null", "http://127.0.0.1:1"):
        assert (
            problem(server.client.post("/v1/worlds", headers={"Origin": origin}), 403)["code"] == "origin_not_allowed"
        )
    assert server.client.get("/v1/worlds", headers={"Origin": server.address}).is_success
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.world().stream_address(), origin="https://site.example", proxy=None)


def test_a_token_guards_everything_but_health_and_is_never_logged(tmp_path):
    with Server(tmp_path, token="s3cret-token", allowed_origins="https://game.example", log_level="debug") as server:
        world = server.world()
        for header in ("", "Bearer wrong", "Basic s3cret-token"):
            for path in ("/v1/worlds", "/metrics", "/v1/worlds?token=s3cret-token"):
                problem(server.client.get(path, headers={"Authorization": header}), 401)
        assert server.client.get("/healthz", headers={"Authorization": ""}).is_success
        with pytest.raises(InvalidStatus, match="401"):
            connect(world.stream_address("token=wrong"), proxy=None)
        with connect(world.stream_address("token=s3cret-token"), proxy=None) as socket:
            assert "world" in socket.recv(30)
        asking = {"Origin": "https://game.example", "Access-Control-Request-Method": "POST", "Authorization": ""}
        assert (
            server.client.options("/v1/worlds", headers=asking).headers["access-control-allow-origin"]
            == "https://game.example"
        )
        exposed = server.client.get("/v1/worlds", headers={"Origin": "https://game.example"}).headers
        assert "Content-Disposition" in exposed["access-control-expose-headers"]
        problem(server.client.get("/token=a%22s3cret%5C"), 404)
        assert 'route="/v1/worlds",status="201"} 1.0' in server.client.get("/metrics").text
    assert "/token=***" in [entry["path"] for entry in server.logged("request")], "every line is still JSON"
    assert server.logged("request") and "s3cret" not in server.log_path.read_text() + server.output_path.read_text()


def test_another_address_needs_a_token(tmp_path):
    run = subprocess.run(
        command_line("serve", "--host", "0.0.0.0", "--data", tmp_path),
        env=environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 2 and "POSEBLEND_TOKEN" in run.stderr


def test_the_api_process_and_help_import_neither_numba_nor_pybullet():
    program = "import sys, poseblend.service.cli.app, poseblend.service.server, poseblend.service.demo.running\n"
    program += "print({'numba', 'pybullet'} & set(sys.modules))"
    assert (
        subprocess.run(
            [sys.executable, "-c", program], env=environment(), capture_output=True, text=True, check=True
        ).stdout
        == "set()\n"
    )


def test_the_demo_shows_a_blend_and_keeps_what_was_added_to_it(tmp_path):
    with Server(tmp_path, "--demo") as server:
        wait_for(lambda: "Ctrl+C" in server.output_path.read_text())
        assert server.ok("GET", "/v1/worlds/demo")["running"]
        demo = World(server, "demo")
        demo("POST", "/actors", {"id": "mine", "asset": "mannequin"})
        demo("POST", "/snapshots", {"id": "mine"})
        step = demo("POST", "/pause")["step"]
    rows = [
        [float(word) for word in line.split()[:4]]
        for line in server.output_path.read_text().splitlines()
        if line.endswith("#")
    ]
    assert len(rows) == 12 and min(row[3] for row in rows) < 2.4
    assert all(
        shown == pytest.approx(share * body + (1 - share) * target, abs=0.03) for share, body, target, shown in rows
    )
    with server:
        wait_for(lambda: "Ctrl+C" in server.output_path.read_text())
        assert demo("GET")["running"] and demo("GET")["step"] >= step and demo("GET", "/actors/mine")
        assert [each["id"] for each in demo("GET", "/snapshots")["items"]] == ["start", "mine"]
