"""Measuring a clip for a controller: where it stands, how fast it goes, and when and where each foot is planted.

Lengths are in the asset's units. The figure's own axes have X to its left and Z ahead.
"""

import math
import weakref
from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.gaits import Gait, feet_of
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.soles import soles_of, tread_in
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import on_one_thread
from poseblend.scene.kernel import Array
from poseblend.scene.maths.easing import wrapped
from poseblend.scene.maths.vectors import Vec, smoothstep, vec
from poseblend.scene.retargeting.rotations import about_up

SWING_KNOTS = 9
_SAMPLES = 48  # In a stride.
_STANCE_SAMPLES = 5
_LOWEST = 12  # A percentile of its heights, since a foot may dip through the floor.
_PLANTED = 0.02  # In heights. A foot within this of its lowest is on the floor,
_KEEPING_UP = 0.5  # if it also goes back at this share of the figure's speed.
_LEAST_DUTY, _MOST_DUTY = 0.15, 0.7  # The share of a stride that a foot is planted for.
_LEAST_TRAVEL = 0.1  # In heights. A clip that ends nearer to its start is in place.
_SLOWEST = 0.05  # In heights per second.
_STRAIGHT = math.radians(20)  # Feet that go back within this of straight only seem to go another way.
_OWN_FLOOR = 0.06  # In heights. A figure with no soles whose lowest part is nearer to 0 stands at 0.
_ONE_STRIDE = (0.3, 2.5)  # Seconds. An uneven clip of such a length is taken for one stride.


@dataclass(frozen=True)
class Stance:
    hips: Vec  # Where they are on average, on the floor.
    floor: float


@dataclass(frozen=True)
class Stride:
    gait: Gait
    speed: float
    turn: float  # Radians about Y that make it go the way that the figure faces.
    velocity: Vec  # Of its root, which for a clip that stays in place is zero.
    centre: Vec  # Where its hips are over its floor, at its start and without their sway.
    lift: tuple[float, ...]  # For each foot: the phase at which it leaves the floor,
    span: tuple[float, ...]  # the share of the stride that it swings for,
    home: Array  # and its x, z and yaw in mid-stance, from the centre and in the figure's own axes.
    lead: Array  # At even times of a swing, how much further along the foot is than a smoothstep.


_stances: weakref.WeakKeyDictionary[RootPath, Stance] = weakref.WeakKeyDictionary()
_strides: weakref.WeakKeyDictionary[RootPath, Stride | None] = weakref.WeakKeyDictionary()


def stance_of(asset: Asset, playable: Playable) -> Stance:
    if playable.root not in _stances:
        figure, poses = (
            figure_of(asset),
            _poses(asset, playable, np.linspace(0, playable.clip.duration, _STANCE_SAMPLES)),
        )
        x, _, z = poses[: 1 if playable.root.travels else None, figure.roles["hips"], :3, 3].mean(axis=0).tolist()
        lowest = [min(tread_in(asset, each, side)[0][1] for side in (0, 1)) for each in poses if soles_of(asset)]
        _stances[playable.root] = Stance((x, 0.0, z), float(np.median(lowest)) if lowest else _floor_of(asset, poses))
    return _stances[playable.root]


def stride_of(asset: Asset, playable: Playable) -> Stride | None:
    """None for a clip in which no foot carries the figure along."""
    if playable.root not in _strides:
        _strides[playable.root] = _measure(asset, playable)
    return _strides[playable.root]


def _poses(asset: Asset, playable: Playable, times: Array) -> Array:
    return np.array([asset.tree.matrices(playable.clip.sample(time)) for time in times])


def _floor_of(asset: Asset, poses: Array) -> float:
    figure, lowest = figure_of(asset), np.full(len(poses), np.inf)
    skeleton = figure.skeleton
    for bone in skeleton.tree.subtree(figure.roles["hips"]):
        points = skeleton.flesh.get(bone, skeleton.tips.get(bone, skeleton.rest[bone]) if not skeleton.flesh else None)
        if points is not None:
            up = (poses[:, bone] @ np.linalg.pinv(skeleton.rest_matrices[bone]))[:, 1]
            lowest = np.minimum(lowest, (np.atleast_2d(points) @ up[:, :3].T + up[:, 3]).min(axis=0))
    floor = float(np.median(lowest))
    return floor if _OWN_FLOOR * figure.height < abs(floor) < np.inf else 0.0


def _feet_in(asset: Asset, poses: Array) -> Array | None:
    """(feet, samples, 4): a place and a yaw. With no soles, one foot's or leg's end stands for both."""
    if soles_of(asset):
        treads = [[tread_in(asset, each, side) for each in poses] for side in (0, 1)]
        return np.array([[(*base, yaw) for base, yaw, _ in foot] for foot in treads])
    figure = figure_of(asset)
    skeleton, feet = figure.skeleton, feet_of(figure)
    bone = feet[0] if feet else figure.roles.get("left_lower_leg", figure.roles.get("left_upper_leg"))
    if bone is None:
        return None
    points = skeleton.flesh.get(bone, np.array([skeleton.tips.get(bone, skeleton.rest[bone])]))
    end = (*points.mean(axis=0)[:1], points[:, 1].min(), *points.mean(axis=0)[2:], 1.0)
    path = poses[:, bone] @ np.linalg.pinv(skeleton.rest_matrices[bone]) @ end
    return np.array([path * (1, 1, 1, 0)] * 2)


@on_one_thread()
def _measure(asset: Asset, playable: Playable) -> Stride | None:
    figure, seconds = figure_of(asset), playable.clip.duration
    gait = playable.gait(0.0, seconds)
    if gait is None and not _ONE_STRIDE[0] <= seconds <= _ONE_STRIDE[1]:
        return None
    gait = gait or Gait(1 / seconds, 0.0, 0.0)
    times = (gait.ahead_at + np.arange(_SAMPLES) / _SAMPLES / gait.cadence) % seconds
    poses, velocity = (
        _poses(asset, playable, times),
        np.array(playable.root.lap(0.0, seconds, "translation")[0]) / seconds,
    )
    if (feet := _feet_in(asset, poses)) is None:
        return None
    centre = (poses[:, figure.roles["hips"], :3, 3] - times[:, None] * velocity).mean(axis=0) * (1, 0, 1)
    feet[:, :, :3] -= centre + times[:, None] * velocity
    speeds = (np.roll(feet, -1, axis=1) - np.roll(feet, 1, axis=1))[:, :, :3] * _SAMPLES * gait.cadence / 2
    is_low = feet[:, :, 1] < np.percentile(feet[:, :, 1], _LOWEST, axis=1, keepdims=True) + _PLANTED * figure.height

    travels = np.linalg.norm(velocity) * seconds > _LEAST_TRAVEL * figure.height
    way = velocity if travels else _way_in_place(speeds, is_low, figure.forward)
    speed, heading = math.hypot(way[0], way[2]), math.atan2(way[0], way[2])
    if speed < _SLOWEST * figure.height:
        return None
    is_straight = not travels and abs(wrapped(heading - figure.heading)) < _STRAIGHT
    heading = figure.heading if is_straight else heading
    feet[:, :, :3], feet[:, :, 3] = feet[:, :, :3] @ about_up(heading), feet[:, :, 3] - heading
    is_planted = is_low & ((speeds @ about_up(heading))[:, :, 2] < -_KEEPING_UP * speed)
    steps = [_step_of(foot, planted, speed / gait.cadence) for foot, planted in zip(feet, is_planted, strict=True)]
    lift, span, home, lead, floors = zip(*steps, strict=True)
    centre[1] = np.mean(floors) if soles_of(asset) else _floor_of(asset, poses[:: _SAMPLES // _STANCE_SAMPLES])
    turn = wrapped(figure.heading - heading)
    return Stride(
        gait,
        speed,
        turn,
        vec(velocity.tolist()),
        vec(centre.tolist()),
        lift,
        span,
        np.array(home),
        np.mean(lead, axis=0),
    )


def _way_in_place(speeds: Array, is_low: Array, forward: Array) -> Array:
    """The figure goes as fast as its feet go back while they are on the floor."""
    stepping = speeds[is_low & (speeds @ forward < 0)]
    stepping = stepping if len(stepping) > is_low.sum() / 4 else speeds[is_low]
    return np.asarray(-np.median(stepping, axis=0))


def _step_of(foot: Array, is_planted: Array, length: float) -> tuple[float, float, Array, Array, float]:
    """One foot's lift, span, home, lead and floor. `length` is the stride's."""
    twice = np.concatenate([is_planted, is_planted, [False]])
    runs = [min(int(twice[start:].argmin()), _SAMPLES) for start in range(_SAMPLES)]
    first = int(np.argmax(runs)) if any(runs) else int(foot[:, 1].argmin())
    middle = (first + (runs[first] - 1) / 2) / _SAMPLES
    duty = float(np.clip(runs[first] / _SAMPLES, _LEAST_DUTY, _MOST_DUTY))

    def at(phases: Array, part: int) -> Array:
        return np.asarray(np.interp(phases, np.arange(_SAMPLES) / _SAMPLES, foot[:, part], period=1.0))

    stance = middle + np.linspace(-duty, duty, 7)[1:-1] / 2
    yaw = np.angle(np.exp(1j * foot[(stance * _SAMPLES).round().astype(int) % _SAMPLES, 3]).mean())
    shares = np.linspace(0, 1, SWING_KNOTS)
    swing = middle + duty / 2 + shares * (1 - duty)
    along = at(swing, 2) + length * swing
    covered = np.maximum.accumulate(np.clip((along - along[0]) / max(along[-1] - along[0], 1e-9), 0, 1))
    lead = (covered - [smoothstep(share) for share in shares]) * (shares < 1)
    home = np.array([at(stance, 0).mean(), at(stance, 2).mean(), yaw])
    return (middle + duty / 2) % 1.0, 1 - duty, home, lead, float(np.median(at(stance, 1)))
