"""For each bone of a humanoid, the turn that takes it from the pose that it stands in to a T-pose that faces +Z.

Limbs are straightened by their joints' places. The trunk, the head and the feet are as they stand, since where a rigger
puts their joints says nothing of posture.
"""

import numpy as np

from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.anatomy.height import lies
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.anatomy.roles import ARM, LEG, SIDES
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.bone_map import FINGERS, BoneMap, finger_parts
from poseblend.scene.retargeting.rotations import FORWARD, LEFT, UP, about_up, arcs, axes, inverted, nearest

_BENT = 0.4  # The sine of a bend that shows which way a joint hinges.
THUMB = np.array([0.7, -0.2, 0.7])  # Where the left one points.
_SHORTEST, _LOPSIDED = 1e-3, 0.04  # In heights: a bone, and how far one is ahead of or over its mirror image.
_FLAT_FRAMES = 0.3  # The share of frames, with the ankle lowest, in which a foot is taken to be flat.


def t_pose(figure: Figure, bones: BoneMap) -> dict[int, Array]:
    pose = _TPose(figure, bones)
    for side in SIDES:
        mirror = np.array([1.0 if side == "left" else -1.0, 1.0, 1.0])
        pose.limb([f"{side}_{part}" for part in ARM], bones.chest, LEFT * mirror, FORWARD)
        pose.limb([f"{side}_{part}" for part in LEG], bones.bones["hips"], -UP, -FORWARD)
        pose.hand(side, mirror)
        pose.foot(side)
    return pose.turns


def _is_symmetric(figure: Figure) -> bool:
    """As a rest pose is, unless the file was saved in the middle of a clip."""
    assert figure.humanoid
    places, leftward = figure.skeleton.rest[None], np.cross(UP, figure.forward)
    ways = np.array([figure.humanoid.leftward(places, part)[0] for part in ARM + LEG if figure.humanoid.has(part)])
    return bool(np.linalg.norm(np.cross(ways, leftward), axis=1).max() < _LOPSIDED * figure.height)


class _TPose:
    def __init__(self, figure: Figure, bones: BoneMap) -> None:
        assert figure.humanoid
        self._figure, self._skeleton, self._bones = figure, figure.skeleton, bones.bones
        skeleton, humanoid = figure.skeleton, figure.humanoid
        # A frame of a clip stands only roughly, so there each bone's usual place is taken for its straight one.
        is_from_file = any(skeleton.local_rest is each for each in skeleton.poses.still_locals)
        self._is_still = is_from_file and (not skeleton.asset.clips or _is_symmetric(figure))
        facing, places = about_up(-figure.heading), skeleton.rest[None]
        if lies(skeleton, humanoid) or not self._is_still:
            facing = inverted(axes(humanoid.leftward(places)[0], humanoid.trunk(places)[0]))
        self.turns = dict.fromkeys(bones.nodes, facing)
        hips = self._bones["hips"]
        if not self._is_still:
            for bone in (*bones.spine, *bones.neck, self._bones.get("head", hips)):
                self._as_usual(bone, hips)
            for side in SIDES:
                self._as_usual(self._bones.get(f"{side}_shoulder", hips), hips)

    def limb(self, parts: list[str], carrier: int, straight: Array, bends_to: Array) -> None:
        upper, lower, end = self._bones[parts[0]], self._bones.get(parts[1]), self._bones.get(parts[2])
        ways = [self._way(upper, lower), self._way(lower, end)]
        carried = self.turns[carrier]
        self.turns[upper] = arcs(carried @ ways[0], straight) @ carried
        if lower is not None:
            if np.linalg.norm(np.cross(ways[0], ways[1])) > _BENT:
                self.turns[upper] = axes(straight, bends_to) @ inverted(axes(*ways))
            self._point(lower, upper, ways[1], straight)

    def hand(self, side: str, mirror: Array) -> None:
        hand, rest = self._bones.get(f"{side}_hand"), self._skeleton.rest
        if hand is None:
            return
        arm = self._bones.get(f"{side}_lower_arm", self._bones[f"{side}_upper_arm"])
        fingers = {each: [self._bones[p] for p in finger_parts(side, each) if p in self._bones] for each in FINGERS}
        knuckles = [chain[0] for finger, chain in fingers.items() if chain and finger != "thumb"]
        self.turns[hand] = self.turns[arm]
        if len(knuckles) > 2:
            along, across = rest[knuckles].mean(axis=0) - rest[hand], rest[knuckles[0]] - rest[knuckles[-1]]
            self.turns[hand] = axes(LEFT * mirror, FORWARD) @ inverted(axes(along, across))
        elif not self._is_still:
            self._as_usual(hand, arm)
        for finger, chain in fingers.items():
            for above, bone, below in zip([hand, *chain], chain, [*chain[1:], None], strict=False):
                way = np.zeros(3) if below is None else self._way(bone, below)
                self._point(bone, above, way, (THUMB if finger == "thumb" else LEFT) * mirror)

    def foot(self, side: str) -> None:
        foot, toes = self._bones.get(f"{side}_foot"), self._bones.get(f"{side}_toes")
        if foot is None:
            return
        for bone in (foot, toes) if not self._is_still else ():
            if bone is not None:
                lowest = np.argsort(self._skeleton.frames[:, foot, 1])[
                    : 1 + int(_FLAT_FRAMES * len(self._skeleton.frames))
                ]
                usual_up = np.median(self._moves(bone)[lowest, 1], axis=0)
                self.turns[bone] = arcs(self.turns[foot] @ usual_up, UP) @ self.turns[foot]
        if toes is not None:
            x, _, z = self.turns[foot] @ self._way(foot, toes)
            self.turns |= {bone: about_up(-np.arctan2(x, z)) @ self.turns[bone] for bone in (foot, toes)}

    def _way(self, bone: int | None, below: int | None) -> Array:
        """To the next joint, or else to where the bone ends. Zero if it has no length."""
        if bone is None:
            return np.zeros(3)
        skeleton = self._skeleton
        end = skeleton.tips[skeleton.chain(bone)[-1]] if below is None else skeleton.rest[below]
        way = end - skeleton.rest[bone]
        return unit(way) if np.linalg.norm(way) > _SHORTEST * self._figure.height else np.zeros(3)

    def _point(self, bone: int, above: int, way: Array, straight: Array) -> None:
        self.turns[bone] = arcs(self.turns[above] @ way, straight) @ self.turns[above]

    def _moves(self, bone: int) -> Array:
        """How a bone is turned from standing in each sampled frame."""
        skeleton = self._skeleton
        return np.asarray(
            skeleton.frame_matrices[:, bone, :3, :3] @ np.linalg.pinv(skeleton.rest_matrices[bone, :3, :3])
        )

    def _as_usual(self, bone: int, above: int) -> None:
        self.turns[bone] = nearest((self.turns[above] @ inverted(self._moves(above)) @ self._moves(bone)).mean(axis=0))
