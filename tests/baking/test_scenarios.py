import json
import math
import subprocess

import jsonschema_rs
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from poseblend import Invalid, PhysicsWorld, PoseblendError, apply_commands, bake
from poseblend.baking.scenarios.runner import Production
from poseblend.baking.scenarios.schema import scenario_schema
from poseblend.baking.scenarios.source import Script
from poseblend.baking.scenarios.variation import Draw
from tests.support.files import BVH, slider
from tests.support.rigs import ROOT
from tests.support.server import busy_scene, command_line, environment

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}}
EXAMPLES = sorted((ROOT / "examples" / "scenarios").glob("*.json"))
TEXT = """{
  "seconds": 1,
  "commands": [
    {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}},
    {"op": "create_node", "id": "box", "body": {"colliders": [{"shape": {"type": "box", "size": [1, 1, 1]}}]}},
    {"time": 0.5, "op": "hit", "actor": "hero",
     "bone": "chest", "impulse": [0, 0, -40]}
  ]
}"""


def test_a_bake_has_the_checksum_of_the_same_commands_in_python():
    hit = {"op": "hit", "actor": "hero", "bone": "chest", "impulse": [0, 0, -400]}
    take = bake({"seconds": 1.5, "commands": [{"time": 0.505, **hit}, *busy_scene()]})
    world = PhysicsWorld(ground=True)
    apply_commands(world, busy_scene())
    events = world.step(30).events
    apply_commands(world, [hit])
    events += world.step(60).events
    assert take.checksum == world.checksum()
    assert take.events == [event | {"time": event.step * world.dt} for event in events]


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ('"chest"', '"chets"', "7:6: commands[2].bone", "Nearest: 'chest'"),
        (
            '"chest"',
            '{"choice": ["head", {"choice": ["hips", "nose"]}]}',
            "7:54: commands[2].bone.choice[1].choice[1]",
            "nose",
        ),
        ('"walk"', '"wlak"', "4:64: commands[0].clip", "'walk'"),
        ('"actor": "hero"', '"actor": "her"', "6:32: commands[2].actor", "'hero'"),
        ('"mannequin"', '"none.glb"', "4:42: commands[0].asset", "No such file"),
        ("[1, 1, 1]", "[1, -1, 1]", "5:101: commands[1].body.colliders[0].shape.size[1]", "greater than"),
        (
            "[1, 1, 1]",
            '[1, {"range": [0, 1]}, 1]',
            "5:101: commands[1].body.colliders[0].shape.size[1]",
            "greater than",
        ),
        ('"op": "hit"', '"op": "hti"', "6:5: commands[2]", "'hit'"),
        ('"impulse"', '"impluse"', "7:23: commands[2].impluse", "no such field"),
        (', "impulse": [0, 0, -40]', "", "6:5: commands[2]", "'impulse' is missing"),
        ("[0, 0, -40]", "[0, NaN, 0]", "7:38: commands[2].impulse[1]", "finite"),
        ("[0, 0, -40]", '{"magnitude": "much"}', "7:23: commands[2].impulse", "magnitude"),
        ("0.5", "-1", "6:6: commands[2].time", "greater than or equal to 0"),
        ("0.5", '{"range": [0, 2]}', "6:6: commands[2].time", "after the end"),
        ("0.5", '{"range": [1, 0]}', "6:6: commands[2].time", "lowest"),
        ("0.5", '{"range": [0, 1], "lg": true}', "6:32: commands[2].time.lg", "no such field"),
        ("0.5", '{"choice": [0, 1], "weights": [1]}', "6:6: commands[2].time", "one weight"),
        ("0.5", '{"choice": [0, 1], "labels": ["a"]}', "6:6: commands[2].time", "one label"),
        (
            '"commands": [',
            '"commands": [{"choice": [[], [{"op": "create_node"}, {"op": "fall", "actor": "her"}]]},',
            "3:71: commands[0].choice[1][1].actor",
            "her",
        ),
        (', "ragdoll": {}', "", "6:5: commands[2]", "no ragdoll"),
        ('"id": "box"', '"id": "box", "authority": "blended"', "5:5: commands[1]", "PoseTarget"),
        ('"seconds": 1', '"seconds": 1, "seconds": 2', "2:17: seconds", "twice"),
        ('"seconds": 1', '"seconds": 1, "version": 2', "2:17: version", "Upgrade"),
        ('"seconds": 1', '"seconds": 1, "output": {"actor": "her"}', "2:28: output.actor", "'hero'"),
        ('"seconds": 1,', '"seconds": 1, // one', "2:17", "no comments"),
    ],
)
def test_a_mistake_is_reported_with_its_place_before_anything_runs(old, new, place, cause, tmp_path):
    path = tmp_path / "s.json"
    path.write_bytes(b"\xef\xbb\xbf" + TEXT.replace(old, new).replace("\n", "\r\n").encode())
    with pytest.raises(PoseblendError) as raised:
        Production(Script.read(path))
    assert any(line.startswith(f"{path}:{place}: ") and cause in line for line in str(raised.value).split("\n")), (
        raised.value
    )


def test_what_depends_on_the_simulation_is_judged_only_in_it():
    far = {"time": 0.2, "op": "hit", "actor": "hero", "impulse": [1, 0, 0], "point": [0, 1, 20]}
    moving = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "run", "speed": 28, "ragdoll": {}}
    assert bake({"seconds": 0.25, "commands": [moving, far]}).events[0].type == "hit"
    production = Production(Script({"seconds": 1, "commands": [HERO, {"time": 0.1, "op": "get_up", "actor": "hero"}]}))
    with pytest.raises(Invalid, match=r"commands\[1\]: .* only a fallen one"):
        production.bake(0, 0)


def test_paths_are_relative_to_the_scenario_and_may_have_options(tmp_path):
    (tmp_path / "my rigs").mkdir()
    (tmp_path / "my rigs" / "é.glb").write_bytes(slider().glb())
    (tmp_path / "a.bvh").write_text(BVH)
    actors = [{"op": "create_actor", "asset": asset, "clip": 0} for asset in ("my rigs\\é.glb", "mocap")]
    scenario = {"seconds": 0.25, "assets": {"mocap": {"path": "a.bvh", "unit": "cm"}}, "commands": actors}
    (tmp_path / "s.json").write_text(json.dumps(scenario))
    assert_allclose(
        bake(tmp_path / "s.json").arrays()["position"][-1, :2], [(0.5, 0, 0), (0.015, 0.02, 0.03)], atol=1e-7
    )


def drawn(value, seed=3, **others):
    return [Draw(seed, take).document({**others, "x": value})["x"] for take in range(1500)]


def test_values_are_spread_as_they_say():
    assert stats.kstest(drawn({"range": [2, 5]}), stats.uniform(2, 3).cdf).pvalue > 0.01
    assert stats.kstest(drawn({"range": [1, 100], "log": True}), stats.loguniform(1, 100).cdf).pvalue > 0.01
    assert drawn({"choice": ["a", "b"], "weights": [3, 1]}).count("a") == pytest.approx(1125, abs=50)
    x, y, z = np.transpose(drawn({"magnitude": 2, "elevation": math.pi / 6}))
    assert_allclose([y, np.hypot(x, z)], [[1] * 1500, [math.sqrt(3)] * 1500])
    assert stats.kstest(np.arctan2(x, z), stats.uniform(-math.pi, 2 * math.pi).cdf).pvalue > 0.01
    assert_allclose(drawn({"magnitude": 3, "azimuth": math.pi / 2})[0], (3, 0, 0), atol=1e-15)
    assert_allclose(drawn({"yaw": {"choice": [math.pi]}})[0], (0, 1, 0, 0), atol=1e-15)


def test_a_choice_among_lists_of_commands_is_named_by_its_label():
    nudge = {"op": "hit", "actor": "hero", "impulse": [{"range": [1, 2], "name": "push"}, 0, 0]}
    options = [[], [nudge, {"choice": [[{"op": "fall", "actor": "hero"}]]}], {"op": "fall", "actor": "hero"}]
    choice = {"choice": options, "labels": ["calm", "pushed", "faint"], "name": "kind"}
    scenario = {"seconds": 0.05, "commands": [HERO, choice, {"op": "create_node", "id": "last"}]}
    jsonschema_rs.validate(json.loads(scenario_schema()), scenario)
    takes = [bake(scenario, take=number) for number in range(16)]
    found = {
        (take.parameters["kind"], "push" in take.parameters, *(each.type for each in take.events)) for take in takes
    }
    assert found == {("calm", False), ("pushed", True, "hit", "fell"), ("faint", False, "fell")}
    assert all(take.arrays()["node"][-1] == "last" for take in takes)


def test_a_value_depends_on_its_seed_take_and_name_alone():
    unit = {"range": [0, 1]}
    assert drawn(unit) == drawn(unit, other=unit) != drawn(unit, seed=4)
    first, second, named, twin = np.transpose(drawn([unit, unit, unit | {"name": "n"}, {"range": [0, 2], "name": "n"}]))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.08 and (twin == 2 * named).all()


def test_the_published_schema_is_current():
    published = (ROOT / "docs" / "scenario.schema.json").read_text()
    assert published == scenario_schema(), "run: poseblend schema > docs/scenario.schema.json"


def test_the_schema_takes_scenarios_and_refuses_mistakes():
    validator = jsonschema_rs.validator_for(json.loads(scenario_schema()))
    varied = {
        "seconds": {"range": [1, 2]},
        "commands": [{"choice": [HERO]}, HERO | {"position": [{"range": [0, 1]}, 0, 0]}],
    }
    for scenario in (
        json.loads(TEXT),
        varied,
        {"seconds": 1, "commands": busy_scene()},
        *(json.loads(each.read_text()) for each in EXAMPLES),
    ):
        validator.validate(scenario)
    for old, new in (('"impulse"', '"impluse"'), ("0.5", "-1"), ("[1, 1, 1]", "[1, 1]"), ("0.5", '{"range": 1}')):
        assert not validator.is_valid(json.loads(TEXT.replace(old, new)))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_in_each_example_someone_falls(path):
    assert "fell" in [event.type for event in bake(path).events]


def test_the_example_batch_does_what_its_labels_say():
    production, firsts = Production(Script.read(ROOT / "examples" / "scenarios" / "falls.json")), set()
    for number in (0, 1, 2, 5, 8):
        take = production.bake(1, number)
        firsts.add((take.parameters["kind"], take.events[0].type))
    assert firsts == {("push", "hit"), ("trip", "tripped"), ("slip", "slipped"), ("faint", "fell")}


def test_the_command_line_and_the_api_process_import_no_engine():
    modules = (
        "import sys, service.cli.app, service.api.app; print({'numba', 'pybullet', 'distributed'} & set(sys.modules))"
    )
    run = subprocess.run(
        [command_line()[0], "-c", modules], env=environment(), capture_output=True, text=True, check=True
    )
    assert run.stdout.strip() == "set()"
