import json

import numpy as np
import pytest
from typer.testing import CliRunner

from poseblend import Invalid, PhysicsWorld, Snapshot, load_asset
from poseblend.scene.anatomy.figure import figure_of
from poseblend.service.cli.app import app
from tests.support.rigs import ROOT, rig_path
from tests.support.roles import named_roles, sample

PERSON, BIRD = (ROOT / "tests" / "fixtures" / name for name in ("control_person.glb", "bird_sides_swapped.glb"))
AS_PERSON = {
    "left_upper_arm": "Wing1_L",
    "right_upper_arm": "Wing1_R",
    "left_upper_leg": "Thigh_L",
    "right_upper_leg": "Thigh_R",
}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"COLUMNS": "200"})


@pytest.mark.parametrize("name", ["control_person.glb", "control_person.bvh"])
def test_an_override_changes_its_own_role_only(name):
    asset, expected = (
        load_asset(PERSON.with_name(name), roles={"head": "Neck", "spine": None}),
        named_roles(sample(name)),
    )
    del expected["spine"]
    assert named_roles(asset) == expected | {"head": "Neck"}
    assert [figure_of(asset).sources[role] for role in ("head", "chest")] == ["override", "name"]


@pytest.mark.parametrize(("name", "neck"), [("godette_vrm0.vrm", "neck_Armature"), ("maya_kenney.fbx", "Neck")])
def test_an_override_beats_a_files_table_and_lasts_through_a_snapshot(name, neck):
    world = PhysicsWorld()
    world.add_actor(load_asset(rig_path(name), roles={"head": neck}), id="hero", ragdoll={})
    actor = PhysicsWorld.from_snapshot(Snapshot.from_bytes(world.snapshot().to_bytes())).actor("hero")
    assert actor.asset.names[actor.roles["head"]] == neck


def test_four_limbs_make_a_humanoid_and_each_is_followed_down():
    roles = named_roles(load_asset(BIRD, roles=AS_PERSON))
    assert [roles[role] for role in ("hips", "left_lower_arm", "right_foot")] == ["Body", "Wing2_L", "Foot_R"]


def test_leaving_a_limb_out_makes_a_creature():
    assert named_roles(load_asset(PERSON, roles={"left_upper_arm": None})) == {"hips": "Hips"}


def test_overrides_are_part_of_the_id_in_any_order():
    ids = [load_asset(BIRD, roles=roles).id for roles in (AS_PERSON, dict(reversed(AS_PERSON.items())), {}, None)]
    assert ids[0] == ids[1] != ids[2] == ids[3]


@pytest.mark.parametrize(
    ("source", "roles", "message"),
    [
        (PERSON, {"haed": "Neck"}, "'head'"),
        (PERSON, {"head": "Nekc"}, "roles.head: .*Nearest: 'Neck'"),
        (PERSON, {"head": 999}, "indices are 0 to"),
        (PERSON, {"head": "Neck", "chest": "Neck"}, "chest and head .* are the same bone"),
        (PERSON, {"left_hand": "Shoulder_L"}, "left_upper_arm .* hangs below left_hand"),
        (PERSON, {"hips": None}, "needs its hips"),
        (BIRD, {"head": "Head"}, "Give a bone for left_upper_arm, left_upper_leg, right_upper_arm, right_upper_leg"),
        ("mannequin", {"head": 1}, "mannequin"),
    ],
)
def test_roles_that_form_no_body_are_refused_with_the_cause(source, roles, message):
    with pytest.raises(Invalid, match=message):
        load_asset(source, roles=roles)


def test_inspect_takes_overrides_and_says_how_each_role_was_found():
    report = json.loads(run("inspect", PERSON, "--role", "head=3", "--role", "spine=", "--json").output)
    assert (report["roles"]["head"], report["role_sources"]["head"], report["facing"]) == (3, "override", "+z")
    rows = [line.split() for line in run("inspect", PERSON, "--role", "head=Neck").output.splitlines()]
    assert ["Neck", "head", "override"] in [row[2:5] for row in rows] and rows[1][:3] == ["humanoid,", "facing", "+z"]
    assert "ROLE=BONE" in run("inspect", PERSON, "--role", "head").output


def test_bake_and_scenarios_take_overrides(tmp_path):
    commands = [{"op": "create_actor", "id": "hero", "asset": "person"}]
    assets = {"person": {"path": str(PERSON), "roles": {"head": "Neck"}}}
    (tmp_path / "a.json").write_text(json.dumps({"seconds": 0.1, "assets": assets, "commands": commands}))
    for arguments in ([tmp_path / "a.json"], [PERSON, "--role", "head=Neck", "--seconds", 0.1]):
        assert run("bake", *arguments, "-o", tmp_path / "a.npz").exit_code == 0
        with np.load(tmp_path / "a.npz") as take:
            assert take["role"].tolist().index("head") == 3
