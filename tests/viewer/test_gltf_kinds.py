"""Compressed files, second scenes, and textures in another folder."""

import io

import pytest
from PIL import Image

from tests.support.browser import expect
from tests.support.compression import with_draco, with_meshopt, with_second_scene
from tests.support.files import human_bones, skinned
from tests.support.rigs import rig_path

_DRAWN = """() => {
    const { meshes } = viewer.view.figures.get("hero").look.result;
    const box = viewer.view.boxOf("hero").setFromObject(meshes[0], true);
    return [meshes.length, box.max.y - box.min.y, meshes[0].material.map?.image.width];
}"""


def dropped(server, viewer, files):
    world = server.world(ground=True)
    viewer.open(server, world.id)
    viewer.drop(files)
    expect(viewer.page.locator("#inspector h3")).to_contain_text("hero")
    viewer.drawn(world.step()["step"])
    return world("GET", "/actors/hero"), *viewer.page.evaluate(_DRAWN)


@pytest.mark.parametrize("change", [with_draco, with_meshopt, with_second_scene])
def test_it_is_drawn_as_the_plain_file_is(server, viewer, change):
    data = change(rig_path("CesiumMan.glb").read_bytes()).glb()
    actor, meshes, height, texture_width = dropped(server, viewer, {"hero.glb": data})
    assert (meshes, height) == (1, pytest.approx(actor["height"], rel=0.1))
    assert texture_width >= 256 and viewer.errors == []


def test_a_texture_that_the_file_has_in_another_folder_comes_along(server, viewer):
    file, picture = skinned(human_bones()), io.BytesIO()
    Image.new("RGB", (24, 24), "red").save(picture, "JPEG")
    file.document["meshes"][0]["primitives"][0]["material"] = 0
    file.document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
    file.document |= {"textures": [{"source": 0}], "images": [{"uri": "../textures/skin.jpg"}]}
    assert dropped(server, viewer, {"hero.gltf": file.text(), "skin.jpg": picture.getvalue()})[-1] == 24
