"""BVH files as capture tools write them: miscounted, off the floor, lying down, and in any encoding."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Invalid, PhysicsWorld, load_asset
from poseblend.scene.text import decode_text
from tests.support.bvh import rewritten, written
from tests.support.files import BVH, human_bones
from tests.support.rigs import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
PERSON = (FIXTURES / "control_person.bvh").read_text()
Z_UP = Rotation.from_euler("x", 90, degrees=True)
JAPANESE = "センター 上半身 上半身2 首 頭 左肩 左腕 左ひじ 左手首 右肩 右腕 右ひじ"
JAPANESE += " 右手首 左足 左ひざ 左足首 左つま先 右足 右ひざ"
CHINESE = "臀部 脊柱 胸部 颈部 头部 左肩 左上臂 左前臂 左手 右肩 右上臂 右前臂"
CHINESE += " 右手 左大腿 左小腿 左脚 左脚趾 右大腿 右小腿 右脚"
WESTERN = "Hüfte Rücken Côte Hals Tête Épaule"


def shown(asset, time=0.0):
    return PhysicsWorld().add_actor(asset, clip=0, start=time).poses()[:, :3]


def test_a_file_with_one_frame_too_many_loads_whole():
    asset = load_asset(FIXTURES / "one_frame_too_many.bvh")
    assert asset.clips[0].duration == pytest.approx(2 / 30, 1e-4)
    assert asset.warnings == ("The file says 'Frames: 2' and holds 3. All of them are read.",)


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("stated", [0, 1])
def test_frames_past_the_stated_count_are_read(stated, wrapped):
    text = BVH.replace("Frames: 2", f"Frames: {stated}").replace(" 30 ", " 30\n" if wrapped else " 30 ")
    assert_allclose(load_asset(text.encode()).pose(0, 0.5)[1], load_asset(BVH.encode()).pose(0, 0.5)[1])


def test_lines_with_twice_the_values_are_not_taken_for_more_frames():
    with pytest.raises(Invalid, match="16 values for 8 channels"):
        load_asset(re.sub(r"(?m)^\d.*", r"\g<0> \g<0>", BVH).encode())


def test_a_capture_in_camera_space_stands_on_the_floor():
    asset, control = load_asset(FIXTURES / "camera_space.bvh"), load_asset(PERSON.encode())
    assert_allclose(shown(asset)[:, 1], shown(control)[:, 1], atol=0.005)
    assert "lifted" in asset.warnings[0] and not control.warnings
    assert asset.pose(0)[0][0].tolist() == [0, -25, -180]
    left = load_asset(FIXTURES / "camera_space.bvh", floor=0)
    assert shown(left)[0, 1] < 0 and not left.warnings


def hopping(level, turn=None):
    """It stands with its soles at `level` for a second, and then hops."""
    hop = np.concatenate([np.zeros(30), 0.3 * np.sin(np.linspace(0, np.pi, 15))])
    text = written(human_bones(), np.outer(level + 0.95 + hop, (0, 1, 0)))
    return (rewritten(text, turn, 1, True, 99) if turn else text).encode()


@pytest.mark.parametrize("turn", [None, Z_UP], ids=["y_up", "z_up"])
@pytest.mark.parametrize("level", [-0.5, -0.95, -4])
def test_a_sunk_capture_is_lifted_and_keeps_its_hop(level, turn):
    sunk, control = load_asset(hopping(level, turn)), load_asset(hopping(0, turn))
    for time in (0, 0.85 * sunk.clips[0].duration):
        assert_allclose(shown(sunk, time), shown(control, time), atol=1e-4)


def test_a_capture_that_floats_is_reported_with_the_floor_that_sets_it_down():
    asset = load_asset(hopping(0.6))
    floor = float(re.search(r"floats.*floor=([\d.]+\d)", asset.warnings[0])[1])
    assert shown(asset)[:, 1].min() > 0.55
    assert_allclose(shown(load_asset(hopping(0.6), floor=floor)), shown(load_asset(hopping(0))), atol=1e-3)


def test_a_capture_that_climbs_down_from_the_floor_is_left_there():
    asset = load_asset(written(human_bones(), np.linspace((0, 0.95, 0), (0, -2, 4), 60)).encode())
    assert (asset.inferred["floor"], asset.warnings) == (0, ())


def lying(tilt, heading, hips):
    turns = Rotation.from_euler("xy", np.tile((tilt, heading), (9, 1)), degrees=True)
    return written(human_bones(), np.tile(hips, (9, 1)), {"pelvis": turns})


@pytest.mark.parametrize("hips", [(0, 0.1, 0), (0, 0, 0), (0.4, 0.7, 0.3), (0, 0.7, -0.95), (0, 0.6, 0.95)])
@pytest.mark.parametrize(("tilt", "heading"), [(-90, 0), (-90, 90), (90, 0), (90, 200), (-70, 45)])
def test_a_figure_that_only_lies_keeps_its_up_axis_and_says_so(tilt, heading, hips):
    text = lying(tilt, heading, hips)
    # Built along Z, but with its feet at zero and its head along +Y, it may as well stand: then Y is taken.
    may_stand = hips == (0, 0.7, -0.95) and (tilt, heading) in ((-90, 0), (90, 200))
    for axis, each in (("y", text), ("y" if may_stand else "z", rewritten(text, Z_UP, 1, True))):
        asset = load_asset(each.encode())
        assert asset.up_axis == axis and "give up_axis" in asset.warnings[0]
    assert not any("up_axis" in each for each in load_asset(text.encode(), up_axis="y").warnings)


def named(names):
    left = iter(names.split())
    return re.sub(r"(ROOT|JOINT) (\S+)", lambda found: f"{found[1]} {next(left, found[2])}", PERSON)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(JAPANESE, "shift_jis"), (CHINESE, "gbk"), (WESTERN, "cp1252")]
    + [(names, f"utf-{kind}") for names in ("", JAPANESE) for kind in ("16-le", "16-be", "32", "32-le", "32-be")],
    ids=lambda value: value[:9],
)
def test_any_encoding_gives_the_same_as_utf_8(names, encoding):
    asset, expected = load_asset(named(names).encode(encoding)), load_asset(named(names).encode())
    assert asset.names == expected.names and shown(asset).tolist() == shown(expected).tolist()


def test_too_few_names_to_tell_the_encoding_by_are_reported_and_it_can_be_given():
    data = named("头部").encode("gbk")
    assert "give encoding" in load_asset(data).warnings[0]
    given = load_asset(data, encoding="big5")
    assert (given.names[0], given.warnings) == ("头部".encode("gbk").decode("big5"), ())
    for encoding in ("klingon", "base64", "idna", "unicode_escape"):
        with pytest.raises(Invalid, match="name of a text encoding"):
            load_asset(data, encoding=encoding)


def test_valid_utf_8_is_never_misread():
    random = np.random.default_rng(0)
    for low, high in [(0x21, 0x7F), (0x80, 0x250), (0x2000, 0x2C00), (0x3040, 0xA000), (0xE000, 0x1F700)] * 20:
        word = "".join(map(chr, random.integers(low, high, random.integers(1, 30))))
        for text in (f'{{"a":"{word}"}}', "# coding: cp1251\n" + BVH.replace("Tip", word) + "\0" * 40):
            assert decode_text(text.encode()) == text
