import io

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import ConvexHull
from typer.testing import CliRunner

from poseblend import Collider, Invalid, Mesh, PhysicsWorld, Recorder
from poseblend.baking.options import TakeOptions
from poseblend.baking.previews.moments import telling_times
from poseblend.baking.previews.raster import nearest_triangles
from poseblend.baking.timeline import Timeline
from poseblend.service.cli.app import app
from tests.support.characters import character
from tests.support.takes import knocked_down, record
from tests.support.worlds import DT, body, box


def test_triangles_are_filled_as_a_test_of_each_pixel_says():
    corners = np.random.default_rng(1).uniform(-10, 50, (30, 3, 3))
    shown, depths = nearest_triangles(corners, 40, 30)
    column, row = np.meshgrid(np.arange(40) + 0.5, np.arange(30) + 0.5)
    flat = np.concatenate([corners[..., :2], np.ones((30, 3, 1))], axis=2)
    weights = np.einsum("rcp,tpv->rctv", np.stack([column, row, np.ones_like(row)], axis=-1), np.linalg.inv(flat))
    expected = np.where((weights >= 0).all(axis=-1), (weights * corners[..., 2]).sum(axis=-1), np.inf)
    assert (shown == np.where(np.isfinite(expected.min(axis=-1)), expected.argmin(axis=-1), -1)).all()
    assert np.allclose(depths, expected.min(axis=-1))


def orange(picture):
    red, green, blue = np.asarray(picture.convert("RGB")).astype(int).transpose(2, 0, 1)
    return (red > blue + 50) & (green > blue + 15)


@pytest.mark.parametrize("name", ["fox", "mannequin"])
def test_every_frame_of_a_sheet_has_the_whole_character_in_its_own_colours(name):
    found = orange(Image.open(io.BytesIO(knocked_down(name)[0].to_bytes("png"))))
    for tile in (found[304 * row :, 324 * column :][:300, :320] for row in range(3) for column in range(5)):
        assert tile.sum() == tile[5:-5, 5:-5].sum() > 1000


def test_a_film_shows_the_fall_in_real_time():
    film = Image.open(io.BytesIO(knocked_down("mannequin")[0].to_bytes("gif", end=1.2)))
    standing = np.ptp(np.nonzero(orange(film))[0])
    film.seek(film.n_frames - 1)
    assert (film.n_frames, film.info["duration"]) == (31, 40) and np.ptp(np.nonzero(orange(film))[0]) < 0.6 * standing


@pytest.mark.parametrize("ground", [False, True])
def test_the_floor_is_drawn_only_where_the_world_has_one(ground):
    world = PhysicsWorld(ground=ground)
    world.add_actor("mannequin", position=(0, -3, 0))
    recorder = Recorder(world)
    recorder.step(2)
    assert orange(Image.open(io.BytesIO(recorder.take().to_bytes("png")))).any() != ground


def first_tile(world, **options):
    return Image.open(io.BytesIO(record(world, 0, lambda: 0)[0].to_bytes("png", **options)))


@pytest.mark.parametrize("scenery", ["wall", "pit", "room of one mesh"])
def test_scenery_never_hides_the_character(scenery):
    world, _ = character(clip="idle")
    free = orange(first_tile(world)).sum()
    if scenery == "room of one mesh":
        corners = [(x, y, z) for x in (-2, 2) for y in (0, 3) for z in (-2, 2)]
        room = Mesh(vertices=corners, triangles=ConvexHull(corners).simplices.tolist())
        body(world, "room", kind="static", colliders=[Collider(shape=room)])
    for x, z in {"wall": [(1, 0)], "pit": [(1, 0), (-1, 0), (0, 1), (0, -1)]}.get(scenery, ()):
        body(world, f"wall{x}{z}", (x, 2, z), "static", colliders=box(0.1 if x else 6, 4, 0.1 if z else 6))
    assert orange(first_tile(world)).sum() > 0.7 * free
    assert orange(first_tile(world, camera=(1, 0.2, 0.4))).sum() > 0.7 * free


def test_a_character_casts_its_shadow_on_what_it_stands_on():
    world, _ = character(clip="idle", position=(0, 3, 0))
    body(world, "table", (0, 2.5, 0), "static", colliders=box(30, 1, 30))
    pixels = np.asarray(first_tile(world, camera=(0, 1, 1)))[30:].reshape(-1, 3)
    colours, counts = np.unique(pixels[pixels[:, 2] > pixels[:, 0]], axis=0, return_counts=True)
    shade, light = colours[counts > 300, 0]
    assert shade == pytest.approx(0.8 * light, abs=1)


def test_the_camera_looks_from_where_it_is_told(tmp_path):
    world, _ = character(clip="idle")
    body(world, "marker", (0.4, 1, 0), "static", colliders=box(0.1, 0.1, 0.1))
    sides = []
    for camera in ((0, 0, 1), (0, 0, -5), (0, 1, 0), (0, -1, 0.2)):
        tile, bare = first_tile(world, camera=camera), first_tile(character(clip="idle")[0], camera=camera)
        changed = np.abs(np.asarray(tile, int) - np.asarray(bare)).max(axis=2) > 60
        sides.append(np.nonzero(changed)[1].mean() > np.nonzero(orange(tile))[1].mean())
    assert sides == [True, False, True, True]
    command = ["bake", "mannequin", "--seconds", "0.02", "--preview", str(tmp_path / "a.png"), "--camera"]
    results = [CliRunner().invoke(app, [*command, text]) for text in ("-1,0.3,0", "left", "0,0,0", "1,2")]
    assert [each.exit_code for each in results] == [0, 2, 2, 2] and all("camera" in each.output for each in results[1:])


def test_a_sheet_of_a_long_take_spends_its_frames_on_the_fall():
    world, actor = character(clip="run")
    footage = record(world, 1500, lambda: 0, {900: lambda: actor.hit("chest", (350, 0, 0))})[0].footage
    times = telling_times(footage, Timeline(footage.seconds, DT, TakeOptions()), 15)
    assert ((times > 14.7) & (times < 17.5)).sum() >= 10 and np.isclose(times, 901 * DT).any()


def test_there_must_be_something_to_draw():
    with pytest.raises(Invalid, match="no actor and no body"):
        Recorder(PhysicsWorld()).take().to_bytes("png")
