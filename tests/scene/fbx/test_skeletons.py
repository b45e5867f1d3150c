"""Units, axes, transforms and takes. Expected places come from FBX's own formula for a node's matrix."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Invalid, PhysicsWorld, load_asset
from tests.support.fbx import CONSTANT, EASED, Z_UP, Fbx, moved, vertices_of, walker


def place(asset, name, clip=None, time=0.0):
    return asset.pose(clip, time)[0][asset.names.index(name)]


def turned(degrees, order="xyz"):
    matrix = np.eye(4)
    angles = [degrees["xyz".index(axis)] for axis in order]
    matrix[:3, :3] = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    return matrix


@pytest.mark.parametrize("with_skin", [True, False])
def test_a_mixamo_file_is_a_whole_skeleton_in_metres_with_its_one_real_take(with_skin):
    asset = load_asset(walker(with_skin))
    assert (asset.format, asset.model.has_mesh, len(asset.skeleton.joints)) == ("fbx", with_skin, 24)
    assert [(clip.name, clip.duration) for clip in asset.clips] == [("mixamo.com", 1)]
    assert (asset.skeleton.rest[:, 7:] == 1).all()
    with PhysicsWorld(ground=True) as world:
        actor = world.add_actor(asset, clip=0, ragdoll={})
        world.step(30)
        assert_allclose(actor.bone("hips").transform.world_position, (0, 0.95, 0.6), atol=1e-5)
        assert actor.bone("left_foot") is actor.bone("mixamorig:ankle_l")


def test_a_file_of_nothing_but_plain_nodes_is_a_skeleton():
    plain = load_asset(walker(with_skin=False).replace(b"LimbNode", b"Null"))
    assert plain.id == load_asset(walker(with_skin=False)).id


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        (Z_UP | {"UnitScaleFactor": 2.54}, {}, np.multiply((1, 3, -2), 0.0254)),
        ({"UpAxis": 0, "CoordAxis": 1, "CoordAxisSign": -1, "UnitScaleFactor": 100.0}, {}, (-2, 1, 3)),
        ({"FrontAxisSign": -1}, {}, (0.01, 0.02, -0.03)),  # Left-handed.
        ({}, {"unit": "m", "up_axis": "z"}, (1, 3, -2)),
        (Z_UP, {"unit": "mm", "up_axis": "y"}, (0.001, 0.002, 0.003)),
    ],
)
def test_the_unit_and_axes_are_the_files_unless_others_are_given(settings, options, expected):
    fbx = Fbx(**settings)
    root = fbx.bone("root")
    tip = fbx.bone("tip", root, (1, 2, 3))
    mesh = fbx.mesh(fbx.node("skin", kind="Mesh"), [(1, 2, 3), (0, 0, 0), (1, 0, 0)], [(0, 1, 2)])
    fbx.skin(mesh, (tip, moved((1, 2, 3)), {0: 1, 1: 1, 2: 1}))
    fbx.take("move", (root, "Lcl Translation", (0, 1), [(0, 0, 0), (1, 2, 3)]))
    asset = load_asset(fbx.bytes(), **options)
    with PhysicsWorld() as world:
        assert_allclose(world.add_actor(asset).bone("tip").transform.world_position, expected, atol=1e-7)
    assert_allclose([place(asset, "tip", 0, 1), vertices_of(asset, 0, 1)[0]], [np.multiply(expected, 2)] * 2, atol=1e-6)
    assert (asset.skeleton.rest[:, 7:] == 1).all()


def test_an_option_for_bvh_is_refused():
    with pytest.raises(Invalid, match="this is FBX"):
        load_asset(walker(), position_channels="add")


def test_pivots_offsets_and_every_rotation_order_count_at_rest_and_in_a_take():
    rng, fbx, expected, keys = np.random.default_rng(0), Fbx(), [], []
    for number, order in enumerate(["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]):
        at, turn, end, pre, post, pivot, offset, centre, shift, geometric = rng.uniform(-80, 80, (10, 3))
        scale = rng.uniform(0.5, 2, 3) * (rng.choice([-1, 1]), 1, 1)
        rotating = {"PreRotation": pre, "PostRotation": post, "RotationPivot": pivot, "RotationOffset": offset}
        scaling = {"Lcl_Scaling": scale, "ScalingPivot": centre, "ScalingOffset": shift}
        shaping = {"GeometricTranslation": geometric, "GeometricRotation": post, "GeometricScaling": (1, 2, 3)}
        node = fbx.node(order, 0, at, "Mesh", Lcl_Rotation=turn, RotationOrder=number, **rotating, **scaling, **shaping)
        fbx.mesh(node, [(5, 6, 7), (0, 0, 0), (1, 0, 0)], [(0, 1, 2)])
        fbx.node(f"{order} child", node, (5, 6, 7))
        keys.append((node, "Lcl Rotation", (0, 1), [turn, end]))
        before = moved(at + offset + pivot) @ turned(pre)
        after = turned(post).T @ moved(shift + centre - pivot) @ np.diag([*scale, 1]) @ moved(-centre)
        shape = moved(geometric) @ turned(post) @ np.diag([1, 2, 3, 1])
        matrices = [before @ turned(angles, order) @ after for angles in (turn, (turn + end) / 2)]
        expected.append([[(each @ own @ (5, 6, 7, 1))[:3] / 100 for own in (np.eye(4), shape)] for each in matrices])
    fbx.take("turn", *keys)
    asset = load_asset(fbx.bytes())
    for moment, when in enumerate([(None, 0), (0, 0.5)]):
        found = np.stack([asset.pose(*when)[0][1::2], vertices_of(asset, *when)[::3]], axis=1)
        assert_allclose(found, np.array(expected)[:, moment], atol=1e-5)


@pytest.mark.parametrize("scale", [(2, 2, 2), (2, 3, 4)])
def test_each_way_to_inherit_scale_places_the_bones_and_their_skin(scale):
    fbx = Fbx()
    parent = fbx.bone("parent", fbx.bone("root"), Lcl_Scaling=scale)
    # The lengths of a turned child's Y axis: by its own axis, by its parent's, and not inherited.
    lengths, weights = {0: scale[1], 1: scale[0], 2: 1}, []
    for kind, length in lengths.items():
        child = fbx.bone(f"child{kind}", parent, (10, 0, 0), Lcl_Rotation=(0, 0, -90), InheritType=kind)
        fbx.bone(f"tip{kind}", child, (0, 100, 0))
        weights.append((child, np.eye(4), {kind: 1}))
        lengths[kind] = (0.1 * scale[0] + length, 0, 0)
    fbx.skin(fbx.mesh(fbx.node("skin", kind="Mesh"), [(0, 100, 0)] * 3, [(0, 1, 2)]), *weights)
    fbx.take("shrink", (parent, "Lcl Scaling", (0, 1), [scale, (1, 1, 1)]))
    asset = load_asset(fbx.bytes())
    for when, expected in (((None, 0), list(lengths.values())), ((0, 1), [(1.1, 0, 0)] * 3)):
        assert_allclose([place(asset, f"tip{kind}", *when) for kind in lengths], expected, atol=1e-5)
        assert_allclose(vertices_of(asset, *when), expected, atol=1e-5)


def test_a_take_starts_at_zero_and_lasts_as_long_as_its_keys_and_its_range_both_do():
    fbx = Fbx()
    bone, camera = fbx.bone("bone"), fbx.node("camera", kind="Camera")

    def slide(start, end, node=bone):
        return node, "Lcl Translation", (start, end), [(100 * start, 0, 0), (100 * end, 0, 0)]

    fbx.take("late", slide(3600, 3602), span=(3600, 3602))
    fbx.take("early", slide(-1, 1))
    fbx.take("part", slide(0, 9), span=(2, 4))
    fbx.take("short", slide(1, 3), slide(0, 8, camera), span=(0, 8))
    fbx.take("camera only", slide(0, 2, camera))
    fbx.take("pose", (bone, "Lcl Translation", [5], [(700, 0, 0)]))
    asset = load_asset(fbx.bytes())
    found = {clip.name: (clip.duration, place(asset, "bone", clip.name, 0.5)[0]) for clip in asset.clips}
    assert found == {"late": (2, 3600.5), "early": (2, -0.5), "part": (2, 2.5), "short": (2, 1.5), "pose": (0, 7)}


def test_stepped_and_eased_curves_and_whole_turns_keep_their_shape():
    fbx = Fbx()
    bone = fbx.bone("bone")
    fbx.bone("tip", bone, (100, 0, 0))
    slide = bone, "Lcl Translation", (0, 1), [(0, 0, 0), (0, 100, 0)]
    fbx.take("stepped", slide, how=CONSTANT)
    fbx.take("eased", slide, how=EASED)
    fbx.take("spin", (bone, "Lcl Rotation", (0, 1), [(0, 0, 0), (0, 0, 720)]))
    asset = load_asset(fbx.bytes())
    assert [place(asset, "bone", "stepped", time)[1] for time in (0.99, 1)] == [0, 1]
    for t in (0.13, 0.41, 0.87):
        assert place(asset, "bone", "eased", t)[1] == pytest.approx(t * t * (3 - 2 * t), abs=1e-3)
        assert_allclose(place(asset, "tip", "spin", t), (np.cos(4 * np.pi * t), np.sin(4 * np.pi * t), 0), atol=1e-3)
