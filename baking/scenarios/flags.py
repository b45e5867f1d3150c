"""The scenario that the flags of `poseblend bake` stand for."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from poseblend.baking.scenarios.source import Script
from poseblend.baking.scenarios.variation import Place
from poseblend.baking.writers.bvh.writer import frame_time_of
from poseblend.physics.specs import WorldSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.clips import first_moving
from poseblend.scene.animation.sampling import ROTATION_PATH
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.options import MANNEQUIN
from poseblend.scene.errors import Invalid, PoseblendError, quoted

_ACTOR = "actor"
_AFTERMATH, _WITH_GETTING_UP = 4.0, 10.0  # Seconds that are baked after the last hit, unless told otherwise.


@dataclass(frozen=True)
class Flags:
    """None stands for a flag that was not given."""

    clip: str | None = None
    seconds: float | None = None
    height: float | None = None
    mass: float | None = None
    hit: list[str] | None = None
    fall: float | None = None
    get_up: bool | None = None
    loop: bool | None = None
    root_motion: str | None = None
    clip_start: float | None = None
    step_rate: float | None = None
    clip_from: str | None = None


def with_idle(asset: Asset, flags: Flags) -> Flags:
    """A humanoid with no clip of its own would else stand in its T-pose."""
    is_bare = not asset.clips and flags.clip is None and flags.clip_from is None and figure_of(asset.upright).humanoid
    return replace(flags, clip="idle", clip_from=MANNEQUIN) if is_bare else flags


def script_of(file: str, asset: Asset, source: Asset, flags: Flags) -> Script:
    """`source` has the clip."""
    blows = [_hit(text, asset) for text in flags.hit or ()]
    labels: dict[Place, str] = {("commands", n): f"--hit {quoted(text)}" for n, text in enumerate(flags.hit or (), 1)}
    if flags.fall is not None:
        blows.append({"time": flags.fall, "op": "fall", "actor": _ACTOR})
        labels["commands", len(blows)] = "--fall"
    try:
        usual = first_moving(source) if flags.clip_from else 0 if asset.clips else None
        clip = usual if flags.clip is None else source.clip_index(flags.clip)
    except PoseblendError as error:
        raise Invalid(error.code, f"--clip{'-from' if flags.clip is None else ''}: {error.message}") from None
    # Motion capture that nothing disturbs is stepped at its own rate, so that every frame of it comes through.
    dt = 1 / flags.step_rate if flags.step_rate else (None if blows else frame_time_of(asset)) or WorldSpec().dt
    length = (0.0 if clip is None else source.clips[clip].duration) - (flags.clip_start or 0.0)
    after = _WITH_GETTING_UP if flags.get_up else _AFTERMATH
    filled = 0.0 if blows and source.id != asset.id and (flags.clip_from, flags.clip) == (MANNEQUIN, "idle") else length
    seconds = max([filled, dt, *(blow["time"] + after for blow in blows)]) if flags.seconds is None else flags.seconds
    actor = {
        "op": "create_actor",
        "id": _ACTOR,
        "asset": file,
        "clip": clip,
        "clip_from": flags.clip_from,
        "height": flags.height,
        # One that only just fills the take must end on its last pose, and not wrap round to its first.
        "loop": seconds > length + dt if flags.loop is None else flags.loop,
        "root_motion": flags.root_motion,
        "start": flags.clip_start,
    }
    if blows or flags.mass is not None or (figure_of(asset.upright).roles and figure_of(asset.upright).height > 1e-3):
        actor["ragdoll"] = {"mass": flags.mass, "auto_get_up": bool(flags.get_up)}
    labels |= {("commands", 0, name): f"--{name.replace('_', '-')}" for name in ("height", "root_motion")}
    labels |= {("commands", 0, "start"): "--clip-start", ("commands", 0, "ragdoll", "mass"): "--mass"}
    labels |= {("seconds",): "--seconds", ("world",): "--step-rate"}
    given = {name: value for name, value in actor.items() if value is not None}
    return Script({"seconds": seconds, "world": {"dt": dt}, "commands": [given, *blows]}, labels=labels)


def advice_on(asset: Asset, flags: Flags) -> list[str]:
    """`asset` has the clip."""
    if flags.clip is None and len(asset.clips) > 1:
        index = first_moving(asset) if flags.clip_from else 0
        name, which = quoted(asset.clips[index].name or index), "one" if index else "the first"
        return [f"It plays {name}, {which} of its {len(asset.clips)} clips. Choose another with --clip."]
    # Motion capture often opens with one frame of T-pose, which would flash by at each loop.
    is_capture = asset.clips and asset.clips[0].frame_time
    tracks = asset.clips[0].tracks if is_capture and flags.clip_start is None else ()
    turns = [track for track in tracks if track.path == ROTATION_PATH and len(track.times) > 2]
    if not turns:
        return []
    keys = np.array([track.values[:3] for track in turns])
    first, second = 2 * np.arccos(np.minimum(np.abs((keys[:, 1:] * keys[:, :-1]).sum(axis=2)).min(axis=0), 1.0))
    if first < max(0.5, 5 * second):
        return []
    skip = math.ceil(turns[0].times[1] * 1e4) / 1e4
    return [f"The clip's first frame is unlike the next, as a T-pose is. Skip it with --clip-start {skip:g}."]


def _hit(text: str, asset: Asset) -> dict[str, Any]:
    """It is split at its first and its last colon, since a bone's name may have others."""
    when, _, rest = text.partition(":")
    bone, _, vector = rest.rpartition(":")
    try:
        time, impulse = float(when), [float(part) for part in vector.split(",")]
    except ValueError:
        time, impulse = math.nan, []
    if not bone or len(impulse) != 3 or not math.isfinite(time):
        raise Invalid(
            "invalid_value",
            f"--hit {quoted(text)}: give TIME:BONE:X,Y,Z, in seconds and N·s, such as 1.5:chest:0,0,-300.",
        )
    digits = bone.removeprefix("#")
    is_index = (
        digits.isascii() and digits.isdigit() and len(digits) < 10 and (digits != bone or bone not in asset.names)
    )
    return {"time": time, "op": "hit", "actor": _ACTOR, "bone": int(digits) if is_index else bone, "impulse": impulse}
