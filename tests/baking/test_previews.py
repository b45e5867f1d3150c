import io

import numpy as np
import pytest
from PIL import Image

from poseblend import Invalid, PhysicsWorld, Recorder
from poseblend.baking.previews.raster import nearest_triangles
from tests.support.takes import knocked_down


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


def test_there_must_be_something_to_draw():
    with pytest.raises(Invalid, match="no actor and no body"):
        Recorder(PhysicsWorld()).take().to_bytes("png")
