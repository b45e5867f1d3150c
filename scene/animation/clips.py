"""From an asset's clips to what a player needs of them."""

from dataclasses import replace

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.animation.playbacks import Playable
from poseblend.scene.animation.root_motion import RootPath
from poseblend.scene.animation.sampling import TRANSLATION_PATH
from poseblend.scene.animation.specs import Play
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.poses import Frame, frame
from poseblend.scene.values import Index, Name


class ActorClip(Play):
    """What an actor's playback plays. A clip is named by the asset that it comes from, and its index there."""

    source: Name
    clip: Index | None = None  # None is the rest pose.
    pose: tuple[float, ...] | None = None  # Local poses that stand in for all of the clip but its root motion.


def playable(asset: Asset, index: int | None) -> Playable:
    if (Playable, index) not in asset.derived:
        clip = asset.skeleton.rest_clip if index is None else asset.clips[index]
        asset.derived[Playable, index] = _with_root(asset, clip)
    found: Playable = asset.derived[Playable, index]
    return found


def posed(asset: Asset, index: int | None, pose: tuple[float, ...]) -> Playable:
    """A still pose that travels as a clip does."""
    moving = playable(asset, index)
    tracks = [track for track in moving.clip.tracks if (track.node, track.path) == (moving.root.node, TRANSLATION_PATH)]
    return _with_root(asset, replace(moving.clip, tracks=tuple(tracks), rest=np.reshape(pose, moving.clip.rest.shape)))


def root_path_of(asset: Asset) -> list[int]:
    """From the top of the asset down to its root bone: the hips, or else the node that root motion moves."""
    roles = figure_of(asset).roles
    return list(asset.tree.lineage(roles["hips"] if roles else carriers_of(asset)[0]))[::-1]


def _with_root(asset: Asset, clip: Clip) -> Playable:
    figure = figure_of(asset)
    candidates = root_path_of(asset) if figure.roles else carriers_of(asset)
    return Playable(clip, RootPath(clip, asset.tree, candidates, figure.height))


def carriers_of(asset: Asset) -> list[int]:
    """The nodes that root motion moves: the tops of a skeleton, or else the highest node that any clip moves."""
    if carriers_of not in asset.derived:
        tree, roles = asset.tree, figure_of(asset).roles
        if roles:
            joints = asset.skeleton.joints.union(figure_of(asset).skeleton.tree.subtree(roles["hips"]))
            carriers = [top for top in tree.levels[0] if not joints.isdisjoint(tree.subtree(top))]
        else:
            moved = {(track.path, track.node) for clip in asset.clips for track in clip.tracks if track.varies}
            ranked = [node for path in (0, 1) for node in asset.skeleton.shown if (path, node) in moved]
            carriers = (ranked or asset.skeleton.shown)[:1]
        asset.derived[carriers_of] = carriers
    return list(asset.derived[carriers_of])


def carrier_space(asset: Asset) -> tuple[Frame, float]:
    parent = int(asset.tree.parents[carriers_of(asset)[0]])
    values = decompose(asset.tree.matrices(asset.skeleton.rest)[parent] if parent >= 0 else np.eye(4))[0].tolist()
    return frame(values), values[8] or 1.0
