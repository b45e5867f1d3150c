"""Sends the demo's people along their paths, with the commands that any client has.

It remembers nothing: the next order follows from where a person is and from its last order, which are both in the
world. So a rewind or a restart cannot confuse it, and without it everyone stops at the next corner.
"""

import itertools
import math

from poseblend.service.demo.level import CAST, LIFT_DOOR, LIFT_DOWN, Fields, Performer, Point

Leg = tuple[Point, Point]

# Metres.
_NEAR_CORNER = 0.55  # It is sent on before it brakes.
_NEAR_POST = 0.2
_OFF_COURSE = 0.8
_SAME_FLOOR = 0.3
_LIFT_IS_LEVEL = 0.08


def direct(actor: Fields, lift_height: float) -> list[Fields]:
    """The commands for a performer, as it was just read."""
    performer, order, place = CAST[actor["id"]], actor["order"], tuple(actor["position"])
    # Its pace marks an order as the director's. Once anyone else has steered it, it is theirs.
    if order is None or order["speed"] != performer.pace or actor["state"] != "animated":
        return []
    legs = [leg for path in performer.paths for leg in itertools.pairwise(path)]
    goal = order["to"] and tuple(order["to"])
    on_course = [leg for leg in legs if leg[1] == goal and _distance(place, leg) < _OFF_COURSE]
    leg = min(on_course or legs, key=lambda leg: _distance(place, leg))
    wanted = leg[1]
    onward = next((end for start, end in legs if start == wanted), None)
    if onward is None:
        return _to_post(actor, performer, wanted)
    if _may_go_on(place, leg, lift_height):
        wanted = onward
    if wanted == goal or (goal is None and math.dist(place[::2], wanted[::2]) < _NEAR_POST):
        return []
    return [{"op": "move", "actor": actor["id"], "to": wanted, "speed": performer.pace}]


def _may_go_on(place: Point, leg: Leg, lift_height: float) -> bool:
    start, end = leg
    if end == LIFT_DOOR and lift_height > LIFT_DOWN + _LIFT_IS_LEVEL:
        return False
    is_riding = start[::2] == end[::2]
    rise = abs(place[1] - end[1])
    return math.dist(place[::2], end[::2]) < _NEAR_CORNER and rise < (_LIFT_IS_LEVEL if is_riding else _SAME_FLOOR)


def _to_post(actor: Fields, performer: Performer, post: Point) -> list[Fields]:
    order, away = actor["order"], math.dist(actor["position"][::2], post[::2])
    face = performer.heading if away < _NEAR_CORNER else None
    if order["face"] == face and (order["to"] == list(post) or away < _NEAR_POST):
        return []
    return [{"op": "move", "actor": actor["id"], "to": post, "speed": performer.pace, "face": face}]


def _distance(place: Point, leg: Leg) -> float:
    """To the nearest point of a leg. One on another floor is further than any on this one."""
    start, end = leg
    way = [b - a for a, b in zip(start, end, strict=True)]
    along = sum((at - a) * part for at, a, part in zip(place, start, way, strict=True)) / math.dist(start, end) ** 2
    nearest = [a + min(max(along, 0.0), 1.0) * part for a, part in zip(start, way, strict=True)]
    return math.dist(place, nearest) + (1e6 if abs(place[1] - nearest[1]) > _SAME_FLOOR else 0.0)
