"""Keeps the demo's characters in view, with the commands that any client has.

A clip goes where it was recorded going. To steer one, its actor's node is turned about the character's hips.
Places on the floor are complex numbers, z + ix, so that multiplying by exp(iθ) turns by θ about Y.
"""

import cmath
import math

from poseblend.service.demo.yard import CAST, RING, Fields, about_y

_PACES = {"walk": 1.06, "run": 3.85}  # Metres a second.
_PLAN_SECONDS = 0.5
_SHARPEST_TURN = 2.2  # Radians a second.
_FASTEST_DRIFT = 0.1  # Metres a second, which does not show on feet that are moving anyway.
_NEAR_HOME = 0.3
_CROSSFADE = 0.35


class Director:
    def __init__(self, dt: float, durations: dict[str, float]) -> None:
        self._dt, self._durations = dt, durations
        self._interrupted: dict[str, str | None] = {}  # What those who are walking home were playing.

    def direct(self, actor: Fields, node: Fields) -> list[Fields]:
        """The commands for a performer, given it and its node as they were just read."""
        name, clip, performer = actor["id"], actor["clip"], CAST[actor["id"]]
        if actor["state"] in ("fallen", "getting_up") or node["authority"] != "animation":
            return []
        hips = next(bone for bone in actor["bones"] if bone["role"] == "hips")
        place, home = _on_floor(hips["position"]), complex(*performer.home[::-1])
        away = abs(place - home)
        if clip != "walk":
            self._interrupted.pop(name, None)  # Someone has chosen another clip, or rewound the world.

        if name in self._interrupted and away < _NEAR_HOME:
            return [_play(name, self._interrupted.pop(name))]
        if clip in _PACES:
            pace, heading = _PACES[clip] * actor["playback"]["speed"], cmath.exp(1j * _yaw(hips["rotation"]))
            ahead = home + RING * cmath.exp(1j * (cmath.phase(place - home) + 0.4 + 0.1 * pace))
            to_goal = (home if name in self._interrupted else ahead) - place
            bearing = cmath.phase(to_goal / heading)
            # The arc that passes through the goal, or for a goal behind it the sharpest that it can take.
            turn = 2 * pace * math.sin(max(min(bearing, math.pi / 2), -math.pi / 2)) / max(abs(to_goal), 0.1)
            turn = 3 * bearing if name in self._interrupted else turn
            return [self._steer(node, place, pace * heading, max(min(turn, _SHARPEST_TURN), -_SHARPEST_TURN), 0)]
        if away > (performer.leash if clip in performer.acts else 4.0) and actor["state"] == "animated":
            self._interrupted[name] = clip
            return [_play(name, "walk")]
        if clip is None:
            return []
        if len(performer.acts) > 1 and clip in performer.acts and actor["time"] > self._durations[clip] - _CROSSFADE:
            return [_play(name, performer.acts[(performer.acts.index(clip) + 1) % len(performer.acts)])]
        return [self._steer(node, place, 0, 0.0, (home - place) * min(0.3, _FASTEST_DRIFT / max(away, 1e-9)))]

    def _steer(self, node: Fields, hips: complex, velocity: complex, turn: float, drift: complex) -> Fields:
        """Keyframes that end by themselves, so that nothing runs away if no more come."""
        origin, yaw = _on_floor(node["transform"]["position"]), _yaw(node["transform"]["rotation"])
        # Between two keys the node cuts the corner of its arc. This keeps that to a few millimetres.
        seconds = min(math.sqrt(0.025 / max(abs(origin - hips) * turn**2, 1e-9)), _PLAN_SECONDS)
        interval = max(int(seconds / self._dt), 1) * self._dt
        keys = []
        for number in range(math.ceil(_PLAN_SECONDS / interval) + 1):
            time = number * interval
            turned, halfway = cmath.exp(1j * turn * time), cmath.exp(0.5j * turn * time)
            place = hips + time * (velocity * halfway + drift) + (origin - hips - time * velocity) * turned
            keys.append({"time": time, "position": [place.imag, 0, place.real], "rotation": about_y(yaw + turn * time)})
        return {"op": "set_clip", "node": node["id"], "keys": keys, "loop": False}


def _play(name: str, clip: str | None) -> Fields:
    return {"op": "play", "actor": name, "clip": clip, "fade": _CROSSFADE, "root_motion": "full"}


def _on_floor(position: list[float]) -> complex:
    return complex(position[2], position[0])


def _yaw(rotation: list[float]) -> float:
    """The heading of the +Z axis."""
    x, y, z, w = rotation
    return math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
