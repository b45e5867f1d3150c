"""What of a humanoid meets the floor: its soles, and the outline of its other parts. All is in the T-pose."""

import functools
import itertools
from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.anatomy.posed_skeleton import unit
from poseblend.scene.anatomy.roles import ARM, LEG, SIDES, TRUNK
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset
from poseblend.scene.kernel import Array
from poseblend.scene.maths.vectors import Vec
from poseblend.scene.retargeting.bone_map import FINGERS, bone_map, finger_parts
from poseblend.scene.retargeting.rig import Motion, Rig
from poseblend.scene.retargeting.rotations import FORWARD, UP, lengths
from poseblend.scene.retargeting.t_pose import t_pose

_DIRECTIONS = unit(np.array([each for each in itertools.product((-1.0, 0.0, 1.0), repeat=3) if any(each)]))
# A head can be so large that its skin sinks between those. Any way is within 10° of one of these.
_HEAD_DIRECTIONS = unit(
    np.array([each for each in itertools.product(range(-4, 5), repeat=3) if 4 in map(abs, each)], float)
)
# Of a figure with no mesh, in heights: the radii of its trunk, a limb and a hand, and a foot's height and length.
_TRUNK, _LIMB, _HAND, _ANKLE, _FOOT = 0.055, 0.025, 0.015, 0.035, 0.08
_THINNEST_PACK, _LONGEST_PACK = 0.04, 0.3  # In heights.
_HEEL, _BALL = 0.3, 0.7  # Behind and ahead of the ankle, in its distance to the ball and to the tip.

# More of a body to keep out of the floor: a bone, both ends as the figure stands, and a radius, in the asset's units.
Capsules = tuple[tuple[int, Vec, Vec, float], ...]


@dataclass(frozen=True)
class Sole:
    """From the ankle to the points that a foot rolls over."""

    heel: Array
    ball: Array


class Physique:
    def __init__(self, asset: Asset, capsules: Capsules = ()) -> None:
        self.figure = figure = figure_of(asset)
        self.map = bone_map(figure)
        self.bones, self.rig = self.map.bones, Rig(figure, t_pose(figure, self.map))
        self.trunk = [self.bones["hips"], *self.map.spine]
        self.has_feet = all(f"{side}_{part}" in self.bones for side in SIDES for part in LEG)
        self.leg = float(np.mean([self._leg_length(side) for side in SIDES])) or figure.height
        self._outlines = self._find_outlines()
        self.soles = {side: self._sole(side) for side in SIDES} if self.has_feet else {}
        for bone, start, end, radius in capsules:
            if bone in self._outlines:
                around = self.rig.aligned(bone, np.array([start, end]))[:, None] + radius * self._directions(bone)
                self._outlines[bone] = np.vstack([self._outlines[bone], *around])

    def parts(self, side: str, *names: str) -> list[int]:
        """Those that it has."""
        return [self.bones[f"{side}_{name}"] for name in names if f"{side}_{name}" in self.bones]

    def fingers(self, side: str) -> list[int]:
        return [self.bones[part] for finger in FINGERS for part in finger_parts(side, finger) if part in self.bones]

    def hip_line(self, motion: Motion) -> Array:
        """The point between the legs. Where the hips' own joint is, is up to the rigger."""
        return np.asarray(np.mean([motion.places[self.bones[f"{side}_upper_leg"]] for side in SIDES], axis=0))

    def lowest(self, motion: Motion, bones: list[int]) -> Array:
        """The height of the lowest point of some bones, as (frames, 1)."""
        drops = [(self._outlines[bone] @ motion.turns[bone][:, 1].T).min(axis=0) for bone in bones]
        return np.asarray(
            np.min([motion.places[bone][:, 1] + drop for bone, drop in zip(bones, drops, strict=True)], axis=0)[:, None]
        )

    def outline(self, bone: int) -> Array:
        return self._outlines[bone]

    @functools.cached_property
    def held(self) -> dict[int, Array]:
        """For each hand that has rigid meshes under it, their outline."""
        skeleton, meshes, outlines = self.figure.skeleton, self.figure.skeleton.asset.model.flesh, {}
        for hand in (hand for side in SIDES for hand in self.parts(side, "hand")):
            props = [
                node for node in skeleton.asset.tree.subtree(hand) if node in meshes.keys() - skeleton.flesh.keys()
            ]
            if props:
                points = self.rig.aligned(
                    hand, np.concatenate([skeleton.in_rest(node, meshes[node]) for node in props])
                )
                outlines[hand] = points[np.unique((points @ _DIRECTIONS.T).argmax(axis=0))]
        return outlines

    def thickness(self, bone: int) -> float:
        """The least that its outline reaches to its two sides along any axis."""
        return float(np.ptp(self._outlines[bone], axis=0).min() / 2)

    def _leg_length(self, side: str) -> float:
        skeleton, bones = self.figure.skeleton, self.parts(side, *LEG)
        joined = sum(itertools.starmap(skeleton.gap, itertools.pairwise(bones)))
        return joined + (0.0 if self.has_feet else skeleton.reach[bones[-1]])

    def _find_outlines(self) -> dict[int, Array]:
        """Hair, cloth and props hang from bones of their own, and are left out. What is worn is not."""
        skeleton, rig, outlines = self.figure.skeleton, self.rig, {}
        on_the_way = {node for bone in rig.bones for node in skeleton.tree.lineage(bone)}
        ends = {bone for side in SIDES for bone in self.parts(side, "hand", "foot", "toes")}
        ends.update(bone for side in SIDES for bone in self.parts(side, *ARM)[-1:])
        flesh: dict[int, list[Array]] = {}
        for node, points in skeleton.flesh.items():
            bone = node if node in rig.alignment else rig.above.get(node)
            if bone is None:
                continue
            if node in on_the_way or bone in ends or bone not in skeleton.flesh or self._is_worn(bone, points):
                flesh.setdefault(bone, []).append(points)
        head, meshes = self.bones.get("head", -1), skeleton.asset.model.flesh
        for node in skeleton.asset.tree.children[head] if head in skeleton.flesh else ():  # A helmet can be rigid.
            if node in meshes and self._is_worn(head, points := skeleton.in_rest(node, meshes[node])):
                flesh[head].append(points)
        for bone in rig.bones:
            points = rig.aligned(bone, np.concatenate(flesh[bone])) if bone in flesh else self._bare_outline(bone)
            outlines[bone] = points[np.unique((points @ self._directions(bone).T).argmax(axis=0))]
        return outlines

    def _directions(self, bone: int) -> Array:
        return _HEAD_DIRECTIONS if bone == self.bones.get("head") else _DIRECTIONS

    def _is_worn(self, bone: int, points: Array) -> bool:
        """A pack or a helmet: thicker than cloth, and shorter than a wing or around the middle of the head."""
        skeleton, height = self.figure.skeleton, self.figure.height
        if bone == self.bones.get("head"):
            middle = skeleton.flesh[bone].mean(axis=0)
            fits = ((points.min(axis=0) < middle) & (middle < points.max(axis=0))).all()
        else:
            fits = bone in self.map.spine and lengths(points - skeleton.rest[bone]).max() < _LONGEST_PACK * height
        if not fits or len(points) < 4:
            return False
        return bool(np.linalg.eigvalsh(np.cov(points.T))[0] > (_THINNEST_PACK * height / 2) ** 2)

    def _bare_outline(self, bone: int) -> Array:
        skeleton, rig, height = self.figure.skeleton, self.rig, self.figure.height
        ends = [skeleton.rest[each] for each in rig.bones[1:] if rig.above[each] == bone]
        ends = ends or ([skeleton.tips[skeleton.chain(bone)[-1]]] if bone in skeleton.bones else [])
        points = rig.aligned(bone, np.array(ends if bone == rig.hips else [skeleton.rest[bone], *ends]))
        part = next((part for part, each in self.bones.items() if each == bone), TRUNK[0])
        if part.endswith("foot") and not skeleton.flesh:
            _, drop, ahead = points[-1] if points[-1, 2] > 0 else (0.0, -_ANKLE * height, _FOOT * height)
            return np.array([(0.0, drop, ahead), (0.0, drop, -_HEEL * ahead), (0.0, drop + _HAND * height, ahead)])
        if skeleton.flesh or part.endswith("toes"):
            return points[:1]
        radius = _TRUNK if part in TRUNK else _LIMB if part.endswith(("arm", "leg", "shoulder")) else _HAND
        return np.asarray((points[:, None] + radius * height * _DIRECTIONS).reshape(-1, 3))

    def _sole(self, side: str) -> Sole:
        foot, *toes = self.parts(side, "foot", "toes")
        points = np.vstack(
            [self._outlines[foot], *(self._outlines[each] + self.rig.offset(foot, each) for each in toes)]
        )
        (shin,) = self.parts(side, "lower_leg")
        boot = self._outlines[shin] - self.rig.offset(shin, foot)
        if self.figure.skeleton.flesh and boot[:, 1].min() < points[:, 1].min():  # The foot is drawn on the shin.
            points = self._outlines[foot] = boot[boot[:, 1] < 0.5 * (boot[:, 1].min() + np.median(boot[:, 1]))]
        ahead = self.rig.offset(foot, toes[0])[2] if toes else _BALL * points[:, 2].max()
        drop = points[:, 1].min() * UP
        return Sole(drop + points[:, 2].min() * FORWARD, drop + ahead * FORWARD)


@per_asset
def physique_of(asset: Asset) -> Physique:
    return Physique(asset)
