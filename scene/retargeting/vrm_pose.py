"""A humanoid's poses as VRM has them: each bone's turn from a T-pose that faces +Z."""

import itertools
import re

import numpy as np

from poseblend.scene.anatomy.roles import ARM, LEG, SIDES
from poseblend.scene.assets.asset import Asset
from poseblend.scene.kernel import Array
from poseblend.scene.retargeting.by_role import at_rest
from poseblend.scene.retargeting.physique import physique_of
from poseblend.scene.retargeting.rig import Motion
from poseblend.scene.retargeting.rotations import LEFT, UP, inverted, quaternions

_SPINE = ("spine", "chest", "upper_chest")
_STUB = 0.01  # In heights: the length of a bone that VRM requires and the figure lacks.


class VrmPose:
    """`names` are VRM's, parents first. `offsets` are from each one's parent, and for the hips from the floor."""

    def __init__(self, asset: Asset) -> None:
        physique = physique_of(asset)
        figure, spine, bones = physique.figure, physique.map.spine, physique.bones
        is_stated = figure.sources["hips"] == "file" and figure.skeleton.local_rest is asset.skeleton.rest
        self._rig = rig = at_rest(figure) if is_stated else physique.rig
        # Many avatars have no upper chest, and players then drop its turn.
        count = min(len(spine), 3 if "upperChest" in asset.skeleton.named_roles else 2)
        chosen = [spine[round(place)] for place in np.linspace(0, len(spine) - 1, count)]
        named = bones | dict(zip(_SPINE, chosen, strict=False)) | dict(zip(["neck"], physique.map.neck, strict=False))
        straight = Motion(rig, dict.fromkeys(rig.bones, np.eye(3)[None]), {rig.hips: np.zeros((1, 3))})
        straight.place_bones()
        floor = physique.lowest(straight, [bone for bone in physique.rig.bones if bone in rig.alignment])[0, 0]
        if is_stated:
            floor = -figure.skeleton.rest[rig.hips, 1]
        parts = {bone: part for part, bone in named.items()}
        rows = {"hips": (rig.hips, "", np.array([0.0, -floor, 0.0]))}  # The bone that turns it, its parent, its offset.
        for bone in rig.bones[1:]:
            if bone in parts:
                above = next(each for each in list(figure.skeleton.tree.lineage(bone))[1:] if each in parts)
                if parts[bone].endswith("upper_leg"):  # Players take them to hang from the hips.
                    above = rig.hips
                rows[parts[bone]] = bone, parts[above], (straight.places[bone] - straight.places[above])[0]
        required = [(["hips", "spine", "head"], UP)]
        for side, outward in zip(SIDES, (LEFT, -LEFT), strict=True):
            required += [([f"{side}_{part}" for part in limb], way) for limb, way in ((ARM, outward), (LEG, -UP))]
        for chain, way in required:
            for before, part in itertools.pairwise(chain):
                rows.setdefault(part, (rows[before][0], before, way * _STUB * figure.height))
        self.names = [re.sub("_(.)", lambda found: found[1].upper(), part) for part in rows]
        self._bones, aboves, offsets = zip(*rows.values(), strict=True)
        self.parents, self.offsets = [list(rows).index(above) if above else -1 for above in aboves], np.array(offsets)

    def of(self, local: Array) -> tuple[Array, Array]:
        """From the asset's local poses, (frames, nodes, 10): local rotations, and the place of the hips."""
        motion = self._rig.read(local)
        turns = [motion.turns[bone] for bone in self._bones]
        own = [
            turn if above < 0 else inverted(turns[above]) @ turn
            for turn, above in zip(turns, self.parents, strict=True)
        ]
        return np.stack(list(map(quaternions, own)), axis=1), motion.places[self._rig.hips]
