"""A sheet of frames, or a film."""

import io
import math
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from physics.ragdolls.records import STATES
from scene.kernel import Array
from service.takes.footage import Footage
from service.takes.options import TakeOptions
from service.takes.preview.camera import Camera
from service.takes.preview.stage import Stage
from service.takes.timeline import Timeline

_COLUMNS, _ROWS, _TILE, _GAP = 5, 3, (320, 300), 4
_FILM_SIZE, _FILM_FPS, _MOST_FILM_FRAMES = (480, 360), 25, 400
_INK, _HIT_INK, _HIT_SECONDS = (40, 44, 52), (214, 40, 40), 0.2


def write_png(footage: Footage, options: TakeOptions) -> bytes:
    seconds = _length(footage, options)
    count = min(_COLUMNS * _ROWS, round(seconds / footage.world.dt) + 1)
    tiles = list(_pictures(footage, options, (count - 1) / seconds if count > 1 else 1.0, _TILE))
    width, height = _TILE[0] + _GAP, _TILE[1] + _GAP
    size = min(len(tiles), _COLUMNS) * width - _GAP, math.ceil(len(tiles) / _COLUMNS) * height - _GAP
    sheet, file = Image.new("RGB", size, "white"), io.BytesIO()
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (index % _COLUMNS * width, index // _COLUMNS * height))
    sheet.save(file, "PNG")
    return file.getvalue()


def write_gif(footage: Footage, options: TakeOptions) -> bytes:
    """It plays in real time, so a long one has fewer frames a second."""
    hundredths = max(100 // _FILM_FPS, math.ceil(100 * _length(footage, options) / _MOST_FILM_FRAMES))
    frames = list(_pictures(footage, options, 100 / hundredths, _FILM_SIZE))
    # One palette for all, or flat colours would flicker.
    samples = Image.fromarray(np.concatenate([np.asarray(frame) for frame in frames[:: 1 + len(frames) // 12]]))
    palette = samples.quantize(252, Image.Quantize.FASTOCTREE)
    palette.putpalette([*(palette.getpalette() or ())[: 3 * 252], *_INK, *_HIT_INK])
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=others, duration=10 * hundredths, loop=0, optimize=False)
    return file.getvalue()


def _length(footage: Footage, options: TakeOptions) -> float:
    return min(footage.seconds, math.inf if options.end is None else options.end) - options.start


def _pictures(footage: Footage, options: TakeOptions, fps: float, size: tuple[int, int]) -> Iterator[Image.Image]:
    timeline = Timeline(footage.seconds, footage.world.dt, options.model_copy(update={"fps": fps}))
    stage, font = Stage(footage, timeline), ImageFont.load_default(14)
    camera = Camera(stage.focus, fps, size, footage.world.ground)
    states = [timeline.nearest(actor.states) for actor in footage.actors if actor.ragdoll]
    hits = [event for event in footage.events if event.type == "hit"]
    for frame, time in enumerate((timeline.times + timeline.start).tolist()):
        picture = camera.picture(stage.corners(frame), stage.colours, frame)
        pen = ImageDraw.Draw(picture)
        label = ", ".join(dict.fromkeys(STATES[each[frame]].replace("_", " ") for each in states))
        pen.text((8, 6), f"{time:.2f} s   {label}", _INK, font)
        for hit in hits:
            if -1e-9 <= time - hit.time < max(_HIT_SECONDS, 1 / fps) and (strength := math.hypot(*hit.impulse)):
                point = np.array(hit.point)
                tip, behind = camera.project(np.array([point, point - np.divide(hit.impulse, strength)]), frame)[:, :2]
                _draw_arrow(pen, tip, behind - tip)
        yield picture


def _draw_arrow(pen: ImageDraw.ImageDraw, tip: Array, backward: Array) -> None:
    back = backward / max(float(np.linalg.norm(backward)), 1e-9)
    side = np.array([back[1], -back[0]])
    outline = [(0, 0), (14, 8), (14, 2.5), (46, 2.5), (46, -2.5), (14, -2.5), (14, -8)]
    pen.polygon([tuple(tip + along * back + across * side) for along, across in outline], _HIT_INK)
