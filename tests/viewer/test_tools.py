"""Each tool, driven with the pointer and the keys. The worlds are paused, and the tests step them."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.browser import Viewer, expect
from tests.support.server import CUBE, World, wait_for

HERO = {"op": "create_actor", "id": "hero", "asset": "mannequin", "clip": "idle", "ragdoll": {}}
DRAWN_WITHIN = 0.002  # Metres.


def block(name, position, authority="physics", **body):
    place = {"transform": {"position": position}, "body": {"colliders": [CUBE], **body}}
    return {"op": "create_node", "id": name, "authority": authority, **place}


def hero(world):
    return world("GET", "/actors/hero")


def order(world):
    return hero(world)["order"] or {"to": None, "velocity": None}


def types(answer):
    return [event["type"] for event in answer["events"]]


def test_the_first_click_in_the_demo_is_an_unmistakable_stagger_and_rewind_takes_it_back(server, viewer):
    world, page = World(server, "demo"), viewer.page
    world("POST", "/restore", {"snapshot": "start"})
    viewer.open(server)
    expect(page.locator("#world")).to_have_value("demo")
    expect(page.locator("#inspector")).to_contain_text("poseblend mixes")
    before, chest = viewer.picture(), world.bone("hero", "chest")["position"]
    assert viewer.place_of(hero(world)["position"])[1] - viewer.place_of(chest)[1] > 70  # Close enough to read.

    viewer.click_at(np.add(chest, [0, 0.15, 0]))
    page.locator("#notices").get_by_text("paused").wait_for()
    answer = world.step(45)
    (hit,) = [event for event in answer["events"] if event["type"] == "hit"]
    assert (hit["actor"], hit["bone"]) == ("hero", "chest") and np.linalg.norm(hit["impulse"]) == pytest.approx(120)
    assert "stepped" in types(answer) and "fell" not in types(answer)
    assert math.dist(viewer.place_of(world.bone("hero", "chest")["position"]), viewer.place_of(chest)) > 50
    assert viewer.bone_error(world, "hero") < DRAWN_WITHIN
    expect(page.locator("#inspector h3")).to_contain_text("reacting")
    expect(page.locator("#events")).to_contain_text("hero · chest · 120 N·s")

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Rewind").click()
    assert viewer.drawn(0).picture() == before


def test_a_click_sends_a_character_there_and_a_wall_in_its_way_is_named(stage, viewer):
    world, page = stage(HERO, block("wall", [-2, 0.5, 0], "manual", type="static")), viewer.page
    viewer.look_at([0, 0.5, 0], 9, [0, 0.5, 1]).choose_tool("Go")
    viewer.click_at([2, 0, 1])
    assert_allclose(wait_for(lambda: order(world)["to"]), [2, 0, 1], atol=0.03)  # It has been given a controller.
    viewer.until("viewer.view.overlays.goals.has('hero')")
    assert "arrived" in types(world.step(200))
    assert math.dist(hero(world)["position"], [2, 0, 1]) < 0.04 and viewer.bone_error(world, "hero") < DRAWN_WITHIN
    viewer.until("!viewer.view.overlays.goals.size")

    world("POST", "/actors/hero/teleport", {"position": [0, 0, 0]})
    page.mouse.dblclick(*viewer.place_of([-3.5, 0, 0]))
    wait_for(lambda: order(world)["speed"] > 3)
    viewer.until("viewer.view.overlays.goals.has('hero')")
    world.step(150)
    expect(page.locator("#notices")).to_contain_text("hero is blocked by wall")


def test_keys_steer_as_the_camera_sees_it_and_letting_go_stops(stage, viewer):
    world, keyboard = stage(HERO), viewer.page.keyboard
    viewer.look_at([0, 1, 0], 6, [1, 0.3, 0])
    keyboard.down("w")
    assert_allclose(wait_for(lambda: order(world)["velocity"]), [-1.4, 0, 0], atol=0.01)
    keyboard.down("d")
    keyboard.down("Shift")
    wait_for(lambda: np.allclose(order(world)["velocity"], np.array([-1, 0, -1]) * 3.8 / math.sqrt(2), atol=0.01))
    world.step(60)
    assert viewer.bone_error(world, "hero") < DRAWN_WITHIN
    for key in ("Shift", "d", "w"):
        keyboard.up(key)
    wait_for(lambda: order(world)["velocity"] is None)

    keyboard.down("s")
    wait_for(lambda: order(world)["velocity"])
    viewer.page.evaluate("dispatchEvent(new Event('blur'))")  # The key comes up in another window.
    wait_for(lambda: order(world)["velocity"] is None)
    keyboard.up("s")
    keyboard.press("j")
    wait_for(lambda: "landed" in types(world.step(10)))
    x, _, z = hero(world)["position"]
    viewer.until("([x, z]) => Math.hypot(viewer.view.orbit.focus.x - x, viewer.view.orbit.focus.z - z) < 0.3", [x, z])


def test_a_hand_is_dragged_to_the_pointer_and_letting_go_leaves_nothing_behind(stage, viewer):
    world, mouse = stage(HERO, block("crate", [-2, 0.5, 0], mass=5)), viewer.page.mouse
    viewer.look_at([0, 1.3, 0], 8, [0, 0, 1]).choose_tool("Grab")
    camera = viewer.page.evaluate("viewer.view.orbit.camera.position.toArray()")

    def drag(start, end):
        mouse.move(*viewer.place_of(start))
        mouse.down()
        (joint,) = wait_for(lambda: world("GET", "/joints")["items"])
        mouse.move(*viewer.place_of(end), steps=2)

        def has_come():
            world.step(10)
            return math.dist(world("GET", f"/nodes/{joint['b']}")["world"]["position"][:2], end[:2]) < 0.2

        wait_for(has_come)
        world.step(90)
        return joint

    def let_go():
        mouse.up()
        wait_for(lambda: not world("GET", "/joints")["items"])
        assert not [node for node in world("GET", "/nodes")["items"] if "grip" in node["id"]]

    hand = world.bone("hero", "left_hand")
    assert drag(hand["position"], [1.5, 2.8, 0])["a"] == hand["node"]
    assert math.dist(world.bone("hero", "left_hand")["position"][:2], [1.5, 2.8]) < 0.25
    assert hero(world)["state"] == "fallen" and viewer.bone_error(world, "hero") < DRAWN_WITHIN
    assert viewer.page.evaluate("viewer.view.orbit.camera.position.toArray()") == pytest.approx(camera)
    let_go()
    world.step(90)
    assert world.bone("hero", "hips")["position"][1] < 0.5

    drag([-2, 0.9, 0.5], [-2, 2.5, 0.5])
    assert world("GET", "/nodes/crate")["world"]["position"][1] > 1.5
    let_go()


def test_a_blast_throws_outward_from_where_it_is_set_off(stage, viewer):
    world = stage(HERO, block("crate", [2, 0.5, 0], mass=5))
    viewer.look_at([0, 0.5, 0], 9, [0, 0.5, 1]).choose_tool("Blast")
    expect(viewer.page.locator("#power-value")).to_have_text("480 N·s")
    viewer.click_at([0.8, 0, 0])
    viewer.page.locator("#notices").get_by_text("paused").wait_for()
    assert "fell" in types(world.step(40))
    assert hero(world)["position"][0] < -1 and world("GET", "/nodes/crate")["world"]["position"][0] > 3
    assert viewer.bone_error(world, "hero") < DRAWN_WITHIN


def test_reflexes_have_switches_and_the_overlay_draws_the_balance_that_the_api_has(stage, viewer):
    world, page = stage(HERO), viewer.page
    viewer.select("hero")
    switches = page.get_by_role("group", name="Reflexes")
    switches.get_by_label("Protect").uncheck()
    switches.get_by_label("Clutch").check()
    wait_for(
        lambda: world("GET", "/actors/hero/ragdoll")["reflexes"] == {"step": True, "protect": False, "clutch": True}
    )

    page.keyboard.press("4")
    expect(page.locator("#legend")).to_be_visible()
    world.step(8, commands=[{"op": "hit", "actor": "hero", "bone": "chest", "impulse": [0, 0, 90]}])
    (balance,) = world("GET", "/balance?actor=hero")["actors"]
    viewer.until(
        """wanted => Object.entries(wanted).every(([name, point]) => {
            const { owners, mesh } = viewer.view.balance[name];
            const isNear = (value, at) => Math.abs(mesh.instanceMatrix.array[12 + at] - value) < 1e-4;
            return owners.length && point.every(isNear);
        })""",
        {
            "masses": balance["center_of_mass"],
            "supports": balance["support"][0],
            "steps": balance["next_steps"][0]["position"],
        },
    )
    with_overlay = viewer.drawn(8).picture()
    page.keyboard.press("4")
    assert viewer.drawn().picture() != with_overlay

    switches.get_by_label("Step").uncheck()
    wait_for(lambda: not world("GET", "/actors/hero/ragdoll")["reflexes"]["step"])
    world.step(200)
    assert "stepped" not in types(world.step(60, commands=[{"op": "hit", "actor": "hero", "impulse": [0, 0, 90]}]))


def test_the_keyboard_alone_throws_a_ball_and_makes_a_character_fall_and_get_up(stage, viewer):
    world, page = stage(HERO), viewer.page
    page.keyboard.press("]")
    page.keyboard.press("b")
    page.locator("#part-thrown-ball-1").wait_for()
    assert "hit" in types(world.step(40))
    page.keyboard.press("f")
    expect(page.locator("#part-hero")).to_contain_text("fallen")
    world.step(200)
    page.keyboard.press("g")
    expect(page.locator("#part-hero")).to_contain_text("getting up")
    page.keyboard.press("g")
    expect(page.locator("#notices [role=alert]")).to_contain_text("only a fallen character can get up")

    world.step(400, commands=[{"op": "teleport", "node": "thrown-ball-1", "position": [9, 0.2, 0]}])
    viewer.drawn(640).page.keyboard.press("v")  # A stray ball is left out of the picture.
    x, _, z = world.bone("hero", "hips")["position"]
    viewer.until("([x, z]) => Math.hypot(viewer.view.orbit.focus.x - x, viewer.view.orbit.focus.z - z) < 0.3", [x, z])

    page.get_by_label("Clip").select_option(label="run (0.8 s)")
    page.get_by_role("button", name="Follow").press("Enter")
    wait_for(lambda: hero(world)["clip"] == "run")
    world.step(300)
    hips = world.bone("hero", "hips")["position"]
    assert np.linalg.norm(hips) > 10
    viewer.until("hips => viewer.view.orbit.focus.distanceTo({x: hips[0], y: hips[1], z: hips[2]}) < 0.5", hips)


def test_on_a_phone_every_control_is_on_the_screen_and_a_tap_sends_a_character(server, browser):
    world, phone = World(server, "demo"), Viewer(browser, 375, 667, has_touch=True, is_mobile=True)
    world("POST", "/restore", {"snapshot": "start"})
    page = phone.open(server).page
    feet, head = hero(world)["position"], world.bone("hero", "head")["position"]
    assert phone.place_of(feet)[1] - phone.place_of(head)[1] > 70
    page.touchscreen.tap(*phone.place_of(world.bone("hero", "chest")["position"]))
    expect(page.locator("#inspector h3")).to_contain_text("hero")
    assert not page.evaluate(
        """[...document.querySelectorAll("button, select, input, output, a")]
            .filter((each) => each.getBoundingClientRect().right > 375).map((each) => each.outerHTML)"""
    )
    page.get_by_role("radio", name="Go").tap()
    page.touchscreen.tap(*phone.place_of([1, 0, 2.7]))
    assert_allclose(wait_for(lambda: order(world)["to"]), [1, 0, 2.7], atol=0.1)
    page.close()
    assert phone.errors == []
