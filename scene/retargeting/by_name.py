"""Between skeletons whose bones go one to one: those with the same names, and copies of one skeleton."""

import collections
import re
from dataclasses import replace

import numpy as np

from poseblend.scene.anatomy.figure import Figure, figure_of
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.clip import Clip
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION, ROTATION, SCALE
from poseblend.scene.retargeting.rig import Keys, Motion, Rig
from poseblend.scene.retargeting.rotations import about_up, applied, arcs, inverted, nearest

Pairs = dict[int, int]  # From nodes of the target to those of the source.

_SAME_LENGTH = 1e-3  # In heights.
_SAME_PROPORTION = 0.01  # As a share of a bone's length.
_FORKS = 0.05  # Children whose directions spread by less than this share lie on one line.


def namesakes(source: Asset, target: Asset) -> Pairs:
    """Namespaces such as `mixamorig:` do not count. Where a name comes twice, its nodes pair in order."""
    theirs, ours = _by_name(source), _by_name(target)
    return {own: node for name in ours for own, node in zip(ours[name], theirs.get(name, ()), strict=False)}


def _by_name(asset: Asset) -> dict[str, list[int]]:
    nodes = collections.defaultdict(list)
    for node in sorted(asset.skeleton.shown, key=lambda node: node not in asset.skeleton.joints):
        if name := asset.names[node]:
            nodes[re.split("[:|]", name)[-1]].append(node)
    return nodes


def copied(clip: Clip, source: Asset, target: Asset, pairs: Pairs) -> Clip | None:
    """The clip's own tracks, if the target is the same skeleton in the same units and axes."""
    theirs, ours, nodes = source.skeleton.rest, target.skeleton.rest, {node: own for own, node in pairs.items()}
    moved = {track.node for track in clip.tracks if track.varies}
    needed = {above for node in moved | source.skeleton.joints for above in source.tree.lineage(node)}
    if not needed <= nodes.keys() or target.skeleton.units_known != source.skeleton.units_known:
        return None
    if any(nodes.get(int(source.tree.parents[node]), -1) != target.tree.parents[nodes[node]] for node in needed):
        return None
    given, own = sorted(needed), [nodes[node] for node in sorted(needed)]
    scales = np.linalg.norm(source.tree.matrices(theirs)[given, :3, :3], axis=1) / np.abs(theirs[given, SCALE]).clip(
        1e-12
    )
    gaps = np.abs(theirs[given, POSITION] - ours[own, POSITION]) * scales
    if gaps.max(initial=0.0) > _SAME_LENGTH * figure_of(target).height or not np.allclose(
        theirs[given, SCALE], ours[own, SCALE], rtol=_SAME_PROPORTION
    ):
        return None
    rest = ours.copy()
    rest[own, ROTATION] = clip.rest[given, ROTATION]
    tracks = tuple(replace(track, node=nodes[track.node]) for track in clip.tracks if track.node in needed)
    return replace(clip, tracks=tracks, rest=rest)


class ByPairs:
    """The target is laid over the source, bone by bone, so neither their axes nor their rest poses matter.

    `guesses` are alignments of the two to start from. They decide only what the places of joints leave open.
    """

    def __init__(
        self, source: Figure, target: Figure, pairs: Pairs, clip: Clip, guesses: tuple[dict[int, Array], ...] = ({}, {})
    ) -> None:
        hips = source.roles["hips"]
        theirs, ours = (set(each.skeleton.tree.subtree(each.roles["hips"])[1:]) for each in (source, target))
        self._pairs = {own: node for own, node in pairs.items() if own in ours and node in theirs}
        self._pairs[target.roles["hips"]], self._clip = hips, clip
        facing = about_up(-source.heading)
        self._source = Rig(source, {node: guesses[0].get(node, facing) for node in self._pairs.values()})
        self._target = Rig(target, dict.fromkeys(self._pairs, about_up(-target.heading)))
        self._joined, lengths = list[int](), []  # The bones that hang from the same one in both.
        for own in self._target.bones[1:]:
            node, above = self._pairs[own], self._target.above[own]
            if self._pairs[above] == self._source.above[node]:
                self._joined.append(own)
                lengths.append((source.skeleton.gap(node, self._pairs[above]), target.skeleton.gap(own, above)))
        self._lengths = np.reshape(lengths, (-1, 2))
        total = self._lengths.sum(axis=0)
        self._scale = total[1] / total[0] if total.all() else target.height / (source.height or 1.0)
        self._guesses: dict[int, Array] | None = guesses[1]

    @property
    def is_copy(self) -> bool:
        """Whether the two have the same proportions."""
        theirs, ours = self._lengths.T
        slack = _SAME_PROPORTION * ours + _SAME_LENGTH * self._target.figure.height
        return len(ours) == len(self._pairs) - 1 and bool((np.abs(self._scale * theirs - ours) <= slack).all())

    def keys(self, times: Array) -> Keys:
        source, target, pairs = self._source, self._target, self._pairs
        if self._guesses is not None:  # Not before now, since most are made only to be asked `is_copy`.
            self._lay_over(self._guesses)
            self._guesses = None
        given = source.sample(self._clip, times)
        turns = {own: given.turns[node] for own, node in pairs.items()}
        motion = Motion(target, turns, {target.hips: self._scale * given.places[source.hips]})
        for own in target.bones[1:]:
            above, node = target.above[own], pairs[own]
            offset = target.offset(above, own)
            if own in self._joined:  # A joint that the clip slides, such as an IK foot's, slides here too.
                now = applied(inverted(turns[above]), given.places[node] - given.places[pairs[above]])
                offset = offset + self._scale * (now - source.offset(pairs[above], node))
            motion.places[own] = motion.places[above] + applied(turns[above], offset)
        return target.write(motion, frozenset(self._joined))

    def _lay_over(self, guesses: dict[int, Array]) -> None:
        source, target, alignment = self._source, self._target, self._target.alignment
        children = collections.defaultdict(list)
        for own in self._joined:
            children[target.above[own]].append(own)
        for bone in target.bones:
            alignment[bone] = guesses.get(bone, alignment[target.above.get(bone, bone)])
            if not children[bone]:
                continue
            ours = np.array([target.offset(bone, each) for each in children[bone]])
            theirs = np.array([source.offset(self._pairs[bone], self._pairs[each]) for each in children[bone]])
            spread, longest = np.linalg.svd(unit(ours), compute_uv=False), np.linalg.norm(ours, axis=1).argmax()
            if len(spread) > 1 and spread[1] > _FORKS * spread[0]:
                alignment[bone] = nearest(theirs.T @ ours) @ alignment[bone]
            elif np.linalg.norm(ours[longest]) > _SAME_LENGTH * target.figure.height:
                alignment[bone] = arcs(ours[longest], theirs[longest]) @ alignment[bone]
