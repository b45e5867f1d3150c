"""Draco and meshopt change no result."""

import json

import meshopt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from poseblend import Invalid, LimitExceeded, Limits, PhysicsWorld, load_asset
from poseblend.scene.assets.gltf import compression
from poseblend.scene.assets.loading import open_source
from tests.support.compression import DRACO, with_draco, with_meshopt
from tests.support.files import Gltf, human_bones, skinned
from tests.support.rigs import rig_path

KINDS = {
    "draco": with_draco,
    "meshopt": with_meshopt,
    "khr_meshopt": lambda data: with_meshopt(data, "KHR_meshopt_compression"),
}


def waving():
    return skinned(human_bones()).clip("wave", (7, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 0.6, 0.8]])).glb()


def measures(data):
    actor = PhysicsWorld().add_actor(load_asset(data), clip=0, start=0.4, ragdoll={})
    capsules = [(body.bone, body.radius, *body.start, *body.end) for body in actor.ragdoll.bodies]
    return actor.roles, actor.height, np.array(capsules), actor.poses()[:, :3]


@pytest.mark.parametrize(
    ("name", "kind"), [(None, kind) for kind in KINDS] + [("Knight.glb", "draco"), ("CesiumMan.glb", "meshopt")]
)
def test_compression_changes_no_role_height_capsule_or_pose(name, kind):
    plain = rig_path(name).read_bytes() if name else waving()
    (roles, *found), (expected_roles, *expected) = measures(KINDS[kind](plain).glb()), measures(plain)
    assert roles == expected_roles and len(roles) == 16
    for each, wanted in zip(found, expected, strict=True):
        assert_allclose(each, wanted, atol=1e-3)


def one_view(stream, **packed):
    file = Gltf([{}])
    view = file.document["bufferViews"][file.view(stream)]
    view |= {"buffer": 1, "extensions": {"KHR_meshopt_compression": view | packed}}
    file.more_buffers = [{"byteLength": 1 << 20}]
    return open_source(file.glb())


@pytest.mark.parametrize("kind", ["OCTAHEDRAL", "COLOR"])
def test_the_filters_of_normals_and_colours_are_undone(kind):
    values = np.array([[0.6, 0, 0.8, 1], [0, 1, 0, 1], [0.48, 0.6, 0.64, 1]])
    encode, dtype = {"OCTAHEDRAL": (meshopt.encode_filter_oct, "i2"), "COLOR": (meshopt.encode_filter_color, "u2")}[
        kind
    ]
    stream = meshopt.encode_gltf_buffer(encode(values, 8, 16), "ATTRIBUTES")
    found = one_view(stream, byteStride=8, count=3, mode="ATTRIBUTES", filter=kind).view(0)
    assert_allclose(np.frombuffer(found, dtype).reshape(3, 4) / np.iinfo(dtype).max, values, atol=1e-3)


def test_a_fallback_buffer_need_not_come_along():
    file = with_meshopt(waving())
    file.more_buffers[0]["uri"] = "model.fallback.bin"
    asset = load_asset(file.text())
    assert asset.model.has_mesh and asset.clips[0].tracks[0].varies and not asset.warnings


def streams_of(file):
    """Where each compressed stream starts and ends in the file's buffer."""
    views = file.document["bufferViews"]
    parts = [each for view in views for each in view.get("extensions", {}).values()] or views[-1:]
    return [(part["byteOffset"], part["byteOffset"] + part["byteLength"]) for part in parts]


@pytest.mark.parametrize(("kind", "trials"), [("draco", 6), ("meshopt", 150), ("khr_meshopt", 150)])
def test_damaged_streams_are_read_or_refused(kind, trials):
    file, random, refusals = KINDS[kind](waving()), np.random.default_rng(0), []
    whole = file.binary
    for _ in range(trials):
        start, end = random.choice(streams_of(file))
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[random.integers(start, min(end, start + 60), 3)] = random.integers(0, 256, 3)
        file.binary = damaged.tobytes()
        try:
            load_asset(file.glb())
        except Invalid as error:
            refusals.append(error.message)
    assert any("compression is damaged" in each for each in refusals)


@pytest.mark.parametrize("kind", ["draco", "meshopt"])
def test_counts_are_checked_against_the_limit_before_anything_is_decoded(kind, monkeypatch):
    monkeypatch.setattr(compression, "subprocess", None)
    monkeypatch.setattr(compression, "meshopt", None)
    file = KINDS[kind](waving())
    if kind == "draco":
        file.document["accessors"][0]["count"] = 10**9
    else:
        view = file.document["bufferViews"][file.document["accessors"][0]["bufferView"]]
        view["extensions"]["EXT_meshopt_compression"]["count"] = 10**9
    with pytest.raises(LimitExceeded, match="max_unpacked_bytes"):
        load_asset(file.glb())
    with pytest.raises(LimitExceeded, match="max_unpacked_bytes"):
        load_asset(KINDS[kind](waving()).glb(), Limits(max_unpacked_bytes=1000))


def test_a_draco_stream_cannot_take_more_memory_than_its_accessors_claim():
    file = with_draco(waving())
    # A point cloud of 400 million, with one attribute of three floats.
    stream = b"DRACO\2\3\0\0\0\0" + (400_000_000).to_bytes(4, "little") + bytes([1, 1, 0, 9, 3, 0, 0, 0]) + bytes(64)
    file.document["meshes"][0]["primitives"][0]["extensions"][DRACO]["bufferView"] = file.view(stream)
    with pytest.raises(Invalid, match="far more than its accessors say"):
        load_asset(file.glb())


def test_a_decoder_that_dies_is_a_refusal(monkeypatch, tmp_path):
    (tmp_path / "dies.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGKILL)")
    monkeypatch.setattr(compression, "_DRACO_PROCESS", tmp_path / "dies.py")
    with pytest.raises(Invalid, match=f"{DRACO} is damaged"):
        load_asset(with_draco(waving()).glb())


@pytest.mark.parametrize("changes", [{"mode": "ZIP"}, {"byteStride": 3}, {"byteLength": 10**6}, {"count": 10**6}])
def test_a_faulty_description_of_a_stream_is_refused(changes):
    document = json.loads(with_meshopt(waving()).text())
    for view in document["bufferViews"]:
        view.get("extensions", {}).get("EXT_meshopt_compression", {}).update(changes)
    with pytest.raises(Invalid, match="Export it again"):
        load_asset(json.dumps(document).encode())
