"""Materials, and textures that are embedded, beside the file, in an archive or missing."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from typer.testing import CliRunner

from poseblend import Invalid, PhysicsWorld, Recorder, load_asset
from poseblend.service.cli.app import app
from tests.support.archives import zipped
from tests.support.fbx import SQUARE, Fbx, glb_of, picture, pixels_of, walker
from tests.support.files import slider
from tests.support.judges import judge

RED, GREEN, BLUE = [255, 0, 0], [0, 255, 0], [0, 0, 255]
UV = [(0, 0), (1, 0), (1, 1), (0, 1)]


def textured(*paths):
    fbx = Fbx()
    for path in paths:
        fbx.mesh(node := fbx.node("card", kind="Mesh"), uv=UV)
        fbx.texture(fbx.material(node, DiffuseColor=(0, 0, 0)), path)
    return fbx.bytes()


def colours_of(asset):
    glb = glb_of(asset)
    references = [material["pbrMetallicRoughness"].get("baseColorTexture") for material in glb.json["materials"]]
    return [reference and pixels_of(glb, reference)[0] for reference in references]


def test_each_polygon_has_its_material_with_its_colour_and_opacity():
    fbx = Fbx()
    node = fbx.node("mesh", kind="Mesh")
    colours = [(1, 0.5, 0, 1)] * 4
    fbx.mesh(node, SQUARE, [(0, 1, 2), (0, 2, 3), (0, 1, 3), (1, 2, 3)], colours=colours, materials=[2, 0, 1, 2])
    fbx.material(
        node, "maya", DiffuseColor=(1, 0.5, 0), DiffuseFactor=0.8, TransparencyFactor=1, TransparentColor=[0] * 3
    )
    fbx.material(node, "max", DiffuseColor=(0, 1, 0), TransparencyFactor=0, TransparentColor=[1] * 3)
    fbx.material(node, "glass", DiffuseColor=(0, 0, 1), Opacity=0.25)
    glb = glb_of(load_asset(fbx.bytes()))
    materials, primitives = glb.json["materials"], glb.json["meshes"][0]["primitives"]
    counts = [
        (materials[each["material"]]["name"], glb.json["accessors"][each["indices"]]["count"]) for each in primitives
    ]
    assert counts == [("maya", 3), ("max", 3), ("glass", 6)]
    assert [each["alphaMode"] for each in materials] == ["OPAQUE", "OPAQUE", "BLEND"]
    factors = [each["pbrMetallicRoughness"]["baseColorFactor"] for each in materials]
    assert_allclose(factors, [(0.8, 0.4, 0, 1), (0, 1, 0, 1), (0, 0, 1, 0.25)])
    assert_allclose(glb.floats(primitives[0]["attributes"]["COLOR_0"]), [(1, 0.214, 0)] * 3, atol=0.005)


def test_embedded_pictures_become_png_with_their_opacity_and_their_placement(tmp_path):
    fbx, materials = Fbx(), []
    for _ in range(4):
        fbx.mesh(node := fbx.node("card", kind="Mesh"), uv=UV, colours=[(1, 0, 0, 1)] * 4)
        materials.append(fbx.material(node))
    fbx.texture(materials[0], "a.bmp", picture("BMP", RED, GREEN), Scaling=(2, 3, 1), Translation=(0.5, 0.25, 0))
    fbx.texture(materials[0], "mask.png", picture("PNG", 255, 0), "TransparentColor")
    fbx.texture(materials[1], "hair.tga", picture("TGA", [*RED, 128], [*BLUE, 0]))
    fbx.texture(materials[1], "hair.tga", slot="TransparentColor")
    fbx.texture(materials[2], "hair.tga")  # Its alpha is not asked for.
    fbx.texture(materials[3], "cut.png", picture("PNG", RED)[:45])
    asset = load_asset(fbx.bytes())
    glb = glb_of(asset)
    found = [pixels_of(glb, each["pbrMetallicRoughness"]["baseColorTexture"]) for each in glb.json["materials"][:2]]
    assert found == [[[*RED, 255], [*GREEN, 0]], [[*RED, 128], [*BLUE, 0]]]
    assert [each["alphaMode"] for each in glb.json["materials"]] == ["MASK", "BLEND", "OPAQUE", "OPAQUE"]
    attributes = glb.json["meshes"][0]["primitives"][0]["attributes"]
    assert_allclose(glb.floats(attributes["TEXCOORD_0"]), [(2 * u + 0.5, 1 - (3 * v + 0.25)) for u, v in UV])
    assert "COLOR_0" not in attributes and len(glb.json["images"]) == 2
    assert asset.warnings == ("The texture 'cut.png' is damaged or of an unknown kind. Save it as PNG.",)
    (tmp_path / "a.glb").write_bytes(asset.source)
    assert judge(tmp_path / "a.glb") == [[]]


def test_side_files_are_found_in_a_folder_and_in_an_archive_wherever_the_exporter_had_them(tmp_path):
    files = {
        "source/hero.fbx": textured("C:\\art\\Skin.TGA", "..\\..\\gone\\eye.psd", "a/map.png", "b\\map.png", "no.png"),
        "source/skin.tga": picture("TGA", RED),
        "Textures/eye.png": picture("PNG", GREEN),
        "source/a/map.png": picture("PNG", BLUE),
        "source/b/map.png": picture("PNG", RED),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    from_path, from_archive = load_asset(tmp_path / "source/hero.fbx"), load_asset(zipped(files))
    assert colours_of(from_path) == [RED, GREEN, BLUE, RED, None] and from_path.id == from_archive.id
    assert [warning.split(". ")[0] for warning in from_path.warnings] == ["Textures are missing: 'no.png'"]
    assert glb_of(from_path).json["materials"][4]["pbrMetallicRoughness"]["baseColorFactor"][0] > 0.3  # Not black.


def test_bytes_and_archives_read_nothing_outside_themselves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skin.png").write_bytes(picture("PNG", RED))
    data = textured("skin.png", str(tmp_path / "skin.png"), f"../{tmp_path.name}/skin.png")
    assert colours_of(load_asset(data)) == colours_of(load_asset(zipped({"a.fbx": data}))) == [None] * 3


def test_an_archive_with_a_glb_beside_its_fbx_is_the_glb_and_two_fbx_files_are_refused():
    assert load_asset(zipped({"a.fbx": walker(), "a.glb": slider().glb()})).format == "gltf"
    with pytest.raises(Invalid, match=r"exactly one.*'a\.fbx', 'b\.FBX'"):
        load_asset(zipped({"a.fbx": b"", "b.FBX": b""}))


def test_a_preview_never_overwrites_a_texture(tmp_path):
    (tmp_path / "hero.fbx").write_bytes(walker(texture="hero.png"))
    (texture := tmp_path / "hero.png").write_bytes(picture("PNG", RED))
    result = CliRunner().invoke(app, ["bake", str(tmp_path / "hero.fbx"), "--preview", str(texture)])
    assert "one of the inputs" in result.output and texture.read_bytes() == picture("PNG", RED)


def test_a_model_that_is_faint_all_over_is_still_in_its_preview():
    fbx = Fbx()
    fbx.mesh(node := fbx.node("ghost", kind="Mesh"))
    fbx.material(node, DiffuseColor=(1, 0, 0), Opacity=0.2)
    with PhysicsWorld() as world:
        world.add_actor(load_asset(fbx.bytes()))
        recorder = Recorder(world)
        recorder.step()
        pixels = np.asarray(Image.open(io.BytesIO(recorder.take().to_bytes("png"))).convert("RGB"), int)
    assert (pixels[..., 0] > pixels[..., 1] + 80).mean() > 0.02
