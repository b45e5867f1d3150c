"""A get-up for a skeleton that is no humanoid, made from its own standing pose.

It lies on its belly, gathers its legs, and then pushes up, the front end first, on feet that stay where they are.
"""

import math
from typing import NamedTuple

import numpy as np

from poseblend.scene.anatomy.figure import Figure, figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip
from poseblend.scene.assets.derived import on_one_thread
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.physique import Capsules
from poseblend.scene.retargeting.retarget import clip_of
from poseblend.scene.retargeting.rig import Motion, Rig
from poseblend.scene.retargeting.rotations import (
    FORWARD,
    LEFT,
    UP,
    about_up,
    applied,
    arcs,
    dots,
    inverted,
    lengths,
    smoothsteps,
    unit,
)

# Seconds, at human height: it lies until then, and has its feet under it by then.
_LIES_UNTIL, _PUSHES_FROM = 1.3, 1.7
_PUSH, _LAG = 0.85, 0.45  # Each end takes so long, and the second starts so much later.
_KEYS = 60
_LEVEL = np.array([1.0, 0.0, 1.0])
_MOST_PITCH, _LUNGE, _NOD = 0.45, 0.25, 0.25  # Radians: between two ends, of a body on two legs, and of the neck.

_ON_FLOOR, _OFF_CENTRE = 0.1, 0.02  # In heights. A foot's tip is no higher, and is further to the side than a tail's.
_OWN_FLOOR = 0.04  # Of its size. Capsules that end so little over the file's floor stand on that.
_TWIG = 0.5  # Of the way from a fork to a foot. A side branch that is shorter is part of the leg.
_LEAST_DROP = 0.15  # Of a leg's length, from its top to its foot.
# In heights of a leg's top.
_ANKLE, _DEEPEST, _ROOM, _SPRAWL, _TWO_ENDS = 0.18, 0.72, 0.03, 0.7, 0.3
_SET_BACK = 0.3  # Of its drop: how far back a body on four legs lies, so that its feet are ahead of their legs' tops.
_RAISE, _MOST_RAISES = (
    0.08,
    5,
)  # An end whose legs are cramped crouches higher by this share of its rise, so many times.
_SAVED = 0.15  # The share of its rise that the front makes along with the hind end, so that its legs never lock.
_SEGMENTS = 3  # That fold, in a leg. What is above them is a shoulder blade or a pelvis.
_STRAIGHT, _TIGHTEST = 0.1, 2.8  # Radians: a bend that says nothing of which way a joint folds, and the most of one.
_SLACK = 0.08  # The share of its shortening that a leg leaves out, since the last of that would be a snap.
_SLIDE = 1.7  # How far a foot slides out, for each length by which its leg is then too long.
_FOLDS = 64  # Stages of folding that are tabulated.


class _Leg(NamedTuple):
    bones: list[int]  # Those that fold.
    points: Array  # Their joints and then the ankle, as it stands.
    foot: list[int]  # The bones from the ankle down, which stay level.


class _Sphere(NamedTuple):
    """An end of a capsule, as it stands."""

    bone: int
    centre: Array
    radius: float


@on_one_thread()
def rising(asset: Asset, own: Clip, capsules: Capsules) -> Clip:
    """Its floor is at 0. Wings, neck and tail are held as the clip `own` begins."""
    figure = figure_of(asset)
    skeleton, facing, hips = figure.skeleton, about_up(-figure.heading), figure.roles["hips"]
    rig = Rig(figure, dict.fromkeys({hips, *skeleton.below(hips)}, facing))
    floor = min(min(start[1], end[1]) - radius for _, start, end, radius in capsules) * UP
    floor *= not 0 < floor[1] < _OWN_FLOOR * max(figure.height, skeleton.reach.get(hips, 0.0))
    spheres = [
        _Sphere(bone, facing @ end - floor, radius) for bone, *ends, radius in capsules for end in np.array(ends)
    ]
    rest = skeleton.rest @ facing.T - floor
    legs = _legs(figure, rig, rest, {bone: facing @ tip - floor for bone, tip in skeleton.tips.items()})
    times = np.array([0.0, *np.linspace(_LIES_UNTIL, _PUSHES_FROM + _LAG + _PUSH, _KEYS)])
    given = rig.sample(own, np.zeros(1)).turns
    raised = np.zeros((2, 1))
    for _ in range(_MOST_RAISES):
        motion = _motion(rig, rest, legs, spheres, given, times, raised)
        cramped = {int(_is_fore(leg, legs)) for leg in legs if _is_cramped(motion, rest, leg, spheres)}
        if not cramped:
            break
        raised[[*cramped]] += _RAISE
    gathered = smoothsteps((times - _LIES_UNTIL) / (_PUSHES_FROM - _LIES_UNTIL))
    motion = _motion(rig, rest, legs, spheres, given, times, raised * gathered)
    return clip_of(Clip(own.name, float(times[-1]), (), own.rest), asset, times, [rig.write(motion)])


def _motion(
    rig: Rig,
    rest: Array,
    legs: list[_Leg],
    spheres: list[_Sphere],
    given: dict[int, Array],
    times: Array,
    raised: Array,
) -> Motion:
    skeleton, facing, hips = rig.figure.skeleton, rig.alignment[rig.hips], rig.hips
    in_legs = {bone for leg in legs for bone in skeleton.below(leg.bones[0])}
    trunk = {hips}.union(*(skeleton.tree.lineage(leg.bones[0]) for leg in legs)) | in_legs
    belly = np.array([centre - radius * UP for bone, centre, radius in spheres if bone not in in_legs])
    pivot, move, pitch, nod = _trunk_path(legs, belly.reshape(-1, 3), times, raised)
    body = _pitched(pitch)
    motion = Motion(rig, dict.fromkeys(rig.bones, body), {hips: pivot + body @ (rest[hips] - pivot) + move})
    branches = [bone for bone in rig.bones if bone not in trunk and rig.above[bone] in trunk]
    for branch in branches:
        x, _, z = facing @ (skeleton.points_below(branch).mean(axis=0) - skeleton.rest[branch])
        carriage = _pitched(nod) if z > abs(x) else _pitched(0 * pitch) if -z > abs(x) else body  # Neck, tail, wing.
        for bone in skeleton.below(branch):
            motion.turns[bone] = carriage @ inverted(given[rig.above[branch]]) @ given[bone]
    motion.place_bones()
    for branch in branches if legs else ():
        _swing_up(motion, rest, branch, spheres, 0.0)
    for leg in legs:
        if len(leg.bones) > 2 and {each.bone for each in spheres} & {*leg.bones, *leg.foot} == {leg.bones[0]}:
            _swing_up(motion, rest, leg.bones[0], spheres, FORWARD)  # One capsule stands for the whole leg.
            leg = _Leg(leg.bones[1:], leg.points[1:], leg.foot)
        _fold(motion, leg, _is_fore(leg, legs))
    return motion


def _legs(figure: Figure, rig: Rig, rest: Array, tips: dict[int, Array]) -> list[_Leg]:
    skeleton, legs = figure.skeleton, dict[int, _Leg]()
    for foot in sorted(tips.keys() & rig.bones[1:], key=lambda bone: -skeleton.gap(bone, rig.hips)):
        tip, bones = tips[foot], [foot]
        if tip[1] > _ON_FLOOR * figure.height or abs(tip[0] - rest[rig.hips, 0]) < _OFF_CENTRE * figure.height:
            continue
        while (above := rig.above[bones[0]]) != rig.hips:
            others = [each for each in skeleton.children[above] if each != bones[0]]
            longest = max((skeleton.gap(above, each) + skeleton.reach[each] for each in others), default=0.0)
            if longest > _TWIG * math.dist(rest[above], tip) and rest[above, 1] > _ANKLE * rest[rig.hips, 1]:
                break
            bones.insert(0, above)
        points = np.array([*rest[bones], tip])
        count = next((at for at, point in enumerate(points) if point[1] < _ANKLE * points[0, 1]), len(bones))
        if count and points[0, 1] - tip[1] > _LEAST_DROP * lengths(np.diff(points, axis=0)).sum():
            first = max(count - _SEGMENTS, 0)
            legs.setdefault(bones[0], _Leg(bones[first:count], points[first : count + 1], bones[count:]))
    return list(legs.values())


def _is_fore(leg: _Leg, legs: list[_Leg]) -> bool:
    places = [each.points[0, 2] for each in legs]
    return bool(2 * leg.points[0, 2] > min(places) + max(places) + _TWO_ENDS * leg.points[0, 1])


def _is_cramped(motion: Motion, rest: Array, leg: _Leg, spheres: list[_Sphere]) -> bool:
    """Whether, as it lies, a leg is in the floor or its foot is out of its place."""

    def start(bone: int, point: Array) -> Array:
        return np.asarray(motion.places[bone][0] + motion.turns[bone][0] @ (point - rest[bone]))

    heights = [start(bone, centre)[1] - radius for bone, centre, radius in spheres if bone in leg.bones]
    lowest = min([*heights, *(motion.places[bone][0, 1] for bone in leg.bones)])
    return bool(
        max(-lowest, math.dist(start(leg.bones[-1], leg.points[-1]), leg.points[-1])) > _ROOM * leg.points[0, 1]
    )


def _trunk_path(legs: list[_Leg], flesh: Array, times: Array, raised: Array) -> tuple[Array, Array, Array, Array]:
    """The point that it pitches about; and in each frame how that is moved, and the pitch of trunk and neck."""
    if not legs:
        return np.zeros(3), np.zeros((len(times), 3)), np.zeros(len(times)), np.zeros(len(times))
    tops = np.array([leg.points[0] for leg in legs])
    pivot, span, height = (tops.min(axis=0) + tops.max(axis=0)) / 2, np.ptp(tops[:, 2]), tops[:, 1].min()
    belly = flesh[np.abs(flesh[:, 2] - pivot[2]) < max(span, height) / 2, 1].min(initial=height)
    depth, whole = np.clip(belly, 0.0, _DEEPEST * height), smoothsteps((times - _PUSHES_FROM) / (_LAG + _PUSH))
    effort = np.sin(np.pi * whole) ** 2
    if span < _TWO_ENDS * height:
        return (
            pivot,
            -depth * (1 - raised.max(axis=0)[:, None]) * (1 - whole[:, None]) * UP,
            -_LUNGE * effort,
            np.zeros(len(times)),
        )
    fore, hind = (smoothsteps((times - _PUSHES_FROM - lag) / _PUSH) for lag in (0.0, _LAG))
    nod, fore = -_NOD * np.sin(np.pi * hind) ** 2, fore + _SAVED * (hind - fore)
    hind, fore = (share + (1 - share) * each for share, each in zip(raised, (hind, fore), strict=True))
    lead = (fore - hind) * min(span * math.sin(_MOST_PITCH) / max(depth * (fore - hind).max(), 1e-30), 1.0)
    move = -depth * (np.outer(1 - hind - lead / 2, UP + _SET_BACK * FORWARD))
    return pivot, move, np.arcsin((depth * lead / span).clip(-1.0, 1.0)), nod


def _about(axis: Array, angles: Array) -> Array:
    skew, angles = np.cross(np.eye(3), axis), angles[..., None, None]
    return np.asarray(np.eye(3) + np.sin(angles) * skew + (1 - np.cos(angles)) * skew @ skew)


def _pitched(angles: Array) -> Array:
    """Nose up."""
    return _about(LEFT, -angles)


def _swing_up(motion: Motion, rest: Array, branch: int, spheres: list[_Sphere], ahead: Array | float) -> None:
    """Turn a branch about its first joint until its capsules are out of the floor: toward `ahead`, if that is given."""
    bones = motion.rig.figure.skeleton.below(branch)
    for bone, centre, radius in reversed([each for each in spheres if each.bone in bones]):
        way = motion.places[bone] + motion.turns[bone] @ (centre - rest[bone]) - motion.places[branch]
        height = np.clip(radius - motion.places[branch][:, 1:2], way[:, 1:2], np.maximum(way[:, 1:2], 0.0))
        out = unit(way * _LEVEL + ahead * lengths(way)) * np.sqrt(np.maximum(dots(way, way) - height**2, 0.0))
        turn = arcs(way, np.where(height > way[:, 1:2], out + height * UP, way))
        motion.turns |= {each: turn @ motion.turns[each] for each in bones}
        motion.place_bones(bones[1:])


def _bends(segments: Array, axis: Array) -> Array:
    """The angles about an axis from each of (segments, ..., 3) to the next."""
    return np.asarray(np.arctan2(dots(np.cross(segments[:-1], segments[1:]), axis), dots(segments[:-1], segments[1:])))


def _fold_signs(figure: Figure, leg: _Leg, axis: Array, is_fore: bool) -> Array:
    """Each inner joint folds as the clips mostly have it bent, and else the other way from the one above it."""
    skeleton, facing, origin = figure.skeleton, about_up(figure.heading), figure.skeleton.rest[leg.bones[0]]
    axes = unit(skeleton.in_frames(leg.bones[0], origin + facing @ axis) - skeleton.frames[:, leg.bones[0]])
    ankle = skeleton.in_frames(leg.bones[-1], origin + facing @ (leg.points[-1] - leg.points[0]))
    segments, signs = np.diff([*(skeleton.frames[:, bone] for bone in leg.bones), ankle], axis=0), [2.0 * is_fore - 1]
    for bend in _bends(segments, axes).mean(axis=(1, 2)):
        signs.append(np.sign(bend) if abs(bend) > _STRAIGHT else -signs[-1])
    return np.array(signs[1:])


def _fold(motion: Motion, leg: _Leg, is_fore: bool) -> None:
    """Bend its joints alike until it spans the way to its foot, and aim it. If it cannot, the foot slides out."""
    segments, way = np.diff(leg.points, axis=0), leg.points[-1] - motion.places[leg.bones[0]]
    span = segments.sum(axis=0)
    out = unit(span * _LEVEL) if abs(span[0]) > _SPRAWL * leg.points[0, 1] else FORWARD
    axis = np.cross(UP, out)
    signs = _fold_signs(motion.rig.figure, leg, axis, is_fore and out is FORWARD)
    room = signs * _TIGHTEST - _bends(segments, axis)[:, 0]

    def folded(shares: Array) -> tuple[Array, Array]:
        """Each bone's turn, and the way from the top to the ankle."""
        turns = _about(axis, np.outer(np.cumsum([0.0, *room]), shares))
        return turns, applied(turns, segments[:, None]).sum(axis=0)

    shares = np.linspace(0.0, 1.0, _FOLDS)
    reaches = np.minimum.accumulate(lengths(folded(shares)[1])[:, 0]) * (1 - 1e-9 * shares)
    needed = np.maximum(lengths(way)[:, 0], reaches[-1] + _SLACK * (reaches[0] - reaches[-1]))
    turns, reach = folded(np.interp(-needed, -reaches, shares))
    way += out * _SLIDE * np.maximum(lengths(reach) - lengths(way), 0.0)
    own = dict(zip(leg.bones, arcs(reach, way) @ turns, strict=True)) | dict.fromkeys(
        leg.foot, _pitched(np.zeros(len(way)))
    )
    for bone in motion.rig.figure.skeleton.below(leg.bones[0]):
        motion.turns[bone] = own.get(bone, motion.turns[motion.rig.above[bone]])
    motion.place_bones()
