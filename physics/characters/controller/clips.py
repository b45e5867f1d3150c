"""Which clips a controller stands, walks and runs with."""

import re

from poseblend.physics.characters.controller.specs import GaitClips
from poseblend.physics.characters.specs import BorrowedClip
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.actors import Actors
from poseblend.scene.animation.clips import ActorClip
from poseblend.scene.animation.specs import Play
from poseblend.scene.animation.strides import Stride, stride_of
from poseblend.scene.assets.mannequin import mannequin
from poseblend.scene.errors import Invalid, quoted

Choice = int | str | BorrowedClip

# The words that name each kind, the likeliest first.
_NAMES = {
    "idle": ("idle", "idling", "stand", "standing", "survey", "breathing"),
    "walk": ("walk", "walking"),
    "run": ("run", "running", "jog", "jogging", "gallop", "sprint", "sprinting", "trot"),
}
# Words that leave it the plain clip. With any other, such as `Walk_Backward` or `Sitting_Idle`, it may be anything.
_PLAIN = frozenset(
    [
        "a",
        "b",
        "c",
        "anim",
        "animation",
        "action",
        "armature",
        "base",
        "basic",
        "cycle",
        "default",
        "f",
        "forward",
        "forwards",
        "fwd",
        "in",
        "inplace",
        "ip",
        "layer",
        "loop",
        "looping",
        "mixamo",
        "com",
        "motion",
        "neutral",
        "normal",
        "place",
        "rig",
        "rm",
        "root",
        "skeleton",
        "take",
    ]
)


def play_of(choice: Choice | None) -> Play:
    return Play(**dict(choice)) if isinstance(choice, BorrowedClip) else Play(clip=choice)


def stride_for(actors: Actors, actor: int, clip: ActorClip) -> Stride | None:
    return stride_of(actors.asset_of(actor), actors.playable(actor, clip))


def chosen_clips(actors: Actors, actor: int, given: GaitClips) -> GaitClips:
    """A creature borrows none, so it may be left with one gait for both, or with none."""
    chosen: dict[str, Choice | None] = {}
    for kind, choice in given:
        if choice is None:
            choice = _own(actors, actor, kind)
        elif kind != "idle" and not stride_for(actors, actor, actors.clip_for(actor, play_of(choice))):
            name = choice.clip or choice.clip_from if isinstance(choice, BorrowedClip) else choice
            raise Invalid(
                "not_a_gait",
                f"controller.clips.{kind}: in the clip {quoted(name)} no foot carries the figure along. "
                "Give a loop of whole strides, or leave it out.",
            )
        if choice is None and figure_of(actors.asset_of(actor)).humanoid:
            choice = BorrowedClip(clip_from=actors.lend(mannequin()), clip=kind)
        chosen[kind] = choice
    walk, run = chosen["walk"], chosen["run"]
    return GaitClips(idle=chosen["idle"], walk=run if walk is None else walk, run=walk if run is None else run)


def _own(actors: Actors, actor: int, kind: str) -> Choice | None:
    asset = actors.asset_of(actor)
    words = [re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", (clip.name or "").rpartition("|")[2]) for clip in asset.clips]
    words = [[word.lower() for word in each] for each in words]
    shared = (
        set.intersection(*map(set, words)) - set(_NAMES[kind]) if len(words) > 1 else set()
    )  # The character's name.
    ranked = []
    for index, own in enumerate(words):
        rest = [word for word in own if word not in _PLAIN and word not in shared]
        if len(rest) == 1 and rest[0] in _NAMES[kind] and asset.clips[index].duration > 0:
            ranked.append((_NAMES[kind].index(rest[0]) // 2, len(own), index))
    for *_, index in sorted(ranked):
        if kind == "idle" or stride_for(actors, actor, actors.clip_for(actor, Play(clip=index))):
            name = asset.clips[index].name
            return name if name and asset.clip_index(name) == index else index
    return None
