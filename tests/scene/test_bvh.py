import itertools
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from poseblend import Invalid, LimitExceeded, PhysicsWorld, load_asset
from tests.support.bvh import rewritten, written
from tests.support.files import BVH, human_bones
from tests.support.worlds import angle

SPELLINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
    "lower case": str.lower,
    "upper case": str.upper,
    "braces on the line": lambda text: re.sub(r"\s+([{}])", r"\1", text),
    "one line": lambda text: " ".join(text.split()),
    "no last line end": str.rstrip,
    "comments": lambda text: "# Take 3\n" + text.replace("  JOINT", "// {\n  JOINT") + "# The end\n",
    "decimal commas": lambda text: text.replace(".", ","),
    "exponents": lambda text: text.replace("15.5", "+1.55E+001"),
    "tight colons": lambda text: text.replace(": ", ":"),
    "wrapped frames": lambda text: text.replace(" 30 ", " 30\n"),
}


def load(text, **options):
    return load_asset(text if isinstance(text, bytes) else text.encode(), **options)


def walking(bones, height, frames=30):
    return written(bones, np.linspace((0, height, 0), (0, height, 3 * height), frames))


def test_joints_may_have_any_count_of_channels():
    asset = load(BVH)
    hip = Rotation.from_euler("ZXY", (10, 20, 30), degrees=True)
    spine = hip * Rotation.from_euler("YX", (40, 50), degrees=True)
    positions, rotations = asset.pose(0)
    assert (asset.names, asset.clips[0].duration) == (("Hip Bone", "Upper Spine", "Tip"), 0.5)
    assert_allclose(positions[2] - (1, 2, 3), hip.apply((0, 10, 0)) + spine.apply((1, 5, 2)))
    assert angle(rotations[2], spine.as_quat()) < 1e-9


@pytest.mark.parametrize("order", ["".join(axes) for axes in itertools.permutations("XYZ")])
def test_channels_come_in_any_order(order):
    channels = " ".join(f"{axis}rotation {axis}position" for axis in order)
    text = f"HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 6 {channels} }} MOTION Frames: 1 Frame Time: 1\n10 1 50 2 -70 3"
    positions, rotations = load(text).pose(0)
    assert positions[0].tolist() == [order.index(axis) + 1 for axis in "XYZ"]
    assert angle(rotations[0], Rotation.from_euler(order, (10, 50, -70), degrees=True).as_quat()) < 1e-9


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_changes_nothing(spelling):
    asset = load(SPELLINGS[spelling](BVH))
    assert [name.lower() for name in asset.names] == ["hip bone", "upper spine", "tip"]
    assert np.hstack(asset.pose(0, 0.2)).tolist() == np.hstack(load(BVH).pose(0, 0.2)).tolist()


@pytest.mark.parametrize("name", ["Motion", "End", "Joint 1", "mixamorig:Hips", "Épaule", "左腕", "Bone #2"])
def test_any_name_is_kept(name):
    assert load(BVH.replace("Upper Spine", name)).names[1] == name


@pytest.mark.parametrize(("values", "meaning"), [("0.1 10 0", "replace"), ("0.1 0 0", "add")])
def test_position_channels_below_the_root_replace_or_add(values, meaning):
    text = (
        "HIERARCHY ROOT a { OFFSET 0 0 0 JOINT b { OFFSET 0 10 0 CHANNELS 3 Xposition Yposition Zposition } }\n"
        f"MOTION Frames: 1 Frame Time: 1\n{values}"
    )
    assert load(text).inferred["position_channels"] == meaning
    assert load(text).pose(0)[0][1].tolist() == [0.1, 10, 0]
    other = {"add": "replace", "replace": "add"}[meaning]
    assert load(text, position_channels=other).pose(0)[0][1, 1] == (20 if other == "add" else 0)


@pytest.mark.parametrize("up", [(0, 0, 0), (90, 0, 0)])
@pytest.mark.parametrize(("height", "meaning"), [(0.95, "replace"), (0, "add")])
def test_position_channels_at_the_root_leave_the_figure_on_the_floor(height, meaning, up):
    turn = Rotation.from_euler("xyz", up, degrees=True)
    asset = load(rewritten(written(human_bones(), np.linspace((0, height, 0), (0, height, 2), 9)), turn, 100, True))
    assert (asset.inferred["position_channels"], asset.inferred["unit"]) == (meaning, "cm")
    assert_allclose(asset.pose(0)[0][0], turn.apply((0, 95, 0)), atol=1e-6)


@pytest.mark.parametrize(("turn", "axis"), [((0, 0, 0), "y"), ((90, 0, 0), "z"), ((0, 0, 90), "-x")])
def test_a_quadruped_is_found_standing_on_its_feet(turn, axis):
    bones = [("hips", None, (0, 0, 0)), ("back", "hips", (0, 0, 0.3)), ("chest", "back", (0, 0, 0.3))]
    bones += [("neck", "chest", (0, 0.05, 0.1)), ("nose", "neck", (0, 0.1, 0.2))]
    for root, x in itertools.product(("hips", "chest"), (0.1, -0.1)):
        names = [root, *(f"{root}{x}_{joint}" for joint in range(4))]
        bones += zip(names[1:], names, [(x, 0, 0), (0, -0.25, 0.03), (0, -0.25, -0.03), (0, 0, 0.06)], strict=False)
    assert load(rewritten(walking(bones, 0.5), Rotation.from_euler("xyz", turn, degrees=True), 1, True)).up_axis == axis


@pytest.mark.parametrize("height", [0, 0.95], ids=["hips_at_the_origin", "on_the_floor"])
@pytest.mark.parametrize(("turn", "axis"), [((0, 0, 0), "y"), ((90, 0, 0), "z")])
def test_a_figure_that_stands_still_is_not_taken_to_be_lying(height, turn, axis):
    text = written(human_bones(), np.tile((0, height, 0), (9, 1)))
    assert load(rewritten(text, Rotation.from_euler("xyz", turn, degrees=True), 1, True)).up_axis == axis


@pytest.mark.parametrize("standing_frames", [0, 3])
@pytest.mark.parametrize(("turn", "axis"), [((0, 0, 0), "y"), ((90, 0, 0), "z")])
def test_a_figure_that_lies_with_its_feet_at_the_origin_is_not_taken_to_be_standing(standing_frames, turn, axis):
    tilt = np.radians([0] * standing_frames + [-90] * 27)
    places = np.column_stack([0 * tilt, 0.1 + 0.85 * np.cos(tilt), 0.95 * np.sin(tilt)])
    text = written(human_bones(), places, {"pelvis": Rotation.from_rotvec(np.outer(tilt, (1, 0, 0)))})
    assert load(rewritten(text, Rotation.from_euler("xyz", turn, degrees=True), 1, True)).up_axis == axis


def test_options_override_what_is_inferred():
    asset = load(walking(human_bones(), 0.95), up_axis="z", unit="ft")
    actor = PhysicsWorld().add_actor(asset, clip=0, start=asset.clips[0].duration)
    assert (asset.inferred["up_axis"], asset.inferred["unit"]) == ("z", "ft")
    assert_allclose(actor.poses()[0, :3], np.array([0, 2.85, -0.95]) * 0.3048, atol=1e-6)
    with pytest.raises(Invalid, match="up_axis"):
        load(BVH, up_axis="north")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" 45 55\n", "", "line 25: a frame has 6 values for 8 channels"),
        ("Frames: 2", "Frames: 3", "line 22: it says 'Frames: 3' and holds 2"),
        ("Frames: 2", "Frames: 1.5", "whole number"),
        ("Time: 0.5", "Time: 0", "above 0"),
        ("15.5", "nan", "line 25: expected a finite number"),
        ("OFFSET 0 10 0", "OFFSET 0 10", "line 9: expected a finite number, and found 'CHANNELS'"),
        ("2 Yrotation", "2 Wrotation", "line 9: expected a channel"),
        ("}\nMOTION", "MOTION", "'}' is missing"),
        (BVH[BVH.index("MOTION") :], "", "without 'MOTION'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(old, new, cause):
    with pytest.raises(Invalid, match=re.escape(cause)):
        load(BVH.replace(old, new))


def test_a_tiny_file_cannot_claim_many_frames():
    with pytest.raises(LimitExceeded, match="max_asset_keys"):
        load(BVH.replace("Frames: 2", "Frames: 1000000000"))
    with pytest.raises(Invalid, match="no channels"):
        load("HIERARCHY ROOT a { OFFSET 0 0 0 } MOTION Frames: 19000000 Frame Time: 1")
