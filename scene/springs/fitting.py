"""From what `add_spring` was given to a chain that fits the rig.

The numbers of a spec are for the chain as a whole, so they give the same look however many bones it has.
"""

import functools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from poseblend.scene.anatomy.bones import find_bone
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import on_one_thread
from poseblend.scene.assets.spring_chains import SpringBone, SpringChain, SpringShape, Sway
from poseblend.scene.errors import Invalid, LimitExceeded
from poseblend.scene.kernel import Array
from poseblend.scene.limits import MOST_SPRING_BONES
from poseblend.scene.maths.decomposition import decompose
from poseblend.scene.maths.vectors import ZERO, Vec, add_scaled, dot, length, rejected, scaled, unit, vec
from poseblend.scene.springs.records import TICK
from poseblend.scene.springs.specs import AddedSpring, SpringCollider, SpringSpec

_STANDARD_GRAVITY = 9.81  # m/s². Stiffness is measured against it, whatever the world's is.
_BARE_RADIUS = 0.03  # Of the chain's length, for a bone with no mesh.
_SHORTEST = 1e-4  # Of the chain's length. A shorter bone has no direction to speak of.
_HANGING_STIFFNESS, _STANDING_STIFFNESS = 0.3, 1.5
_DELAY = 0.06  # Seconds that a turn takes to travel down a chain.
_BENDING = 1.5  # How much more stiffness than gravity quickens a swing.
_WEAKEST = 1e-3  # In chain lengths per s². A chain with no stiffness and no weight just keeps its direction.


class _Measures(NamedTuple):
    tip: Vec  # On the longest way down from the node.
    above: float  # The length of the chain down to the node,
    below: float  # and on from there.


def by_index(asset: Asset, spec: SpringSpec) -> SpringSpec:
    roles = figure_of(asset).roles
    colliders = tuple(each.model_copy(update={"bone": find_bone(asset, each.bone, roles)}) for each in spec.colliders)
    center = None if spec.center is None else find_bone(asset, spec.center, roles)
    return spec.model_copy(
        update={"bone": find_bone(asset, spec.bone, roles), "colliders": colliders, "center": center}
    )


def too_many(what: str, most: int) -> LimitExceeded:
    message = f"An actor can have {most:,} {what}, and this is past that. Remove some of its springs, or use fewer."
    return LimitExceeded("limit_exceeded", message, maximum=most)


@functools.lru_cache(maxsize=256)
@on_one_thread()
def fit_chain(asset: Asset, added: AddedSpring) -> SpringChain:
    spec, matrices = by_index(asset, added.spec), figure_of(asset).skeleton.rest_matrices
    top, joints = int(spec.bone), asset.skeleton.joints
    below = asset.tree.subtree(top)
    nodes = [node for node in below if node in joints or top not in joints]
    if len(nodes) > MOST_SPRING_BONES:
        raise too_many("spring bones", MOST_SPRING_BONES)
    measures = _measure(asset, below, set(nodes), matrices)
    reaches = {node: vec((matrices[node, :3, :3] @ measures[node].tip).tolist()) for node in nodes}
    shortest = _SHORTEST * measures[top].below
    reaches = {node: way for node, way in reaches.items() if length(way) > shortest and np.linalg.det(matrices[node])}
    if not reaches:
        raise Invalid(
            "bone_has_no_length",
            f"Bone {top} has no child or mesh to give it a length, so it cannot swing. Give the bone above it.",
        )
    if moved := [each for each in (spec.center, *(each.bone for each in spec.colliders)) if each in below]:
        raise Invalid(
            "invalid_value", f"This spring moves bone {moved[0]}, so its center or its colliders cannot be on that."
        )
    stiffness = _usual_stiffness(reaches.values()) if spec.stiffness is None else spec.stiffness
    bones = tuple(_fit_bone(asset, added, stiffness, node, matrices[node, :3, :3], measures[node]) for node in reaches)
    shapes = [_shape(asset, each, matrices, added.scale, False) for each in spec.colliders]
    shapes += [_shape(asset, each, matrices, added.scale, True) for each in added.body if each.bone not in below]
    return SpringChain(bones, tuple(shapes), None if spec.center is None else int(spec.center), spec.collide_ground)


def _measure(asset: Asset, below: list[int], bones: set[int], matrices: Array) -> dict[int, _Measures]:
    tips: dict[int, Vec] = {}
    down: dict[int, float] = {}
    places = matrices[:, :3, 3].tolist()
    for node in reversed(below):
        children = [each for each in asset.tree.children[node] if each in bones or each not in asset.model.flesh]
        ways = {each: math.dist(places[node], places[each]) + down[each] for each in children}
        if any(ways.values()):
            heir = max(ways, key=ways.__getitem__)
            tips[node], down[node] = vec(asset.skeleton.rest[heir].tolist()), ways[heir]
        else:
            tips[node] = _last_tip(asset, node)
            down[node] = float(np.linalg.norm(matrices[node, :3, :3] @ tips[node]))
    up = {below[0]: 0.0}
    for node in below[1:]:
        parent = int(asset.tree.parents[node])
        up[node] = up[parent] + math.dist(places[node], places[parent])
    return {node: _Measures(tips[node], up[node], down[node]) for node in below}


def _last_tip(asset: Asset, node: int) -> Vec:
    """At its End Site, or at the far side of its vertices."""
    if node in asset.skeleton.tips:
        return vec(asset.skeleton.tips[node].tolist())
    if (points := asset.model.flesh.get(node)) is None:
        return ZERO
    way = unit(vec((points.min(axis=0) + points.max(axis=0)).tolist()), ZERO)
    return scaled(way, float((points @ way).max()))


def _usual_stiffness(reaches: Iterable[Vec]) -> float:
    """What hangs is held in shape by its weight, and what stands out must hold itself."""
    ways = np.array(list(reaches))
    hang = max(-ways[:, 1].sum() / np.linalg.norm(ways, axis=1).sum(), 0.0)
    return float(_STANDING_STIFFNESS + (_HANGING_STIFFNESS - _STANDING_STIFFNESS) * hang**2)


def _fit_bone(
    asset: Asset, added: AddedSpring, stiffness: float, node: int, basis: Array, own: _Measures
) -> SpringBone:
    spec, reach = added.spec, vec((basis @ own.tip).tolist())
    size, axis, span = length(reach), unit(reach, ZERO), own.above + own.below
    # Accelerations, in the asset's units. Each bone takes a share of the chain's bend that goes by its length.
    gravity, firmness = scaled(added.gravity, spec.gravity / added.scale), stiffness * _STANDARD_GRAVITY / added.scale
    restoring = firmness * span / size
    # What carries its weight at rest: all of it that is across the bone, and all that would topple it.
    carried = (1.0 - spec.sag) * min(stiffness / _HANGING_STIFFNESS, 1.0)  # A limp chain carries nothing.
    lift = (0.0, length(gravity) * carried, 0.0)
    support = add_scaled(rejected(lift, axis), axis, max(dot(lift, axis), 0.0))
    # Their balance says where the bone points. Their size, as pulls, says only how soon.
    to_pull = span / _DELAY / max(restoring + length(gravity), _WEAKEST * span)
    # As a pendulum, ω² = g / length, and the bones near the top lead.
    pendulum = 0.5 * (own.above + size + span)
    spring = min((_BENDING * firmness + length(gravity)) / pendulum * TICK**2, 1.0)
    sway = Sway(spring, 1.0 - math.exp(-2.0 * spec.damping * math.sqrt(spring)), to_pull * spring / TICK**2)
    return SpringBone(
        node,
        own.tip,
        to_pull * restoring,
        scaled(gravity, to_pull),
        spec.drag,
        _thickness(asset, node, basis, axis, span) if spec.radius is None else spec.radius / added.scale,
        sway,
        vec((to_pull * (support @ basis) / np.linalg.norm(basis, axis=0)).tolist()),
        spec.max_angle,
    )


def _thickness(asset: Asset, node: int, basis: Array, axis: Vec, span: float) -> float:
    """Half the narrower width of its vertices, so that a flat strip is thin."""
    if len(points := asset.model.flesh.get(node, ())) < 3:
        return _BARE_RADIUS * span
    across = np.cross(points @ basis.T, axis)
    narrow = np.linalg.svd(across - across.mean(axis=0), full_matrices=False)[2][1]
    return float(np.ptp(across @ narrow)) / 2


def _shape(asset: Asset, collider: SpringCollider, matrices: Array, scale: float, allows_rest: bool) -> SpringShape:
    node = find_bone(asset, collider.bone, {})
    sizes = scale * decompose(matrices[node])[0][7:]
    start, end = (
        vec(np.divide(point, sizes, out=np.zeros(3), where=sizes != 0).tolist())
        for point in (collider.start, collider.end or collider.start)
    )
    return SpringShape(node, start, end, collider.radius / scale, allows_rest=allows_rest)
