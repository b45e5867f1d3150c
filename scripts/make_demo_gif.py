"""Films the viewer for the README: a stagger with steps, a protected fall and a get-up.

    .venv/bin/python -m scripts.make_demo_gif [OUT.gif]

It needs what the browser tests need. The world is stepped by hand, so the film is smooth on any machine.
"""

import io
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from tests.support.browser import Viewer, chromium
from tests.support.server import Server, World

SIZE = (720, 340)
STEPS_PER_FRAME = 3  # 20 frames a second.
MOST_BYTES = 2_000_000
THROWS = {4: 11.0, 46: 30.0}  # At which frame, a ball of how many kilograms.
LIES_FOR, STANDS_FOR, MOST_FRAMES = 32, 16, 400
_ONLY_THE_VIEW = """body { display: block } main { height: 100vh }
header, aside, footer, #tools, #hint, #see-all, .solver { display: none }"""


def throw(world: World, name: str, mass: float) -> None:
    """From ahead of it, at its chest."""
    chest = next(bone for bone in world("GET", "/actors/hero")["bones"] if bone["role"] == "chest")["position"]
    seconds, speed = 0.4, 11.0
    start = np.add(chest, [speed * seconds, 0.1, 0.03])
    collider = {"shape": {"type": "sphere", "radius": 0.065 * mass ** (1 / 3)}, "restitution": 0.4}
    body = {"mass": mass, "colliders": [collider], "linear_velocity": [-speed, 4.9 * seconds, 0], "angular_damping": 2}
    world(
        "POST", "/nodes", {"id": name, "authority": "physics", "transform": {"position": start.tolist()}, "body": body}
    )


def film(world: World, viewer: Viewer) -> Iterator[Image.Image]:
    happened: dict[str, int] = {}
    for frame in range(MOST_FRAMES):
        if frame in THROWS:
            throw(world, f"ball-{frame}", THROWS[frame])
        if frame == happened.get("fell", MOST_FRAMES) + LIES_FOR:
            world("POST", "/actors/hero/get-up")
        stepped: dict[str, Any] = world.step(STEPS_PER_FRAME)
        happened = {event["type"]: frame for event in stepped["events"]} | happened
        yield Image.open(io.BytesIO(viewer.drawn(stepped["step"]).page.screenshot())).convert("RGB")
        if frame == happened.get("got_up", MOST_FRAMES) + STANDS_FOR:
            return
    raise SystemExit(f"The mannequin did not fall and get up. There was only: {', '.join(happened)}.")


def write_gif(frames: list[Image.Image], path: Path) -> None:
    """One palette and no dithering keep what stands still the same, so each frame stores only what moved."""
    samples = Image.fromarray(np.concatenate([np.asarray(frame) for frame in frames[::8]]))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    first, *others = (_nearest(np.asarray(frame), colours) for frame in frames)
    first.save(path, save_all=True, append_images=others, duration=1000 * STEPS_PER_FRAME // 60, loop=0, optimize=True)


def _nearest(pixels: Any, colours: Any) -> Image.Image:
    """Pillow's own lookup is coarse enough to put bands in the floor."""
    found, places = np.unique(pixels.astype(int) @ [65536, 256, 1], return_inverse=True)
    chosen = KDTree(colours).query(found[:, None] >> [16, 8, 0] & 255)[1]
    image = Image.fromarray(chosen[places].reshape(pixels.shape[:2]).astype(np.uint8))
    image.putpalette(colours.astype(np.uint8).tobytes())
    return image


def main(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, chromium() as browser:
        world = server.world(ground=True)
        facing_x = {"position": [1.4, 0, 0], "rotation": [0, 0.5**0.5, 0, 0.5**0.5]}
        world("POST", "/actors", {"id": "hero", "asset": "mannequin", "clip": "idle", "ragdoll": {}, **facing_x})
        viewer = Viewer(browser, *SIZE)
        viewer.open(server, world.id).page.add_style_tag(content=_ONLY_THE_VIEW)
        viewer.look_at([-0.4, 0.8, 0], 4.3, [0.2, 0.22, 1])
        write_gif(list(film(world, viewer)), path)
    if (size := path.stat().st_size) >= MOST_BYTES:
        raise SystemExit(f"{path} has {size:,} bytes, which is too many for a README. Lower SIZE.")
    print(f"{path}: {size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/demo.gif"))
