"""The advice in a `LimitExceeded` works wherever it is given."""

import json
import re

import pytest
from typer.testing import CliRunner

from poseblend import Invalid, LimitExceeded, Limits, PhysicsWorld, Scene, Snapshot, bake, load_asset
from poseblend.service.cli.app import app
from poseblend.service.settings import Settings

FILE_LIMITS = ["max_upload_bytes", "max_unpacked_bytes", "max_asset_nodes", "max_asset_keys", "max_depth"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("limits") / "walker.glb"
    bake({"seconds": 0.1, "commands": [{"op": "create_actor", "asset": "mannequin", "clip": "walk"}]}).save(path)
    return path


def follow_advice(message, monkeypatch):
    assert "Limits(" not in message
    monkeypatch.setenv(re.search(r"POSEBLEND_\w+", message)[0], "1000000000")


def test_a_file_past_a_default_limit_loads_once_the_variable_is_set(tmp_path, monkeypatch):
    path = tmp_path / "crowd.gltf"
    path.write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": [{}] * 20_001}))
    with pytest.raises(LimitExceeded, match="20,000 nodes") as refusal:
        load_asset(path)
    follow_advice(refusal.value.message, monkeypatch)
    assert len(load_asset(path).names) == 20_001


@pytest.mark.parametrize("name", FILE_LIMITS)
def test_each_limit_on_a_file_follows_its_variable(model, name, monkeypatch):
    monkeypatch.setenv(f"POSEBLEND_{name.upper()}", "2")
    assert load_asset(model, Limits()).clips, "limits that are given ignore the variables"
    with pytest.raises(LimitExceeded) as refusal:
        load_asset(model)
    assert refusal.value.details["maximum"] == 2
    follow_advice(refusal.value.message, monkeypatch)
    assert load_asset(model).clips


def test_the_variables_also_hold_for_scenarios_and_snapshots(tmp_path, monkeypatch):
    (tmp_path / "empty.json").write_text('{"seconds": 0.05, "commands": []}')
    PhysicsWorld().snapshot().save(tmp_path / "world.zip")
    for read in (
        lambda: bake(tmp_path / "empty.json").checksum,
        lambda: Snapshot.load(tmp_path / "world.zip").checksum,
    ):
        monkeypatch.setenv("POSEBLEND_MAX_UPLOAD_BYTES", "2")
        with pytest.raises(LimitExceeded) as refusal:
            read()
        follow_advice(refusal.value.message, monkeypatch)
        assert read()


@pytest.mark.parametrize(
    "command", [["inspect"], ["bake", "--seconds", "0.1", "-o", "out.glb"]], ids=["inspect", "bake"]
)
def test_the_advice_works_on_the_command_line(model, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POSEBLEND_MAX_ASSET_NODES", "2")
    refused = CliRunner().invoke(app, [*command, str(model)])
    assert refused.exit_code != 0
    follow_advice(refused.output, monkeypatch)
    assert CliRunner().invoke(app, [*command, str(model)]).exit_code == 0


def test_limits_that_were_given_name_the_argument_and_a_server_names_its_setting(model):
    scene = Scene(Limits(max_nodes=1))
    scene.create_node()
    for refused, name in [
        (scene.create_node, "max_nodes"),
        (lambda: load_asset(model, Limits(max_depth=1)), "max_depth"),
    ]:
        with pytest.raises(LimitExceeded, match=rf"Limits\({name}=") as refusal:
            refused()
        assert "POSEBLEND" not in refusal.value.message
    with pytest.raises(LimitExceeded, match=r"the setting max_depth \(POSEBLEND_MAX_DEPTH\)"):
        load_asset(model, Settings(max_depth=1))


@pytest.mark.parametrize("text", ["lots", "0", "-1", "1.5"])
def test_a_bad_variable_is_named(model, text, monkeypatch):
    monkeypatch.setenv("POSEBLEND_MAX_ASSET_KEYS", text)
    with pytest.raises(Invalid, match="POSEBLEND_MAX_ASSET_KEYS: must be a whole number"):
        load_asset(model)


def test_a_misspelt_or_misplaced_limit_is_refused(model):
    with pytest.raises(ValueError, match="max_keys"):
        Limits(max_keys=5)
    with pytest.raises(Invalid, match="must be a Limits"):
        load_asset(model, {"max_depth": 5})
