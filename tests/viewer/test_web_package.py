"""The example page, the three.js binding and the page of routes, in a browser."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.support.browser import Viewer, expect
from tests.support.compression import with_draco, with_meshopt
from tests.support.rigs import rig_path
from tests.support.server import World, wait_for
from tests.support.streams import actor

# Read from what was rendered: each joint of each skin, and the box around its skinned vertices.
_DRAWN = """async (object) => {
    const THREE = await import("three");
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const [bones, box] = [{}, new THREE.Box3()];
    object.traverseVisible((mesh) => {
        for (const bone of mesh.skeleton?.bones ?? [])
            bones[bone.userData.node] = bone.matrixWorld.elements.slice(12, 15);
        if (mesh.isSkinnedMesh) box.expandByObject(mesh, true);
    });
    return { bones, box: [box.min.toArray(), box.max.toArray()] };
}"""


@pytest.fixture
def viewer(browser):
    opened = Viewer(browser, 400, 300)
    yield opened
    opened.page.close()
    assert opened.errors == [] and opened.elsewhere == []


def check_drawn(viewer, world, handle, name, move=lambda points: points):
    step = world("GET")["step"]
    viewer.until(
        """([{ stream, actor, asset }, step]) => !stream.status?.running && stream.newest?.step === step
            && asset && asset.id === stream.actors.get(actor)""",
        [handle, step],
    )
    drawn, truth = handle.evaluate(_DRAWN), world("GET", f"/actors/{name}")
    bones = {str(bone["index"]): bone["position"] for bone in truth["bones"]}
    assert len(drawn["bones"]) >= 15
    assert_allclose(list(drawn["bones"].values()), move([bones[index] for index in drawn["bones"]]), atol=2e-3)
    low, high = np.array(drawn["box"])
    hips = move([bone["position"] for bone in truth["bones"] if bone["role"] == "hips"])[0]
    assert (low < hips).all() and (hips < high).all() and np.linalg.norm(high - low) < 1.7 * truth["height"]


def open_example(server, viewer):
    viewer.page.goto(f"{server.address}/example")
    viewer.until("() => window.people?.every((each) => each.asset)")
    return World(server, "example")


def test_the_example_steers_and_shoves_and_draws_bones_where_the_api_has_them(server, viewer):
    world, page = open_example(server, viewer), viewer.page
    world("POST", "/snapshots", {"id": "start"})
    page.keyboard.down("a")
    wait_for(lambda: world("GET", "/actors/hero")["position"][0] < -0.3)
    page.keyboard.up("a")
    wait_for(lambda: world("GET", "/actors/hero")["order"]["velocity"] is None)
    world("POST", "/pause")
    hero = page.evaluate_handle("people[0]")
    check_drawn(viewer, world, hero, "hero")
    world.step(commands=[{"op": "teleport", "actor": "hero", "position": [0, 0, 1]}])  # The camera goes with it.
    check_drawn(viewer, world, hero, "hero")

    x, y = page.evaluate(
        """() => [...people[1].bone("chest").getWorldPosition(camera.position.clone()).project(camera)]"""
    )[:2]
    before = world("GET")["checksum"]
    page.mouse.click(200 * (1 + x), 150 * (1 - y))
    wait_for(lambda: world("GET")["checksum"] != before)
    assert ("hit", "ann") in [(event["type"], event["actor"]) for event in world.step(20)["events"]]
    ann = page.evaluate_handle("people[1]")
    check_drawn(viewer, world, ann, "ann")
    world("POST", "/restore", {"snapshot": "start"})
    check_drawn(viewer, world, ann, "ann")

    open_example(server, viewer)
    assert world("POST", "/pause")["actors"] == 4, "a second visit finds the same world"


FILES = {
    "draco": lambda: with_draco(rig_path("CesiumMan.glb").read_bytes()).glb(),
    "meshopt": lambda: with_meshopt(rig_path("CesiumMan.glb").read_bytes()).glb(),
    **{
        name: lambda name=name: rig_path(name).read_bytes()
        for name in ("maya_kenney.fbx", "godette_vrm0.vrm", "cmu_12_01_walk.bvh", "ozz_pab_walk.fbx")
    },
}


def test_an_object_takes_whichever_model_its_actor_has_and_can_be_in_a_group_that_moves(server, viewer):
    open_example(server, viewer)("POST", "/pause")
    world = server.world(ground=True)
    handle = viewer.page.evaluate_handle(
        """async (world) => {
            const [THREE, { ActorObject }] = await Promise.all([import("three"), import("poseblend/three")]);
            const object = new ActorObject(stream.client.stream(world), "guest");
            const group = new THREE.Group().add(object).translateX(-500).rotateY(0.4);
            people[0].parent.add(group);
            return object;
        }""",
        world.id,
    )

    def move(points):
        return Rotation.from_euler("y", 0.4).apply(points) + np.array([-500, 0, 0])

    for read in FILES.values():
        asset = server.ok("POST", "/v1/assets", content=read())["id"]
        guest = actor("guest", [460, 0, 190], asset=asset, clip_from="mannequin", height=1.7)
        world.step(9, commands=[{"op": "delete_actor", "actor": "guest"}, guest][not world("GET")["actors"] :])
        check_drawn(viewer, world, handle, "guest", move)
    world("DELETE", "/actors/guest")
    wait_for(lambda: handle.evaluate(_DRAWN)["bones"] == {})


def test_the_page_of_routes_needs_no_other_host(server, viewer):
    viewer.page.goto(f"{server.address}/docs")
    viewer.page.get_by_text("Whether worlds can be stepped without waiting").click()
    viewer.page.get_by_role("button", name="Try it out").click()
    viewer.page.get_by_role("button", name="Execute").click()
    expect(viewer.page.locator(".live-responses-table")).to_contain_text('"ok"')
