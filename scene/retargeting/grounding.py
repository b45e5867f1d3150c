"""Keeping on the floor what the source has on it, and nothing under it.

Each frame is solved from the source's own places in it, and eased only with its neighbours. So a loop stays a loop, and
no frame depends on the first.
"""

import numpy as np

from poseblend.scene.anatomy.roles import ARM, LEG, SIDES
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.footing import Footing
from poseblend.scene.retargeting.holding import turns_to_clear
from poseblend.scene.retargeting.physique import Physique
from poseblend.scene.retargeting.rig import Motion
from poseblend.scene.retargeting.rotations import FORWARD, UP, applied, arcs, dots, eased, lengths, smoothsteps, unit

# Heights, in lengths of the source's leg.
_ON_FLOOR = 0.04  # A sole that is lower is drawn down onto the floor, since captures hover.
_GET_UP_HOVER = 0.06  # What a get-up has lower is on the floor. Its toes, which bear it, are not in the capture.
_STEPPING, _LYING, _REACHING = 0.15, 0.25, 0.25  # Under these a foot, the trunk and a hand begin to count as down,
_RESTING = 0.06  # and under this they fully do.
_SWINGING = 0.35  # A foot that is higher is not placed at all.

# Seconds: the deviations of the bell curves that smooth what is done to each.
_FOOT_EASE, _HAND_EASE, _ARM_EASE, _HIPS_EASE = 0.025, 0.07, 0.045, 0.08
_DEEPEST = 0.006  # In heights. The whole body rises off any part that is still further under the floor.
_BENT, _STRAIGHTEST = 0.9, 0.9995  # Of a limb's length.
_SWING_ROUNDS, _MOST_SWING = 6, 0.3  # Radians in each.
_CLEARING_ROUNDS = 4
_ESCAPE_RISE = 0.7  # Up, for each part outward.
_LEVEL = np.array([1.0, 0.0, 1.0])


class Grounding:
    """`motion` is the target's, with the source's rotations and its travel scaled. `settle` changes it."""

    def __init__(
        self,
        source: Physique,
        given: Motion,
        footing: Footing,
        target: Physique,
        motion: Motion,
        dt: float,
        is_get_up: bool,
    ) -> None:
        self._dt, self._footing, floor = dt, footing, footing.floor
        self._source, self._given, self._floor, self._target, self._motion = source, given, floor, target, motion
        self._is_get_up = is_get_up
        self._hover = _GET_UP_HOVER * source.leg if is_get_up else 0.0
        self._scale = target.leg / source.leg

    def settle(self) -> None:
        source, target, motion = self._source, self._target, self._motion
        if not (source.has_feet and target.has_feet):
            rise = self._scale * self._height(source.rig.bones) - target.lowest(motion, target.rig.bones)
            self._lift(self._eased(rise, _HIPS_EASE) if self._is_get_up else rise)
            self._clear(-target.lowest(motion, target.rig.bones) * self._is_get_up)
            return
        ankles = {side: self._ankle(side) for side in SIDES}
        self._stand(ankles)
        self._lie()
        for side in SIDES:
            hips, chest = (self._outward(side, bone) for bone in (target.rig.hips, target.map.chest))
            self._reach(target.parts(side, *LEG), self._let_go(side, ankles[side]), FORWARD, hips, _FOOT_EASE)
            if len(source.parts(side, *ARM)) == len(target.parts(side, *ARM)) == len(ARM):
                self._reach(target.parts(side, *ARM), self._wrist(side), -FORWARD, chest, _ARM_EASE)
            else:
                self._swing_up(target.parts(side, *ARM) + target.fingers(side), chest * _LEVEL)
        motion.place_bones()
        depth = np.maximum(-target.lowest(motion, target.rig.bones) - _DEEPEST * target.figure.height, 0.0)
        self._clear(depth, _HIPS_EASE if self._is_get_up else _FOOT_EASE)

    def _height(self, bones: list[int]) -> Array:
        """Of some of the source's bones over its floor."""
        height = np.maximum(self._source.lowest(self._given, bones) - self._floor - self._hover, 0.0)
        return np.asarray(height * smoothsteps(height / (_ON_FLOOR * self._source.leg)))

    def _is_down(self, bones: list[int], from_height: float, ease: float = _FOOT_EASE) -> Array:
        down = smoothsteps((from_height - self._height(bones) / self._source.leg) / (from_height - _RESTING))
        return self._eased(down, ease).clip(0.0, 1.0)

    def _eased(self, values: Array, seconds: float) -> Array:
        return eased(values, seconds, self._dt)

    def _clear(self, depth: Array, seconds: float = _HIPS_EASE) -> None:
        """Lift the body by at least some depths, and smoothly, or it would bounce off what dips."""
        rise = depth = np.maximum(depth, 0.0)
        for _ in range(_CLEARING_ROUNDS if depth.any() else 0):
            rise = np.maximum(self._eased(rise, seconds), depth)
        self._lift(rise)

    def _lift(self, by: Array) -> None:
        shift = by * UP
        self._motion.places = {bone: place + shift for bone, place in self._motion.places.items()}

    def _ankle(self, side: str) -> Array:
        """The source's ankle, scaled. What differs between the two turns with the foot, so it makes no slide."""
        source, target, motion, scale = self._source, self._target, self._motion, self._scale
        given, own = source.parts(side, "foot", "toes"), target.parts(side, "foot", "toes")
        turn, (theirs, ours) = motion.turns[own[0]], (source.soles[side], target.soles[side])
        leftward = turn[:, :, 0] * _LEVEL
        pivot = np.where(turn[:, 1, 2:] < 0, ours.ball - scale * theirs.ball, ours.heel - scale * theirs.heel)
        roll = pivot[:, 2:] * np.cross(leftward, UP) - applied(turn, pivot)
        across = self._footing.leftward(side, turn)
        on_heel, on_ball = self._footing.pivots[side]
        spot = on_heel * (ours.heel - scale * theirs.heel) + on_ball * (ours.ball - scale * theirs.ball)
        roll += spot[2] * np.cross(across - leftward, UP)
        wider = (_width(target, "upper_leg") - scale * _width(source, "upper_leg")) / (2 if side == "left" else -2)
        sole = target.lowest(motion, own) - motion.places[own[0]][:, 1:2]
        place = scale * self._given.places[given[0]] + wider * across + roll
        height = self._height(given)
        if not source.figure.skeleton.flesh:  # Bare bones do not show what a leg that lies is resting on.
            hip = self._given.places[source.bones[f"{side}_upper_leg"]]
            is_lying = (1 - _is_over(hip - self._given.places[given[0]])) * self._is_down(_thighs(source), _LYING)
            height = height * (1 - is_lying * (1 - smoothsteps(height / (_STEPPING * source.leg))))
        return np.asarray(place * _LEVEL + (scale * height - sole) * UP)

    def _let_go(self, side: str, ankle: Array) -> Array:
        """A foot that is well up in the air goes where its leg points, if that is clear of the floor."""
        bones = self._target.parts(side, "foot", "toes")
        now, down = self._motion.places[bones[0]], self._is_down(self._source.parts(side, "foot", "toes"), _SWINGING)
        goal = now + down * (ankle - now)
        goal[:, 1:2] = np.maximum(goal[:, 1:2], now[:, 1:2] - self._target.lowest(self._motion, bones))
        return self._stretch_out(side, goal)

    def _stretch_out(self, side: str, goal: Array) -> Array:
        """A leg that lies along the floor slides on it, rather than lift its foot or, if it is straight, buckle."""
        hip, _, ankle = (self._motion.places[bone] for bone in self._target.parts(side, *LEG))
        way, copied, leg = goal - hip, lengths(ankle - hip), self._target.leg
        reach = np.minimum(lengths(way), np.maximum(_STRAIGHTEST * leg, copied))
        reach += smoothsteps((copied / leg - _BENT) / (1 - _BENT)) * (copied - reach)
        room = np.sqrt(np.maximum(reach**2 - way[:, 1:2] ** 2, 0.0))
        return np.asarray(goal + (1 - _is_over(-way)) * (room - lengths(way * _LEVEL)) * unit(way * _LEVEL))

    def _stand(self, ankles: dict[str, Array]) -> None:
        """Raise or lower the hips, so that the legs that bear them need to change least, and can reach."""
        legs = {side: self._target.parts(side, *LEG) for side in SIDES}
        down = np.array([self._is_down(self._source.parts(side, "foot", "toes"), _STEPPING) for side in SIDES])
        gaps = np.array([(ankles[side] - self._motion.places[legs[side][-1]])[:, 1:2] for side in SIDES])
        self._lift(self._eased(((down + 1e-3) * gaps).sum(axis=0) / (down + 1e-3).sum(axis=0), _HIPS_EASE))
        ways = np.array([self._motion.places[legs[side][0]] - ankles[side] for side in SIDES])
        highest = np.sqrt(np.maximum((_STRAIGHTEST * self._target.leg) ** 2 - dots(ways, ways * _LEVEL), 0.0))
        is_over = _is_over(ways)
        self._lift(-self._eased((down * is_over * np.maximum(ways[..., 1:2] - highest, 0.0)).max(axis=0), _FOOT_EASE))

    def _lie(self) -> None:
        """Where the source's trunk or knees are on the floor, so are the target's, however thick they are."""
        given, own = (each.trunk + _thighs(each) for each in (self._source, self._target))
        lowest = self._target.lowest(self._motion, own)
        rise = np.maximum(self._is_down(given, _LYING) * (self._scale * self._height(given) - lowest), -lowest)
        self._lift(self._eased(rise, _HIPS_EASE))
        if (head := self._target.bones.get("head")) is not None:
            self._swing_up([head], 0.0)
            self._clear(-self._target.lowest(self._motion, [head]))

    def _outward(self, side: str, bone: int) -> Array:
        return self._motion.turns[bone][:, :, 0] * (1.0 if side == "left" else -1.0)

    def _swing_up(self, bones: list[int], aside: Array | float) -> None:
        """Turn a cartoon's big head, or an arm with no hand to place, up out of the floor about its first joint."""
        motion, outline = self._motion, self._target.outline(bones[min(1, len(bones) - 1)])
        last, middle = bones[min(1, len(bones) - 1)], (outline.min(axis=0) + outline.max(axis=0)) / 2
        for _ in range(_SWING_ROUNDS):
            depth = np.maximum(-self._target.lowest(motion, bones), 0.0)
            if not depth.any():
                return
            way = motion.places[last] - motion.places[bones[0]] + motion.turns[last] @ middle
            turn = arcs(way, way + 0.7 * np.minimum(depth, _MOST_SWING * lengths(way)) * (UP + aside))
            for bone in bones:
                motion.turns[bone] = turn @ motion.turns[bone]
            motion.place_bones(bones[1:])

    def _wrist(self, side: str) -> Array:
        source, target, motion, scale = self._source, self._target, self._motion, self._scale
        (shoulder, elbow, hand), given = target.parts(side, *ARM), source.parts(side, "hand") + source.fingers(side)
        now, down = motion.places[hand], self._is_down(given, _REACHING, _HAND_EASE)
        if not source.fingers(side):
            self._lay_flat(side, down)
        if is_holding := self._is_get_up and hand in target.held:
            lowest = target.lowest(motion, [hand, *target.fingers(side)])
            heights = now[:, 1:2] + np.maximum(down * (scale * self._height(given) - lowest), -lowest)
            self._turn_hand(side, turns_to_clear(target.held[hand], motion.turns[hand], heights, self._dt))
        palm = target.lowest(motion, [hand, *target.fingers(side)]) - now[:, 1:2]
        if is_holding:  # It leans on what it cannot turn out of the way.
            palm = np.minimum(palm, (motion.turns[hand][:, 1] @ target.held[hand].T).min(axis=1, keepdims=True))
        wider = (_width(target, "upper_arm") - scale * _width(source, "upper_arm")) / (2 if side == "left" else -2)
        place = (scale * self._given.places[given[0]] + wider * motion.turns[target.map.chest][:, :, 0]) * _LEVEL
        goal = now + down * (place + (scale * self._height(given) - palm) * UP - now)
        goal[:, 1:2] = np.maximum(goal[:, 1:2], -palm)
        # An arm that is too short comes in, and so stays on the floor.
        way, length = (
            goal - motion.places[shoulder],
            sum(map(target.figure.skeleton.gap, (shoulder, hand), [elbow] * 2)),
        )
        room = np.sqrt(np.maximum(length**2 - way[:, 1:2] ** 2, 0.0))
        return np.asarray(goal - unit(way * _LEVEL) * np.maximum(lengths(way * _LEVEL) - room, 0.0))

    def _lay_flat(self, side: str, down: Array) -> None:
        """Bend a hand back that would else stand on its fingertips, as one does whose source is a mere ball."""
        motion, (hand,) = self._motion, self._target.parts(side, "hand")
        way, back = self._outward(side, hand), motion.turns[hand][:, :, 1]
        dip = np.maximum(-way[:, 1:2], 0.0)
        bend = down * smoothsteps(4 * dip) * (unit((way + dip * back) * _LEVEL) - way)
        self._turn_hand(side, arcs(way, way + self._eased(bend, _HAND_EASE)))

    def _turn_hand(self, side: str, turn: Array) -> None:
        for bone in self._target.parts(side, "hand") + self._target.fingers(side):
            self._motion.turns[bone] = turn @ self._motion.turns[bone]
        self._motion.place_bones(self._target.fingers(side))

    def _reach(self, bones: list[int], goal: Array, points_to: Array, aside: Array, ease: float) -> None:
        """Two-bone IK. `points_to` is where the middle joint points in the T-pose. The last bone keeps its rotation."""
        motion, (upper, lower, _) = self._motion, bones
        root, middle, end = (motion.places[bone] for bone in bones)
        first, second, way = lengths(middle - root), lengths(end - middle), unit(goal - root)
        longest = np.maximum(_STRAIGHTEST * (first + second), lengths(end - root))
        reach = np.clip(lengths(goal - root), np.abs(first - second) + 1e-9, longest)
        along = (reach**2 + first**2 - second**2) / (2 * reach)
        radius, centre = np.sqrt(np.maximum(first**2 - along**2, 0.0)), root + along * way
        carried = arcs(end - root, way)
        outward = applied(carried, unit(middle - root) - unit(end - middle) + 0.2 * motion.turns[upper] @ points_to)
        outward = unit(outward - way * dots(outward, way))
        # A knee or an elbow that would be in the floor swings up by the outside, so it never has to choose a side.
        escape = aside * _LEVEL + _ESCAPE_RISE * UP
        escape -= way * dots(escape, way)
        for _ in range(_SWING_ROUNDS):
            depth = np.maximum(self._target.thickness(lower) - (centre + radius * outward)[:, 1:2], 0.0)
            outward = unit(outward + escape * np.minimum(2 * depth / (first + second), _MOST_SWING))
        # A limb that is nearly straight or folded moves far for a slight change of its goal, which would be a snap.
        joint = root + first * unit(middle + self._eased(centre + radius * outward - middle, ease) - root)
        goal = end + self._eased(root + reach * way - end, ease)
        for bone, old, new in ((upper, middle - root, joint - root), (lower, end - middle, goal - joint)):
            motion.turns[bone] = arcs(old, new) @ motion.turns[bone]


def _is_over(ways: Array) -> Array:
    """From 0 for a leg that lies to 1 for one that stands, given the ways from ankles to hips."""
    return smoothsteps(2 * unit(ways)[..., 1:2] - 0.5)


def _thighs(physique: Physique) -> list[int]:
    return [physique.bones[f"{side}_upper_leg"] for side in SIDES]


def _width(physique: Physique, part: str) -> float:
    return physique.figure.skeleton.gap(*(physique.bones[f"{side}_{part}"] for side in SIDES))
