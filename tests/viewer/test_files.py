"""Bringing one's own characters."""

import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.browser import expect
from tests.support.fbx import picture, walker
from tests.support.files import human_bones, skinned
from tests.support.rigs import rig_path
from tests.support.server import World, wait_for

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "ragdoll": {}}
_DRAWN_BONES = """id => [...viewer.view.figures.get(id).look.result.meshes[0].skeleton.bones].map(
    bone => [bone.userData.node, bone.matrixWorld.elements])"""


def test_a_dropped_character_is_drawn_textured_with_its_bones_where_the_api_has_them(stage, viewer):
    world, page = stage(), viewer.page
    viewer.drop({"CesiumMan.glb": rig_path("CesiumMan.glb").read_bytes()})
    expect(page.locator("#inspector h3")).to_contain_text("CesiumMan")
    blow = {"op": "hit", "actor": "CesiumMan", "bone": "chest", "impulse": [40, 0, 0]}
    viewer.drawn(world.step(20, commands=[blow])["step"])

    bones, drawn = world("GET", "/actors/CesiumMan")["bones"], page.evaluate(_DRAWN_BONES, "CesiumMan")
    assert len(drawn) == 19
    for index, matrix in drawn:
        x, y, z, w = bones[index]["rotation"]
        y_axis = np.array([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)])
        assert_allclose(matrix[12:15], bones[index]["position"], atol=1e-5)
        assert_allclose(matrix[4:7], y_axis * bones[index]["scale"][1], atol=1e-5)

    low, high, texture_width = page.evaluate(
        """() => {
            const [mesh] = viewer.view.figures.get("CesiumMan").look.result.meshes;
            const box = viewer.view.boxOf("CesiumMan").setFromObject(mesh, true);
            return [box.min.toArray(), box.max.toArray(), mesh.material.map.image.width];
        }"""
    )
    joints = np.array([bones[index]["position"] for index, _ in drawn])
    margins = np.array([joints.min(axis=0) - low, high - joints.max(axis=0)])
    assert (margins > -0.01).all() and (margins < 0.4).all()  # The skin is around the bones.
    assert texture_width >= 256


def test_a_gltf_comes_with_its_side_files_and_says_when_one_is_missing(stage, viewer):
    world, page = stage(), viewer.page
    model, buffer = (rig_path(f"AnimationLibrary_Godot_Standard.{suffix}") for suffix in ("gltf", "bin"))
    page.locator("#file").set_input_files(model)
    expect(page.locator("#notices [role=alert]")).to_contain_text(f"It needs {buffer.name}")
    page.locator("#file").set_input_files([buffer, model])
    (actor,) = wait_for(lambda: world("GET", "/actors")["items"])
    assert (actor["clip"], actor["has_ragdoll"]) == ("Idle_Loop", True)


def test_names_from_a_file_are_shown_as_text(stage, viewer):
    world, page, markup = stage(), viewer.page, "<img src=x onerror=alert(1)>"
    gltf = json.loads(rig_path("RiggedSimple.gltf").read_text())
    for each in gltf["nodes"] + gltf["animations"]:
        each["name"] = markup
    viewer.drop({f"{markup}.gltf": json.dumps(gltf).encode(), f"{markup}.glb": b"not a model"})
    expect(page.get_by_label("Clip")).to_contain_text(markup)
    expect(page.get_by_label("Bone", exact=True)).to_contain_text(markup)
    expect(page.locator("#notices [role=alert]")).to_contain_text(f"{markup}.glb: ")
    assert page.locator("img").count() == 1  # The logo.
    assert "422" in viewer.errors.pop()

    # It is 9 m tall and half under the floor, as it comes.
    (actor,) = world("GET", "/actors")["items"]
    bones = world("GET", f"/actors/{actor['id']}")["bones"]
    assert actor["height"] < 2 and min(bone["position"][1] for bone in bones) > -0.05


def test_motion_capture_gets_a_body_that_can_be_hit(stage, viewer):
    world = stage()
    viewer.drop({"dab.bvh": rig_path("fair_dab.bvh").read_bytes()})
    expect(viewer.page.locator("#inspector h3")).to_contain_text("dab")
    chest = next(bone for bone in world("GET", "/actors/dab")["bones"] if bone["role"] == "chest")
    viewer.drawn().look_at(chest["position"], 4).click_at(chest["position"])
    viewer.page.locator("#notices").get_by_text("paused").wait_for()
    assert [event["actor"] for event in world.step()["events"] if event["type"] == "hit"] == ["dab"]


def test_a_mesh_without_normals_has_a_ghost_too(stage, viewer):
    world = stage()
    viewer.drop({"Fox.glb": rig_path("Fox.glb").read_bytes()})
    expect(viewer.page.locator("#inspector h3")).to_contain_text("Fox")
    viewer.drawn(world.step(40, commands=[{"op": "fall", "actor": "Fox"}])["step"])
    viewer.look_at(world("GET", "/actors/Fox")["bones"][4]["position"], 4)
    with_ghost = viewer.picture()
    viewer.page.locator("#overlays").get_by_text("Target").click()
    assert viewer.drawn().picture() != with_ghost and viewer.errors == []


def test_an_fbx_is_drawn_with_the_texture_that_came_with_it_and_a_bare_skeleton_gets_a_body(stage, viewer):
    world, page = stage(), viewer.page
    viewer.drop({"hero.fbx": walker(texture="C:\\art\\Skin.tga"), "skin.tga": picture("TGA", *[(255, 0, 0)] * 3)})
    expect(page.locator("#inspector h3")).to_contain_text("hero")
    assert (
        viewer.drawn().page.evaluate("viewer.view.figures.get('hero').look.result.meshes[0].material.map.image.width")
        == 3
    )
    page.locator("#file").set_input_files({"name": "bare.fbx", "mimeType": "", "buffer": walker(with_skin=False)})
    expect(page.locator("#inspector h3")).to_contain_text("bare")
    assert viewer.drawn().page.evaluate("viewer.view.figures.get('bare').look.pieces.length") > 10
    assert [(each["clip"], each["has_ragdoll"]) for each in world("GET", "/actors")["items"]] == [
        ("mixamo.com", True)
    ] * 2


def test_a_clips_file_that_is_dropped_on_a_character_is_played_by_it(stage, viewer):
    world, page = stage(HERO | {"controller": {}}, {"op": "move", "actor": "hero", "velocity": [1, 0, 0]}), viewer.page
    viewer.drop({"stroll.fbx": walker(with_skin=False)}, at=world.bone("hero", "chest")["position"])
    expect(page.locator("#notices")).to_contain_text("hero plays stroll.fbx")
    (actor,) = world("GET", "/actors")["items"]
    assert actor["clip"] == "mixamo.com" and world("GET", "/actors/hero")["order"]["velocity"] is None
    expect(page.get_by_label("Clip").locator("optgroup:has(:checked)")).to_have_attribute("label", "stroll.fbx")
    world.step(20)
    assert viewer.bone_error(world, "hero") < 0.002

    page.locator("#clip-file").set_input_files(rig_path("fair_dab.bvh"))  # Its performer faces away.
    expect(page.locator("#notices")).to_contain_text("hero plays fair_dab.bvh")
    world.step(20)
    left, right = (world.bone("hero", f"{side}_upper_leg")["position"] for side in ("left", "right"))
    assert left[0] - right[0] > 0.8 * math.dist(left, right)

    page.locator("#clip-file").set_input_files(rig_path("Fox.glb"))
    expect(page.locator("#notices [role=alert]")).to_contain_text("hero cannot play Fox.glb. A clip goes only")
    assert world("GET")["actors"] == 1


def test_a_file_keeps_its_name_stands_where_it_is_dropped_and_faces_the_camera(stage, viewer):
    world, page = stage(HERO), viewer.page
    turned = skinned([(name, parent, (-x, y, -z)) for name, parent, (x, y, z) in human_bones()])
    viewer.look_at([0, 1, 0], 6).drop({"キツネ.glb": turned.glb(), "notes.txt": b"."}, at=[0.8, 0, 0])
    expect(page.locator("#inspector h3")).to_contain_text("キツネ")
    expect(page.locator("#notices")).to_contain_text("Not used: notes.txt")
    _, actor = world("GET", "/actors")["items"]
    assert world.server.ok("GET", f"/v1/assets/{actor['asset']}")["facing"] == "-z"
    assert abs(actor["heading"]) < 0.3 and math.dist(actor["position"], [0.8, 0, 0]) < 0.05

    page.get_by_role("button", name="Add mannequin").dblclick()
    page.locator("#part-mannequin-2").wait_for()
    first, second = (world("GET", f"/actors/{name}")["position"] for name in ("mannequin", "mannequin-2"))
    assert math.dist(first, second) > 0.9 and page.locator("#notices [role=alert]").count() == 0


def test_a_humanoid_whose_only_clip_is_a_still_pose_gets_an_idle(stage, viewer):
    world = stage()
    still = skinned(human_bones()).clip("Take 001", (1, "rotation", [0, 1], [[0, 0, 0, 1]] * 2))
    viewer.drop({"still.glb": still.glb()})
    assert wait_for(lambda: world("GET", "/actors")["items"])[0]["clip"] == "idle"
    viewer.page.locator("#inspector h3").wait_for()


def test_a_take_that_is_dropped_back_plays_at_its_size(server, viewer):
    demo, page = World(server, "demo"), viewer.page
    demo("POST", "/restore", {"snapshot": "start"})
    demo("POST", "/recording")
    demo.step(30)
    demo("POST", "/recording/stop")
    viewer.open(server, "demo").select("sentry")

    def download(**subject):
        page.get_by_role("button", name="Download take").click()
        if subject:
            page.get_by_label("Of", exact=True).select_option(**subject)
        with page.expect_download() as taken:
            page.locator("#take-dialog").get_by_role("button", name="Download").click()
        return {taken.value.suggested_filename: taken.value.path().read_bytes()}

    one, scene = download(), download(label="The whole scene")
    viewer.drop(one)
    expect(page.locator("#inspector h3")).to_contain_text("sentry-take")
    actor = demo("GET", "/actors/sentry-take")
    assert (actor["clip"], len(actor["bones"]) < 20) == ("baked", True)
    assert actor["height"] == pytest.approx(1.75, rel=0.03) and abs(actor["position"][1]) < 0.03

    viewer.drop(scene)
    page.locator("#part-demo-take").wait_for()
    bones = World(server, "demo-take")("GET", "/actors/demo-take")["bones"]
    places = {each["name"]: each["position"] for each in bones}
    assert "ground" not in places and places["deck"] == pytest.approx(demo("GET", "/nodes/deck")["world"]["position"])
    World(server, "demo-take")("POST", "/pause")
