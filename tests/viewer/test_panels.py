"""Time, snapshots, takes, worlds and the inspector."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import load_asset
from tests.support.browser import expect
from tests.support.server import CUBE, wait_for

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}}
CRATE = {
    "op": "create_node",
    "id": "crate",
    "authority": "physics",
    "transform": {"position": [0, 3, 0]},
    "body": {"colliders": [CUBE]},
}


def test_time_runs_slowly_and_a_menu_leaves_the_shortcuts_alone_and_a_rewind_shows_its_moment(stage, viewer):
    world, page = stage(HERO), viewer.page
    page.get_by_role("button", name="Step").click()
    viewer.drawn(1)
    page.keyboard.press("k")
    expect(page.locator("#snapshots")).to_have_text("at 0.02 s")

    page.get_by_label("Speed").select_option("0.1")
    page.get_by_label("Speed").press("2")
    expect(page.get_by_role("checkbox", name="Target")).not_to_be_checked()
    page.get_by_label("Speed").press("Space")
    assert wait_for(lambda: world("GET")["time_scale"]) == 0.1
    viewer.until("viewer.view.moment.step > 3 && viewer.view.moment.share % 1 > 0")  # It draws between steps.
    page.locator("#snapshots").press("r")
    viewer.drawn(1)
    assert (world("GET")["step"], world("GET")["running"]) == (1, False)


def test_snapshots_are_named_and_deleted(stage, viewer):
    world, page = stage(HERO), viewer.page
    world("POST", "/snapshots", {"id": "start"})
    world.step(30)
    page.get_by_role("button", name="Snapshot", exact=True).click()
    expect(page.locator("#snapshots option")).to_have_count(2)
    page.get_by_role("button", name="Edit snapshots").click()
    name, dialog = page.get_by_label("Name of the snapshot at 0.50 s"), page.locator("#snapshots-dialog")
    name.fill("start")
    name.press("Enter")
    expect(dialog.get_by_role("alert")).to_have_text("There is already a snapshot named start. Choose another name.")
    name.fill("Just before the big hit")
    dialog.get_by_role("button", name="Delete").first.click()
    viewer.answer("Delete")
    expect(page.locator("#snapshots")).to_have_text("Just-before-the-big-hit (0.50 s)")
    assert [each["id"] for each in world("GET", "/snapshots")["items"]] == ["Just-before-the-big-hit"]
    assert page.locator("#snapshots").bounding_box()["width"] > 190  # The label is whole.
    assert "409" in viewer.errors.pop()


def test_no_take_is_lost_unasked_and_the_page_shows_the_servers_recording(stage, viewer):
    world, page = stage(HERO), viewer.page
    record = page.locator("#record")
    record.click()
    expect(record).to_contain_text("Stop")
    world.step(30)
    record.click()
    expect(page.locator("#download")).to_have_text("Download 0.5 s")
    record.click()
    viewer.answer("Cancel")
    record.click()
    viewer.answer("Download it")
    with page.expect_download() as download:
        page.locator("#take-dialog").get_by_role("button", name="Download").click()
    assert load_asset(download.value.path().read_bytes()).clips[-1].duration == pytest.approx(0.5)
    record.click()
    viewer.answer("Replace")
    wait_for(lambda: world("GET", "/recording")["frames"] == 1)
    expect(page.locator("#view")).to_be_focused()  # So Space runs the world, and does not stop the take.

    world("DELETE", "/recording")
    expect(record).to_have_text("Record")
    world("POST", "/recording", {"seconds": 0.2})
    expect(record).to_contain_text("Stop")
    world.step(20)
    expect(page.locator("#notices")).to_contain_text("has reached the length that it was started with, at 0.2 s")
    expect(record).to_have_text("Record")


@pytest.mark.parametrize(("name", "shown"), [("My first world", "My-first-world"), ("Мой мир", "Мой мир")])
def test_a_world_takes_any_name_and_can_be_deleted(server, stage, viewer, name, shown):
    stage()
    page, count = viewer.page, len(server.ok("GET", "/v1/worlds")["items"])
    page.get_by_role("button", name="New world").click()
    page.get_by_label("Name of the world").fill(name)
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#world option:checked")).to_have_text(shown)
    page.get_by_role("button", name="Delete world").click()
    viewer.answer("Cancel")
    assert len(server.ok("GET", "/v1/worlds")["items"]) == count + 1
    page.get_by_role("button", name="Delete world").click()
    viewer.answer("Delete")
    expect(page.locator("#world")).to_have_value("demo")
    assert len(server.ok("GET", "/v1/worlds")["items"]) == count


def test_sliders_blend_a_bone_and_each_overlay_shows_it(stage, viewer):
    world, page = stage(HERO), viewer.page
    viewer.look_at([0, 1, 0], 4, [1, 0.1, 0.2])
    page.get_by_role("radio", name="Select").check()
    elbow, hand = (world.bone("hero", f"left_{part}") for part in ("lower_arm", "hand"))
    viewer.click_at(np.add(elbow["position"], hand["position"]) / 2)
    expect(page.get_by_label("Bone", exact=True)).to_have_value(str(elbow["index"]))

    page.get_by_label("Bone", exact=True).select_option(label="chest")
    for name, value in (("Physics weight", 0.5), ("Joint strength", 0), ("Pin", 0.9)):
        page.get_by_label(name, exact=True).fill(str(value))
    wait_for(lambda: world.bone("hero", "hips")["pin"] == 0.9)
    hand, foot = (world.bone("hero", role) for role in ("left_hand", "left_foot"))
    assert [(each["physics_weight"], each["strength"]) for each in (hand, foot)] == [(0.5, 0), (0, 1)]

    page.locator("#inspector").get_by_text("Loop").click()
    wait_for(lambda: not world("GET", "/actors/hero")["playback"]["loop"])
    expect(page.locator("#view")).to_be_focused()

    page.get_by_label("Authority").select_option("manual")
    expect(page.locator("#inspector [role=alert]")).to_contain_text("ragdoll")
    expect(page.get_by_label("Authority")).to_have_value("blended")

    pictures = [viewer.drawn(world.step(40)["step"]).picture()]
    for name in ("Colliders", "Target", "Result"):
        page.get_by_role("checkbox", name=name).click()
        pictures.append(viewer.drawn().picture())
    assert len(set(pictures)) == 4


def test_a_node_is_handed_over_and_drawn_between_its_target_and_its_body(stage, viewer):
    world, page = stage(CRATE), viewer.page
    viewer.select("crate")
    page.get_by_label("Authority").select_option("blended")
    page.get_by_label("Target y").fill("2.5")
    page.get_by_label("Target y").press("Enter")
    page.get_by_label("Physics weight").fill("0.25")
    wait_for(lambda: world("GET", "/nodes/crate")["body"]["physics_weight"] == 0.25)
    viewer.drawn(world.step(120)["step"])
    heights = page.evaluate("['solver', null, 'targets'].map(layer => viewer.view.moment.pose('crate', layer)[1])")
    assert_allclose(heights, [0.5, 2.0, 2.5], atol=0.01)

    for authority in ("physics", "blended"):  # Going back does not take it to its old target.
        page.get_by_label("Authority").select_option(authority)
        wait_for(lambda wanted=authority: world("GET", "/nodes/crate")["authority"] == wanted)
        assert world.step(60, poses=True)["poses"]["crate"]["position"][1] == pytest.approx(0.5, abs=0.01)

    page.get_by_role("button", name="Remove").click()
    viewer.answer("Cancel")
    assert world("GET")["nodes"] == 1
    page.get_by_role("button", name="Remove").click()
    viewer.answer("Remove")
    expect(page.locator("#hint")).to_contain_text("empty")


def test_what_is_typed_quickly_or_into_a_moving_node_is_what_is_stored(stage, viewer):
    drifting = {"op": "set_motion", "node": "cart", "type": "velocity", "linear": [0.37, 0, 0]}
    cart = {"op": "create_node", "id": "cart", "authority": "kinematic"}
    world, page = stage(CRATE | {"authority": "blended", "pose_target": {}}, cart, drifting), viewer.page
    world("POST", "/run")
    viewer.select("crate")
    page.get_by_label("Target x").click()
    for key in ("1", ".", "5", "Tab", "2", "Tab", "-", "3", "Enter"):
        page.keyboard.press(key)
    wait_for(lambda: world("GET", "/nodes/crate")["pose_target"]["position"] == pytest.approx([1.5, 2, -3]))

    viewer.select("cart")
    page.get_by_label("Position x").click()
    viewer.until("step => viewer.view.moment.step > step + 40", world("GET")["step"])  # It is read again meanwhile.
    page.keyboard.type("7")
    expect(page.get_by_label("Position x")).to_have_value("7")
    world("POST", "/pause")
    page.keyboard.press("Enter")
    wait_for(lambda: world("GET", "/nodes/cart")["world"]["position"] == [7, 0, 0])


def test_refusals_speak_of_the_pages_controls(stage, viewer):
    _, page = stage(HERO | {"ragdoll": None}), viewer.page
    viewer.select("hero")
    page.keyboard.press("f")
    expect(page.locator("#notices [role=alert]")).to_contain_text(
        "hero has no ragdoll. Select it, and switch on Ragdoll."
    )
    plain = page.evaluate(
        "async message => (await import('./viewer/messages.js')).explain({ code: 'other', message })",
        "The file needs 'a_b.bin'. Drop 'a_b.bin' too. If it has another axis up, give up_axis.",
    )
    assert plain == "The file needs 'a_b.bin'. Drop 'a_b.bin' too."
