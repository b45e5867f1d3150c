import json

from typer.testing import CliRunner

from poseblend.service.cli.app import app
from tests.support.files import BVH
from tests.support.rigs import rig_path


def inspect(*arguments):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)], env={"COLUMNS": "200"})


def test_it_shows_roles_bodies_and_an_implausible_height():
    output = inspect(rig_path("RobotExpressive.glb")).output
    assert "left_foot" in output and "14 bodies" in output and "implausible" in output
    assert "implausible" not in inspect(rig_path("RobotExpressive.glb"), "--height", 1.8).output


def test_it_reports_what_was_inferred_and_takes_overrides():
    path = rig_path("fair_dab.bvh")
    assert json.loads(inspect(path, "--json").output)["inferred"]["up_axis"] == "z"
    assert (
        json.loads(inspect(path, "--json", "--up-axis", "x", "--unit", "cm").output)["inferred"]["metres_per_unit"]
        == 0.01
    )


def test_names_stay_text(tmp_path):
    (tmp_path / "a.bvh").write_text(BVH.replace("Tip", "[red]Tip\x1b[2J"))
    assert r"[red]Tip\x1b[2J" in inspect(tmp_path / "a.bvh").output


def test_a_missing_file_is_one_line(tmp_path):
    result = inspect(tmp_path / "none.glb")
    assert result.exit_code == 2 and "No such file" in result.output
