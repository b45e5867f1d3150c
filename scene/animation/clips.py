"""From an asset's clips to what a player needs of them."""

import functools
import math
import weakref
from dataclasses import replace

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.additive import changes_of
from poseblend.scene.animation.aiming import plan_aim
from poseblend.scene.animation.facing import Facing
from poseblend.scene.animation.gaits import find_gait
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.sampling import TRANSLATION_PATH
from poseblend.scene.animation.specs import Playback
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.errors import NotFound
from poseblend.scene.kernel import Array
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import Frame, frame
from poseblend.scene.maths.quaternions import Quat, inverse, multiply, quat_at, rotate, yaw_of
from poseblend.scene.maths.vectors import Y_AXIS
from poseblend.scene.retargeting.physique import Capsules
from poseblend.scene.retargeting.retarget import retarget
from poseblend.scene.retargeting.rising import rising
from poseblend.scene.values import Index, Name

SWAY = math.radians(50)  # A clip whose hips turn no further faces forward throughout.
_MOST_VARIANTS = 32


class ActorClip(Playback):
    """What an actor's playback plays. A clip is named by the asset that it comes from, and its index there."""

    source: Name
    clip: Index | None = None  # None is the rest pose.
    pose: tuple[float, ...] | None = None  # Local poses that stand in for all of the clip but its root motion.
    layer: Name | None = None
    mask: tuple[Index, ...] | None = None
    additive: bool = False
    capsules: Capsules = ()  # The clip is retargeted so that these, too, stay out of the floor,
    masses: tuple[float, ...] = ()  # and so that it keeps its balance with these shares of mass in them.
    rises: bool = False  # In place of the clip, a get-up that is made for a creature with those capsules.


def playable(asset: Asset, source: Asset, spec: ActorClip) -> Playable:
    """A clip of `source` for the skeleton of `asset`. Each is prepared once, and kept while both assets are."""
    made: dict[object, Playable] = asset.derived.setdefault(Playable, weakref.WeakKeyDictionary()).setdefault(
        source, {}
    )
    key = (spec.clip, spec.capsules, spec.masses, spec.rises) if spec.capsules else spec.clip
    if key not in made:
        clip = asset.skeleton.rest_clip if spec.clip is None else source.clips[spec.clip]
        is_own = (source.id == asset.id and not spec.capsules) or spec.clip is None
        if spec.rises:
            clip = rising(
                asset, playable(asset, source, ActorClip(source=spec.source, clip=spec.clip)).clip, spec.capsules
            )
        elif not is_own:
            clip = retarget(clip, source, asset, spec.capsules, spec.masses)
        _keep(made, key, _with_root(asset, clip))
    plain = made[key]
    if spec.pose is not None:
        return _posed(asset, plain, spec.pose)
    if spec.layer is None:
        return plain
    if spec.additive and (spec.clip, spec.start) not in made:
        _keep(made, (spec.clip, spec.start), replace(plain, clip=changes_of(plain.clip, spec.start), additive=True))
    mask = _mask(asset, spec.mask)
    anchors = mask is None and (not spec.additive or plain.root.travels)
    aim = None if mask is None or spec.additive else plan_aim(figure_of(asset), mask)
    return replace(made[spec.clip, spec.start] if spec.additive else plain, mask=mask, aim=aim, anchors=anchors)


def _keep(made: dict[object, Playable], key: object, new: Playable) -> None:
    """Variants of clips have tuples for keys. There is no end to those, so the oldest go."""
    for stale in [each for each in made if isinstance(each, tuple)][:-_MOST_VARIANTS]:
        del made[stale]
    made[key] = new


def first_moving(asset: Asset) -> int:
    if not asset.clips:
        raise NotFound("clip_not_found", "The asset in clip_from has no clips. Give one that has.")
    return next((index for index, clip in enumerate(asset.clips) if any(track.varies for track in clip.tracks)), 0)


def _mask(asset: Asset, bones: tuple[int, ...] | None) -> Array | None:
    """None is every node, which a mask that takes in the root bone is too."""
    if bones is None or not set(bones).isdisjoint(root_path_of(asset)):
        return None
    mask = np.zeros(len(asset.names))
    for bone in bones:
        mask[asset.tree.subtree(bone)] = 1.0
    return mask


def _posed(asset: Asset, moving: Playable, pose: tuple[float, ...]) -> Playable:
    """A still pose that travels as a clip does."""
    tracks = [track for track in moving.clip.tracks if (track.node, track.path) == (moving.root.node, TRANSLATION_PATH)]
    still = _with_root(asset, replace(moving.clip, tracks=tuple(tracks), rest=np.reshape(pose, moving.clip.rest.shape)))
    return replace(still, faces_forward=lambda start, end: False)


@per_asset
def root_path_of(asset: Asset) -> list[int]:
    """From the top of the asset down to its root bone: the hips, or else the node that root motion moves."""
    roles = figure_of(asset).roles
    return list(asset.tree.lineage(roles["hips"] if roles else carriers_of(asset)[0]))[::-1]


@per_asset
def standing_turn(asset: Asset) -> Quat:
    """The rotation of the root bone, as the figure stands."""
    matrix = figure_of(asset).skeleton.rest_matrices[root_path_of(asset)[-1]]
    return quat_at(decompose(matrix)[0].tolist(), 3)


def _yaw_at(standing: Quat, root: RootPath, time: float) -> float:
    """0 unless the figure is upright, and clearly turned."""
    turn = multiply(root.bone_at(time)[1], inverse(standing))
    return yaw_of(turn) if abs(yaw_of(turn)) > SWAY and rotate(turn, Y_AXIS)[1] > math.cos(SWAY) else 0.0


def _with_root(asset: Asset, clip: Clip) -> Playable:
    figure = figure_of(asset)
    candidates = root_path_of(asset) if figure.roles else carriers_of(asset)
    gait = functools.lru_cache(maxsize=4)(functools.partial(find_gait, figure, clip))
    root = RootPath(clip, asset.tree, candidates, figure.height)
    yaw_at = functools.lru_cache(maxsize=4)(functools.partial(_yaw_at, standing_turn(asset), root))
    return Playable(clip, root, gait=gait, yaw_at=yaw_at, faces_forward=Facing(figure, clip).is_forward)


@per_asset
def carriers_of(asset: Asset) -> list[int]:
    """The nodes that root motion moves: the tops of a skeleton, or else the highest node that any clip moves."""
    tree, roles = asset.tree, figure_of(asset).roles
    if roles:
        joints = asset.skeleton.joints.union(figure_of(asset).skeleton.tree.subtree(roles["hips"]))
        carriers = [top for top in tree.levels[0] if not joints.isdisjoint(tree.subtree(top))]
    else:
        moved = {(track.path, track.node) for clip in asset.clips for track in clip.tracks if track.varies}
        ranked = [node for path in (0, 1) for node in asset.skeleton.shown if (path, node) in moved]
        carriers = (ranked or asset.skeleton.shown)[:1]
    return carriers


@per_asset
def carrier_space(asset: Asset) -> tuple[Frame, float]:
    parent = int(asset.tree.parents[carriers_of(asset)[0]])
    values = decompose(asset.tree.matrices(asset.skeleton.rest)[parent] if parent >= 0 else np.eye(4))[0].tolist()
    return frame(values), values[8] or 1.0
