"""The demo's world: a deck with stairs, a ramp and a lift, four people, a swinging ram, crates and a lantern."""

import math
from typing import Any, NamedTuple

Fields = dict[str, Any]
Point = tuple[float, float, float]

_RISER, _TREAD, _RISERS = 0.17, 0.28, 8
DECK = _RISERS * _RISER  # The height of its top.
LIFT_DOWN = 0.06  # And of the lift's, at the bottom of its travel.
_FRONT, _MIDDLE, _DEPTH = -2.0, -2.9, 1.8  # Of the deck, along Z.
_LIFT_X, _STAIRS_X, _RAMP_TOP_X, _RAMP_FOOT_X = -3.5, -1.2, 0.2, 3.4

_STAIRS_TOP, _STAIRS_FOOT = (_STAIRS_X, DECK, -2.7), (_STAIRS_X, 0.0, 0.8)
_RAMP_FOOT, _RAMP_CORNER = (4.1, 0.0, _MIDDLE), (4.1, 0.0, -1.2)
LIFT_DOOR, _POST = (_LIFT_X, 0.0, -1.3), (2.4, 0.0, 1.5)
_BY_THE_STAIRS, _BY_THE_DECK = (0.1, 0.0, 0.6), (0.6, 0.0, -1.2)
_DOWNSTAIRS = (_STAIRS_TOP, (_STAIRS_X, DECK, _FRONT), (_STAIRS_X, 0.0, _FRONT + _RISERS * _TREAD), _STAIRS_FOOT)
_UP_THE_RAMP = (_RAMP_FOOT, (_RAMP_FOOT_X, 0.0, _MIDDLE), (_RAMP_TOP_X, DECK, _MIDDLE), _STAIRS_TOP)
_UP_THE_LIFT = (LIFT_DOOR, (_LIFT_X, LIFT_DOWN, _MIDDLE), (_LIFT_X, DECK, _MIDDLE), _STAIRS_TOP)
# These are only for one that has been knocked off its way.
_BEHIND = (0.0, 0.0, -4.6)
_ROUND_THE_RIGHT = (_BEHIND, (4.2, 0.0, -4.6), _RAMP_FOOT, _RAMP_CORNER)
_ROUND_THE_LEFT = (_BEHIND, (-4.9, 0.0, -4.6), (-4.9, 0.0, -1.2), (-3.2, 0.0, 0.8), _STAIRS_FOOT)


class Performer(NamedTuple):
    """It follows its `paths`, each of which leads into the first that goes on from its end."""

    start: Point
    heading: float
    pace: float  # m/s.
    paths: tuple[tuple[Point, ...], ...]


CAST = {
    "walker": Performer(
        ((_RAMP_TOP_X + _RAMP_FOOT_X) / 2, DECK / 2, _MIDDLE),
        -math.pi / 2,
        1.3,
        (
            _UP_THE_RAMP,
            _DOWNSTAIRS,
            (_STAIRS_FOOT, _BY_THE_STAIRS, _BY_THE_DECK, _RAMP_CORNER, _RAMP_FOOT),
            _UP_THE_LIFT[2:],
            _ROUND_THE_RIGHT[:3],
            _ROUND_THE_LEFT,
        ),
    ),
    "rider": Performer(
        LIFT_DOOR,
        math.pi,
        1.2,
        (
            _UP_THE_LIFT,
            _DOWNSTAIRS,
            (_STAIRS_FOOT, (_LIFT_X, 0.0, 0.7), LIFT_DOOR),
            _UP_THE_RAMP[2:],
            (*_ROUND_THE_RIGHT, _BY_THE_DECK, _BY_THE_STAIRS, _STAIRS_FOOT),
            (*_ROUND_THE_LEFT[:3], LIFT_DOOR),
        ),
    ),
    "sentry": Performer(
        _POST,
        0.0,
        1.1,
        (
            (*_DOWNSTAIRS, _POST),
            (_BY_THE_DECK, _POST),
            _UP_THE_LIFT[2:],
            _UP_THE_RAMP[2:],
            (*_ROUND_THE_RIGHT, (1.6, 0.0, -1.2), _POST),
            _ROUND_THE_LEFT,
        ),
    ),
}
_HERO = (0.4, 0.0, 2.8)  # Nobody steers this one but the user.
_ALONG_X = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]


def level_commands() -> list[Fields]:
    stack = [(0, 0.25), (0.54, 0.25), (0.27, 0.75)]
    return [
        _person("hero", _HERO, 0.0),
        *(_person(name, each.start, each.heading) for name, each in CAST.items()),
        *({"op": "move", "actor": name, "to": each.start, "speed": each.pace} for name, each in CAST.items()),
        *_deck(),
        *_lift(),
        *_ram(),
        *(_thing(f"crate-{n}", (x - 2.7, y, 2.3), [_box(0.5, 0.5, 0.5)], mass=6) for n, (x, y) in enumerate(stack, 1)),
        *_lantern(),
    ]


def _box(x: float, y: float, z: float, at: Point = (0, 0, 0)) -> Fields:
    return {"shape": {"type": "box", "size": [x, y, z]}, "position": at, "friction": 0.8}


def _thing(name: str, position: Point, colliders: list[Fields], owner: str = "physics", **body: Any) -> Fields:
    return {
        "op": "create_node",
        "id": name,
        "authority": owner,
        "transform": {"position": position},
        "pose_target": {} if owner == "blended" else None,
        "body": {"colliders": colliders, **body},
    }


def _person(name: str, position: Point, heading: float) -> Fields:
    place = {"position": position, "rotation": [0, math.sin(heading / 2), 0, math.cos(heading / 2)]}
    parts = {"controller": {}, "ragdoll": {"auto_get_up": True}}
    return {"op": "create_actor", "id": name, "asset": "mannequin", **place, **parts}


def _deck() -> list[Fields]:
    left, run = _LIFT_X + 0.8, _RAMP_FOOT_X - _RAMP_TOP_X
    heights = [DECK - (n + 1) * _RISER for n in range(_RISERS - 1)]
    stairs = [_box(1.6, top, _TREAD, (0, top / 2, (n + 0.5) * _TREAD)) for n, top in enumerate(heights)]
    wedge = [(x, y, z) for x, y in ((0, 0), (0, DECK), (run, 0)) for z in (-_DEPTH / 2, _DEPTH / 2)]
    pieces: dict[str, tuple[Point, list[Fields]]] = {
        "deck": (((left + _RAMP_TOP_X) / 2, DECK / 2, _MIDDLE), [_box(_RAMP_TOP_X - left, DECK, _DEPTH)]),
        "stairs": ((_STAIRS_X, 0, _FRONT), stairs),
        "ramp": ((_RAMP_TOP_X, 0, _MIDDLE), [{"shape": {"type": "convex_hull", "points": wedge}, "friction": 0.8}]),
    }
    return [_thing(name, *piece, "manual", type="static") for name, piece in pieces.items()]


def _lift() -> list[Fields]:
    """A piston that sinks into the ground, so that nobody can get under it."""
    stops = (0, LIFT_DOWN), (3, LIFT_DOWN), (5.5, DECK), (8, DECK), (10.5, LIFT_DOWN)
    keys = [{"time": time, "position": [_LIFT_X, top, _MIDDLE]} for time, top in stops]
    piston = [_box(1.56, DECK, _DEPTH, (0, -DECK / 2, 0))]
    return [
        _thing("lift", (_LIFT_X, LIFT_DOWN, _MIDDLE), piston, "animation", type="kinematic-position"),
        {"op": "set_clip", "node": "lift", "keys": keys},
    ]


def _ram() -> list[Fields]:
    """A blended body: keyframes swing its target, a drive pulls it after that, and what it meets holds it back."""
    x, top, z, drop = _POST[0] + 0.75, 2.7, _POST[2], 1.45
    log = {"shape": {"type": "capsule", "radius": 0.17, "height": 1.2}, "position": [0, -drop, 0], "rotation": _ALONG_X}
    rod = {"shape": {"type": "cylinder", "radius": 0.02, "height": drop}, "position": [0, -drop / 2, 0]}
    # A swing that staggers, and one that floors.
    swings = [(0, 0.3), (1.6, 0.7), (2.4, -0.25), (3.4, 0.4), (4.5, 0.3), (8, 0.3), (9.7, 1.1), (10.4, -0.55)]
    swings += [(11.8, 0.45), (13, 0.3), (24, 0.3)]
    keys = [{"time": time, "rotation": [0, 0, math.sin(angle / 2), math.cos(angle / 2)]} for time, angle in swings]
    gantry = [_box(0.1, top + 0.15, 0.1, (0, top / 2 + 0.075, -0.9)), _box(0.1, 0.1, 1.0, (0, top + 0.1, -0.35))]
    ram = _thing("ram", (x, top, z), [log, rod], "blended", mass=90, drive={"frequency": 2.5}, can_sleep=False)
    ram["transform"]["rotation"] = keys[0]["rotation"]
    return [
        _thing("gantry", (x, 0, z), gantry, "manual", type="static"),
        ram,
        {"op": "create_joint", "id": "pivot", "type": "hinge", "a": "ram", "anchor": [x, top, z], "axis": [0, 0, 1]},
        {"op": "set_clip", "node": "ram", "keys": keys, "interpolation": "cubic"},
    ]


def _lantern() -> list[Fields]:
    """Its drive is so soft that it trails its target, which leaves room to see the blend between them."""
    keys = [{"time": time, "position": [x, 2.5, -0.2]} for time, x in ((0, 1.2), (3, 2.6), (6, 1.2))]
    globe = {"shape": {"type": "sphere", "radius": 0.18}}
    return [
        _thing("lantern", (1.2, 2.5, -0.2), [globe], "blended", mass=2, drive={"frequency": 0.6}, gravity_scale=0),
        {"op": "set_clip", "node": "lantern", "keys": keys, "interpolation": "cubic"},
    ]
