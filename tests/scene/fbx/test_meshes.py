"""Polygons, skins and blend shapes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import PhysicsWorld, Recorder, load_asset
from poseblend.baking.writers.gltf.models import document_of
from poseblend.scene.assets.fbx.converter.triangulation import triangulate
from tests.support.fbx import SQUARE, Fbx, glb_of, moved, surfaces_of, vertices_of
from tests.support.judges import judge

COMB = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 2), (0, 1)]
FRAME = [(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)]  # Cut open to its hole.


def star(rng, size):
    angles = (np.arange(size) + rng.uniform(0, 0.9, size)) * 2 * np.pi / size
    return np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.05, 1, (size, 1))


def test_triangles_cover_any_polygon_exactly_and_face_its_way():
    rng = np.random.default_rng(0)
    outlines = [np.roll(each, start, axis=0) for each in (COMB, FRAME) for start in range(len(each))]
    outlines += [star(rng, size) for size in rng.choice([4, 4, 5, 6, 9, 40], 200)]
    planes = [np.linalg.qr(rng.normal(size=(3, 3)))[0][:2] for _ in outlines]
    corners = np.concatenate([outline @ plane + 7 for outline, plane in zip(outlines, planes, strict=True)])
    sizes = np.array([len(outline) for outline in outlines])
    triangles, owners = triangulate(corners, np.cumsum(sizes) - sizes, sizes)
    a, b, c = corners[triangles].transpose(1, 0, 2)
    areas = (np.cross(b - a, c - a) * np.array([np.cross(*plane) for plane in planes])[owners]).sum(axis=1) / 2
    expected = [(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2 for x, y in map(np.transpose, outlines)]
    assert (np.bincount(owners) == sizes - 2).all()
    assert_allclose(np.bincount(owners, np.abs(areas)), expected, atol=1e-9)


def test_weights_sum_to_one_past_four_bones_and_a_vertex_with_none_follows_its_neighbour(tmp_path):
    fbx = Fbx()
    bones = [fbx.bone(f"bone{n}") for n in range(6)]  # With no root in common.
    weights = [{0: 0.1 * (n + 1)} for n in range(6)]
    weights[2] |= {1: 3.0}
    weights[5] |= {2: 0.2, 3: 0.0}
    mesh = fbx.mesh(fbx.node("skin", kind="Mesh"), vertices := [*SQUARE[:3], (90, 110, 0)])
    fbx.skin(mesh, *((bone, np.eye(4), own) for bone, own in zip(bones, weights, strict=True)))
    fbx.take("part", *((bone, "Lcl Translation", [0], [(0, 0, 100 * n)]) for n, bone in enumerate(bones)))
    asset = load_asset(fbx.bytes())
    depths = [np.average(range(6), weights=range(1, 7)), 2, 5, 5]
    assert_allclose(vertices_of(asset, 0), np.column_stack([np.divide(vertices, 100)[:, :2], depths]), atol=1e-6)
    assert "'skin' have no weights" in asset.warnings[0]
    (tmp_path / "a.glb").write_bytes(asset.source)
    assert judge(tmp_path / "a.glb") == [[]]


@pytest.mark.parametrize("settings", [{}, {"FrontAxisSign": -1}])
def test_a_mirrored_mesh_still_faces_outward(settings):
    fbx, mirror = Fbx(**settings), {"kind": "Mesh", "Lcl_Scaling": (-1, 1, 1)}
    fbx.mesh(fbx.node("rigid", **mirror))
    fbx.mesh(fbx.node("shaped", kind="Mesh", GeometricScaling=(-1, 1, 1)))
    cluster = fbx.bone("bone", at=(0, 50, 0)), moved((0, 50, 0)), dict.fromkeys(range(4), 1)
    fbx.skin(fbx.mesh(fbx.node("skinned", **mirror)), cluster, mesh_matrix=np.diag([-1, 1, 1, 1]))
    asset, front = load_asset(fbx.bytes()), (0, 0, settings.get("FrontAxisSign", 1))
    document, world = document_of(asset), asset.tree.matrices(asset.skeleton.rest)
    for surface, name in zip(surfaces_of(asset), ("rigid", "shaped", "skinned"), strict=True):
        a, b, c = surface.posed(world)[document.array(surface.primitive.indices, "SCALAR")[:3, 0].astype(int)]
        basis = world[asset.names.index(name), :3, :3]  # glTF turns the faces over where this mirrors.
        assert_allclose(np.cross(b - a, c - a) * np.linalg.det(basis), front, atol=1e-6)
        assert_allclose(basis @ document.array(surface.primitive.attributes["NORMAL"], "VEC3")[0], front, atol=1e-6)
        assert surface.posed(world)[:, 0].min() == pytest.approx(-1)


def test_hidden_meshes_and_coarser_levels_of_detail_are_left_out():
    fbx = Fbx()
    levels, hidden = fbx.node("levels", kind="LodGroup"), fbx.node("hidden", Visibility=0)
    for name, parent in {
        "fine": levels,
        "coarse": levels,
        "proxy": hidden,
        "sword": fbx.bone("b", Visibility=0),
    }.items():
        fbx.mesh(fbx.node(name, parent, kind="Mesh"))
    assert [node["name"] for node in glb_of(load_asset(fbx.bytes())).json["nodes"] if "mesh" in node] == [
        "fine",
        "sword",
    ]


def test_blend_shapes_play_in_a_bake_with_their_in_betweens(tmp_path):
    fbx = Fbx()
    mesh = fbx.mesh(fbx.node("face", kind="Mesh"))
    fbx.blend_channel(mesh, "blink", {100: {1: (0, 0, 10)}}, percent=30)
    smile = fbx.blend_channel(mesh, "smile", {50: {2: (0, 20, 0)}, 100: {2: (40, 0, 0)}})
    fbx.take("talk", (smile, "DeformPercent", (0, 1), (0, 100)))
    with PhysicsWorld() as world:
        world.add_actor(asset := load_asset(fbx.bytes()), id="a", clip="talk", loop=False)
        recorder = Recorder(world)
        recorder.step(60)
        recorder.take().save(path := tmp_path / "a.glb", actor="a")
    errors, played = judge(path, (path, [0.25, 0.5, 0.75]))
    assert errors == []
    assert_allclose(played.morphs, [(0.3, 0.5, 0), (0.3, 1, 0), (0.3, 0.5, 0.5)], atol=1e-5)
    document = document_of(asset)
    (converted,) = document.raw["meshes"]
    assert converted["extras"]["targetNames"] == ["blink", "smile_50", "smile_100"]
    offsets = [document.array(target["POSITION"], "VEC3") for target in converted["primitives"][0]["targets"]]
    assert_allclose(np.sum(offsets, axis=0), [(0, 0, 0), (0, 0, 0.1), (0.4, 0.2, 0), (0, 0, 0)], atol=1e-7)
