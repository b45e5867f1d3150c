import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from poseblend import Invalid, LimitExceeded, NotFound, PhysicsWorld, load_asset
from poseblend.baking.writers.gltf.models import model_of
from poseblend.scene.limits import Limits
from tests.support.archives import zipped
from tests.support.compression import require
from tests.support.files import Gltf, human_bones, skeleton, slider
from tests.support.judges import Glb
from tests.support.worlds import about, angle

TIMES = [0.5, 1, 3]
PROBES = [0, 0.5, 0.7, 1, 2.2, 3, 9]
MESHOPT = {
    "EXT_meshopt_compression": {"buffer": 0, "byteLength": 4, "byteStride": 12, "count": 2, "mode": "ATTRIBUTES"}
}


def animated(path, values, interpolation="LINEAR", file=None):
    file = (file or Gltf([{}])).clip("clip", (0, path, TIMES, values))
    file.document["animations"][0]["samplers"][0]["interpolation"] = interpolation
    asset = load_asset(file.glb())
    return np.array([asset.pose(0, time)[path == "rotation"][0] for time in PROBES])


def slides(asset):
    return asset.pose("slide", 0.25)[0].tolist() == [[0.5, 0, 0]]


def test_step_linear_and_cubic_keys_are_held_outside_their_times():
    values, held = np.random.default_rng(0).normal(size=(3, 3, 3)), np.clip(PROBES, 0.5, 3)
    keys = values[:, 1]
    assert_allclose(animated("translation", keys, "STEP"), keys[[0, 0, 0, 1, 1, 2, 2]], atol=1e-6)
    assert_allclose(animated("translation", keys).T, [np.interp(held, TIMES, part) for part in keys.T], atol=1e-6)
    spans = [CubicHermiteSpline(TIMES[i : i + 2], keys[i : i + 2], [values[i, 2], values[i + 1, 0]]) for i in (0, 1)]
    expected = [spans[int(time > 1)](time) for time in held]
    assert_allclose(animated("translation", values.reshape(9, 3), "CUBICSPLINE"), expected, atol=1e-6)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-6), ("int16", 1e-4), ("int8", 0.02)])
def test_rotations_are_slerped_and_may_be_normalised_integers(dtype, tolerance):
    turns, file = Rotation.random(3, random_state=1), Gltf([{}])
    values = turns.as_quat() if dtype == "float32" else (turns.as_quat() * np.iinfo(dtype).max).round()
    found = animated("rotation", file.accessor(values, dtype, normalized=dtype != "float32"), file=file)
    assert angle(found, Slerp(TIMES, turns)(np.clip(PROBES, 0.5, 3)).as_quat()).max() < tolerance


def test_strided_sparse_and_normalised_accessors():
    file, keys = Gltf([{}]), np.arange(9.0).reshape(3, 3)
    view = file.view(np.hstack([-keys[:, :1], keys, -keys]).astype("<f4").tobytes(), byteStride=28)
    strided = file.accessor(-keys, bufferView=view, byteOffset=4)
    assert animated("translation", strided, file=file)[[1, 3, 5]].tolist() == keys.tolist()

    for has_base in (True, False):
        file = Gltf([{}])
        indices, values = file.view(bytes([1])), file.view(np.full(3, 51, "u1").tobytes())
        sparse = {
            "count": 1,
            "indices": {"bufferView": indices, "componentType": 5121},
            "values": {"bufferView": values},
        }
        accessor = file.accessor(np.full((3, 3), 255), "uint8", sparse=sparse, normalized=True)
        if not has_base:
            del file.document["accessors"][accessor]["bufferView"]
        assert_allclose(animated("translation", accessor, file=file)[[1, 3, 5], 0], (has_base, 0.2, has_base))


@pytest.mark.parametrize("scale", [(2, 2, 2), (1, 2, 3), (1, -2, 3)])
def test_a_matrix_node_places_its_children(scale):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(about("xy", (30, 140))).as_matrix() * scale, (1, 2, 3)
    asset = load_asset(Gltf([{"translation": [4, 5, 6]}, {"matrix": matrix.T.ravel().tolist(), "children": [0]}]).glb())
    assert_allclose(asset.pose()[0][0], (matrix @ (4, 5, 6, 1))[:3])
    assert_allclose(PhysicsWorld().add_actor(asset).poses()[0, :3], (matrix @ (4, 5, 6, 1))[:3])


def test_names_may_be_absent_or_repeat():
    file = Gltf([{}, {"name": "arm"}, {"name": "arm"}, {"name": "leg"}, {"name": "leg"}])
    file.document["skins"] = [{"joints": [2]}]
    for name in (None, "1", "twice", "twice"):
        file.clip(name, (0, "scale", [0], [[1, 1, 1]]))
    actor = PhysicsWorld().add_actor(load_asset(file.glb()), id="a", clip=0)
    assert (actor.asset.names[0], actor.clip, actor.bone("arm").id, actor.bone(4).id) == (None, 0, "a.2", "a.4")
    assert [actor.asset.clip_index(clip) for clip in ("twice", 3, "#3")] == [2, 3, 3]
    with pytest.raises(Invalid, match=r"indices: \[3, 4\]"):
        actor.bone("leg")


def test_morph_weights_and_channels_with_no_node_only_lengthen_a_clip():
    file = Gltf([{}]).clip("c", (0, "weights", [0, 4], [0, 1]), (0, "pointer", [0, 1], [0, 1]))
    del file.document["animations"][0]["channels"][1]["target"]["node"]
    clip = load_asset(file.glb()).clips[0]
    assert (clip.duration, clip.tracks) == (4, ())


def test_node_channels_play_when_written_as_animation_pointers():
    file = require(slider(), "KHR_animation_pointer")
    pointers = [{"KHR_animation_pointer": {"pointer": path}} for path in ("/nodes/0/translation", "/materials/0/x")]
    channels = [{"sampler": 0, "target": {"path": "pointer", "extensions": each}} for each in pointers]
    file.document["animations"][0]["channels"] = channels
    assert slides(load_asset(file.glb())) and not load_asset(file.glb()).warnings


def test_an_unknown_required_extension_is_named_whether_or_not_the_file_can_be_read():
    file = require(require(slider(), "KHR_texture_transform"), "ACME_zip")
    (warning,) = load_asset(file.glb()).warnings
    assert slides(load_asset(file.glb())) and "requires 'ACME_zip', which" in warning
    assert not load_asset(file.glb(), ignore_extensions=["ACME_zip"]).warnings
    file.document["bufferViews"][1]["byteLength"] = 4
    with pytest.raises(Invalid, match="requires 'ACME_zip'"):
        load_asset(file.glb())


def test_the_plain_copy_of_compressed_keys_is_read_where_there_is_one():
    file = slider()
    file.document["bufferViews"][1]["extensions"] = MESHOPT
    assert slides(load_asset(file.text())) and slides(load_asset(file.glb()))


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_file_states_its_own_roles(version):
    bones = human_bones()
    file, names = skeleton(bones), [bone[0] for bone in bones]
    stated = {"hips": "pelvis", "spine": "back", "chest": "ribs", "head": "neck"}
    parts = {"UpperArm": "collar", "LowerArm": "forearm", "Hand": "palm", "UpperLeg": "thigh", "LowerLeg": "shin"}
    for side in ("left", "right"):
        stated |= {side + part: f"{name}_{side[0]}" for part, name in (parts | {"Foot": "ankle"}).items()}
    nodes = {role: {"node": names.index(name)} for role, name in stated.items()}
    listed = nodes if version else [{"bone": role, **node} for role, node in nodes.items()]
    file.document["extensions"] = {("VRM", "VRMC_vrm")[version]: {"humanoid": {"humanBones": listed}}}
    roles = PhysicsWorld().add_actor(load_asset(file.glb())).roles
    assert (names[roles["head"]], names[roles["right_upper_arm"]]) == ("neck", "collar_r")


def test_buffers_come_from_data_uris_side_files_and_archives(tmp_path):
    file = slider()
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "keys.bin").write_bytes(file.binary)
    (tmp_path / "model.gltf").write_bytes(file.text("./my%20data/keys.bin"))
    (tmp_path / "model.vrm").write_bytes(file.glb())
    archive = {"Export/model.gltf": file.text("data\\keys.bin"), "Export/Data/Keys.BIN": file.binary}
    for source in (
        file.text(),
        b"\xef\xbb\xbf" + file.text(),
        tmp_path / "model.gltf",
        str(tmp_path / "model.vrm"),
        zipped(archive | {"__MACOSX/Export/._model.gltf": b"junk"}),
        zipped({"model.GLB": file.glb()}),
        zipped({"clip.vrma": file.glb()}),
        zipped({"model.vrm": file.glb(), "clip.vrma": Gltf([{}]).glb()}),
    ):
        assert slides(load_asset(source)) and slides(load_asset(load_asset(source).source))


def test_a_side_file_is_found_in_another_letter_case(tmp_path):
    (tmp_path / "Keys.BIN").write_bytes(slider().binary)
    (tmp_path / "model.gltf").write_bytes(slider().text("keys.bin"))
    assert slides(load_asset(tmp_path / "model.gltf"))


def test_a_missing_buffer_is_refused_and_a_missing_image_is_a_warning():
    with pytest.raises(Invalid, match=r"needs 'keys.bin'.*\.zip"):
        load_asset(slider().text("keys.bin"))
    file = slider()
    file.document["images"] = [{"uri": "skin.png"}]
    assert load_asset(file.glb()).warnings == ("The side file 'skin.png' is missing.",)


@pytest.mark.parametrize(
    "uri",
    ["https://example.invalid/a.bin", "../a.bin", "%2e%2e/a.bin", "x/../../a.bin", "..\\a.bin", "file:a.bin", None],
)
def test_a_uri_cannot_lead_out_of_the_folder_or_archive(uri, tmp_path):
    text = slider().text(uri or str(tmp_path / "a.bin"))
    (tmp_path / "a.bin").write_bytes(slider().binary)
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "model.gltf").write_bytes(text)
    for source in (text, tmp_path / "inner" / "model.gltf", zipped({"model.gltf": text, "../a.bin": slider().binary})):
        with pytest.raises(Invalid, match="URL or lies outside"):
            load_asset(source)


@pytest.mark.parametrize("uri", ["../../textures/skin.jpg", "..\\..\\Textures\\skin.JPG", "linked.jpg"])
def test_an_image_outside_the_folder_is_read_from_a_path_alone(uri, tmp_path, monkeypatch):
    picture, file, folder = b"\xff\xd8 a picture", slider(), tmp_path / "models" / "hero"
    folder.mkdir(parents=True)
    (tmp_path / "textures").mkdir()
    (tmp_path / "textures" / "skin.jpg").write_bytes(picture)
    (tmp_path / "textures" / "secret.jpg").write_bytes(b"a password")
    (folder / "linked.jpg").symlink_to(tmp_path / "textures" / "skin.jpg")
    (folder / "keys.bin").write_bytes(file.binary)
    file.document["images"] = [{"uri": uri}, {"uri": "../../textures/secret.jpg"}]
    (folder / "hero.gltf").write_bytes(file.text("keys.bin"))

    asset = load_asset(folder / "hero.gltf")
    for each in (asset, load_asset(asset.source)):
        glb = Glb(model_of(each).to_glb())
        assert slides(each) and glb.view(glb.json["images"][0]["bufferView"]) == picture
        assert len(each.warnings) == 1 and b"a password" not in each.source
    monkeypatch.chdir(folder)
    for upload in (file.text(), zipped({"hero.gltf": file.text()})):
        assert picture not in model_of(load_asset(upload)).to_glb() and len(load_asset(upload).warnings) == 2


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.bin").write_bytes(slider().binary)
    (tmp_path / "inner" / "a.bin").symlink_to(tmp_path / "a.bin")
    (tmp_path / "inner" / "model.gltf").write_bytes(slider().text("a.bin"))
    with pytest.raises(Invalid, match="lies outside"):
        load_asset(tmp_path / "inner" / "model.gltf")


@pytest.mark.parametrize("whole", [slider().glb(), slider().text(), zipped({"a.glb": slider().glb()})], ids=len)
def test_a_file_that_is_cut_anywhere_is_refused_as_truncated(whole):
    for size in range(4, len(whole), 7):
        with pytest.raises(Invalid, match="truncated"):
            load_asset(whole[:size])


@pytest.mark.parametrize(
    ("part", "index", "changes", "cause"),
    [
        ("nodes", 0, {"children": [0]}, "cycle"),
        ("nodes", 0, {"children": [5]}, "node 5"),
        ("nodes", 0, {"rotation": [0, 0, 0, 0]}, "zero quaternion"),
        ("nodes", 0, {"scale": [1, float("nan"), 1]}, "nodes.0.scale.1"),
        ("accessors", 1, {"count": 1}, "2 times and 1 values"),
        ("accessors", 1, {"count": 10**7}, "past the end"),
        ("accessors", 1, {"count": 10**7, "bufferView": None}, "has no data"),
        ("accessors", 1, {"type": "VEC4"}, "VEC3 is needed"),
        ("bufferViews", 1, {"byteOffset": 10**12}, "past its buffer"),
    ],
)
def test_a_malformed_file_is_refused_with_the_cause(part, index, changes, cause):
    file = slider()
    file.document[part][index] |= changes
    with pytest.raises(Invalid, match=cause):
        load_asset(file.glb())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"Kaydara FBX Binary", "FBX file cannot be read"),
        (b'{"asset": {"version": "1.0"}}', "not glTF 2.0"),
        (zipped({"a.glb": b"", "b.glb": b""}), "exactly one"),
        (b"{" + b'"a":[' * 100_000, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(Invalid, match=cause):
        load_asset(data)


def test_limits_are_named(tmp_path):
    for data, limit in (
        (slider().glb(), {"max_upload_bytes": 100}),
        (zipped({"a.glb": slider().glb(), "padding": bytes(10**6)}), {"max_unpacked_bytes": 10**5}),
        (slider().glb(), {"max_asset_keys": 1}),
        (Gltf([{}, {}]).glb(), {"max_asset_nodes": 1}),
    ):
        with pytest.raises(LimitExceeded, match=next(iter(limit))):
            load_asset(data, Limits(**limit))
    with pytest.raises(NotFound, match="No such file"):
        load_asset(tmp_path / "absent.glb")
