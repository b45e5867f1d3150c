"""A sheet of frames, or a film."""

import math
import zlib
from collections.abc import Iterator
from typing import IO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from poseblend.baking.footage import Footage
from poseblend.baking.options import FileOptions
from poseblend.baking.previews.camera import Camera
from poseblend.baking.previews.moments import telling_times
from poseblend.baking.previews.sight import Sight
from poseblend.baking.previews.stage import Stage
from poseblend.baking.timeline import Timeline
from poseblend.physics.characters.specs import STATES
from poseblend.scene.kernel import Array

_COLUMNS, _ROWS, _TILE, _GAP = 5, 3, (320, 300), 4
_FILM_SIZE, _FILM_FPS, _MOST_FILM_FRAMES = (480, 360), 25, 400
_INK, _HIT_INK, _HIT_SECONDS = (40, 44, 52), (214, 40, 40), 0.12


def write_png(file: IO[bytes], footage: Footage, options: FileOptions) -> None:
    steps = Timeline(footage.seconds, footage.world.dt, options.model_copy(update={"fps": None}))
    timeline = Timeline(footage.seconds, footage.world.dt, options, telling_times(footage, steps, _COLUMNS * _ROWS))
    tiles = list(_pictures(footage, timeline, _TILE, options))
    width, height = _TILE[0] + _GAP, _TILE[1] + _GAP
    size = min(len(tiles), _COLUMNS) * width - _GAP, math.ceil(len(tiles) / _COLUMNS) * height - _GAP
    sheet = Image.new("RGB", size, "white")
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % _COLUMNS * width, index // _COLUMNS * height))
    sheet.save(file, "PNG")


def write_gif(file: IO[bytes], footage: Footage, options: FileOptions) -> None:
    """It plays in real time, so a long one has fewer frames a second."""
    hundredths = max(100 // _FILM_FPS, math.ceil(100 * _length(footage, options) / _MOST_FILM_FRAMES))
    timeline = Timeline(footage.seconds, footage.world.dt, options.model_copy(update={"fps": 100 / hundredths}))
    # All of them at once would take 280 MB.
    frames = [zlib.compress(each.tobytes(), 1) for each in _pictures(footage, timeline, _FILM_SIZE, options)]

    def picture(frame: bytes) -> Image.Image:
        return Image.frombytes("RGB", _FILM_SIZE, zlib.decompress(frame))

    # One palette for all, or flat colours would flicker.
    samples = Image.fromarray(
        np.concatenate([np.asarray(picture(frame)) for frame in frames[:: 1 + len(frames) // 12]])
    )
    palette = samples.quantize(252, Image.Quantize.FASTOCTREE)
    palette.putpalette([*(palette.getpalette() or ())[: 3 * 252], *_INK, *_HIT_INK])
    others = (picture(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first = next(others)
    first.save(file, "GIF", save_all=True, append_images=others, duration=10 * hundredths, loop=0, optimize=False)


def _length(footage: Footage, options: FileOptions) -> float:
    return min(footage.seconds, math.inf if options.end is None else options.end) - options.start


def _pictures(
    footage: Footage, timeline: Timeline, size: tuple[int, int], options: FileOptions
) -> Iterator[Image.Image]:
    stage, font = Stage(footage, timeline), ImageFont.load_default(14)
    sight = Sight(stage, options.camera)
    camera = Camera(stage.focus, timeline.times, size, sight.axes, footage.world.ground)
    states = [timeline.nearest(actor.states) for actor in footage.actors if actor.ragdoll]
    hits = [event for event in footage.events if event.type == "hit" and any(event.impulse)]
    drawn: dict[bytes, Image.Image] = {}
    for frame, time in enumerate((timeline.times + timeline.start).tolist()):
        corners = stage.corners(frame)
        # What lies still is drawn once. The origin stands for the floor.
        if (
            view := camera.project(np.append(corners, np.zeros((1, 3, 3)), axis=0), frame).round(2).tobytes()
        ) not in drawn:
            drawn = {view: camera.picture(corners, stage.colours, stage.pieces < 0, sight.faint, frame)}
        pen = ImageDraw.Draw(picture := drawn[view].copy())
        label = ", ".join(dict.fromkeys(STATES[each[frame]].replace("_", " ") for each in states))
        pen.text((8, 6), f"{time:.2f} s   {label}", _INK, font)
        for hit in hits:
            if -1e-6 <= time - hit.time < _HIT_SECONDS:
                point = np.array(hit.point)
                way = np.divide(hit.impulse, math.hypot(*hit.impulse))
                tip, behind = camera.project(np.array([point, point - way]), frame)[:, :2]
                _draw_arrow(pen, tip, behind - tip)
        yield picture


def _draw_arrow(pen: ImageDraw.ImageDraw, tip: Array, backward: Array) -> None:
    back = backward / max(float(np.linalg.norm(backward)), 1e-9)
    side = np.array([back[1], -back[0]])
    outline = [(0, 0), (14, 8), (14, 2.5), (46, 2.5), (46, -2.5), (14, -2.5), (14, -8)]
    pen.polygon([tuple(tip + along * back + across * side) for along, across in outline], _HIT_INK)
