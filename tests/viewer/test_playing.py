"""Hitting, blending and rewinding."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import load_asset
from tests.support.browser import expect
from tests.support.server import CUBE, World, wait_for

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "walk", "ragdoll": {}}


def bone(world, actor, role):
    return next(each for each in world("GET", f"/actors/{actor}")["bones"] if each["role"] == role)


def stage(server, viewer, *commands):
    world = server.world(ground=True)
    world.apply(*commands)
    viewer.open(server, world.id)
    return world


def test_a_click_in_the_demo_staggers_a_character_and_rewind_takes_it_back(server, viewer):
    world, page = World(server, "demo"), viewer.page
    world("POST", "/restore", {"snapshot": "start"})
    viewer.open(server)
    expect(page.locator("#world")).to_have_value("demo")
    before, head = viewer.picture(), bone(world, "sentry", "head")["position"]

    viewer.click_at(np.add(head, [0, 0.15, 0]))
    expect(page.locator("#inspector h3")).to_contain_text("sentry")
    page.locator("#notices").get_by_text("paused").wait_for()
    (hit,) = [event for event in world.step(12)["events"] if event["type"] == "hit"]
    assert (hit["actor"], hit["bone"]) == ("sentry", "head") and np.linalg.norm(hit["impulse"]) == pytest.approx(120)
    assert bone(world, "sentry", "head")["position"][2] < head[2] - 0.1  # Away from the camera.
    expect(page.locator("#inspector h3")).to_contain_text("reacting")
    expect(page.locator("#events")).to_contain_text("sentry · head · 120 N·s")
    page.keyboard.press("Escape")
    assert viewer.drawn(12).picture() != before

    page.get_by_role("button", name="Rewind").click()
    assert viewer.drawn(0).picture() == before
    expect(page.locator("#part-sentry")).to_contain_text("animated")


def test_time_runs_slowly_pauses_steps_and_is_recorded(server, viewer):
    world, page = stage(server, viewer, HERO), viewer.page
    page.get_by_role("button", name="Record").click()
    expect(page.locator("#record")).to_contain_text("Stop")
    page.get_by_role("button", name="Step").click()
    viewer.drawn(1)
    page.get_by_role("button", name="Snapshot").click()
    expect(page.locator("#snapshots")).to_have_text("at 0.02 s")

    page.get_by_label("Speed").select_option("0.1")
    page.locator("#view").press("Space")
    assert wait_for(lambda: world("GET")["time_scale"]) == 0.1
    viewer.until("viewer.view.moment.step > 3 && viewer.view.moment.share % 1 > 0")  # It draws between steps.
    page.get_by_role("button", name="Pause").click()
    wait_for(lambda: not world("GET")["running"])
    viewer.drawn(world("GET")["step"])

    page.locator("#record").click()
    expect(page.locator("#record")).to_have_text("Record")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download take").click()
    assert load_asset(download.value.path().read_bytes()).clips[-1].duration == pytest.approx(world("GET")["time"])
    page.keyboard.press("r")
    viewer.drawn(1)


def test_sliders_blend_a_bone_and_each_overlay_shows_it(server, viewer):
    world, page = stage(server, viewer, HERO), viewer.page
    viewer.look_at([0, 1, 0], 4, [1, 0.1, 0.2])
    page.get_by_role("radio", name="Select").check()
    elbow, hand = (bone(world, "hero", f"left_{part}") for part in ("lower_arm", "hand"))
    viewer.click_at(np.add(elbow["position"], hand["position"]) / 2)
    expect(page.get_by_label("Bone", exact=True)).to_have_value(str(elbow["index"]))

    page.get_by_label("Bone", exact=True).select_option(label="chest")
    for name, value in (("physics_weight", 0.5), ("strength", 0), ("pin", 0.9)):
        page.get_by_label(name, exact=True).fill(str(value))
    wait_for(lambda: bone(world, "hero", "hips")["pin"] == 0.9)
    hand, foot = (bone(world, "hero", role) for role in ("left_hand", "left_foot"))
    assert [(each["physics_weight"], each["strength"]) for each in (hand, foot)] == [(0.5, 0), (0, 1)]

    page.get_by_label("Authority").select_option("manual")
    expect(page.locator("#inspector [role=alert]")).to_contain_text("ragdoll")
    expect(page.get_by_label("Authority")).to_have_value("blended")

    pictures = [viewer.drawn(world.step(40)["step"]).picture()]
    for name in ("Colliders", "Target", "Result"):
        page.get_by_role("checkbox", name=name).click()
        pictures.append(viewer.drawn().picture())
    assert len(set(pictures)) == 4


def test_a_node_is_handed_over_and_drawn_between_its_target_and_its_body(server, viewer):
    crate = {"id": "crate", "authority": "physics", "transform": {"position": [0, 3, 0]}, "body": {"colliders": [CUBE]}}
    world, page = stage(server, viewer, {"op": "create_node", **crate}), viewer.page
    viewer.select("crate")
    page.get_by_label("Authority").select_option("blended")
    page.get_by_label("Target y").fill("2.5")
    page.get_by_label("Target y").press("Enter")
    page.get_by_label("physics_weight").fill("0.25")
    wait_for(lambda: world("GET", "/nodes/crate")["body"]["physics_weight"] == 0.25)
    viewer.drawn(world.step(120)["step"])
    heights = page.evaluate("['solver', null, 'targets'].map(layer => viewer.view.moment.pose('crate', layer)[1])")
    assert_allclose(heights, [0.5, 2.0, 2.5], atol=0.01)
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#hint")).to_contain_text("empty")


def test_the_keyboard_alone_throws_a_ball_and_makes_a_character_fall_and_get_up(server, viewer):
    world, page = stage(server, viewer, HERO | {"clip": None}), viewer.page
    page.keyboard.press("]")
    page.keyboard.press("b")
    page.locator("#part-thrown-ball-1").wait_for()
    assert "hero" in [event["actor"] for event in world.step(40)["events"] if event["type"] == "hit"]
    page.keyboard.press("f")
    expect(page.locator("#part-hero")).to_contain_text("fallen")
    world.step(200)
    page.keyboard.press("g")
    expect(page.locator("#part-hero")).to_contain_text("getting up")
    page.keyboard.press("g")
    expect(page.locator("#notices [role=alert]")).to_contain_text("only a fallen one can get up")

    world.step(400)
    page.get_by_label("Clip").select_option(label="run (0.8 s)")
    page.get_by_role("button", name="Follow").press("Enter")
    wait_for(lambda: world("GET", "/actors/hero")["clip"] == "run")
    world.step(300)
    hips = bone(world, "hero", "hips")["position"]
    assert np.linalg.norm(hips) > 10
    viewer.until("hips => viewer.view.orbit.focus.distanceTo({x: hips[0], y: hips[1], z: hips[2]}) < 0.5", hips)
