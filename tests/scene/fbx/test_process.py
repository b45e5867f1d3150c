"""The converter's process: its caps and its failures, and that a file needs it only once."""

import os
import pickle
import signal
import subprocess
import sys

import psutil
import pytest

from poseblend import Invalid, LimitExceeded, Limits, PhysicsWorld, Snapshot, load_asset
from poseblend.baking.scenarios.runner import Production
from poseblend.baking.scenarios.source import Script
from poseblend.scene.assets.fbx.process import to_glb
from poseblend.scene.assets.options import AssetOptions
from tests.support.fbx import Fbx, picture, walker
from tests.support.rigs import ROOT


def converters():
    return [child for child in psutil.Process().children() if "fbx.converter" in " ".join(child.cmdline())]


def convert_and_signal(number, limits):
    """The signal is sent while the converter waits for a texture."""

    def find_texture(_):
        (converter,) = converters()
        os.kill(converter.pid, number)

    to_glb(walker(texture="skin.png"), AssetOptions(), find_texture, limits)


def test_a_crash_is_a_refusal():
    with pytest.raises(Invalid, match=r"FBX file cannot be read: its reader crashed \(Segmentation"):
        convert_and_signal(signal.SIGSEGV, Limits())


def test_a_converter_that_hangs_is_ended():
    with pytest.raises(LimitExceeded, match=r"Limits\(max_fbx_seconds="):
        convert_and_signal(signal.SIGSTOP, Limits(max_fbx_seconds=1))
    assert converters() == []


@pytest.mark.parametrize(
    ("limit", "value"),
    [("max_asset_nodes", 10), ("max_asset_keys", 3), ("max_depth", 3), ("max_unpacked_bytes", 1000)],
)
def test_the_converter_stops_at_a_limit(limit, value):
    with pytest.raises(LimitExceeded, match=rf"Limits\({limit}="):
        to_glb(walker(), AssetOptions(), lambda _: None, Limits(**{limit: value}))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_a_small_file_cannot_take_much_memory_or_time():
    fbx = Fbx()
    times = range(0, 17 * 9000, 17)  # Each span is sampled about a thousand times.
    fbx.take("long", (fbx.bone("bone"), "Lcl Rotation", times, [(time % 2, 0, 0) for time in times]))
    limits = Limits(max_fbx_memory_bytes=300 << 20)
    assert load_asset(walker(), limits).clips
    with pytest.raises(LimitExceeded, match=r"Limits\(max_fbx_memory_bytes="):
        load_asset(fbx.bytes(), limits)
    with pytest.raises(LimitExceeded, match=r"Limits\(max_fbx_seconds="):
        load_asset(fbx.bytes(), Limits(max_fbx_seconds=1))


def test_the_converter_loads_no_slow_library():
    program = "import sys, poseblend.scene.assets.fbx.converter.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT).split()
    assert "ufbx" in loaded and not {"numba", "pydantic", "scipy"} & set(loaded)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\n\n" + text.partition("\n")[2]).encode("utf-16"),
    ],
)
def test_text_is_the_same_asset_however_it_was_saved(saved):
    text = walker(with_skin=False).decode().replace("skull", "crâne")
    assert load_asset(saved(text)).id == load_asset(text.encode()).id


def test_names_in_a_code_page_are_read_with_its_encoding():
    data = walker(with_skin=False).decode().replace("skull", "頭").encode("shift_jis")
    assert "mixamorig:頭" in load_asset(data, encoding="shift_jis").names


def test_a_text_file_that_is_cut_short_is_refused_even_between_its_sections():
    data = walker()
    for end in (len(data) // 2, data.index(b"Connections:"), len(data) - 40):
        with pytest.raises(Invalid, match="truncated"):
            load_asset(data[:end])


def test_snapshots_and_batch_workers_get_the_same_asset_without_the_file_or_the_converter(tmp_path, monkeypatch):
    (model := tmp_path / "hero.fbx").write_bytes(walker(texture="skin.tga"))
    (tmp_path / "skin.tga").write_bytes(picture("TGA", (255, 0, 0)))
    scenario = {
        "seconds": 0.1,
        "assets": {"hero": {"path": str(model), "unit": "in"}},
        "commands": [{"op": "create_actor", "asset": "hero", "clip": 0}],
    }
    production = Production(Script(scenario))
    asset = production.assets["hero"]
    assert asset.pose()[0][0, 1] == pytest.approx(95 * 0.0254)
    with PhysicsWorld() as world:
        world.add_actor(asset, clip=0)
        saved = world.snapshot().to_bytes()
    monkeypatch.delattr(subprocess, "Popen")
    copy = pickle.loads(pickle.dumps(production))
    for again in (Snapshot.from_bytes(saved).assets[asset.id], copy.assets["hero"]):
        assert (again.id, again.format, again.source) == (asset.id, "fbx", asset.source)
    assert copy.bake(0, 0).checksum == production.bake(0, 0).checksum
