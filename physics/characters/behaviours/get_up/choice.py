"""Which clip a character gets up with."""

import functools

import numpy as np

from poseblend.physics.characters.building.draft import bone_axes
from poseblend.physics.characters.specs import BorrowedClip
from poseblend.physics.characters.tables import Built
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import Actors
from poseblend.scene.animation.clips import ActorClip
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.maths.vectors import vec
from poseblend.scene.retargeting.physique import Capsules

_GIVE, _FOOT_GIVE = 0.006, 0.013  # In heights: how far a capsule may be in the floor. A foot's is rounder than a sole.
_SITS_UP_FROM = 1.72  # Seconds into the face-up capture. Before that, it rocks back into a gymnast's shoulder stand.
_FINEST = 1e-4  # In heights. Capsules are rounded to this, so that actors of all sizes share their clips.


def clip_to_rise_by(actors: Actors, actor: int, built: Built, faces_up: bool, pace: float) -> ActorClip:
    """The user's own, or else for a humanoid the mannequin's. For a creature one is made, `pace` times as long."""
    asset, clips = actors.asset_of(actor), built.spec.get_up_clips
    side, other = ("face_up", "face_down") if faces_up else ("face_down", "face_up")
    clip = getattr(clips, other if getattr(clips, side) is None else side)
    if clip is not None:
        named = dict(clip) if isinstance(clip, BorrowedClip) else {"clip": clip}
        chosen = actors.clip_for(actor, Play(**named, loop=False))
    elif figure_of(asset).humanoid:
        play = Play(clip=mannequin().get_up_clips[side], clip_from=actors.lend(mannequin()), loop=False)
        chosen = actors.clip_for(actor, play)
    else:
        own = actors.animator.playbacks.specs[actors.animator.own(actor)]
        return ActorClip(
            source=own.source, clip=own.clip, loop=False, speed=1 / pace, capsules=_capsules(asset, built), rises=True
        )
    if chosen.source != mannequin().id or not figure_of(asset).humanoid:
        return chosen
    masses = tuple(body.mass_share for body in built.spec.bodies or ())
    start = _SITS_UP_FROM if chosen.clip == mannequin().clip_index(mannequin().get_up_clips["face_up"]) else 0.0
    return chosen.model_copy(update={"capsules": _capsules(asset, built), "masses": masses, "start": start})


@functools.lru_cache(maxsize=32)
def _capsules(asset: Asset, built: Built) -> Capsules:
    figure, capsules = figure_of(asset), []
    grain = _FINEST * figure.height
    for body in built.spec.bodies or ():
        bone = int(body.bone)
        ends = (
            figure.skeleton.rest[bone]
            + np.array([body.start, body.end]) @ bone_axes(figure.skeleton, bone).T / built.scale
        )
        start, end = (np.round(ends / grain) * grain).tolist()
        give = (_FOOT_GIVE if body.foot else _GIVE) * figure.height
        radius = round(max(body.radius / built.scale - give, 0.0) / grain) * grain
        capsules.append((bone, vec(start), vec(end), radius))
    return tuple(capsules)
