"""The demo's world: four mannequins, a swinging ram, a door, crates and a moving platform."""

import math
from typing import Any, NamedTuple

Fields = dict[str, Any]


class Performer(NamedTuple):
    """It plays its `acts` in turn, near `home`. While it walks or runs, it goes round `home` instead."""

    acts: tuple[str | None, ...]  # None is the rest pose.
    home: tuple[float, float]  # X and Z.
    leash: float  # From further off than this, it walks home.


RING = 2.6  # The radius of a walk, in metres.
CAST = {
    "sentry": Performer((None,), (-0.45, 0.3), 0.45),
    "walker": Performer(("walk",), (0.0, 0.0), 8.0),
    "dancer": Performer(("dance_b",), (-3.3, 2.9), 1.6),
    "acrobat": Performer(("backflip", "jump"), (3.4, 1.9), 1.9),
}
_ALONG_Z = [math.sqrt(0.5), 0, 0, math.sqrt(0.5)]


def about_y(angle: float) -> list[float]:
    return [0, math.sin(angle / 2), 0, math.cos(angle / 2)]


def yard_commands() -> list[Fields]:
    shuttle = [{"time": time, "position": [x, 0.1, -4.2]} for time, x in ((0, -2.5), (5, 2.5), (10, -2.5))]
    stack = [(0, 0.25), (0.54, 0.25), (1.08, 0.25), (0.27, 0.75), (0.81, 0.75), (0.54, 1.25)]
    return [
        *_actor("sentry", *CAST["sentry"].home, 0.0),
        *_actor("walker", -RING * math.cos(1.9), -RING * math.sin(1.9), -1.9),
        *_actor("dancer", -2.8, 2.7, 0.0),
        *_actor("acrobat", 3.4, 2.5, 0.0),
        *_ram(),
        *_door(),
        _thing("platform", [-2.5, 0.1, -4.2], [_box(1.6, 0.2, 1.2)], "animation", type="kinematic-position"),
        {"op": "set_clip", "node": "platform", "keys": shuttle, "interpolation": "cubic"},
        _thing("cargo", [-2.5, 0.45, -4.2], [_box(0.5, 0.5, 0.5)], mass=6),
        *(_thing(f"crate-{n}", [2.4 + x, y, -2.7], [_box(0.5, 0.5, 0.5)], mass=6) for n, (x, y) in enumerate(stack, 1)),
        *_lantern(),
    ]


def _box(x: float, y: float, z: float, at: tuple[float, float, float] = (0, 0, 0)) -> Fields:
    return {"shape": {"type": "box", "size": [x, y, z]}, "position": at, "friction": 0.8}


def _thing(name: str, position: list[float], colliders: list[Fields], owner: str = "physics", **body: Any) -> Fields:
    return {
        "op": "create_node",
        "id": name,
        "authority": owner,
        "transform": {"position": position},
        "pose_target": {} if owner == "blended" else None,
        "body": {"colliders": colliders, **body},
    }


def _actor(name: str, x: float, z: float, heading: float) -> list[Fields]:
    place = {"position": [x, 0, z], "rotation": about_y(heading)}
    play = {"clip": CAST[name].acts[0], "root_motion": "full"}
    ragdoll = {"auto_get_up": True, "reflexes": {"step": name != "sentry"}}  # It must keep its post before the ram.
    return [
        {"op": "create_actor", "id": name, "asset": "mannequin", **place, **play, "ragdoll": ragdoll},
        {"op": "set_authority", "node": name, "authority": "animation"},  # So that keyframes can steer it.
    ]


def _ram() -> list[Fields]:
    """A blended body: keyframes swing its target, a drive pulls it after that, and what it meets holds it back."""
    x, top, z, drop = -1.05, 2.9, 0.3, 1.65
    log = {"shape": {"type": "capsule", "radius": 0.17, "height": 1.2}, "position": [0, -drop, 0], "rotation": _ALONG_Z}
    rod = {"shape": {"type": "cylinder", "radius": 0.02, "height": drop}, "position": [0, -drop / 2, 0]}
    # Two swings that stagger, and between them one that floors.
    swings = [(0, -0.3), (1.4, -0.75), (2.2, 0.45), (3.3, -0.5), (5, -1.35), (5.75, 1.0), (7.2, -0.45), (8.5, -0.3)]
    swings += [(16, -0.3), (17.2, -0.75), (18, 0.45), (19.2, -0.4), (20, -0.3)]
    keys = [{"time": time, "rotation": [0, 0, math.sin(angle / 2), math.cos(angle / 2)]} for time, angle in swings]
    gantry = [_box(0.1, top + 0.15, 0.1, (0, top / 2 + 0.075, -1.3)), _box(0.1, 0.1, 1.4, (0, top + 0.1, -0.55))]
    ram = _thing("ram", [x, top, z], [log, rod], "blended", mass=90, drive={"frequency": 2.5}, can_sleep=False)
    ram["transform"]["rotation"] = keys[0]["rotation"]
    return [
        _thing("gantry", [x, 0, z], gantry, "manual", type="static"),
        ram,
        {"op": "create_joint", "id": "pivot", "type": "hinge", "a": "ram", "anchor": [x, top, z], "axis": [0, 0, 1]},
        {"op": "set_clip", "node": "ram", "keys": keys, "interpolation": "cubic"},
    ]


def _lantern() -> list[Fields]:
    """Its drive is so soft that it trails its target, which leaves room to see the blend between them."""
    keys = [{"time": time, "position": [x, 2.5, -1.5]} for time, x in ((0, 0.8), (3, 2.8), (6, 0.8))]
    globe = {"shape": {"type": "sphere", "radius": 0.18}}
    return [
        _thing("lantern", [0.8, 2.5, -1.5], [globe], "blended", mass=2, drive={"frequency": 0.6}, gravity_scale=0),
        {"op": "set_clip", "node": "lantern", "keys": keys, "interpolation": "cubic"},
    ]


def _door() -> list[Fields]:
    """It stands across the walker's ring, and closes by itself."""
    posts = [_box(0.1, 2.2, 0.1, (side * 0.72, 1.1, 0)) for side in (-1, 1)]
    hinge = {"anchor": [-RING - 0.62, 1, 0], "limits": [-1.9, 1.9], "motor": {"target": 0, "speed": 1, "max_force": 4}}
    return [
        _thing("doorway", [-RING, 0, 0], [*posts, _box(1.54, 0.1, 0.1, (0, 2.25, 0))], "manual", type="static"),
        _thing("door", [-RING, 1.1, 0], [_box(1.24, 2.1, 0.05) | {"friction": 0.1}], mass=8, angular_damping=1),
        {"op": "create_joint", "id": "hinge", "type": "hinge", "a": "door", **hinge},
    ]
