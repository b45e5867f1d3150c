"""An actor's springs as the rows that kernels read. Actors that have the same springs share them."""

import functools
import math
from dataclasses import dataclass

import numpy as np

from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.spring_chains import INSIDE, SpringBone, SpringChain, SpringShape
from poseblend.scene.kernel import Array, Row
from poseblend.scene.limits import MOST_SPRING_BONES, MOST_SPRING_COLLIDERS
from poseblend.scene.maths.vectors import Vec, distance, vec
from poseblend.scene.springs.collisions import nearest_on_segment
from poseblend.scene.springs.fitting import fit_chain, too_many
from poseblend.scene.springs.records import PAIR, PART, SHAPE, TICK
from poseblend.scene.springs.specs import ActorSprings

ACTOR_NODE = -1  # Among bones, stands for the actor's own node.
_FASTEST = 60.0  # In heights per second.
_SOLE = 0.02  # In heights: how near to the ground a bone of the body gets.
_LOW_ROLES = ("hips", "head", "left_foot", "right_foot")  # However a figure stands or lies, one is near the ground.

_Swinging = dict[int, tuple[SpringBone, SpringChain]]


@dataclass(frozen=True)
class SpringRig:
    chains: list[SpringChain]  # Those from the file, then those that were added.
    owners: dict[int, int]  # For each bone that swings, its chain.
    bones: list[int]  # The bone of each part. A part comes after all that it depends on.
    parts: Array
    shapes: Array
    pairs: Array
    leap: float


@functools.lru_cache(maxsize=64)
def rig_of(asset: Asset, springs: ActorSprings, removed: frozenset[int] = frozenset()) -> SpringRig:
    chains = [asset.skeleton.springs[index] for index in springs.from_file]
    chains += [fit_chain(asset, added) for added in springs.added]
    owners = {bone.node: index for index, chain in enumerate(chains) for bone in chain.bones}
    owners = {bone: index for bone, index in owners.items() if bone not in removed}
    swinging = {bone.node: (bone, chain) for chain in chains for bone in chain.bones if bone.node in owners}
    shapes = list(dict.fromkeys(each for chain in chains for each in chain.shapes if each.node not in removed))
    if len(swinging) > MOST_SPRING_BONES:
        raise too_many("spring bones", MOST_SPRING_BONES)
    if len(shapes) > MOST_SPRING_COLLIDERS:
        raise too_many("spring colliders", MOST_SPRING_COLLIDERS)
    roles = figure_of(asset).roles
    needed = {each.node for each in shapes} | {chain.center for chain in chains if chain.center is not None}
    needed |= {roles[role] for role in _LOW_ROLES if role in roles}
    builder = _Builder(asset, swinging, shapes, needed - removed)
    size = max(figure_of(asset).height, *figure_of(asset).skeleton.reach.values(), 0.0)
    return SpringRig(chains, owners, builder.bones, *builder.rows(), _FASTEST * size or math.inf)


class _Builder:
    def __init__(self, asset: Asset, swinging: _Swinging, shapes: list[SpringShape], needed: set[int]) -> None:
        self._swinging, self._height = swinging, figure_of(asset).height
        self._matrices = figure_of(asset).skeleton.rest_matrices
        self._rest_places: dict[tuple[int, Vec], Vec] = {}
        self._carriers: dict[int, int | None] = {ACTOR_NODE: None}
        for bone in asset.tree.order:
            parent = int(asset.tree.parents[bone])
            self._carriers[bone] = parent if parent in swinging else self._carriers[parent]
        # First what no spring moves, then the springs that others run into, then the rest.
        leading = {above for bone in needed for above in asset.tree.lineage(bone)}
        bones = [bone for bone in asset.tree.order if bone in needed or bone in swinging]
        self.bones = [ACTOR_NODE, *sorted(bones, key=lambda bone: (self._moves(bone), bone not in leading))]
        self._places = {bone: place for place, bone in enumerate(self.bones)}
        self._shapes = {
            shape: index for index, shape in enumerate(sorted(shapes, key=lambda each: self._places[each.node]))
        }

    def rows(self) -> tuple[Array, Array, Array]:
        parts, pairs = np.zeros(len(self.bones), PART), list[tuple[int, float]]()
        shape_places = [self._places[each.node] for each in self._shapes]
        for place, (part, bone) in enumerate(zip(parts, self.bones, strict=True)):
            carrier, height = self._carriers[bone], 0.0 if bone == ACTOR_NODE else self._matrices[bone, 1, 3]
            part["carrier"], part["center"] = -1 if carrier is None else self._places[carrier], -1
            part["shapes"] = np.searchsorted(shape_places, (place, place + 1))
            part["sole"] = -math.inf if self._moves(bone) else np.clip(height, 0.0, _SOLE * self._height)
            if bone in self._swinging:
                own, chain = self._swinging[bone]
                self._describe(part, own, chain)
                # In a circle of springs that run into each other, the first does without.
                met = [each for each in chain.shapes if self._places.get(each.node, place) < place]
                part["pairs"] = len(pairs), len(pairs) + len(met)
                pairs += [(self._shapes[each], self._gap(own, each)) for each in met]
                if chain.center is not None and self._places.get(chain.center, place) < place:
                    part["center"] = self._places[chain.center]
                    parts["is_center"][part["center"]] = True
        shapes = np.array([(each.kind, each.start, each.end) for each in self._shapes], SHAPE)
        return parts, shapes, np.array(pairs, PAIR)

    def _moves(self, bone: int) -> bool:
        return bone in self._swinging or self._carriers[bone] is not None

    def _at_rest(self, bone: int, point: Vec) -> Vec:
        if (bone, point) not in self._rest_places:  # Each is asked for once for every pair that it is in.
            self._rest_places[bone, point] = vec((self._matrices[bone] @ (*point, 1.0)).tolist())
        return self._rest_places[bone, point]

    def _describe(self, part: Row, bone: SpringBone, chain: SpringChain) -> None:
        part["swings"], part["tip"], part["least_cosine"] = True, bone.tip, math.cos(bone.max_angle)
        for name in ("stiffness", "gravity", "support"):
            part[name] = np.multiply(getattr(bone, name), TICK)
        part["drag"] = bone.drag
        if sway := bone.sway:
            part["sways"], part["sway"] = True, (sway.spring, sway.damping, sway.pull * TICK)
        height = self._at_rest(bone.node, bone.tip)[1]
        part["grounded"], part["ground_gap"] = chain.ground, min(bone.radius, height)

    def _gap(self, bone: SpringBone, shape: SpringShape) -> float:
        if not shape.allows_rest:
            return shape.radius - bone.radius if shape.kind == INSIDE else shape.radius + bone.radius
        tip, start, end = (
            self._at_rest(bone.node, bone.tip),
            *(self._at_rest(shape.node, p) for p in (shape.start, shape.end)),
        )
        return min(shape.radius + bone.radius, distance(tip, nearest_on_segment(tip, start, end)))
